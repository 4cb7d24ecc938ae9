package h100

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWeightsSumToTheirShare(t *testing.T) {
	for _, share := range []int32{1, 77, 255, 256} {
		for i := range int32(1 << 16) {
			a, b := i>>8, i&0xFF
			var q quad
			q.weigh(share, a, b)
			sum := int32(0)
			for tap, w := range q.weight {
				ideal := float64(share) * float64([2]int32{256 - a, a}[tap&1]*[2]int32{256 - b, b}[tap>>1]) / (1 << 16)
				sum += w
				if w < 0 || math.Abs(float64(w)-ideal) > 1 {
					t.Fatalf("%d at (%d, %d): tap %d weighs %d, not about %g", share, a, b, tap, w, ideal)
				}
			}
			if sum != share {
				t.Fatalf("%d at (%d, %d): the weights sum to %d", share, a, b, sum)
			}
		}
	}
}

func TestFixedPointFloors(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 100000 {
		s := float32(math.Ldexp(r.Float64()*2-1, r.IntN(70)-40))
		if got, want := toFixed(s, CoordBits), int64(math.Floor(math.Ldexp(float64(s), CoordBits))); got != want {
			t.Fatalf("%g gives %d, want %d", s, got, want)
		}
	}
}

// NVIDIA documents its approximate reciprocal as right to 1 ulp.
func TestReciprocalIsWithinOneULP(t *testing.T) {
	for bits := uint32(0x3F800000); bits < 0x40000000; bits += 5 {
		x := math.Float32frombits(bits)
		if got := Reciprocal(x); math.Abs(float64(got)-1/float64(x)) > 0x1p-24 {
			t.Fatalf("1/%g gives %g", x, got)
		}
	}
	infinity := float32(math.Inf(1))
	for x, want := range map[float32]float32{1: 1, 0x1p127: 0, infinity: 0, 0: infinity, 0x1p-130: infinity} {
		if got, negated := Reciprocal(x), Reciprocal(-x); got != want || math.Float32bits(negated) != math.Float32bits(-want) {
			t.Errorf("±1/%g gives %g and %g", x, got, negated)
		}
	}
}

func TestTablesFollowTheirFunctions(t *testing.T) {
	for i := range 256 {
		if want := 256 * math.Log2(1+float64(i)/256); math.Abs(float64(logarithms[i])-want) > 1.5 {
			t.Errorf("logarithm %d is %d, not about %g", i, logarithms[i], want)
		}
		linear := math.Ldexp(float64(srgbSignificands[i]), int(srgbExponents[i/8])-18)
		code := 255 * min(12.92*linear, 1.055*math.Pow(max(linear, 0.0031308), 1/2.4)-0.055+12.92*max(0.0031308-linear, 0))
		if math.Abs(code-float64(i)) > 0.5 {
			t.Errorf("sRGB code %d decodes to %g, which encodes as %g", i, linear, code)
		}
	}
}
