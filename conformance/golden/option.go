package golden

import (
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// An Option changes how images are compared. With none, values must be equal: any NaN equals any other, and
// −0 equals 0. With several tolerances, a value passes if any that applies to it admits it. None admits a NaN
// or an infinity against anything else.
type Option struct{ apply func(*settings) }

type settings struct {
	tolerance texeldiff.Tolerance
	reading   imagefile.Options
}

func settingsOf(options []Option) (s settings) {
	for _, option := range options {
		if option.apply != nil {
			option.apply(&s)
		}
	}
	return s
}

// Codes admits normalized and integer values that are n codes apart.
func Codes(n int) Option { return Option{func(s *settings) { s.tolerance.Codes = int64(n) }} }

// ULPs admits half and float values that are n units in the last place apart.
func ULPs(n int) Option { return Option{func(s *settings) { s.tolerance.ULPs = int64(n) }} }

// Abs admits values that are x apart.
func Abs(x float64) Option { return Option{func(s *settings) { s.tolerance.Abs = x }} }

// Outliers admits n texels that are beyond the tolerance. In an image of n texels or fewer it admits none.
func Outliers(n int) Option { return Option{func(s *settings) { s.tolerance.Outliers = int64(n) }} }

// Bits also tells apart the signs of zeros, and NaN payloads. It does not go with Codes, ULPs or Abs.
func Bits() Option { return Option{func(s *settings) { s.tolerance.Bits = true }} }

// Reading says how [Match] reads the golden file: its limit on size, or how to take a .npy file's axes.
func Reading(o imagefile.Options) Option { return Option{func(s *settings) { s.reading = o }} }
