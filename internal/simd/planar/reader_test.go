package planar

import (
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/h100"
)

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
