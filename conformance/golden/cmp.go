package golden

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// EquateImages returns a go-cmp option that compares values of type *image.Image and *device.Image as [Match] does.
// Of images that differ, cmp.Diff prints the count and the worst texels rather than the bytes.
//
// Like go-cmp's own options, it panics if it is given a tolerance that makes no sense.
func EquateImages(options ...Option) cmp.Option {
	tolerance := symmetric(options)
	if err := tolerance.Validate(); err != nil {
		panic("golden: " + err.Error())
	}
	return cmp.Options{
		cmp.Transformer("Image", newBrief[*image.Image]),
		cmp.Transformer("Image", newBrief[*device.Image]),
		cmp.Comparer(func(a, b *brief) bool { return a.compare(b, tolerance) }),
	}
}

// symmetric returns a tolerance under which it does not matter which value comes first, as go-cmp requires.
func symmetric(options []Option) texeldiff.Tolerance {
	tolerance := settingsOf(options).tolerance
	tolerance.Symmetric = true
	return tolerance
}

// A brief stands in for an image. go-cmp prints each side by itself, so a comparison leaves in each what it found.
type brief struct {
	// Where both sides print alike, go-cmp prints their fields instead. It cannot look into a function,
	// and so shows the text alone. texels is nil if there are none to compare.
	texels func() *image.Image
	isNil  bool

	mu   sync.Mutex
	text string
}

func newBrief[I Image](img I) *brief {
	host, err := hostImage(img)
	if report, ok := errors.AsType[*device.Report](err); ok {
		// The finding's line would be one of go-cmp's.
		f := report.Findings[0]
		return &brief{text: fmt.Sprintf("%v: %v, at %v", f.Object, f.Rule, f.Coords)}
	} else if err != nil {
		return &brief{isNil: img == nil, text: err.Error()}
	}
	return &brief{texels: func() *image.Image { return host }, text: host.String()}
}

func (b *brief) compare(other *brief, t texeldiff.Tolerance) bool {
	if b.texels == nil || other.texels == nil {
		return b.isNil && other.isNil
	}
	c, _ := texeldiff.Images(b.texels(), other.texels(), t) // The tolerance is valid.
	if c.Pass() && t.PSNR > 0 {
		c, _ = texeldiff.Images(other.texels(), b.texels(), t) // Each image has a peak of its own.
		b, other = other, b
	}
	if !c.Pass() && c.Mismatch == "" {
		b.note(c, func(t texeldiff.Texel) [4]float64 { return t.Want })
		other.note(c, func(t texeldiff.Texel) [4]float64 { return t.Got })
	}
	return c.Pass()
}

func (b *brief) note(c *texeldiff.Comparison, own func(texeldiff.Texel) [4]float64) {
	const shown = 3
	var texels []string
	for _, t := range c.Worst[:min(len(c.Worst), shown)] {
		texels = append(texels, c.Place(t.Level, t.Point)+" is "+c.Color(own(t)))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = b.texels().String() + ": " + c.Summary() + "; worst" + c.Unit() + ": " + strings.Join(texels, ", ")
}

func (b *brief) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text
}

// EquateTexels returns a go-cmp option that compares colors read from an image of format f, whose codes or ulps
// the tolerance counts. It applies to formats.Color and, as f's class has it, to [4]float32, [4]int32 or [4]uint32.
//
// It panics if f is not legal, or if the tolerance makes no sense.
func EquateTexels(f formats.Format, options ...Option) cmp.Option {
	equal, err := texeldiff.Colors(f, symmetric(options))
	if err != nil {
		panic("golden: " + err.Error())
	}
	// The transformer for formats.Color serves [4]uint32 too, which can be assigned to it.
	all := cmp.Options{
		cmp.Transformer("Texel", func(c formats.Color) texel { return texel{f, c} }),
		cmp.Comparer(func(a, b texel) bool { return equal(a.color, b.color) }),
	}
	switch f.Class() {
	case formats.ClassInt:
		return append(all, cmp.Transformer("Texel", func(v [4]int32) texel { return texel{f, formats.IntColor(v)} }))
	case formats.ClassFloat:
		return append(all, cmp.Transformer("Texel", func(v [4]float32) texel { return texel{f, formats.FloatColor(v)} }))
	}
	return all
}

// A texel prints as its values.
type texel struct {
	format formats.Format
	color  formats.Color
}

func (t texel) String() string {
	values := texeldiff.Values(t.format, t.color)
	return texeldiff.Tuple(t.format, values[:])
}
