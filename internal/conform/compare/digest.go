package compare

import (
	"crypto/sha256"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/verify"
)

type digest [16]byte

func digestOf(c *cases.Case) digest {
	line, _ := c.MarshalJSON() // A case always encodes.
	sum := sha256.Sum256(line)
	return digest(sum[:])
}

// digests identifies what a device was asked, and what it answered. The answer leaves out what
// may differ between two runs of one driver: undefined reads, padding and a dying driver's words.
func digests(j verify.Judged, tolerance judge.Tolerance) (input, results digest) {
	c := *j.Case
	c.Outcome = cases.Outcome{}
	input = digestOf(&c)

	c.Outcome, c.Reason = j.Case.Outcome, ""
	if j.Entry.Samples.Undefined > 0 && j.Entry.Verdict != judge.Undefined {
		c.Results = slices.Clone(c.Results)
		for i := range c.Results {
			if sample, _ := judge.Explain(j.Case, i, tolerance); sample.Verdict == judge.Undefined {
				c.Results[i] = formats.Color{}
			}
		}
	}
	if c.Bytes != nil {
		c.Bytes = texels(c.Target().Descriptor, c.Bytes)
	}
	if c.Formats != nil {
		c.Formats = slices.SortedFunc(slices.Values(c.Formats), func(a, b formats.Format) int {
			return slices.Compare([]uint32{uint32(a.Order), uint32(a.Type)}, []uint32{uint32(b.Order), uint32(b.Type)})
		})
	}
	return input, digestOf(&c)
}

// texels returns an image's bytes without the gaps after rows and slices.
func texels(d image.Descriptor, data []byte) []byte {
	layout, err := image.NewLayout(d)
	if err != nil {
		return data
	}
	var tight []byte
	pixels, bytes := layout.Codec().Group()
	for i := range layout.Levels() {
		level := layout.Level(i)
		for z := range level.Size.Z {
			for y := range level.Size.Y {
				tight = append(tight, data[level.Row(y, z):][:level.Size.X/pixels*bytes]...)
			}
		}
	}
	return tight
}
