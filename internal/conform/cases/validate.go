package cases

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// Validate checks that the case's parts fit together, so that runners and the judge can index
// them freely. A command's arguments are left to the device, whose refusal is an outcome.
func (c *Case) Validate() error {
	switch {
	case c.ID == "":
		return errors.New("the id is empty")
	case opKeys[c.Op] == nil:
		return fmt.Errorf("unknown op %s", text.Quote(string(c.Op)))
	case c.Image.ParentOrder != 0 && c.Image.OverBuffer(), c.Target().ParentOrder != 0 && c.Target().OverBuffer():
		return errors.New("an image lies over a buffer or over an image, not both")
	case c.Op == OpCreate || c.Op == OpFormats:
		return nil
	case c.Op == OpFill && len(c.Values) != 1:
		return fmt.Errorf("a fill takes one color, not %d", len(c.Values))
	}
	if err := cmp.Or(c.Image.CheckParent(), c.Target().CheckParent()); err != nil {
		return fmt.Errorf("parent_order: %w", err)
	}
	if err := c.Image.fits("image: data", c.Image.Data); err != nil {
		return err
	}
	if c.Dst != nil {
		if err := c.Dst.fits("dst: data", c.Dst.Data); err != nil {
			return err
		}
	}
	if err := c.Target().fits("bytes", c.Bytes); err != nil {
		return err
	}
	if c.Op.IsKernel() {
		return c.validateKernel()
	}
	return nil
}

// fits checks that data, if there is any, is exactly the whole image.
func (m *Image) fits(key string, data []byte) error {
	layout, err := image.NewLayout(m.Descriptor)
	if err != nil {
		return err
	}
	if data != nil && len(data) != layout.ByteSize() {
		return fmt.Errorf("%s has %s, but %v takes %d", key, text.Count(len(data), "byte"), m.Descriptor, layout.ByteSize())
	}
	return nil
}

func (c *Case) validateKernel() error {
	n := c.Accesses()
	for _, part := range []struct {
		key     string
		present bool
		length  int
	}{
		{"lods", c.LODs != nil, len(c.LODs)},
		{"gradients", c.Gradients != nil, len(c.Gradients)},
		{"values", c.Op == OpWrite, len(c.Values)},
		{"results", c.Results != nil, len(c.Results)},
	} {
		if part.present && part.length != n {
			return fmt.Errorf("%s is a list of %d, but coords is a list of %d", part.key, part.length, n)
		}
	}
	if err := c.validateHalf(); err != nil {
		return fmt.Errorf("half: %w", err)
	}
	if c.Op == OpRead {
		return c.validateRead()
	}
	for _, lod := range c.LODs {
		if lod != float32(math.Trunc(float64(lod))) || math.Abs(float64(lod)) > 1<<24 {
			return fmt.Errorf("lods: a write takes a whole level, not %g", lod)
		}
	}
	return nil
}

func (c *Case) validateHalf() error {
	format := c.Image.Format
	switch {
	case !c.Half:
		return nil
	case format.Class() != formats.ClassFloat || format.Order == formats.Depth || format.Order == formats.DepthStencil:
		return fmt.Errorf("OpenCL C has no half built-in for %v", format)
	case c.LODs != nil || c.Gradients != nil:
		return errors.New("OpenCL C has no half built-in with a level or gradients")
	}
	for _, color := range c.Values {
		for _, f := range color.Floats() {
			if nearest := num.FromHalf(num.HalfNearest(f)); nearest != f && !math.IsNaN(float64(f)) {
				return fmt.Errorf("the value %g is no half; the nearest is %g", f, nearest)
			}
		}
	}
	return nil
}

func (c *Case) validateRead() error {
	switch mipmapped := c.LODs != nil || c.Gradients != nil; {
	case c.Coords != nil && c.IntCoords != nil:
		return errors.New("a read takes coords or int_coords, not both")
	case c.Coords != nil && c.Sampler == nil:
		return errors.New(`the key "sampler" is missing; a samplerless read takes int_coords`)
	case c.LODs != nil && c.Gradients != nil:
		return errors.New("a read takes lods or gradients, not both")
	case mipmapped && c.IntCoords != nil:
		return errors.New("a read with lods or gradients takes coords, not int_coords")
	case c.Sampler == nil:
		return nil
	}
	if err := c.Sampler.Validate(); err != nil {
		return fmt.Errorf("sampler: %w", err)
	}
	return nil
}
