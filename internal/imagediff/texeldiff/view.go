package texeldiff

import (
	stdimage "image"
	stdcolor "image/color"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// A Scale gives the values that are drawn as black and as white.
type Scale struct{ Black, White float64 }

// Scales are those of both images and all their slices, so that one gray is one value everywhere.
type Scales struct {
	Color, Alpha Scale
	// Opaque is set if alpha is 1 all over both images.
	Opaque bool
}

// Scales goes by the range of want, since garbage in got must not darken everything.
func (c *Comparison) Scales() Scales {
	colors := []int{0, 1, 2}
	if c.isGray() {
		colors = colors[:1]
	}
	s := Scales{Color: c.scaleOf(colors...), Opaque: true}
	if c.isSRGB() {
		s.Color = Scale{White: 1}
	}
	if c.rules[3].used {
		s.Alpha = c.scaleOf(3)
		s.Opaque = c.want.rangeOf(3).isAll(1) && c.got.rangeOf(3).isAll(1)
	}
	return s
}

func (r Range) isAll(v float64) bool { return r.Min == v && r.Max == v && r.NaNs+r.Infinities == 0 }

func (c *Comparison) isGray() bool {
	repeatsRed := func(s *side) bool { return s.components[1].Component == 0 && s.components[2].Component == 0 }
	return repeatsRed(c.want) && repeatsRed(c.got)
}

func (c *Comparison) isSRGB() bool {
	return c.want.components[0].Encoding == formats.EncodingSRGB || c.got.components[0].Encoding == formats.EncodingSRGB
}

func (c *Comparison) scaleOf(components ...int) Scale {
	r := c.want.rangeOf(components...)
	if r.Min == r.Max {
		got := c.got.rangeOf(components...)
		r.Min = min(r.Min, got.Min)
		r.Max = max(r.Max, got.Max)
	}
	isPicture := r.Min >= 0 && r.Max <= 1 && r.Max-r.Min >= 0.25
	if isPicture || r.Min == r.Max {
		return Scale{min(r.Min, 0), max(r.Max, 1)}
	}
	return Scale{r.Min, r.Max}
}

// A View is a slice of both images as the eye should see it.
type View struct {
	Want, Got stdimage.Image
	// WantAlpha and GotAlpha are nil if the images are opaque.
	WantAlpha, GotAlpha stdimage.Image
}

// grayPalette ends in the color for NaN. With it, gray takes a byte a pixel.
var grayPalette = func() (palette stdcolor.Palette) {
	for i := range math.MaxUint8 {
		palette = append(palette, stdcolor.Gray{uint8(i * math.MaxUint8 / (math.MaxUint8 - 1))})
	}
	return append(palette, nonFiniteColor)
}()

// View draws a slice from every so many texels. Color is drawn whatever its alpha, and one channel as gray.
func (c *Comparison) View(s Slice, reduction int, scales Scales) View {
	var v View
	v.Want, v.WantAlpha = c.paint(c.want, s, reduction, scales)
	v.Got, v.GotAlpha = c.paint(c.got, s, reduction, scales)
	return v
}

func (c *Comparison) paint(from *side, s Slice, reduction int, scales Scales) (colors, alphas stdimage.Image) {
	bounds := s.Bounds(reduction)
	gray, alpha := stdimage.NewPaletted(bounds, grayPalette), stdimage.NewPaletted(bounds, grayPalette)
	rgb := stdimage.NewNRGBA(bounds)
	isGray, isSRGB := c.isGray(), c.isSRGB()
	for i := range gray.Pix {
		x, y := i%bounds.Dx(), i/bounds.Dx()
		values := from.at(s.Level, image.Point{X: x * reduction, Y: y * reduction, Z: s.Z})
		alpha.Pix[i] = scales.Alpha.gray(values[3])
		if isGray {
			gray.Pix[i] = scales.Color.gray(values[0])
		} else {
			rgb.SetNRGBA(x, y, scales.Color.color(values[:3], isSRGB))
		}
	}
	colors = rgb
	if isGray {
		colors = gray
	}
	if scales.Opaque {
		return colors, nil
	}
	return colors, alpha
}

func (s Scale) share(v float64) float64 { return num.Saturate((v-s.Black)/(s.White-s.Black), 0, 1) }

func (s Scale) gray(v float64) uint8 {
	if !num.Finite(v) {
		return math.MaxUint8
	}
	return uint8((math.MaxUint8-1)*s.share(v) + 0.5)
}

// color encodes sRGB again, so that it looks as it was meant to.
func (s Scale) color(values []float64, isSRGB bool) stdcolor.NRGBA {
	if slices.ContainsFunc(values, func(v float64) bool { return !num.Finite(v) }) {
		return nonFiniteColor
	}
	var rgb [3]uint8
	for i, value := range values {
		code := math.MaxUint8 * s.share(value)
		if isSRGB {
			code = srgbCode(s.share(value))
		}
		rgb[i] = uint8(code + 0.5)
	}
	return stdcolor.NRGBA{rgb[0], rgb[1], rgb[2], 0xFF}
}
