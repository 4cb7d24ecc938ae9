package imageio

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/simd/planar"
	"github.com/climage/climage/sampler"
)

// The first 8 lanes go through the stages, and the other 3 through the scalar path.
const lanes = 11

func column(value func() uint32) (words []uint32) {
	for range lanes {
		words = append(words, value())
	}
	return words
}

func newImage(t *testing.T, channelType formats.ChannelType) *image.Image {
	img, err := image.New(image.Descriptor{
		Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: channelType}, Width: 8, Height: 8, MipLevels: 3,
	})
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestColumnsReadWhatATextureDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 1))
	floats := func() []uint32 { return column(func() uint32 { return math.Float32bits(2*rng.Float32() - 0.5) }) }
	ints := func() []uint32 { return column(func() uint32 { return uint32(rng.IntN(12) - 2) }) }
	filters, arithmetics := []sampler.Filter{0, sampler.Linear}, []sampler.Arithmetic{{}, sampler.H100(), {WeightBits: 4}, {FlushDenormals: true}}
	for round := range 400 {
		img := newImage(t, []formats.ChannelType{formats.UnormInt8, formats.Float, formats.SignedInt8}[round%3])
		for i := range img.Bytes() {
			img.Bytes()[i] = byte(rng.Uint32() * rng.Uint32N(2))
		}
		s := sampler.Sampler{
			Normalized: rng.IntN(2) == 0, Addressing: sampler.None + sampler.Addressing(rng.IntN(5)),
			Filter: filters[rng.IntN(2)], MipFilter: filters[rng.IntN(2)], ClampLOD: true, MinLOD: rng.Float32() - 0.5, MaxLOD: 1.25,
		}
		arithmetic := arithmetics[round%4]
		r, err := NewReader(img, s, arithmetic)
		if err != nil {
			t.Fatal(err)
		}
		a := &Access{N: lanes, Coords: [3][]uint32{floats(), floats()}, Color: [4][]uint32{ints(), ints(), ints(), ints()}}
		check := func(name string, want func(lane int) formats.Color) {
			for lane := range lanes {
				got := formats.Color{a.Color[0][lane], a.Color[1][lane], a.Color[2][lane], a.Color[3][lane]}
				if got != want(lane) {
					t.Fatalf("%s of %v, %v, %+v: lane %d is %#x, want %#x", name, img, s, arithmetic, lane, got, want(lane))
				}
			}
		}
		at := func(lane int) sampler.Coord { return planar.Floats(a.Coords[:2], lane) }
		dx, dy := [][]uint32{floats(), floats()}, [][]uint32{floats(), floats()}
		r.Read(a)
		check("Read", func(i int) formats.Color { return r.texture.Read(at(i)) })
		r.ReadLevel(a, dx[0])
		check("ReadLevel", func(i int) formats.Color { return r.texture.ReadLOD(at(i), sampler.AtLevel(planar.Floats(dx, i)[0])) })
		r.ReadGradients(a, dx, dy)
		check("ReadGradients", func(i int) formats.Color {
			return r.texture.ReadLOD(at(i), sampler.Gradients(planar.Floats(dx, i), planar.Floats(dy, i)))
		})
		a.Coords = [3][]uint32{ints(), ints()}
		r.ReadInt(a)
		check("ReadInt", func(i int) formats.Color { return r.texture.ReadInt(intsAt(a.Coords[:2], i)) })
		r.Fetch(a)
		check("Fetch", func(i int) formats.Color {
			color, _ := arithmetic.Fetch(img, intsAt(a.Coords[:2], i))
			return color
		})
	}
}

func TestAWriteStoresTheActiveLanesInsideItsLevel(t *testing.T) {
	img := newImage(t, formats.UnsignedInt8)
	xs, ys := []uint32{0, 1, 2, 3, 4, 0, 1, 1, 2, 3, 4}, []uint32{0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1}
	values := []uint32{1, 2, 3, 300, 5, 6, 7, 8, 9, 10, 11}
	a := &Access{N: lanes, Active: []uint64{0b110_1111_1011}, Coords: [3][]uint32{xs, ys}, Color: [4][]uint32{values, values, values, values}}
	NewWriter(img, 1, formats.Arithmetic{}).Write(a)
	NewWriter(img, 3, formats.Arithmetic{}).Write(a)
	want := make([]byte, len(img.Bytes()))
	for texel, value := range []byte{1, 2, 0, 255, 6, 8, 0, 10} {
		copy(want[4*(8*8+texel):], []byte{value, value, value, value})
	}
	if !slices.Equal(img.Bytes(), want) {
		t.Errorf("got %v, want %v", img.Bytes(), want)
	}
}
