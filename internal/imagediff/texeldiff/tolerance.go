package texeldiff

import (
	"errors"
	"fmt"
	"strings"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// Tolerance says how far two values may be apart. A value passes if any bound that applies to it admits it.
// No bound admits a NaN or an infinity against anything else. The zero value asks for equal values.
type Tolerance struct {
	// Codes applies to normalized and integer channels, and ULPs to half and float ones.
	// Between two formats, each counts steps of the coarser.
	Codes, ULPs int64
	Abs         float64
	// Outliers is how many texels may be beyond the bounds.
	Outliers int64
	// Bits also tells apart the signs of zeros, NaN payloads, and SNORM's two codes for −1.
	Bits bool
}

// Validate refuses a tolerance that would admit everything or mean nothing.
func (t Tolerance) Validate() error {
	for i, n := range []int64{t.Codes, t.ULPs, t.Outliers} {
		if n < 0 {
			return fmt.Errorf("the tolerance in %s is %d, and must not be negative", []string{"codes", "ulps", "outliers"}[i], n)
		}
	}
	if t.Abs < 0 || !num.Finite(t.Abs) {
		return fmt.Errorf("the absolute tolerance is %v, and must be finite and not negative", t.Abs)
	}
	if t.Bits && !t.exact() {
		return errors.New("a comparison of bits takes no tolerance in codes, ulps or absolute terms")
	}
	return nil
}

func (t Tolerance) exact() bool { return t.Codes == 0 && t.ULPs == 0 && t.Abs == 0 }

// String lists the bounds, without the outliers: "1 code or 4 ulps". It is "" if there are none.
func (t Tolerance) String() string {
	var bounds []string
	if t.Codes > 0 {
		bounds = append(bounds, text.Count(t.Codes, "code"))
	}
	if t.ULPs > 0 {
		bounds = append(bounds, text.Count(t.ULPs, "ulp"))
	}
	if t.Abs > 0 {
		bounds = append(bounds, fmt.Sprintf("±%v", t.Abs))
	}
	return strings.Join(bounds, " or ")
}
