package device

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
)

// Pitched places a box of bytes in a buffer or in host memory. The box starts at byte
// Origin.X + Origin.Y·RowPitch + Origin.Z·SlicePitch. A pitch of 0 means tight.
type Pitched struct {
	Origin               Pos
	RowPitch, SlicePitch int
}

// largestPattern is the size of OpenCL C's largest type, long16.
const largestPattern = 128

// FillBuffer repeats a pattern over size bytes from offset on. The pattern is host memory of 1, 2,
// 4 and so on up to 128 bytes, and both offset and size are multiples of that.
func (d *Device) FillBuffer(buf *Buffer, offset, size int, pattern any) error {
	const call = "FillBuffer"
	part, err := d.bufferPart(call, buf, writing, offset, shape{size, 1, 1})
	if err != nil {
		return err
	}
	data, err := hostBytes(pattern, ErrInvalidValue)
	switch n := len(data); {
	case err != nil:
		return err
	case n == 0 || n > largestPattern || n&(n-1) != 0:
		return clerr.Errorf(ErrInvalidValue, "%s: the pattern has %d bytes, which is not a power of two up to %d", call, n, largestPattern)
	case offset%n != 0 || size%n != 0:
		return clerr.Errorf(ErrInvalidValue, "%s: offset %d and size %d must be multiples of the pattern's %d bytes", call, offset, size, n)
	}
	return d.fill(call, part, bytes.Clone(data))
}

// CopyBuffer copies size bytes of src to dst. The two ranges must not share storage.
func (d *Device) CopyBuffer(src *Buffer, srcOffset int, dst *Buffer, dstOffset, size int) error {
	const call = "CopyBuffer"
	from, err := d.bufferPart(call+"'s source", src, reading, srcOffset, shape{size, 1, 1})
	if err != nil {
		return err
	}
	to, err := d.bufferPart(call+"'s destination", dst, writing, dstOffset, from.shape)
	if err != nil {
		return err
	}
	return d.copyApart(call, to, from)
}

// CopyBufferRect copies a box of size.X bytes by size.Y rows by size.Z slices. The two boxes must
// not share storage, and within one buffer they have the same pitches.
func (d *Device) CopyBufferRect(src *Buffer, from Pitched, dst *Buffer, to Pitched, size Pos) error {
	const call = "CopyBufferRect"
	source, err := d.pitchedPart(call+"'s source", src, reading, from, size)
	if err != nil {
		return err
	}
	target, err := d.pitchedPart(call+"'s destination", dst, writing, to, size)
	if err != nil {
		return err
	}
	samePitches := source.rowStep == target.rowStep && source.sliceStep == target.sliceStep
	if source.object == target.object && !samePitches {
		return clerr.Errorf(ErrInvalidValue, "%s: within one buffer the pitches must be the same, not %d and %d against %d and %d",
			call, source.rowStep, source.sliceStep, target.rowStep, target.sliceStep)
	}
	return d.copyApart(call, target, source)
}

func (d *Device) copyApart(call string, to, from operand) error {
	if to.store == from.store && to.overlaps(from) {
		return clerr.Errorf(ErrMemCopyOverlap, "%s: the %d bytes from offset %d and those from offset %d of one buffer overlap", call, to.bytes(), from.offset, to.offset)
	}
	return d.copy(call, to, from)
}

// ReadBufferRect copies a box of size.X bytes by size.Y rows by size.Z slices to host. Bytes
// between the host's rows are left alone.
func (d *Device) ReadBufferRect(buf *Buffer, inBuffer, inHost Pitched, size Pos, host any) error {
	return d.transferRect("ReadBufferRect", buf, reading, inBuffer, inHost, size, host)
}

// WriteBufferRect is [Device.ReadBufferRect] the other way.
func (d *Device) WriteBufferRect(buf *Buffer, inBuffer, inHost Pitched, size Pos, host any) error {
	return d.transferRect("WriteBufferRect", buf, writing, inBuffer, inHost, size, host)
}

func (d *Device) transferRect(call string, buf *Buffer, how direction, inBuffer, inHost Pitched, size Pos, host any) error {
	part, err := d.pitchedPart(call, buf, how, inBuffer, size)
	if err != nil {
		return err
	}
	outside, err := inHost.span(size)
	if err != nil {
		return fmt.Errorf("%s: in host memory, %w", call, err)
	}
	return d.transfer(call, part, host, outside)
}

// pitchedPart finds a box in a buffer.
func (d *Device) pitchedPart(call string, buf *Buffer, how direction, at Pitched, size Pos) (operand, error) {
	if _, err := d.own(call, buf); err != nil {
		return operand{}, err
	}
	box, err := at.span(size)
	if err != nil {
		return operand{}, fmt.Errorf("%s: %w", call, err)
	}
	reach, _ := box.reach()
	part, err := d.bufferPart(call, buf, how, box.offset, shape{reach, 1, 1})
	part.shape, part.rowStep, part.sliceStep = box.shape, box.rowStep, box.sliceStep
	return part, err
}

// span lays a box out, with no data yet.
func (p Pitched) span(size Pos) (span, error) {
	rowPitch := cmp.Or(p.RowPitch, size.X)
	sliceBytes, sliceFits := num.Mul(rowPitch, size.Y)
	slicePitch := cmp.Or(p.SlicePitch, sliceBytes)
	switch {
	case min(size.X, size.Y, size.Z) < 1:
		return span{}, clerr.Errorf(ErrInvalidValue, "the size is %v, and must be at least 1 on each axis", size)
	case min(p.Origin.X, p.Origin.Y, p.Origin.Z) < 0:
		return span{}, clerr.Errorf(ErrInvalidValue, "the origin %v is negative", p.Origin)
	case rowPitch < size.X:
		return span{}, clerr.Errorf(ErrInvalidValue, "row pitch %d is less than the %d bytes of a row", rowPitch, size.X)
	case !sliceFits:
		return span{}, clerr.Errorf(ErrInvalidValue, "row pitch %d × %d rows overflows", rowPitch, size.Y)
	case slicePitch < sliceBytes || slicePitch%rowPitch != 0:
		return span{}, clerr.Errorf(ErrInvalidValue, "slice pitch %d must be a multiple of row pitch %d, and hold %d rows", slicePitch, rowPitch, size.Y)
	}
	box := span{shape: shape{size.X, size.Y, size.Z}, rowStep: rowPitch, sliceStep: slicePitch}
	// The bytes before the box are the reach of one that ends where this one starts.
	before := box
	before.shape = shape{p.Origin.X, p.Origin.Y + 1, p.Origin.Z + 1}
	offset, offsetFits := before.reach()
	reach, reachFits := box.reach()
	if _, fits := num.Add(offset, reach); !fits || !offsetFits || !reachFits {
		return span{}, clerr.Errorf(ErrInvalidValue, "origin %v and size %v overflow at row pitch %d and slice pitch %d", p.Origin, size, rowPitch, slicePitch)
	}
	box.offset = offset
	return box, nil
}
