package sampler

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func oneOf[T any](rng *rand.Rand, values ...T) T { return values[rng.IntN(len(values))] }

// anyDescriptor returns a small image of the format, of any type: tight, padded or with levels.
func anyDescriptor(rng *rand.Rand, f formats.Format) image.Descriptor {
	extent := func() int { return oneOf(rng, 1, 2, 3, 4, 7, 16, 33) }
	d := image.Descriptor{Type: oneOf(rng, image.Types()...), Format: f, Width: extent(), Height: extent(), Depth: 1 + rng.IntN(5), ArraySize: 1 + rng.IntN(3)}
	codec, _ := f.Codec()
	group, groupBytes := codec.Group()
	d.Width *= group
	if d.Type.IsCube() {
		d.Height = d.Width
	}
	switch {
	case rng.IntN(3) == 0 && group == 1 && d.Type != image.Type1DBuffer:
		d.MipLevels = 1 + rng.IntN(bits.Len(uint(d.Width)))
	case rng.IntN(2) == 0:
		d.RowPitch = (d.Width/group + rng.IntN(3)) * groupBytes
		d.SlicePitch = d.RowPitch * (d.Height + rng.IntN(3))
	}
	return d
}

// anyTexture fills img with noise, NaNs and denormals among it, and binds it to any sampler.
func anyTexture(tb testing.TB, rng *rand.Rand, img *image.Image) *Texture {
	tame := rng.IntN(2) == 0
	for i := range img.Bytes() {
		img.Bytes()[i] = oneOf(rng, 0, 0x80, 0xFF, 0x7F, 0x7C, byte(rng.Uint32()), byte(rng.Uint32()))
		if tame {
			img.Bytes()[i] = byte(rng.Uint32())&0x83 | 0x3C // floats and halves of like size
		}
	}
	s := Sampler{
		Normalized: rng.IntN(2) == 0,
		Addressing: oneOf(rng, None, ClampToEdge, Clamp, Repeat, MirroredRepeat),
		Filter:     oneOf(rng, Nearest, Linear, Linear),
		MipFilter:  oneOf(rng, Nearest, Linear),
		Seamless:   rng.IntN(2) == 0,
	}
	if rng.IntN(4) == 0 {
		s.ClampLOD, s.MinLOD, s.MaxLOD = true, 2*rng.Float32()-1, 1+2*rng.Float32()
	}
	t, err := Arithmetic{CubeTies: oneOf(rng, PreferZ, PreferX)}.Bind(img, s)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// anyCoordinate favors the values at which a path can go wrong: edges, ties and non-numbers.
func anyCoordinate(rng *rand.Rand, t *Texture) float32 {
	width := float32(t.image.Size().X)
	s := 3*rng.Float32() - 1
	switch rng.IntN(12) {
	case 0:
		return math.Float32frombits(rng.Uint32())
	case 1:
		return oneOf(rng, 0, 1, 0.5, 1.5, 2.5, 1e-9, 1e-45, 0x1p23, 0x1p24, 0x1.8p30, 0x1p31, 0x1p32, math.MaxFloat32, float32(math.Inf(1)), float32(math.NaN())) * oneOf[float32](rng, 1, -1)
	case 2:
		return oneOf[float32](rng, 1, -1)
	case 3, 4, 5:
		s = float32(rng.IntN(6*int(width))-2*int(width)) / (2 * width)
		s = math.Float32frombits(math.Float32bits(s) + rng.Uint32N(3) - 1)
	}
	if t.sampler.Normalized {
		return s
	}
	return s * width
}

// anyCoordinates returns a source of coordinates. Half of them keep all taps inside the image, as a
// block must for its quickest way.
func anyCoordinates(rng *rand.Rand, t *Texture) func(axis int) float32 {
	if rng.IntN(2) == 0 {
		return func(int) float32 { return anyCoordinate(rng, t) }
	}
	size, step, next := t.image.Size(), oneOf[float32](rng, 0, 1, 2), float32(0)
	return func(axis int) float32 {
		if axis >= t.axes {
			return 0
		}
		n := float32([]int{size.X, size.Y, size.Z}[axis])
		u := 0.5 + (n-1)*oneOf(rng, rng.Float32(), float32(rng.IntN(4))/4)
		if step > 0 {
			// Lanes walk along a row.
			u = 0.75
			if axis == 0 {
				next = float32(math.Mod(float64(next+step), float64(max(n-1, 1))))
				u += next
			}
		}
		if t.sampler.Normalized {
			return u / n
		}
		return u
	}
}

func TestATraceGivesTheReadAndTapsThatMakeItUp(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 1))
	for range 300 {
		texture := anyTexture(t, rng, plainImage(t, "RGBA/UNORM_INT8", anyDescriptor(rng, formats.Format{Order: formats.RGBA, Type: formats.UnormInt8})))
		for range 20 {
			c := Coord{anyCoordinate(rng, texture), anyCoordinate(rng, texture), anyCoordinate(rng, texture), anyCoordinate(rng, texture)}
			lod := oneOf(rng, LOD{}, AtLevel(3*rng.Float32()))
			traced, taps := texture.Trace(nil, c, lod)
			sum := 0.0
			for _, tap := range taps {
				sum += float64(tap.Weight) * float64(tap.Color.Floats()[0])
			}
			if want := texture.ReadLOD(c, lod); traced != want || math.Abs(sum-float64(want.Floats()[0])) > 1e-6 {
				t.Fatalf("%v, %v at %v: the read is %v, but the trace gives %v from %v", texture.image, texture.sampler, c, want, traced, taps)
			}
		}
	}
}

func BenchmarkSingle(b *testing.B) {
	img, _ := image.New(image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}, Width: 256, Height: 256})
	t, _ := Bind(img, Sampler{Addressing: ClampToEdge, Filter: Linear})
	taps := make([]Tap, 0, 16)
	color := formats.FloatColor([4]float32{0.1, 0.2, 0.3, 1})
	for _, bench := range []struct {
		name   string
		access func(i int)
	}{
		{"Scalar", func(i int) { t.path.read(Coord{float32(i), 7.3}, LOD{}) }},
		{"Read", func(i int) { t.Read(Coord{float32(i), 7.3}) }},
		{"Trace", func(i int) { t.Trace(taps, Coord{float32(i), 7.3}, LOD{}) }},
		{"ReadInt", func(i int) { t.ReadInt([3]int{i, 7}) }},
		{"TraceInt", func(i int) { t.TraceInt([3]int{i, 7}) }},
		{"Fetch", func(i int) { Fetch(img, [3]int{i, 7}) }},
		{"At", func(i int) { img.At(image.Point{X: i, Y: 7}) }},
		{"Set", func(i int) { img.Set(image.Point{X: i, Y: 7}, color) }},
	} {
		b.Run(bench.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				bench.access(i & 255)
			}
		})
	}
}
