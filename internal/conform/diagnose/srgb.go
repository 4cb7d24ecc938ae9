package diagnose

import (
	"fmt"
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// This file suspects the sRGB curve.

var linearOrders = map[formats.Order]formats.Order{
	formats.SRGB: formats.RGB, formats.SRGBx: formats.RGBx, formats.SRGBA: formats.RGBA, formats.SBGRA: formats.BGRA,
}

// srgbSkipped serves writes and fills too.
func srgbSkipped(t trial, offer offer) {
	for srgb, linear := range linearOrders {
		switch t.Image.Format.Order {
		case srgb:
			offer(SRGBDecode, "the sRGB curve is left out", t.withFormat(formats.Format{Order: linear, Type: formats.UnormInt8}))
		case linear:
			if t.Image.Format.Type == formats.UnormInt8 {
				offer(SRGBDecode, "the sRGB curve is applied to a linear format", t.withFormat(formats.Format{Order: srgb, Type: formats.UnormInt8}))
			}
		}
	}
}

func srgbAfterFilter(t trial, offer offer) {
	linear, ok := linearOrders[t.Image.Format.Order]
	if s, _ := t.sampled(); !ok || s.Filter != sampler.Linear && s.MipFilter != sampler.Linear {
		return
	}
	// Alpha may have gone through the curve as well.
	for _, decoded := range []int{3, 4} {
		rewritten := t.withFormat(formats.Format{Order: linear, Type: formats.UnormInt8}).withResults(func(_ int, got formats.Color) formats.Color {
			v := got.Floats()
			for k := range decoded {
				v[k] = encodeSRGB(v[k])
			}
			return formats.FloatColor(v)
		})
		// Going back through the curve adds rounding of its own.
		offer(SRGBDecode, "sRGB is decoded after filtering, not before", rewritten.judged().snapped(func(formats.Channel, float64) float64 { return 1.0 / 255 }))
	}
}

func encodeSRGB(v float32) float32 { return float32(judge.SRGBCode(float64(v)) / 255) }

func decodeSRGB(v float32) float32 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return power((v+0.055)/1.055, 2.4)
}

func power(v float32, exponent float64) float32 { return float32(math.Pow(float64(v), exponent)) }

func otherCurve(t trial, offer offer) {
	if _, ok := linearOrders[t.Image.Format.Order]; !ok {
		return
	}
	// wrong takes a rightly decoded value.
	try := func(summary string, from, to int, wrong func(v float32) float32) {
		if rewritten, ok := t.withTexels(func(v [4]float32) [4]float32 {
			for k := from; k < to; k++ {
				v[k] = wrong(v[k])
			}
			return v
		}); ok {
			// A device may decode half a code off, and floats are granted nothing for that.
			offer(SRGBDecode, summary, rewritten.judged().snapped(func(ch formats.Channel, v float64) float64 {
				if ch.Component == 3 && to < 4 {
					return v * 0x1p-22
				}
				return srgbStep(v) / 2
			}))
		}
	}
	try("alpha goes through the sRGB curve too", 3, 4, decodeSRGB)
	try("sRGB is decoded twice", 0, 3, decodeSRGB)
	try("the sRGB curve is applied the wrong way round", 0, 3, func(v float32) float32 { return encodeSRGB(encodeSRGB(v)) })
	for _, gamma := range []float64{2.2, 2, 2.4} {
		try(fmt.Sprintf("a gamma of %g stands in for the sRGB curve", gamma), 0, 3, func(v float32) float32 { return power(encodeSRGB(v), gamma) })
	}
}

// srgbStep is about how far apart the values of two codes lie near v.
func srgbStep(v float64) float64 { return 1e-4 / (judge.SRGBCode(v+1e-4) - judge.SRGBCode(v)) }
