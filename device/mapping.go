package device

import (
	"bytes"
	"cmp"
	"container/list"
	"fmt"
	"slices"
	"unsafe"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// MapFlags is a cl_map_flags. No flags mean reading and writing.
type MapFlags uint64

// The map flags, with OpenCL's numbers.
const (
	MapRead  MapFlags = 1
	MapWrite MapFlags = 2
	// MapWriteInvalidate is for writing every byte. The mapping does not show what the object held.
	MapWriteInvalidate MapFlags = 4
)

var mapFlagNames = map[MapFlags]string{MapRead: "READ", MapWrite: "WRITE", MapWriteInvalidate: "WRITE_INVALIDATE_REGION"}

// String joins OpenCL's names, without their CL_MAP_ prefix: "READ|WRITE".
func (f MapFlags) String() string { return joinBits(f, mapFlagNames) }

// Mapping is a part of a memory object that the host may use until [Device.Unmap].
type Mapping struct {
	// Data starts at the region's first texel. It holds every row at its full pitch, or every slice
	// if there is a slice pitch. In host memory it stops at the last texel, if others lie beside the region.
	Data []byte
	// RowPitch and SlicePitch count bytes, and need not be the image's. SlicePitch is 0 for 1D
	// and 2D images, and steps the layers of a 1D array. A buffer's mapping has neither.
	RowPitch, SlicePitch int

	operand
	flags   MapFlags
	created place
	// staged is the copy that the host gets, unless the object is on host memory.
	staged *span
	// Under a [Queue], a mapping is inEffect once its command has run, and ended once Unmap has
	// been called. It leaves its store's list when that has run too.
	inEffect, ended bool
	entry           *list.Element
}

// Number is an element of a buffer or a mapping. float16.Float16 is one.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Row returns row y of slice z of an image's mapping, as numbers that share its memory. Both count
// from the region's origin, and a 1D array's layers are rows. A buffer's mapping is one row.
// Like indexing, Row panics if there is no such row.
func Row[T Number](m *Mapping, y, z int) []T {
	s := cmp.Or(m.staged, &m.span)
	if y < 0 || y >= s.rows || z < 0 || z >= s.slices {
		panic(fmt.Sprintf("device: row %d of slice %d is outside a mapping of %d rows and %d slices", y, z, s.rows, s.slices))
	}
	row := s.row(z*s.rows + y)
	return unsafe.Slice((*T)(unsafe.Pointer(&row[0])), len(row)/int(unsafe.Sizeof(T(0))))
}

// poison is in every byte of a mapping that the host must not rely on. As a float it is huge.
const poison = 0xDB

func (f MapFlags) direction() (direction, error) {
	if f > MapWriteInvalidate {
		return reading, clerr.Errorf(ErrInvalidValue, "the map flags %v are not READ, WRITE, both, or WRITE_INVALIDATE_REGION alone", f)
	}
	return f != MapRead, nil
}

// MapImage maps a region. An image on host memory is mapped in place. Any other is mapped to a
// copy, so what the host writes reaches it only at [Device.Unmap].
func (d *Device) MapImage(img *Image, flags MapFlags, r Region) (*Mapping, error) {
	const call = "MapImage"
	how, err := flags.direction()
	if err != nil {
		return nil, err
	}
	part, err := d.imagePart(call, img, how, r)
	if err != nil {
		return nil, err
	}
	m, err := d.newMapping(part, flags)
	if err != nil {
		return nil, err
	}
	t, level := part.pixels.Descriptor().Type, part.pixels.Layout().Level(r.Level)
	m.RowPitch, m.SlicePitch = level.RowPitch, level.SlicePitch
	if !part.store.onHost {
		m.RowPitch, m.SlicePitch = d.mapPitches(part)
		staged := span{shape: part.shape}
		staged.setPitches(t, m.RowPitch, m.SlicePitch)
		m.stage(staged, m.extent(t))
	} else if whole := part.extents(r.Level); r.Size.X == whole.X && (r.Size.Y == whole.Y || !sliced(t) || t == image.Type1DArray) {
		end := min(m.offset+m.extent(t), len(m.span.data))
		m.Data = m.span.data[m.offset:end:end]
	}
	if !sliced(t) {
		m.SlicePitch = 0
	}
	return d.openMapping(call, m)
}

// extent returns the bytes that an image's mapping spans (OpenCL API, "Mapping Image Objects").
func (m *Mapping) extent(t image.Type) int {
	switch {
	case t == image.Type1DArray:
		return m.SlicePitch * m.rows
	case sliced(t):
		return m.SlicePitch * m.slices
	}
	return m.RowPitch * m.rows
}

// MapBuffer maps size bytes from offset on, as [Device.MapImage] does a region.
func (d *Device) MapBuffer(buf *Buffer, flags MapFlags, offset, size int) (*Mapping, error) {
	const call = "MapBuffer"
	how, err := flags.direction()
	if err != nil {
		return nil, err
	}
	part, err := d.bufferPart(call, buf, how, offset, shape{size, 1, 1})
	if err != nil {
		return nil, err
	}
	m, err := d.newMapping(part, flags)
	if err != nil {
		return nil, err
	}
	if !part.store.onHost {
		m.stage(part.tight(nil), size)
	}
	return d.openMapping(call, m)
}

func (d *Device) newMapping(part operand, flags MapFlags) (*Mapping, error) {
	flags = cmp.Or(flags, MapRead|MapWrite)
	err := part.hostMay()
	if source := part; flags&MapRead != 0 {
		source.how = reading
		err = cmp.Or(err, source.hostMay())
	}
	if err != nil {
		return nil, err
	}
	m := &Mapping{Data: part.whole(), operand: part, flags: flags}
	if d.sanitize {
		m.created = d.caller()
	}
	return m, nil
}

func (d *Device) openMapping(call string, m *Mapping) (*Mapping, error) {
	if err := m.store.mappings.add(call, m); err != nil {
		return nil, err
	}
	err := d.submit(func() error {
		if err := cmp.Or(m.checkCurrent(call), m.checkWritten(call)); err != nil {
			m.store.mappings.end(m)
			m.store.mappings.remove(m)
			return err
		}
		if m.staged != nil && m.flags != MapWriteInvalidate {
			m.staged.copyFrom(m.span)
		}
		m.store.mappings.begin(m)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// overlaps reports whether two parts of one store have a byte in common.
func (p operand) overlaps(other operand) bool {
	// The rows of each are in order, so one pass over both will do.
	for i, j := 0, 0; i < p.rows*p.slices && j < other.rows*other.slices; {
		switch a, b := p.start(i), other.start(j); {
		case a+p.rowBytes <= b:
			i++
		case b+other.rowBytes <= a:
			j++
		default:
			return true
		}
	}
	return false
}

func (d *Device) mapPitches(part operand) (rowPitch, slicePitch int) {
	rowPitch, height := part.rowBytes, part.rows
	if part.pixels.Descriptor().Type == image.Type1DArray {
		height = 1
	}
	if d.padMaps {
		// Rows grow to the next multiple of 8 groups, and slices by one row.
		_, groupBytes := part.pixels.Layout().Codec().Group()
		rowPitch += 8*groupBytes - rowPitch%(8*groupBytes)
		height++
	}
	return rowPitch, rowPitch * height
}

// stage makes room for a copy of n bytes that is laid out as s.
func (m *Mapping) stage(s span, n int) {
	s.data = bytes.Repeat([]byte{poison}, n)
	m.Data, m.staged = s.data, &s
}

// Unmap ends a mapping, and stores what the host wrote. A copy is then poisoned, so that later
// reads of it show. The mapping ends even if the sanitizer reports how it was used.
func (d *Device) Unmap(m *Mapping) error {
	const call = "Unmap"
	if m == nil || m.object == nil {
		return clerr.Errorf(ErrInvalidValue, "%s: the mapping is nil, or no device made it", call)
	}
	if _, err := d.own(call, m.memory); err != nil {
		return err
	}
	if !m.store.mappings.end(m) {
		return clerr.Errorf(ErrInvalidValue, "%s: this mapping of %v was unmapped before", call, m.memory)
	}
	return d.submit(func() error { return m.writeBack(call) })
}

func (m *Mapping) writeBack(call string) error {
	m.store.mappings.remove(m)
	var err error
	if m.staged != nil {
		if m.how == writing {
			m.copyFrom(*m.staged)
		} else {
			err = m.checkUnchanged(call)
		}
		all := shape{len(m.staged.data), 1, 1}.tight(m.staged.data)
		all.fill([]byte{poison})
	}
	if m.how == writing {
		m.wrote()
	}
	return err
}

// checkUnchanged finds what the host wrote to a copy that was for reading.
func (m *Mapping) checkUnchanged(call string) error {
	if !m.device.finds(RuleOutsideMapping) {
		return nil
	}
	report := func(format string, n int) error {
		detail := fmt.Sprintf("the host wrote "+format+" of a mapping that is only for reading", n)
		return m.device.report(Finding{Rule: RuleOutsideMapping, Call: call, Object: m.memory, Detail: detail})
	}
	s := m.staged
	for i, start := range s.starts() {
		// Only the rule against use while mapped keeps the object as it was.
		if m.device.finds(RuleMapped) && !bytes.Equal(s.row(i), m.row(i)) {
			return report("row %d", i)
		}
		end, next := start+s.rowBytes, len(s.data)
		if i+1 < s.rows*s.slices {
			next = s.start(i + 1)
		}
		if at := slices.IndexFunc(s.data[end:next], func(b byte) bool { return b != poison }); at >= 0 {
			return report("byte %d, which is padding,", end+at)
		}
	}
	return nil
}
