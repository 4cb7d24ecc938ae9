package judge

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func TestStoredAsInvertsMayStore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"R/UNORM_INT8", "R/SNORM_INT8", "R/UNORM_INT16", "sRGBA/UNORM_INT8", "R/HALF_FLOAT", "R/FLOAT"} {
		format, err := formats.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		layout, err := image.NewLayout(image.Descriptor{Type: image.Type1D, Format: format, Width: 1})
		if err != nil {
			t.Fatal(err)
		}
		ch := layout.Codec().Channels()[0]
		for range 20000 {
			value := float32(math.Ldexp(random.NormFloat64(), []int{0, 0, -16, 16, -127}[random.IntN(5)]))
			bits := math.Float32bits(value)
			code := (modelCode(ch, bits) + uint32(random.IntN(3)) - 1) & uint32(1<<ch.Bits-1)
			r := storedAs(ch, code)
			// Halfway between two halves, the inverse does not ask which is even.
			tie := ch.Encoding == formats.EncodingHalf && math.Abs(float64(value)) == min(math.Abs(r.Lo), math.Abs(r.Hi))
			if within := r.Lo <= float64(value) && float64(value) <= r.Hi; within != mayStore(ch, bits, code) && !tie {
				t.Fatalf("%s: code %#x is said to stand for %v, but mayStore(%g) is %t", name, code, r, value, !within)
			}
		}
	}
}
