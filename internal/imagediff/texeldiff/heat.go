package texeldiff

import (
	stdimage "image"
	stdcolor "image/color"
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
)

// A heat map's colors rise with their index, so that a reduced picture can keep the highest.
const (
	heatGap = iota
	heatEqual
	heatAdmitted
	heatUndecided
	heatLeast
	heatMost      = 254
	heatNonFinite = 255
)

var nonFiniteColor = stdcolor.NRGBA{0xFF, 0x30, 0xFF, 0xFF}

var heatPalette = func() stdcolor.Palette {
	palette := stdcolor.Palette{
		heatGap:       stdcolor.NRGBA{0x80, 0x80, 0x80, 0xFF},
		heatEqual:     stdcolor.NRGBA{0, 0, 0, 0xFF},
		heatAdmitted:  stdcolor.NRGBA{0x20, 0x50, 0xA0, 0xFF},
		heatUndecided: stdcolor.NRGBA{0x9F, 0xC8, 0xB8, 0xFF},
	}
	for i := range heatMost - heatLeast + 1 {
		t := float64(i) / (heatMost - heatLeast)
		palette = append(palette, stdcolor.NRGBA{uint8(200 + 55*min(3*t, 1)), uint8(30 + 215*t), uint8(30 + 70*t*t), 0xFF})
	}
	return append(palette, nonFiniteColor)
}()

// IsHeatPalette reports whether a picture's colors are those of a heat map, of this release or an earlier one.
func IsHeatPalette(model stdcolor.Model) bool {
	palette, _ := model.(stdcolor.Palette)
	for _, i := range []int{heatGap, heatEqual, heatAdmitted, heatMost, heatNonFinite} {
		if len(palette) != len(heatPalette) || stdcolor.NRGBAModel.Convert(palette[i]) != heatPalette[i] {
			return false
		}
	}
	return true
}

// Heat draws a slice's differences. A pixel shows the worst of its texels, so none is lost.
func (c *Comparison) Heat(s Slice, reduction int) *stdimage.Paletted {
	m := stdimage.NewPaletted(s.Bounds(reduction), heatPalette)
	c.drawHeat(m, s, reduction)
	return m
}

func (c *Comparison) drawHeat(m *stdimage.Paletted, s Slice, reduction int) {
	parallel.For(m.Rect.Dy(), pieceLength/s.Width/reduction, func(lo, hi int) {
		scan := &scanner{c: c, rules: &c.rules}
		rowStart := func(y int) int { return (s.Z*s.Height + min(y*reduction, s.Height)) * s.Width }
		for y := lo; y < hi; y++ {
			pixels := m.Pix[y*m.Stride:][:m.Rect.Dx()]
			for x := range pixels {
				pixels[x] = heatEqual
			}
			scan.each(s.Level, rowStart(y), rowStart(y+1), func(first int, scores []float64) {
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
	case score == undecided:
		return heatUndecided
	case math.IsInf(score, 1):
		return heatNonFinite
	}
	return heatLeast + uint8((heatMost-heatLeast)*min(score/c.worstScore, 1))
}

// HeatMap draws all slices on one sheet, in rows, with each level below the one before. A 2D image of up to
// 4096² has a pixel for each texel. It returns nil if no texel could be compared.
func (c *Comparison) HeatMap() stdimage.Image {
	const pixels, mostSlices = 4096, 4096
	list := Worst(c.Slices(), mostSlices)
	if len(list) == 0 {
		return nil
	}
	columns := 1
	for columns*columns < min(c.want.levels[0].Size.Z, mostSlices) {
		columns++
	}
	if c.Want.Type.IsCube() {
		columns = ceilDiv(columns, image.Faces) * image.Faces
	}
	reduction := list[0].Reduction(pixels / columns)
	var sheet stdimage.Rectangle
	var at stdimage.Point
	places := make([]stdimage.Rectangle, len(list))
	for i, s := range list {
		rowIsFull := at.X >= columns*(s.Bounds(reduction).Dx()+1)
		if i > 0 && (s.Level != list[i-1].Level || rowIsFull) {
			at = stdimage.Pt(0, sheet.Max.Y+1)
		}
		places[i] = s.Bounds(reduction).Add(at)
		sheet = sheet.Union(places[i])
		at.X = places[i].Max.X + 1
	}
	m := stdimage.NewPaletted(sheet, heatPalette)
	for i, s := range list {
		c.drawHeat(m.SubImage(places[i]).(*stdimage.Paletted), s, reduction)
	}
	return m
}
