package texeldiff

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// Tolerance says how far two images may be apart. The zero value asks for equal values. Its JSON keys are the
// names of the flags.
type Tolerance struct {
	// A value passes if any of these four bounds admits it. None admits a NaN or an infinity against anything else.
	// Codes applies to normalized and integer channels, and ULPs to half and float ones. Between two formats, each
	// counts steps of the coarser. Rel is a share of the wanted value.
	Codes int64   `json:"codes"`
	ULPs  int64   `json:"ulp"`
	Abs   float64 `json:"abs"`
	Rel   float64 `json:"rel,omitempty"`

	// Outliers and OutlierPercent say how many texels may be beyond those bounds; the larger number counts.
	// No such texel may be off by more than Hard, if that is set.
	Outliers       int64   `json:"outliers"`
	OutlierPercent float64 `json:"outlier_percent,omitempty"`
	Hard           float64 `json:"hard,omitempty"`

	// RMSE and PSNR, in dB, bound the whole image as well. If no field above but Hard is set, they alone do.
	RMSE float64 `json:"rmse,omitempty"`
	PSNR float64 `json:"psnr,omitempty"`

	// Bits also tells apart the signs of zeros, NaN payloads, and SNORM's two codes for −1.
	Bits bool `json:"bits"`
	// Symmetric makes Rel a share of the smaller magnitude, so that it does not matter which image comes first.
	Symmetric bool `json:"-"`
}

// A setting is one of a tolerance's numbers, with its names.
type setting struct {
	value              float64
	flag, option, noun string
}

func (t Tolerance) settings() []setting {
	return []setting{
		{float64(t.Codes), "codes", "Codes", "the tolerance in codes"},
		{float64(t.ULPs), "ulp", "ULPs", "the tolerance in ulps"},
		{t.Rel, "rel", "Rel", "the relative tolerance"},
		{t.Abs, "abs", "Abs", "the absolute tolerance"},
		{float64(t.Outliers), "outliers", "Outliers", "the tolerance in outliers"},
		{t.OutlierPercent, "outlier-percent", "OutlierPercent", "the percentage of outliers"},
		{t.Hard, "hard", "Hard", "the hard bound"},
		{t.RMSE, "rmse", "RMSE", "the bound on RMSE"},
		{t.PSNR, "psnr", "PSNR", "the bound on PSNR"},
	}
}

// Validate refuses a tolerance that would admit everything or mean nothing.
func (t Tolerance) Validate() error {
	for _, s := range t.settings() {
		if s.value < 0 || !num.Finite(s.value) {
			return fmt.Errorf("%s is %v, and must be finite and not negative", s.noun, s.value)
		}
	}
	switch {
	case t.OutlierPercent >= 100:
		return fmt.Errorf("the percentage of outliers is %v, and must be below 100", t.OutlierPercent)
	case t.Rel >= 1:
		return fmt.Errorf("the relative tolerance is %v, and must be below 1; 0.01 is one percent", t.Rel)
	case t.Bits && (!t.exact() || t.boundsImage()):
		return errors.New("a comparison of bits takes no tolerance but outliers")
	}
	return nil
}

func (t Tolerance) exact() bool { return t.Codes == 0 && t.ULPs == 0 && t.Abs == 0 && t.Rel == 0 }

func (t Tolerance) boundsImage() bool { return t.RMSE > 0 || t.PSNR > 0 }

// boundsTexels reports whether a texel that is beyond the bounds on values counts against the image.
func (t Tolerance) boundsTexels() bool {
	return !t.boundsImage() || !t.exact() || t.Outliers > 0 || t.OutlierPercent > 0
}

// outliersIn returns how many of so many texels may be beyond the bounds.
func (t Tolerance) outliersIn(texels int64) int64 {
	// 0.29% of 10,000 is 29, although the product of the doubles is a little less.
	const nudge = 1 + 0x1p-50
	return max(t.Outliers, int64(math.Floor(t.OutlierPercent*float64(texels)/100*nudge)))
}

// String lists the bounds on values: "1 code or 4 ulps". It is "" if there are none.
func (t Tolerance) String() string {
	var bounds []string
	if t.Codes > 0 {
		bounds = append(bounds, text.Count(t.Codes, "code"))
	}
	if t.ULPs > 0 {
		bounds = append(bounds, text.Count(t.ULPs, "ulp"))
	}
	if t.Rel > 0 {
		bounds = append(bounds, fmt.Sprintf("%.6g%%", 100*t.Rel))
	}
	if t.Abs > 0 {
		bounds = append(bounds, fmt.Sprintf("±%v", t.Abs))
	}
	return strings.Join(bounds, " or ")
}

// Flags spells the tolerance for the command line: "--rel 0.0005 --abs 3e-08". It is "" for equal values.
func (t Tolerance) Flags() string {
	var words []string
	for _, s := range t.settings() {
		if s.value != 0 {
			words = append(words, "--"+s.flag, s.number())
		}
	}
	if t.Bits {
		words = append(words, "--bits")
	}
	return strings.Join(words, " ")
}

// Options spells the tolerance for package golden: "golden.Rel(0.0005), golden.Abs(3e-08)".
func (t Tolerance) Options() string {
	var options []string
	for _, s := range t.settings() {
		if s.value != 0 {
			options = append(options, fmt.Sprintf("golden.%s(%s)", s.option, s.number()))
		}
	}
	if t.Bits {
		options = append(options, "golden.Bits()")
	}
	return strings.Join(options, ", ")
}

func (s setting) number() string {
	if s.value >= 1 {
		return strconv.FormatFloat(s.value, 'f', -1, 64)
	}
	return strconv.FormatFloat(s.value, 'g', -1, 64)
}
