package sampler_test

import (
	"encoding/binary"
	"errors"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/sampler"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// floatImage returns an image of one FLOAT channel, R unless d names an order, that holds the texels.
func floatImage(d image.Descriptor, texels ...float32) *image.Image {
	d.Format = formats.Format{Order: max(d.Format.Order, formats.R), Type: formats.Float}
	return must(image.Wrap(d, must(binary.Append(nil, binary.LittleEndian, texels))))
}

func row(texels ...float32) *image.Image {
	return floatImage(image.Descriptor{Type: image.Type1D, Width: len(texels)}, texels...)
}

func red(c formats.Color) float32 { return c.Floats()[0] }

func TestAddressing(t *testing.T) {
	const nearest, linear = sampler.Nearest, sampler.Linear
	img := row(10, 20, 30, 40)
	for _, c := range []struct {
		mode       sampler.Addressing
		filter     sampler.Filter
		normalized bool
		s, want    float32
	}{
		{sampler.ClampToEdge, nearest, false, -1, 10}, {sampler.ClampToEdge, nearest, false, 1e20, 40},
		{sampler.Clamp, nearest, false, -1, 0}, {sampler.Clamp, nearest, false, -1e-30, 0}, {sampler.Clamp, nearest, false, 4, 0},
		{sampler.Clamp, nearest, false, 1, 20}, {sampler.Clamp, nearest, false, 1 - 0x1p-24, 10},
		{sampler.Clamp, nearest, true, 0.75, 40}, {sampler.Clamp, nearest, true, 1, 0},
		{sampler.Repeat, nearest, true, 1.125, 10}, {sampler.Repeat, nearest, true, -0.125, 40},
		{sampler.Repeat, nearest, true, -1e-9, 10}, // s − floor(s) rounds to 1
		{sampler.MirroredRepeat, nearest, true, 1.125, 40}, {sampler.MirroredRepeat, nearest, true, -0.125, 10},
		{sampler.MirroredRepeat, nearest, true, 1, 40}, {sampler.MirroredRepeat, nearest, true, 2.3, 20},

		{sampler.None, linear, false, 1, 15}, {sampler.None, linear, false, 1.5, 20}, {sampler.None, linear, false, 1.75, 22.5},
		{sampler.ClampToEdge, linear, false, 0.25, 10}, {sampler.ClampToEdge, linear, true, 0.25, 15}, {sampler.ClampToEdge, linear, true, 7, 40},
		{sampler.Clamp, linear, false, 0, 5}, {sampler.Clamp, linear, false, 4.25, 10}, {sampler.Clamp, linear, false, -0.5, 0},
		{sampler.Repeat, linear, true, 0, 25}, {sampler.Repeat, linear, true, -0.0625, 32.5},
		{sampler.MirroredRepeat, linear, true, 0, 10}, {sampler.MirroredRepeat, linear, true, 1.25, 35},
	} {
		s := sampler.Sampler{Normalized: c.normalized, Addressing: c.mode, Filter: c.filter}
		if got := red(must(sampler.Bind(img, s)).Read(sampler.Coord{c.s})); got != c.want {
			t.Errorf("%v at %g: got %g, want %g", s, c.s, got, c.want)
		}
	}
}

func TestARampHasFlatEnds(t *testing.T) {
	texture := must(sampler.Bind(row(0, 100), sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: sampler.Linear}))
	for s, want := range map[float32]float64{0.2: 0, 0.3: 10, 0.4: 30, 0.5: 50, 0.75: 100, 0.9: 100} {
		if got := red(texture.Read(sampler.Coord{s})); math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("at %g: got %g, want %g", s, got, want)
		}
	}
}

func TestTheBorderJoinsTheBlend(t *testing.T) {
	for order, want := range map[formats.Order][4]float32{
		formats.R: {0.25, 0, 0, 1}, formats.Depth: {0.25, 0, 0, 1}, formats.A: {0, 0, 0, 0.25},
		formats.Rx: {0.25, 0, 0, 0.5}, formats.Luminance: {0.25, 0.25, 0.25, 1}, formats.Intensity: {0.25, 0.25, 0.25, 0.25},
	} {
		img := floatImage(image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: order}, Width: 1, Height: 1}, 0.5)
		if got := must(sampler.Bind(img, sampler.Sampler{Filter: sampler.Linear})).Read(sampler.Coord{1, 0.5}).Floats(); got != want {
			t.Errorf("%v: got %v, want %v", order, got, want)
		}
	}
}

func TestLayersAreNotNormalizedAndTiesGoToEven(t *testing.T) {
	for _, kind := range []image.Type{image.Type1DArray, image.Type2DArray} {
		img := floatImage(image.Descriptor{Type: kind, Width: 1, Height: 1, ArraySize: 4}, 0, 1, 2, 3)
		texture := must(sampler.Bind(img, sampler.Sampler{Normalized: true, Addressing: sampler.Repeat, Filter: sampler.Linear}))
		for layer, want := range map[float32]float32{0.75: 1, 0.5: 0, 1.5: 2, 2.5: 2, -3: 0, 9: 3, 1e30: 3} {
			c := sampler.Coord{0.5, 0.5}
			c[kind.Axes()] = layer
			if got := red(texture.Read(c)); got != want {
				t.Errorf("%v, layer %g: got %g, want %g", kind, layer, got, want)
			}
		}
	}
}

func TestTrilinearFilterReproducesALinearField(t *testing.T) {
	img := must(image.New(image.Descriptor{
		Type: image.Type3D, Format: formats.Format{Order: formats.R, Type: formats.Float}, Width: 3, Height: 3, Depth: 3, RowPitch: 20, SlicePitch: 80,
	}))
	for i := range 27 {
		p := image.Point{X: i % 3, Y: i / 3 % 3, Z: i / 9}
		img.Set(p, formats.FloatColor([4]float32{float32(p.X + 16*p.Y + 256*p.Z)}))
	}
	texture := must(sampler.Bind(img, sampler.Sampler{Filter: sampler.Linear}))
	if got, want := red(texture.Read(sampler.Coord{0.75, 2, 2.25})), float32(0.25+16*1.5+256*1.75); got != want {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestSRGBIsDecodedBeforeFilteringAndItsAlphaIsLinear(t *testing.T) {
	d := image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.SRGBA, Type: formats.UnormInt8}, Width: 2}
	texture := must(sampler.Bind(must(image.Wrap(d, []byte{0, 128, 0, 128, 255, 128, 0, 128})), sampler.Sampler{Filter: sampler.Linear}))
	got := texture.Read(sampler.Coord{1}).Floats()
	if got[0] != 0.5 || math.Abs(float64(got[1])-0.2158605) > 1e-7 || got[3] != 128.0/255 {
		t.Errorf("got %v", got)
	}
}

func TestIntegerCoordinates(t *testing.T) {
	d := image.Descriptor{Type: image.Type1DArray, Format: formats.Format{Order: formats.R, Type: formats.UnsignedInt8}, Width: 2, ArraySize: 2}
	img := must(image.Wrap(d, []byte{1, 2, 3, 7}))
	border, edge := must(sampler.Bind(img, sampler.Sampler{})), must(sampler.Bind(img, sampler.Sampler{Addressing: sampler.ClampToEdge}))
	for _, c := range []struct {
		at           [3]int
		border, edge uint32
		inside       bool
	}{{[3]int{1, 1}, 7, 7, true}, {[3]int{2, 0}, 0, 2, false}, {[3]int{math.MinInt32, 1}, 0, 3, false}, {[3]int{0, 5}, 3, 3, false}} {
		if got := border.ReadInt(c.at); got != (formats.Color{c.border, 0, 0, 1}) {
			t.Errorf("CLAMP at %v: got %v, want %d", c.at, got, c.border)
		}
		if got := edge.ReadInt(c.at); got[0] != c.edge {
			t.Errorf("CLAMP_TO_EDGE at %v: got %v, want %d", c.at, got, c.edge)
		}
		if got, inside := sampler.Fetch(img, c.at); inside != c.inside || inside && got[0] != c.edge {
			t.Errorf("samplerless at %v: got %v, %v", c.at, got, inside)
		}
	}
}

func TestLevelOfDetail(t *testing.T) {
	// Every texel holds 10 times its level.
	img := must(image.New(image.Descriptor{Type: image.Type2D, Format: row(0).Format(), Width: 8, Height: 4, MipLevels: 4}))
	for i := range 4 {
		must(img.Level(i)).Fill(formats.FloatColor([4]float32{10 * float32(i)}))
	}
	nearest := sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge}
	linear := nearest
	linear.MipFilter = sampler.Linear
	clamped := linear
	clamped.ClampLOD, clamped.MinLOD, clamped.MaxLOD = true, 0.5, 2
	for _, c := range []struct {
		s    sampler.Sampler
		lod  sampler.LOD
		want float32
	}{
		{nearest, sampler.AtLevel(1.4), 10}, {nearest, sampler.AtLevel(1.5), 10}, {nearest, sampler.AtLevel(1.6), 20},
		{linear, sampler.AtLevel(1.25), 12.5}, {linear, sampler.AtLevel(-2), 0}, {linear, sampler.AtLevel(9), 30},
		{clamped, sampler.AtLevel(0), 5}, {clamped, sampler.AtLevel(3), 20}, {clamped, sampler.LOD{}, 0},
		{linear, sampler.Gradients(sampler.Coord{0.25, 0}, sampler.Coord{0, 0.25}), 10},
		{linear, sampler.Gradients(sampler.Coord{}, sampler.Coord{0, -1}), 20},
		{linear, sampler.Gradients(sampler.Coord{0.25, 0.5}, sampler.Coord{}), 15}, // √8 texels
		{linear, sampler.Gradients(sampler.Coord{}, sampler.Coord{}), 0},
	} {
		if got := red(must(sampler.Bind(img, c.s)).ReadLOD(sampler.Coord{0.5, 0.5}, c.lod)); got != c.want {
			t.Errorf("%v at %+v: got %g, want %g", c.s, c.lod, got, c.want)
		}
	}
}

func TestPlainChoicesOfArithmetic(t *testing.T) {
	linear := sampler.Sampler{Filter: sampler.Linear}
	for a, want := range map[sampler.Arithmetic]float32{
		{WeightBits: 8}: 11.015625, {WeightBits: 8, TruncateWeights: true}: 10.9765625, {WeightBits: 4}: 11.25,
	} {
		if got := red(must(a.Bind(row(0, 10, 20, 30), linear)).Read(sampler.Coord{1.6})); got != want {
			t.Errorf("%+v: got %g, want %g", a, got, want)
		}
	}
	for a, want := range map[sampler.Arithmetic]float32{{}: 0x1p-130, {FlushDenormals: true}: 0} {
		if got := red(must(a.Bind(row(0x1p-130), sampler.Sampler{})).Read(sampler.Coord{})); got != want {
			t.Errorf("%+v: got %g, want %g", a, got, want)
		}
	}
}

func TestTrace(t *testing.T) {
	img := floatImage(image.Descriptor{Type: image.Type2D, Width: 2, Height: 2, RowPitch: 12}, 1, 2, -1, 3, 4)
	color, taps := must(sampler.Bind(img, sampler.Sampler{Filter: sampler.Linear})).Trace(nil, sampler.Coord{2, 0.75}, sampler.LOD{})
	shade := func(r float32) formats.Color { return formats.FloatColor([4]float32{r, 0, 0, 1}) }
	want := []sampler.Tap{
		{Point: image.Point{X: 1}, Offset: 4, Weight: 0.375, Color: shade(2)},
		{Kind: sampler.TapBorder, Point: image.Point{X: 2}, Offset: -1, Weight: 0.375, Color: shade(0)},
		{Point: image.Point{X: 1, Y: 1}, Offset: 16, Weight: 0.125, Color: shade(4)},
		{Kind: sampler.TapBorder, Point: image.Point{X: 2, Y: 1}, Offset: -1, Weight: 0.125, Color: shade(0)},
	}
	if diff := cmp.Diff(want, taps); diff != "" || color != shade(1.25) {
		t.Errorf("got %v, and taps (-want +got):\n%s", color.Floats(), diff)
	}
}

func TestBindRefusesBadSamplers(t *testing.T) {
	for _, s := range []sampler.Sampler{{Addressing: 1}, {Filter: 0x1142}, {MipFilter: 7}, {MaxLOD: 2}, {ClampLOD: true, MinLOD: 2, MaxLOD: 1}} {
		if _, err := sampler.Bind(row(0), s); !errors.Is(err, clerr.InvalidValue) {
			t.Errorf("%+v: got %v", s, err)
		}
	}
	if _, err := sampler.Bind(nil, sampler.Sampler{}); err == nil {
		t.Error("a nil image was bound")
	}
}

func TestNilAndZeroValuesAreRefused(t *testing.T) {
	for _, img := range []*image.Image{nil, {}} {
		if _, err := sampler.Bind(img, sampler.Sampler{}); err == nil {
			t.Errorf("Bind took %#v", img)
		}
	}
	for _, texture := range []*sampler.Texture{nil, {}} {
		if sampler.ReadBatch(texture, make([][4]float32, 1), nil) == nil {
			t.Errorf("ReadBatch took %#v", texture)
		}
	}
}
