// Package texeldiff compares two images by the values that a kernel would read from them, and says where
// and why they differ.
package texeldiff

import (
	"fmt"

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
	// Channels has those that either image stores.
	Channels []Channel
	// Worst lists texels beyond the tolerance, the worst first.
	Worst []Texel
	// Regions lists the largest of the Clusters in which those texels lie.
	Regions  []Region
	Clusters int
	Suspects []Suspect
	Notices  []string

	rules [4]rule
	// inCodes is set if both images have the same normalized codes, which are easier to read than their values.
	inCodes bool
}

// Pass reports whether the images match.
func (r *Result) Pass() bool { return r.Mismatch == "" && r.Beyond <= r.Tolerance.Outliers }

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
	// beyond has, for each level, a bit for each texel beyond the tolerance.
	beyond []bitset
	// worstScore is the highest that is finite.
	worstScore float64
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
	c := &Comparison{Result: Result{Tolerance: t}}
	byCode := t.Bits || isCodes(want) || isCodes(got)
	want, got, c.Mismatch = agree(want, got)
	for i, f := range []*imagefile.File{want, got} {
		for _, notice := range f.Notices {
			c.notice("%s: %s", sideNames[i], notice)
		}
	}
	c.Want, c.Got = want.Image.Descriptor(), got.Image.Descriptor()
	c.want, c.got = newSide(want.Image, byCode), newSide(got.Image, byCode)
	if c.Mismatch == "" {
		c.Mismatch = mismatch(want, got)
	}
	if c.Mismatch != "" {
		return c, nil
	}
	c.rules = newRules(c.want, c.got, t)
	c.inCodes = c.Want.Format.Class() == formats.ClassFloat && sameCodes(c.want, c.got)
	c.scan()
	c.addNotices()
	if !c.Pass() {
		c.findRegions()
		c.findSuspects()
	}
	return c, nil
}

var sideNames = [...]string{"want", "got"}

func (r *Result) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// isCodes reports whether a file holds bare integers, which compare by stored code.
func isCodes(f *imagefile.File) bool {
	return f.Kind == imagefile.NPY && f.GuessedFormat && f.Image.Format().Class() != formats.ClassFloat
}

// agree lets each file take from the other what it does not state. An array states least, so it goes first.
func agree(want, got *imagefile.File) (_, _ *imagefile.File, mismatch string) {
	files, order := [2]*imagefile.File{want, got}, []int{1, 0}
	if want.Kind == imagefile.NPY && want.GuessedFormat {
		order = []int{0, 1}
	}
	for _, i := range order {
		other := files[1-i]
		d := other.Image.Descriptor().Tight()
		if other.Kind == imagefile.NPY && other.GuessedFormat && files[i].Kind == imagefile.NPY {
			d.Format = files[i].Image.Format()
		}
		like, err := files[i].Like(d)
		if err != nil {
			return files[0], files[1], fmt.Sprintf("in %s, %v", sideNames[i], err)
		}
		files[i] = like
	}
	return files[0], files[1], ""
}

// mismatch says why two images cannot be compared texel by texel.
func mismatch(want, got *imagefile.File) string {
	a, b := want.Image, got.Image
	var why, hint string
	switch sizeA, sizeB := a.Size(), b.Size(); {
	case sizeA != sizeB:
		why = "the sizes differ"
		if sizeA == (image.Point{X: sizeB.Y, Y: sizeB.X, Z: sizeB.Z}) {
			why += ": width and height are swapped"
		}
		hint = "; the .npy file's axes may stand for another image type"
	case plainType(a) != plainType(b):
		why = "the image types differ"
	case a.Layout().Levels() != b.Layout().Levels():
		why = fmt.Sprintf("want has %s, and got has %d", text.Count(a.Layout().Levels(), "mip level"), b.Layout().Levels())
	case (a.Format().Class() == formats.ClassFloat) != (b.Format().Class() == formats.ClassFloat):
		why = fmt.Sprintf("%v and %v cannot be compared: one is read as integers, the other as floats", a.Format().Type, b.Format().Type)
		hint = "; if the .npy file's integers are normalized, give its format"
	}
	if want.Kind == imagefile.NPY || got.Kind == imagefile.NPY {
		why += hint
	}
	return why
}

func sameCodes(want, got *side) bool {
	for i, a := range want.components {
		if b := got.components[i]; a.Encoding != b.Encoding || a.Bits != b.Bits || isFloating(a.Channel) {
			return false
		}
	}
	return true
}

// plainType leaves out where a 1D image is stored.
func plainType(img *image.Image) image.Type {
	if t := img.Descriptor().Type; t != image.Type1DBuffer {
		return t
	}
	return image.Type1D
}

// addNotices tells of what could make a pass mean less than it seems to.
func (c *Comparison) addNotices() {
	var codes, ulps bool
	for _, ch := range c.Channels {
		codes, ulps = codes || ch.HasCodes, ulps || ch.HasULPs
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
	if c.Tolerance.Outliers >= c.Texels {
		c.notice("%s would excuse every texel, so none is allowed", text.Count(c.Tolerance.Outliers, "outlier"))
		c.Tolerance.Outliers = 0
	}
	if c.Want.Format.Order == formats.DepthStencil || c.Got.Format.Order == formats.DepthStencil {
		c.notice("the stencil is not compared, since no kernel can read it")
	}
}

// countsGotsSteps reports whether the tolerance has grown because got has lost precision, which a pass would hide.
func (c *Comparison) countsGotsSteps() bool {
	for i, r := range c.rules {
		want, got := c.want.components[i].Channel, c.got.components[i].Channel
		if want.Encoding != 0 && got.Encoding != 0 && got.Bits < want.Bits && c.Want.Format.Class() == formats.ClassFloat &&
			(r.maxCodes > 0 && r.codes == got || r.maxULPs > 0 && r.ulps == got) {
			return true
		}
	}
	return false
}

// Actual returns the second image, with what its file did not state taken from the first.
func (c *Comparison) Actual() *image.Image { return c.got.img }
