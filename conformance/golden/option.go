package golden

import (
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// An Option changes how images are compared. With none, values must be equal: any NaN equals any other, and
// −0 equals 0. With several tolerances, a value passes if any that applies to it admits it. None admits a NaN
// or an infinity against anything else.
//
// If [Match] is given no tolerance, it takes the one that climage-tolerances.json has for the golden. That file lies
// in the golden's folder, or above it within the package.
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

// Rel admits values that are off by x times the wanted one: 0.01 is one percent. In go-cmp's options, where neither
// value is the wanted one, it is x times the smaller.
func Rel(x float64) Option { return Option{func(s *settings) { s.tolerance.Rel = x }} }

// Outliers admits n texels that are beyond the tolerance. In an image of n texels or fewer it admits none.
func Outliers(n int) Option { return Option{func(s *settings) { s.tolerance.Outliers = int64(n) }} }

// OutlierPercent admits p percent of the texels beyond the tolerance.
func OutlierPercent(p float64) Option {
	return Option{func(s *settings) { s.tolerance.OutlierPercent = p }}
}

// Hard admits no outlier that is off by more than x, or that has a NaN or an infinity on one side only.
func Hard(x float64) Option { return Option{func(s *settings) { s.tolerance.Hard = x }} }

// RMSE requires a root mean square error of at most x. With no bound on values or outliers, it alone decides.
func RMSE(x float64) Option { return Option{func(s *settings) { s.tolerance.RMSE = x }} }

// PSNR requires a peak signal-to-noise ratio of at least dB. With no bound on values or outliers, it alone decides.
// The peak is the top of the range for codes of up to 16 bits, and otherwise the largest wanted magnitude.
func PSNR(dB float64) Option { return Option{func(s *settings) { s.tolerance.PSNR = dB }} }

// Bits also tells apart the signs of zeros, and NaN payloads. It goes with no other tolerance but outliers.
func Bits() Option { return Option{func(s *settings) { s.tolerance.Bits = true }} }

// Reading says how [Match] reads the golden file: its limit on size, or how to take a .npy file's axes.
func Reading(o imagefile.Options) Option { return Option{func(s *settings) { s.reading = o }} }
