package imagefile

import (
	stdimage "image"
	"math"

	"github.com/climage/climage/internal/base/num"
)

// toRGB interpolates chroma of half the resolution, as libjpeg and libwebp do. Package image would repeat it,
// which is off by tens of codes at an edge.
func toRGB(m *stdimage.YCbCr, convert func(y, cb, cr uint8) (r, g, b uint8)) *stdimage.NRGBA {
	ratio, size := m.SubsampleRatio, m.Rect.Size()
	halvesX := ratio == stdimage.YCbCrSubsampleRatio420 || ratio == stdimage.YCbCrSubsampleRatio422
	halvesY := ratio == stdimage.YCbCrSubsampleRatio420 || ratio == stdimage.YCbCrSubsampleRatio440
	out := stdimage.NewNRGBA(m.Rect)
	for y := range size.Y {
		otherY := beside(y, size.Y, halvesY)
		for x := range size.X {
			otherX := beside(x, size.X, halvesX)
			own, across, down, diagonal := m.COffset(x, y), m.COffset(otherX, y), m.COffset(x, otherY), m.COffset(otherX, otherY)
			blend := func(c []uint8) uint8 {
				return uint8((9*int(c[own]) + 3*int(c[across]) + 3*int(c[down]) + int(c[diagonal]) + 8) / 16)
			}
			pixel := out.Pix[out.PixOffset(x, y):]
			pixel[0], pixel[1], pixel[2] = convert(m.Y[m.YOffset(x, y)], blend(m.Cb), blend(m.Cr))
			pixel[3] = math.MaxUint8
		}
	}
	return out
}

// beside returns a pixel that has the second nearest chroma sample.
func beside(i, extent int, isHalved bool) int {
	if !isHalved {
		return i
	}
	return num.Clamp(i-1+2*(i%2), 0, extent-1)
}

// videoToRGB converts BT.601's codes of 16 to 235, which WebP has where JPEG uses all 256. It rounds as libwebp
// does: each product keeps 6 bits of fraction.
func videoToRGB(y, cb, cr uint8) (r, g, b uint8) {
	times := func(code uint8, factor int) int { return int(code) * factor >> 8 }
	toCode := func(sum int) uint8 { return uint8(num.Clamp(sum>>6, 0, math.MaxUint8)) }
	luma := times(y, 19077)
	return toCode(luma + times(cr, 26149) - 14234), toCode(luma - times(cb, 6419) - times(cr, 13320) + 8708), toCode(luma + times(cb, 33050) - 17685)
}
