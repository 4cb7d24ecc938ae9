// Package texeldiff compares two images by the values that a kernel would read from them, and says where
// and why they differ.
package texeldiff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
)

// Result is what a comparison found. It does not keep the images alive.
type Result struct {
	// Want and Got describe the images as they were compared.
	Want, Got image.Descriptor
	// Tolerance leaves out the bounds that apply to no channel.
	Tolerance Tolerance
	// Mismatch says why no texel could be compared, if that is so.
	Mismatch string
	// Of all Texels, some are Differing in a channel, and some of those are Beyond the tolerance.
	Texels, Differing, Beyond int64
	// NonFinite and PastHard count those beyond it that have a NaN or an infinity on one side only, and that are
	// off by more than the hard bound. Outliers is how many may be beyond it.
	NonFinite, PastHard, Outliers int64
	// Judged is set if verdicts took the place of a tolerance, and Undecided counts those that are so.
	Judged    bool
	Undecided int64
	// RMSE is the root mean square of the finite errors in all Channels, and Peak is the signal for [Result.PSNR].
	RMSE, Peak float64
	// Channels has those that either image stores.
	Channels []Channel
	// Worst lists texels beyond the tolerance, the worst first.
	Worst []Texel
	// Largest does so by absolute error, if Worst goes by ulps and has others.
	Largest []Texel
	// Regions lists the largest of the Clusters in which those texels lie.
	Regions  []Region
	Clusters int
	Suspects []Suspect
	Notices  []string

	rules [4]rule
	// inCodes is set if both images have the same normalized codes, which are easier to read than their values.
	inCodes bool
	// inDoubles is set if either image has float64 values.
	inDoubles bool
	// byImage is set if only the bounds on the whole image count, and finite errors are no outliers.
	byImage bool
}

// Pass reports whether the images match.
func (r *Result) Pass() bool {
	return r.Mismatch == "" && r.outliers() <= r.Outliers && r.PastHard == 0 && r.meetsRMSE() && r.meetsPSNR()
}

func (r *Result) outliers() int64 {
	if r.byImage {
		return r.NonFinite
	}
	return r.Beyond
}

func (r *Result) meetsRMSE() bool { return r.Tolerance.RMSE == 0 || r.RMSE <= r.Tolerance.RMSE }
func (r *Result) meetsPSNR() bool { return r.Tolerance.PSNR == 0 || r.PSNR() >= r.Tolerance.PSNR }

// PSNR returns the peak signal-to-noise ratio in dB, which is infinite if RMSE is 0.
func (r *Result) PSNR() float64 {
	if r.RMSE == 0 {
		return math.Inf(1)
	}
	return 20 * (math.Log10(r.Peak) - math.Log10(r.RMSE))
}

// Channel holds the figures of one component.
type Channel struct {
	Name string
	// NonFinite counts the values Beyond the tolerance that have a NaN or an infinity on one side.
	// The figures below leave them out.
	Differing, Beyond, NonFinite int64
	// MeanAbs and Bias are the means of |got − want| and got − want over all texels.
	MaxAbs, MeanAbs, Bias float64
	// MaxCodes and MaxULPs count only where HasCodes and HasULPs are set.
	MaxCodes, MaxULPs float64
	HasCodes, HasULPs bool
}

// Texel is one texel of both images.
type Texel struct {
	Level     int
	Point     image.Point
	Want, Got [4]float64

	score float64
}

// A Comparison is a result with its images, from which pictures can be made.
type Comparison struct {
	Result
	want, got *side
	actual    *imagefile.File
	// beyond has, for each level, a bit for each texel beyond the tolerance.
	beyond []bitset
	// verdicts has those of each level, if the result is Judged.
	verdicts [][]Verdict
	// worstScore is the highest that is finite.
	worstScore  float64
	signedZeros int64
}

// Images compares two images. The error is for a tolerance that makes no sense.
func Images(want, got *image.Image, t Tolerance) (*Comparison, error) {
	return Files(&imagefile.File{Image: want}, &imagefile.File{Image: got}, t)
}

// Files compares two files. What one does not state it takes from the other.
func Files(want, got *imagefile.File, t Tolerance) (*Comparison, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	c := prepare(want, got, t)
	if c.Mismatch == "" {
		c.compare()
	}
	return c, nil
}

func prepare(want, got *imagefile.File, t Tolerance) *Comparison {
	c := &Comparison{Result: Result{Tolerance: t, byImage: !t.boundsTexels()}}
	c.inDoubles = want.Float64 != nil || got.Float64 != nil
	how := decoding{byCode: t.Bits || isCodes(want) || isCodes(got), inDoubles: c.inDoubles}
	want, got, c.Mismatch = agree(want, got)
	for i, f := range []*imagefile.File{want, got} {
		for _, notice := range WithoutRounding(f) {
			c.notice("%s: %s", sideNames[i], notice)
		}
		if f.Float64 != nil {
			c.notice("%s: its float64 values are compared as they are, with no rounding to float32", sideNames[i])
		}
	}
	c.Want = want.Image.Descriptor()
	c.Got = got.Image.Descriptor()
	c.actual = got
	c.want = newSide(want, how)
	c.got = newSide(got, how)
	if c.Mismatch == "" {
		c.Mismatch = mismatch(want, got)
	}
	return c
}

// WithoutRounding returns a file's notices for a use that keeps its float64 values.
func WithoutRounding(f *imagefile.File) []string {
	isUndone := func(notice string) bool { return f.Float64 != nil && strings.HasPrefix(notice, "float64 is rounded") }
	return slices.DeleteFunc(slices.Clone(f.Notices), isUndone)
}

func (c *Comparison) compare() {
	c.rules = newRules(c.want, c.got, c.Tolerance)
	c.inCodes = c.Want.Format.Class() == formats.ClassFloat && sameCodes(c.want, c.got)
	c.scan()
	c.Outliers = c.Tolerance.outliersIn(c.Texels)
	c.addNotices()
	if c.Beyond > 0 && !c.Pass() {
		c.findLargest()
		c.findRegions()
		c.findSuspects()
	}
}

var sideNames = [...]string{"want", "got"}

func (r *Result) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// addNotices tells of what could make a pass mean less than it seems to.
func (c *Comparison) addNotices() {
	var codes, ulps bool
	for _, ch := range c.Channels {
		codes = codes || ch.HasCodes
		ulps = ulps || ch.HasULPs
	}
	given := c.Tolerance
	if !codes {
		c.Tolerance.Codes = 0
	}
	if !ulps {
		c.Tolerance.ULPs = 0
	}
	if c.Tolerance.exact() && !given.exact() {
		c.notice("the tolerance of %v does not apply to %v, so values must be equal", given, c.Want.Format.Type)
	}
	if c.Differing > c.Beyond && c.countsGotsSteps() {
		c.notice("the tolerance is in steps of got's %v, which are coarser than those of want's %v", c.Got.Format.Type, c.Want.Format.Type)
	}
	if c.Tolerance.ULPs > 0 && c.want.float64s != nil && c.got.float64s != nil {
		c.notice("ulps are those of float64, which both files need for their values")
	}
	if c.Outliers >= c.Texels {
		c.notice("%s would excuse every texel, so none is allowed", text.Count(c.Outliers, "outlier"))
		c.Outliers = 0
	}
	if c.signedZeros > 0 && !c.Judged {
		c.notice("the sign of a zero differs in %s, which only a comparison of bits counts", text.Count(c.signedZeros, "value"))
	}
	if c.Want.Format.Order == formats.DepthStencil || c.Got.Format.Order == formats.DepthStencil {
		c.notice("the stencil is not compared, since no kernel can read it")
	}
}

// countsGotsSteps reports whether the tolerance has grown because got has lost precision, which a pass would hide.
func (c *Comparison) countsGotsSteps() bool {
	for i, r := range c.rules {
		want, got := c.want.components[i].Channel, c.got.components[i].Channel
		isCoarser := want.Encoding != 0 && got.Encoding != 0 && got.Bits < want.Bits
		isCounted := r.maxCodes > 0 && r.codes == got || r.maxULPs > 0 && r.ulps == got
		if isCoarser && isCounted && c.Want.Format.Class() == formats.ClassFloat {
			return true
		}
	}
	return false
}

// Actual returns the second file, with what it did not state taken from the first.
func (c *Comparison) Actual() *imagefile.File { return c.actual }
