package planar

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/h100"
)

func TestPortableRGBAGoesThroughSingleStages(t *testing.T) {
	// A stage that is missing would panic.
	spy := *Portable()
	spy.fetch = [len(spy.fetch)]moveStage{}
	for _, channelType := range []formats.ChannelType{formats.UnormInt8, formats.HalfFloat, formats.Float} {
		checkRedBatch(t, &spy, redImage(t, channelType), sampling.State{Linear: true})
	}
	checkRedBatch(t, &spy, redImage(t, formats.UnormInt8), sampling.State{})
}

var red = formats.FloatColor([4]float32{1, 0, 0, 1})

func redImage(t *testing.T, channelType formats.ChannelType) *image.Image {
	img, err := image.New(image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: channelType}, Width: 3, Height: 3})
	if err != nil {
		t.Fatal(err)
	}
	img.Fill(red)
	return img
}

// checkRedBatch reads the middle of the image, as a part of a large batch.
func checkRedBatch(t *testing.T, stages *Stages, img *image.Image, s sampling.State) {
	const n = 1 << 12 // so that the results are aligned
	dst := make([]formats.Color, n)
	NewReader(stages, img, s).ReadBatch(dst, slices.Repeat([]float32{1.25}, 2*n), 1<<24, nil)
	if dst[0] != red || dst[n-1] != red {
		t.Errorf("%v, %+v gives %v", img, s, dst[0])
	}
}

func TestRGBAGoesThroughSingleStages(t *testing.T) {
	if Best() == Portable() {
		t.Skip("there is no assembly for this build or CPU")
	}
	// A stage that is missing would panic.
	spy := *Best()
	spy.fetch, spy.interleave = [len(spy.fetch)]moveStage{}, nil
	spy.store[4] = func([]uint32, []byte, *columns) { t.Error("a write takes several stages") }
	for _, channelType := range []formats.ChannelType{formats.UnormInt8, formats.HalfFloat, formats.Float} {
		for _, s := range []sampling.State{{}, {Linear: true}, {Linear: true, H100: true}} {
			checkRedBatch(t, &spy, redImage(t, channelType), s)
		}
	}
	column := zeros[:vector]
	a := &Access{N: vector, Coords: [3][]uint32{column, column}, Color: columns{column, column, column, column}}
	NewWriter(&spy, redImage(t, formats.UnormInt8), 0, formats.Arithmetic{}).Write(a, nil)
}

func TestDirectionsFallWhereTheH100PutsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 2))
	for range 300 {
		var directions [4]plane
		exponent := rng.Uint32N(256)
		for i := range block {
			for k := range 3 {
				nearby := rng.Uint32()&^exponentField | (exponent-rng.Uint32N(3))<<23&exponentField
				directions[k][i] = oneOf(rng, nearby, nearby, nearby, directions[0][i], rng.Uint32(), exponentField)
			}
		}
		got, want := directions, directions
		Best().projectH100(&got, block)
		projectH100(&want, block)
		if got != want {
			t.Fatalf("directions near the exponent %d fall elsewhere", exponent)
		}
	}
}

// Package sampler's tests hold the reads to their definitions. This one tries every code.
func TestEveryCodeDecodesAsItsDefinitionDoes(t *testing.T) {
	const n = 1 << 16
	texels, a := make([]uint16, 2*n), &Access{N: n}
	for x := range uint32(n) {
		texels[2*x], texels[2*x+1] = uint16(x), uint16(x*40503)
		a.Coords[0] = append(a.Coords[0], x)
	}
	for i := range a.Color {
		a.Color[i] = make([]uint32, n)
	}
	for _, name := range []string{
		"RGBA/UNORM_INT8", "RGBA/SNORM_INT8", "sRGBA/UNORM_INT8", "RG/UNORM_INT16", "RG/SNORM_INT16", "RG/HALF_FLOAT",
		"RG/SIGNED_INT16", "RGB/UNORM_SHORT_565", "RGBA/UNORM_INT_101010_2", "RG/UNORM_INT14X2_EXT", "RG/UNORM_INT12X4_EXT",
	} {
		f, err := formats.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		img, err := image.Wrap(image.Descriptor{Type: image.Type1DBuffer, Format: f, Width: n}, texels)
		if err != nil {
			t.Fatal(err)
		}
		definitions := map[bool]func([]byte, int) formats.Color{false: img.Layout().Codec().Decode}
		if unit := h100.FormatOf(f); unit != nil {
			definitions[true] = unit.Decode
		}
		for onH100, decode := range definitions {
			for _, stages := range All() {
				NewReader(stages, img, sampling.State{H100: onH100}).Fetch(a, func(lane int) { t.Fatalf("%v: lane %d is left", f, lane) })
				for x := range n {
					got := formats.Color{a.Color[0][x], a.Color[1][x], a.Color[2][x], a.Color[3][x]}
					if want := decode(img.Bytes(), x); got != want {
						t.Fatalf("%v by %v, H100 %v: texel %d gives %#x, want %#x", f, stages, onH100, x, got, want)
					}
				}
			}
		}
	}
}
