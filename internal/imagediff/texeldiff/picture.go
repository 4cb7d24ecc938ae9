package texeldiff

import (
	"cmp"
	stdimage "image"
	stdcolor "image/color"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/parallel"
)

// A heat map's colors rise with their index, so that a reduced picture can keep the highest.
const (
	heatEqual     = 1 // 0 is the gap between slices
	heatAdmitted  = 2
	heatLeast     = 3
	heatMost      = 254
	heatNonFinite = 255
)

var nonFiniteColor = stdcolor.NRGBA{0xFF, 0x30, 0xFF, 0xFF}

var heatPalette = func() stdcolor.Palette {
	palette := stdcolor.Palette{stdcolor.NRGBA{0x80, 0x80, 0x80, 0xFF}, stdcolor.NRGBA{0, 0, 0, 0xFF}, stdcolor.NRGBA{0x20, 0x50, 0xA0, 0xFF}}
	for i := range heatMost - heatLeast + 1 {
		t := float64(i) / (heatMost - heatLeast)
		palette = append(palette, stdcolor.NRGBA{uint8(200 + 55*min(3*t, 1)), uint8(30 + 215*t), uint8(30 + 70*t*t), 0xFF})
	}
	return append(palette, nonFiniteColor)
}()

// IsHeatPalette reports whether a picture's colors are those of a heat map.
func IsHeatPalette(model stdcolor.Model) bool {
	palette, _ := model.(stdcolor.Palette)
	return slices.EqualFunc(palette, heatPalette, func(a, b stdcolor.Color) bool { return stdcolor.NRGBAModel.Convert(a) == b })
}

// A Slice is one picture's worth of an image: a slice, layer or face of one level, or all layers of a 1D array.
type Slice struct {
	Level, Z      int
	Width, Height int
	// Beyond counts its texels beyond the tolerance.
	Beyond int
}

// Slices lists up to most slices in their order, and counts all. Those beyond the tolerance are left out last.
func (c *Comparison) Slices(most int) (list []Slice, all int) {
	var clean []Slice
	for level := range c.beyond {
		size := c.want.levels[level].Size
		for z := range size.Z {
			s := Slice{Level: level, Z: z, Width: size.X, Height: size.Y}
			s.Beyond, _, _ = c.beyond[level].span(z*size.X*size.Y, (z+1)*size.X*size.Y)
			if s.Beyond > 0 && len(list) < most {
				list = append(list, s)
			} else if s.Beyond == 0 && len(clean) < most {
				clean = append(clean, s)
			}
		}
		all += size.Z
	}
	list = append(list, clean[:min(len(clean), most-len(list))]...)
	slices.SortFunc(list, func(a, b Slice) int { return cmp.Or(a.Level-b.Level, a.Z-b.Z) })
	return list, all
}

// Reduction returns how many texels each way a pixel must stand for, so that a slice fits so many pixels.
func (s Slice) Reduction(pixels int) int { return ceilDiv(max(s.Width, s.Height), pixels) }

func (s Slice) bounds(reduction int) stdimage.Rectangle {
	return stdimage.Rect(0, 0, ceilDiv(s.Width, reduction), ceilDiv(s.Height, reduction))
}

// Heat draws a slice's differences. A pixel shows the worst of its texels, so none is lost.
func (c *Comparison) Heat(s Slice, reduction int) *stdimage.Paletted {
	m := stdimage.NewPaletted(s.bounds(reduction), heatPalette)
	c.drawHeat(m, s, reduction)
	return m
}

func (c *Comparison) drawHeat(m *stdimage.Paletted, s Slice, reduction int) {
	parallel.For(m.Rect.Dy(), pieceLength/s.Width/reduction, func(lo, hi int) {
		scan, start := &scanner{c: c}, s.Z*s.Width*s.Height
		for y := lo; y < hi; y++ {
			pixels := m.Pix[y*m.Stride:][:m.Rect.Dx()]
			for x := range pixels {
				pixels[x] = heatEqual
			}
			scan.each(s.Level, start+y*reduction*s.Width, start+min((y+1)*reduction, s.Height)*s.Width, func(first int, scores []float64) {
				x := first % s.Width
				for i, score := range scores {
					pixel := &pixels[(x+i)/reduction]
					*pixel = max(*pixel, c.heat(score))
				}
			})
		}
	})
}

func (c *Comparison) heat(score float64) uint8 {
	switch {
	case score == 0:
		return heatEqual
	case score == admitted:
		return heatAdmitted
	case math.IsInf(score, 1):
		return heatNonFinite
	}
	return heatLeast + uint8((heatMost-heatLeast)*min(score/c.worstScore, 1))
}

// HeatMap draws all slices on one sheet, in rows, with each level below the one before. A 2D image of up to
// 4096² has a pixel for each texel. It returns nil if no texel could be compared.
func (c *Comparison) HeatMap() stdimage.Image {
	const pixels, mostSlices = 4096, 4096
	list, _ := c.Slices(mostSlices)
	if len(list) == 0 {
		return nil
	}
	first, columns := list[0], 1
	for columns*columns < c.want.levels[0].Size.Z && columns*columns < mostSlices {
		columns++
	}
	if c.Want.Type.IsCube() {
		columns = ceilDiv(columns, image.Faces) * image.Faces
	}
	reduction := first.Reduction(pixels / columns)
	var sheet stdimage.Rectangle
	places, at := make([]stdimage.Rectangle, len(list)), stdimage.Point{}
	for i, s := range list {
		if i > 0 && (s.Level != list[i-1].Level || at.X >= columns*(s.bounds(reduction).Dx()+1)) {
			at = stdimage.Pt(0, sheet.Max.Y+1)
		}
		places[i] = s.bounds(reduction).Add(at)
		sheet, at.X = sheet.Union(places[i]), places[i].Max.X+1
	}
	m := stdimage.NewPaletted(sheet, heatPalette)
	for i, s := range list {
		c.drawHeat(m.SubImage(places[i]).(*stdimage.Paletted), s, reduction)
	}
	return m
}

// A View is a slice of both images as the eye should see it.
type View struct {
	Want, Got stdimage.Image
	// WantAlpha and GotAlpha are nil if alpha is 1 all over.
	WantAlpha, GotAlpha stdimage.Image
	// Black and White are the values at the ends of the scale, the same for both images.
	Black, White float64
}

// View draws a slice from every so many texels. Color is drawn whatever its alpha, and one channel as gray.
func (c *Comparison) View(s Slice, reduction int) View {
	bounds := s.bounds(reduction)
	each := func(from *side, visit func(x, y int, values color)) {
		for i := range bounds.Dx() * bounds.Dy() {
			x, y := i%bounds.Dx(), i/bounds.Dx()
			visit(x, y, from.at(s.Level, image.Point{X: x * reduction, Y: y * reduction, Z: s.Z}))
		}
	}
	v := View{White: 1}
	each(c.want, func(_, _ int, values color) {
		for _, value := range values {
			if num.Finite(value) {
				v.Black, v.White = min(v.Black, value), max(v.White, value)
			}
		}
	})
	// sRGB is encoded again, to look as it was meant to.
	srgb := c.want.components[0].Encoding == formats.EncodingSRGB || c.got.components[0].Encoding == formats.EncodingSRGB
	gray, opaque := !c.rules[1].used && !c.rules[2].used, true
	paint := func(from *side) (colors, alphas *stdimage.NRGBA) {
		colors, alphas = stdimage.NewNRGBA(bounds), stdimage.NewNRGBA(bounds)
		each(from, func(x, y int, values color) {
			if opaque = opaque && values[3] == 1; gray {
				values[1], values[2] = values[0], values[0]
			}
			colors.SetNRGBA(x, y, v.shade(values[:3], srgb))
			alphas.SetNRGBA(x, y, v.shade([]float64{values[3], values[3], values[3]}, false))
		})
		return colors, alphas
	}
	v.Want, v.WantAlpha = paint(c.want)
	v.Got, v.GotAlpha = paint(c.got)
	if opaque {
		v.WantAlpha, v.GotAlpha = nil, nil
	}
	return v
}

func (v *View) shade(values []float64, srgb bool) stdcolor.NRGBA {
	var rgb [3]uint8
	for i, value := range values {
		if !num.Finite(value) {
			return nonFiniteColor
		}
		share := num.Clamp((value-v.Black)/(v.White-v.Black), 0, 1)
		if rgb[i] = uint8(255*share + 0.5); srgb {
			rgb[i] = uint8(srgbCode(share) + 0.5)
		}
	}
	return stdcolor.NRGBA{rgb[0], rgb[1], rgb[2], 0xFF}
}
