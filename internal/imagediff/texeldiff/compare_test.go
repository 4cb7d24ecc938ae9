package texeldiff

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/grid"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func compared(t testing.TB, want, got *image.Image, tolerance Tolerance) *Comparison {
	t.Helper()
	c, err := Images(want, got, tolerance)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func texel(t *testing.T, format string, codes ...uint32) *image.Image {
	t.Helper()
	img := imagetest.Wrap(t, imagetest.Flat(t, format, 1, 1))
	img.Layout().Codec().SetCodes(img.Bytes(), 0, formats.Codes(append(codes, 0, 0, 0)[:4]))
	return img
}

func TestVerdicts(t *testing.T) {
	const nan, inf, largest, negative = 0x7FC00000, 0x7F800000, 0x7F7FFFFF, 1 << 31
	bits := math.Float32bits
	float := func(code uint32) *image.Image { return texel(t, "R/FLOAT", code) }
	half := func(code uint32) *image.Image { return texel(t, "R/HALF_FLOAT", code) }
	byte8 := func(code uint32) *image.Image { return texel(t, "R/UNORM_INT8", code) }
	loose := Tolerance{Codes: math.MaxInt64, ULPs: math.MaxInt64, Abs: math.MaxFloat64}
	for name, c := range map[string]struct {
		a, b      *image.Image
		tolerance Tolerance
		pass      bool
	}{
		"NaN payloads":              {float(nan), float(negative | inf | 1), Tolerance{}, true},
		"NaN payloads as bits":      {float(nan | 1), float(inf | 1), Tolerance{Bits: true}, false},
		"half NaN payloads as bits": {half(0x7E01), half(0x7C01), Tolerance{Bits: true}, false},
		"half and float NaN":        {half(0x7E00), float(nan), Tolerance{}, true},
		"NaN and a number":          {float(nan), float(0), loose, false},
		"NaN and infinity":          {float(inf | 1), float(inf), loose, false},
		"NaN and a code":            {float(nan), byte8(0), loose, false},
		"infinity and the largest":  {float(inf), float(largest), loose, false},
		"both infinities":           {float(inf), float(negative | inf), loose, false},
		"one infinity":              {float(inf), half(0x7C00), Tolerance{}, true},
		"the largest apart":         {float(largest), float(negative | largest), Tolerance{Abs: math.MaxFloat32}, false},
		"zeros":                     {float(0), float(negative), Tolerance{}, true},
		"zeros as bits":             {float(0), float(negative), Tolerance{Bits: true}, false},
		"a denormal":                {float(0), float(1), Tolerance{}, false},
		"across zero":               {float(1), float(negative | 1), Tolerance{ULPs: 2}, true},
		"across zero, too far":      {float(1), float(negative | 1), Tolerance{ULPs: 1}, false},
		"half ulps":                 {half(0x03FF), half(0x0401), Tolerance{ULPs: 2}, true},
		"half ulps, too far":        {half(0x03FF), half(0x0401), Tolerance{ULPs: 1}, false},
		"ulps of the coarser":       {half(0x3C00), float(bits(1.0009)), Tolerance{ULPs: 1}, true},
		"ulps of the coarser, far":  {half(0x3C00), float(bits(1.001)), Tolerance{ULPs: 1}, false},
		"codes on floats":           {float(0), float(1), Tolerance{Codes: 9}, false},
		"ulps on codes":             {byte8(0), byte8(1), Tolerance{ULPs: math.MaxInt64}, false},
		"abs, at the bound":         {float(bits(1)), float(bits(1.25)), Tolerance{Abs: 0.25}, true},
		"abs, past it":              {float(bits(1)), float(bits(1.25) + 1), Tolerance{Abs: 0.25}, false},
		"either bound":              {float(0), float(bits(1e-9)), Tolerance{ULPs: 1, Abs: 1e-8}, true},
		"a quotient":                {byte8(3), float(bits(3. / 255)), Tolerance{}, true},
		"beside a quotient":         {byte8(3), float(bits(3./255) + 1), Tolerance{}, false},
		"a float one code off":      {byte8(127), float(bits(128. / 255)), Tolerance{Codes: 1}, true},
		"a float out of range":      {byte8(255), float(bits(2)), Tolerance{Codes: 1}, false},
		"8 and 16 bits":             {byte8(3), texel(t, "R/UNORM_INT16", 3*257), Tolerance{}, true},
		"8 and 16 bits, apart":      {byte8(3), texel(t, "R/UNORM_INT16", 3*257+1), Tolerance{}, false},
		"SNORM's two −1":            {texel(t, "R/SNORM_INT8", 0x80), texel(t, "R/SNORM_INT8", 0x81), Tolerance{}, true},
		"SNORM's two −1 as bits":    {texel(t, "R/SNORM_INT8", 0x80), texel(t, "R/SNORM_INT8", 0x81), Tolerance{Bits: true}, false},
		"signed codes do not wrap":  {texel(t, "R/SIGNED_INT8", 0x7F), texel(t, "R/SIGNED_INT8", 0x80), Tolerance{Codes: 254}, false},
		"large integers":            {texel(t, "R/UNSIGNED_INT32", 1<<32-1), texel(t, "R/UNSIGNED_INT32", 1<<32-3), Tolerance{Codes: 1}, false},
		"signed and unsigned":       {texel(t, "R/SIGNED_INT32", 1<<32-1), texel(t, "R/UNSIGNED_INT32", 1<<32-1), Tolerance{}, false},
		"integers of two sizes":     {texel(t, "R/SIGNED_INT32", 7), texel(t, "R/UNSIGNED_INT8", 7), Tolerance{}, true},
		"integers and normalized":   {texel(t, "R/UNSIGNED_INT8", 0), byte8(0), loose, false},
		"sRGB and linear":           {texel(t, "sRGBA/UNORM_INT8", 128), texel(t, "RGBA/UNORM_INT8", 128), Tolerance{Codes: 9}, false},
		"sRGB codes":                {texel(t, "sRGBA/UNORM_INT8", 254), texel(t, "sBGRA/UNORM_INT8", 255), Tolerance{Codes: 1}, true},
		"orders":                    {texel(t, "ARGB/UNORM_INT8", 1, 2, 3, 4), texel(t, "BGRA/UNORM_INT8", 1, 2, 3, 4), Tolerance{}, true},
		"alpha that reads as 1":     {texel(t, "RGB/UNORM_INT8", 1, 2, 3), texel(t, "RGBA/UNORM_INT8", 1, 2, 3, 255), Tolerance{}, true},
		"alpha that one side lacks": {texel(t, "RGB/UNORM_INT8", 1, 2, 3), texel(t, "RGBA/UNORM_INT8", 1, 2, 3, 254), Tolerance{}, false},
		"green that one side lacks": {byte8(1), texel(t, "RG/UNORM_INT8", 1, 1), Tolerance{}, false},
		"red and luminance":         {byte8(1), texel(t, "LUMINANCE/UNORM_INT8", 1), Tolerance{}, false},
		"color under alpha 0":       {texel(t, "RGBA/UNORM_INT8", 1), texel(t, "RGBA/UNORM_INT8", 2), Tolerance{}, false},
		"padding":                   {texel(t, "RGBx/UNORM_INT8"), imagetest.Wrap(t, imagetest.Flat(t, "RGBx/UNORM_INT8", 1, 1), 0, 0, 0, 9), Tolerance{}, true},
	} {
		for range 2 {
			if got := compared(t, c.a, c.b, c.tolerance); got.Pass() != c.pass {
				t.Errorf("%s: %s", name, got.Summary())
			}
			c.a, c.b = c.b, c.a
		}
	}
}

func TestBadTolerances(t *testing.T) {
	for _, bad := range []Tolerance{{Codes: -1}, {ULPs: -1}, {Outliers: -1}, {Abs: -1}, {Abs: math.NaN()}, {Abs: math.Inf(1)}, {Bits: true, Codes: 1}} {
		if _, err := Images(texel(t, "R/FLOAT"), texel(t, "R/FLOAT"), bad); err == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
}

func TestShapesMustAgree(t *testing.T) {
	base := image.Descriptor{Type: image.Type2DArray, Format: imagetest.Format(t, "R/FLOAT"), Width: 4, Height: 4, Depth: 6, ArraySize: 6}
	for phrase, change := range map[string]func(*image.Descriptor){
		"sizes":      func(d *image.Descriptor) { d.Width, d.Height = 2, 8 },
		"types":      func(d *image.Descriptor) { d.Type = image.TypeCube },
		"types ":     func(d *image.Descriptor) { d.Type = image.Type3D },
		"mip level,": func(d *image.Descriptor) { d.MipLevels = 2 },
	} {
		other := base
		change(&other)
		if c := compared(t, imagetest.Wrap(t, base), imagetest.Wrap(t, other), Tolerance{Outliers: 999}); c.Pass() || !strings.Contains(c.Summary(), phrase) {
			t.Errorf("%v: %s", other, c.Summary())
		}
	}
}

// In every format and type, padding is ignored, and one changed code is found where it is.
func TestOneCodeIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for i, format := range formats.All() {
		d := image.Descriptor{Type: image.Types()[i%8], Format: format, Width: 20, Height: 20, Depth: 3, ArraySize: 2, RowPitch: 24 * format.ElementSize()}
		pixels, _ := imagetest.Wrap(t, d).Layout().Codec().Group()
		if i%3 == 0 && pixels == 1 && d.Type != image.Type1DBuffer {
			d.RowPitch, d.MipLevels = 0, 3
		}
		want := imagetest.Noise(t, d, byte(i))
		got := want.Clone()
		if c := compared(t, want, got, Tolerance{}); !c.Pass() || c.Texels == 0 {
			t.Fatalf("%v and its copy: %s", want, c.Summary())
		}
		level := random.IntN(got.Layout().Levels())
		view, _ := got.Level(level)
		p, codec := grid.At(random.IntN(volume(view.Size())), view.Size()), got.Layout().Codec()
		codes := codec.Codes(view.Row(p.Y, p.Z), p.X)
		codes[codec.Channels()[random.IntN(len(codec.Channels()))].Component] ^= 1
		codec.SetCodes(view.Row(p.Y, p.Z), p.X, codes)
		c := compared(t, want, got, Tolerance{Bits: true})
		if c.Beyond != 1 || c.Worst[0].Point != p || c.Worst[0].Level != level || !slices.Equal(c.Regions, []Region{{level, p, p, 1}}) {
			t.Fatalf("%v changed at %v of level %d:\n%s", want, p, level, c.Details())
		}
		if c := compared(t, want, got, Tolerance{Codes: 1, ULPs: 1}); !c.Pass() {
			t.Errorf("%v: %s\n%s", want, c.Summary(), c.Details())
		}
	}
}

// The fast readers give what a kernel reads.
func TestReadersAgreeWithTheCodec(t *testing.T) {
	for _, format := range formats.All() {
		width := 256
		if format.Order == formats.RG {
			width = 1 << 16 // Large enough for a table of 16-bit codes.
		}
		img := imagetest.Noise(t, image.Descriptor{Type: image.Type1D, Format: format, Width: width}, 1)
		s, values := newSide(&imagefile.File{Image: img}, decoding{}), make([]float64, 200)
		for component := range 4 {
			s.read(values, 0, image.Point{X: 8}, component)
			for i, got := range values {
				if want := Values(format, img.At(image.Point{X: 8 + i}))[component]; got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
					t.Fatalf("%v: component %d of texel %d is %v, want %v", format, component, 8+i, got, want)
				}
			}
		}
	}
}

func floatSide(t *testing.T, bits uint32) *side {
	t.Helper()
	return newSide(&imagefile.File{Image: texel(t, "R/FLOAT", bits)}, decoding{})
}

func TestFloatPathAgreesWithThePlainOne(t *testing.T) {
	codes := []uint32{0, 1, 2, 0x00800000, 0x3F7FFFFF, 0x3F800000, 0x3F800002, 0x3FA00000, 0x7F7FFFFF, 0x7F800000, 0x7F800001, 0x7FC00000}
	for _, code := range codes {
		codes = append(codes, code|1<<31)
	}
	for _, tolerance := range []Tolerance{{}, {Bits: true}, {ULPs: 2}, {Abs: 0.25}, {ULPs: math.MaxInt64}, {ULPs: 1, Abs: 1e-40}, {Abs: math.Copysign(0, -1)}, {Rel: 0.2}, {Rel: 0.2, Symmetric: true, ULPs: 1}} {
		for i := range len(codes) * len(codes) {
			a, b := codes[i%len(codes)], codes[i/len(codes)]
			want, got := floatSide(t, a), floatSide(t, b)
			var tallies [2]tally
			var scores [2]float64
			r := newRules(want, got, tolerance)[0]
			r.judge([]float64{widen(a)}, []float64{widen(b)}, scores[:1], &tallies[0])
			var x, y floatRun
			largest := max(want.floats(&x, 0, image.Point{}, 1, 0), got.floats(&y, 0, image.Point{}, 1, 0))
			r.judgeFloats(&x, &y, largest < infinityBits, scores[1:], &tallies[1])
			if tallies[0] != tallies[1] || scores[0] != scores[1] {
				t.Fatalf("%x and %x under %+v: %+v, %v", a, b, tolerance, tallies, scores)
			}
		}
	}
}

func TestFigures(t *testing.T) {
	d := imagetest.Flat(t, "RG/UNSIGNED_INT16", 1000, 600)
	want, got := imagetest.Wrap(t, d), imagetest.Wrap(t, d)
	for i := range 12 {
		got.Set(image.Point{X: 500 + i%4, Y: 261 + i/4}, formats.Color{5}) // Across two pieces.
	}
	got.Set(image.Point{X: 999, Y: 599}, formats.Color{0, 60})
	want.Set(image.Point{}, formats.Color{1})
	c := compared(t, want, got, Tolerance{Codes: 1, Outliers: 12})
	wantChannels := []Channel{
		{Name: "r", Differing: 13, Beyond: 12, MaxAbs: 5, MeanAbs: 61. / 600000, Bias: 59. / 600000, MaxCodes: 5, HasCodes: true},
		{Name: "g", Differing: 1, Beyond: 1, MaxAbs: 60, MeanAbs: 1e-4, Bias: 1e-4, MaxCodes: 60, HasCodes: true},
	}
	wantRegions := []Region{
		{0, image.Point{X: 500, Y: 261}, image.Point{X: 503, Y: 263}, 12},
		{0, image.Point{X: 999, Y: 599}, image.Point{X: 999, Y: 599}, 1},
	}
	if c.Pass() || c.Differing != 14 || c.Beyond != 13 || !slices.Equal(c.Channels, wantChannels) || !slices.Equal(c.Regions, wantRegions) ||
		len(c.Worst) != worstKept || c.Worst[0].Point.X != 999 || c.Worst[1].Point != wantRegions[0].Min {
		t.Errorf("%+v", c.Result)
	}
	if !compared(t, want, got, Tolerance{Codes: 1, Outliers: 13}).Pass() {
		t.Error("13 outliers are not admitted")
	}

	heat := c.HeatMap()
	for p, index := range map[[2]int]int{{0, 0}: heatAdmitted, {1, 0}: heatEqual, {999, 599}: heatMost, {500, 261}: heatLeast + (heatMost-heatLeast)*5/60} {
		if heat.At(p[0], p[1]) != heatPalette[index] {
			t.Errorf("the heat map has %v at %v", heat.At(p[0], p[1]), p)
		}
	}
	if c.Heat(c.Slices()[0], 7).ColorIndexAt(999/7, 599/7) != heatMost {
		t.Error("a reduced heat map loses a texel")
	}
}

func BenchmarkFloat4096(b *testing.B) {
	want := imagetest.Paint(b, imagetest.Flat(b, "RGBA/FLOAT", 4096, 4096), func(p image.Point) [4]float32 {
		return [4]float32{float32(p.X+1) / 4096, float32(p.Y+1) / 4096, float32(p.X*p.Y%977+1) / 977, 1}
	})
	noise := imagetest.Noise(b, want.Descriptor(), 1).Bytes()
	for _, c := range []struct {
		name      string
		mask      byte
		tolerance Tolerance
	}{{"equal", 0, Tolerance{}}, {"half differ, within", 1, Tolerance{ULPs: 1}}, {"all differ, beyond", 0xFF, Tolerance{}}} {
		got := want.Clone()
		for i := 0; i < len(noise); i += 4 {
			got.Bytes()[i] ^= noise[i] & c.mask
		}
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(want.Bytes())))
			for b.Loop() {
				compared(b, want, got, c.tolerance)
			}
		})
	}
}

func TestOutliersCannotExcuseAWholeImage(t *testing.T) {
	want, got := texel(t, "R/FLOAT"), texel(t, "R/FLOAT")
	got.Set(image.Point{}, formats.FloatColor([4]float32{7}))
	if c := compared(t, want, got, Tolerance{Outliers: 1}); c.Pass() || len(c.Notices) != 1 {
		t.Errorf("%s, with the notices %q", c.Summary(), c.Notices)
	}
}
