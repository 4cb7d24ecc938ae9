//go:build !purego

package mathlib

import (
	"math"

	"github.com/climage/climage/internal/simd"
)

func vectorForms() map[string]vectorForm {
	if !simd.HasAVX2() {
		return nil
	}
	return map[string]vectorForm{
		"acos":  {acosAVX2, 0},
		"asin":  {asinAVX2, 0},
		"atan":  {atanAVX2, 0},
		"atan2": {atan2AVX2, 0},
		"cbrt":  {cbrtAVX2, 0},
		"cos":   {sineAVX2, cosinePhase},
		"exp":   {expAVX2, math.Log2E},
		"exp10": {expAVX2, math.Ln10 / math.Ln2},
		"exp2":  {expAVX2, 1},
		"fmod":  {fmodAVX2, 0},
		"hypot": {hypotAVX2, 0},
		"log":   {logAVX2, math.Ln2},
		"log10": {logAVX2, math.Ln2 / math.Ln10},
		"log2":  {logAVX2, 1},
		"pow":   {powAVX2, 0},
		"pown":  {pownAVX2, 0},
		"powr":  {powrAVX2, 0},
		"rootn": {rootnAVX2, 0},
		"rsqrt": {rsqrtAVX2, 0},
		"sin":   {sineAVX2, 0},
		"tan":   {tanAVX2, 0},
		"tanh":  {tanhAVX2, 0},
	}
}
