package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// box is a region of one level, in OpenCL's axes: a 1D array's layers are its rows.
type box struct {
	level        int
	origin, size [3]int
}

func (b box) contains(level int, at [3]int) bool {
	return b.overlaps(box{level, at, [3]int{1, 1, 1}})
}

func (b box) overlaps(other box) bool {
	for i := range b.origin {
		if max(b.origin[i], other.origin[i]) >= min(b.origin[i]+b.size[i], other.origin[i]+other.size[i]) {
			return false
		}
	}
	return b.level == other.level
}

// rows says where the rows of a region lie in some bytes.
type rows struct {
	starts []int
	length int
	// padded is where the pitches of a read into the host's memory end, and otherwise 0.
	padded int
}

func (to rows) copy(dst []byte, from rows, src []byte) {
	for i, start := range to.starts {
		copy(dst[start:][:to.length], src[from.starts[i]:])
	}
}

// rowsOf takes a box that lies within the image.
func rowsOf(layout *image.Layout, b box) rows {
	pixels, bytes := layout.Codec().Group()
	r := rows{length: b.size[0] / pixels * bytes}
	for z := range b.size[2] {
		for y := range b.size[1] {
			start, _ := layout.Offset(b.level, layout.Descriptor().Type.Point([3]int{b.origin[0], b.origin[1] + y, b.origin[2] + z}))
			r.starts = append(r.starts, start)
		}
	}
	return r
}

// levelEntry returns where an origin has its mip level: after the layer.
func levelEntry(t image.Type) int { return min(t.Coords(), 3) }

// originOf returns the entries of an origin that count.
func originOf(m *cases.Image, origin [4]int) []int {
	if m.MipLevels > 1 && levelEntry(m.Type) == 3 {
		return origin[:]
	}
	return origin[:3]
}

// extentsOf returns a level's size in OpenCL's axes.
func extentsOf(layout *image.Layout, level int) [3]int {
	size := layout.Level(level).Size
	if layout.Descriptor().Type == image.Type1DArray {
		return [3]int{size.X, size.Z, 1}
	}
	return [3]int{size.X, size.Y, size.Z}
}

// side is an image of a command, as it is before the command, with the box that the command names.
type side struct {
	*image.Image
	box
	// inside is set if the box lies within the image.
	inside bool
}

func (e *Expectation) side(m *cases.Image, origin [4]int, region [3]int, written bool) (side, error) {
	img, err := m.Copy()
	if err != nil {
		return side{}, err
	}
	e.needImage(m)
	if m.Format.Order == formats.DepthStencil {
		e.refuseBy(demanded(sectionDepthStencil), "no command takes a DEPTH_STENCIL image", clerr.InvalidOperation)
	}
	if written && m.Flags&device.Immutable != 0 {
		e.refuse("nothing may write an IMMUTABLE_EXT image", clerr.InvalidOperation)
	}
	s, faults, entry := side{Image: img}, len(e.faults), levelEntry(m.Type)
	if m.MipLevels > 1 {
		s.level, origin[entry] = origin[entry], 0
	} else if entry < 3 && origin[entry] != 0 {
		e.allow(clerr.InvalidMipLevel) // A device with mipmaps may take the entry for a level.
	}
	if levels := img.Layout().Levels(); s.level < 0 || s.level >= levels {
		e.refuse(fmt.Sprintf("level %d is outside 0 to %d", s.level, levels-1), clerr.InvalidMipLevel, clerr.InvalidValue)
		return s, nil
	}
	s.origin, s.size = [3]int(origin[:3]), region
	for i, n := range extentsOf(img.Layout(), s.level) {
		if region[i] < 1 {
			e.refuse(fmt.Sprintf("region[%d] is %d", i, region[i]), clerr.InvalidValue)
		} else if origin[i] < 0 || region[i] > n-origin[i] {
			e.refuse(fmt.Sprintf("origin[%d] %d and region[%[1]d] %[3]d leave the image's %d", i, origin[i], region[i], n), clerr.InvalidValue)
		}
	}
	s.inside = len(e.faults) == faults
	if pixels, _ := img.Layout().Codec().Group(); origin[0]%pixels != 0 || region[0]%pixels != 0 {
		e.mayRefuse(fmt.Sprintf("the region splits a group of %d packed pixels (A13)", pixels), clerr.InvalidValue)
		s.inside = false
	}
	return s, nil
}

func (e *Expectation) expectTransfer(c *cases.Case) error {
	toHost := c.Op == cases.OpHostRead || c.Op == cases.OpMapRead || c.Op == cases.OpCopyToBuffer
	s, err := e.side(&c.Image, c.Origin, c.Region, !toHost && (c.Op != cases.OpCopy || c.Dst == nil))
	switch {
	case err != nil:
		return err
	case c.Op == cases.OpCopy:
		return e.expectCopy(c, s)
	case c.Op == cases.OpFill:
		e.expectFill(c, s)
		return nil
	}
	e.checkHostCall(c)
	if !s.inside {
		return nil
	}
	texels := rowsOf(s.Layout(), s.box)
	host, ok := e.hostRows(c, texels.length)
	switch {
	case !ok:
	case !toHost:
		e.Bytes, e.written = s.Bytes(), s.box
		texels.copy(e.Bytes, host, c.Host.Data)
	default:
		e.HostBytes, e.host = slices.Clone(c.Host.Data), host
		if c.Op == cases.OpMapRead {
			e.HostBytes = make([]byte, len(host.starts)*host.length)
		}
		host.copy(e.HostBytes, texels, s.Bytes())
	}
	return nil
}

func (e *Expectation) expectFill(c *cases.Case, s side) {
	if !s.inside {
		return
	}
	e.Bytes, e.written = s.Bytes(), s.box
	filled := rowsOf(s.Layout(), s.box)
	first := e.Bytes[filled.starts[0]:][:filled.length]
	for x := range s.size[0] {
		s.Layout().Codec().Encode(first, x, c.Values[0], formats.Arithmetic{})
	}
	for _, start := range filled.starts[1:] {
		copy(e.Bytes[start:], first)
	}
}

func (e *Expectation) expectCopy(c *cases.Case, from side) error {
	to, err := e.side(c.Target(), c.DstOrigin, c.Region, c.Dst != nil)
	switch {
	case err != nil:
		return err
	case to.Format() != from.Format():
		e.refuse(fmt.Sprintf("the source is %v and the destination %v", from.Format(), to.Format()), clerr.ImageFormatMismatch)
	case c.Dst == nil && to.overlaps(from.box):
		e.refuse("the two boxes of one image overlap", clerr.MemCopyOverlap)
	case to.inside && from.inside:
		e.Bytes, e.written = to.Bytes(), to.box
		rowsOf(to.Layout(), to.box).copy(e.Bytes, rowsOf(from.Layout(), from.box), from.Bytes())
	}
	return nil
}

// checkHostCall checks what reads, writes and maps demand, whatever their region.
func (e *Expectation) checkHostCall(c *cases.Case) {
	switch flags := c.Image.Flags; {
	case (c.Op == cases.OpHostRead || c.Op == cases.OpMapRead) && flags&(device.HostWriteOnly|device.HostNoAccess) != 0:
		e.refuse("the image's flags forbid the host to read it", clerr.InvalidOperation)
	case (c.Op == cases.OpHostWrite || c.Op == cases.OpMapWrite) && flags&(device.HostReadOnly|device.HostNoAccess) != 0:
		e.refuse("the image's flags forbid the host to write it", clerr.InvalidOperation)
	}
	if (c.Op == cases.OpHostRead || c.Op == cases.OpHostWrite) && c.Host.SlicePitch != 0 && !hasSlices(c.Image.Type) {
		e.refuseBy(e.slicePitchError(c.Image.Type), fmt.Sprintf("the slice pitch must be 0 for a %s image", c.Image.Type.Short()), clerr.InvalidValue)
	}
	if (c.Op == cases.OpMapRead || c.Op == cases.OpMapWrite) && c.Image.Flags&(device.UseHostPtr|device.AllocHostPtr) == 0 {
		e.excuse("the device cannot map the image", clerr.MapFailure)
	}
}

// slicePitchError is the ground for refusing a slice pitch where the image has no slices.
func (e *Expectation) slicePitchError(t image.Type) ground {
	const since = "the specification lists that error only since revision 3.0.8"
	switch version := e.standard.Version; {
	case version == 0:
		return ground{doubtful, since + notStated + "version"}
	case version < 30:
		return ground{unlisted, since}
	case t == image.Type1DBuffer:
		return ground{doubtful, "the specification names only 1D and 2D images there"}
	}
	return demanded(sectionSlicePitch)
}

func hasSlices(t image.Type) bool { return t == image.Type3D || t.IsArray() || t.IsCube() }

// hostRows finds the rows of a valid region in the host's memory or the buffer, if they fit there.
func (e *Expectation) hostRows(c *cases.Case, length int) (rows, bool) {
	height, depth := c.Region[1], c.Region[2]
	offset, rowPitch, slicePitch := 0, length, 0
	buffer := c.Op == cases.OpCopyToBuffer || c.Op == cases.OpCopyFromBuffer
	if buffer {
		offset = c.Host.Offset
	} else if c.Op == cases.OpHostRead || c.Op == cases.OpHostWrite {
		rowPitch, slicePitch = cmp.Or(c.Host.RowPitch, length), c.Host.SlicePitch
	}
	if c.Image.Type == image.Type1DArray {
		height, depth = 1, height
	}
	// A pitch that overflows is one that no memory holds.
	sliceBytes, fits := num.Mul(rowPitch, height)
	slicePitch = cmp.Or(slicePitch, sliceBytes)
	if rowPitch < length || fits && slicePitch < sliceBytes {
		e.mayRefuse("a host pitch is less than the region takes (A16)", clerr.InvalidValue)
		return rows{}, false
	}
	need := float64(offset) + float64(slicePitch)*float64(depth-1) + float64(rowPitch)*float64(height-1) + float64(length)
	switch has := len(c.Host.Data); {
	case c.Op == cases.OpMapRead || fits && offset >= 0 && need <= float64(has):
	case buffer:
		e.refuse(fmt.Sprintf("%d bytes from offset %d leave the buffer's %d", length*height*depth, offset, has), clerr.InvalidValue)
		return rows{}, false
	default:
		e.allow(clerr.InvalidValue)
		e.Undefined = shortHost(has, need)
		return rows{}, false
	}
	r := rows{length: length}
	if c.Op == cases.OpHostRead {
		r.padded = int(min(float64(slicePitch)*float64(depth), float64(len(c.Host.Data))))
	}
	for i := range height * depth {
		r.starts = append(r.starts, offset+i/height*slicePitch+i%height*rowPitch)
	}
	return r, true
}
