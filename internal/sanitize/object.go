package sanitize

import (
	"fmt"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/bitset"
	"github.com/climage/climage/internal/clc/ir"
)

// Object is a buffer, an image or a variable, as all the workers of one run see it.
type Object struct {
	// Space is Global for every buffer and image.
	Space ir.Space
	Label func() string
	// Size counts the bytes of one work-item's private variable, or of one group's local one.
	Size int
	// Data is nil for local and private memory, which each worker keeps.
	Data []byte
	// Pixels is nil unless the object is an image.
	Pixels *image.Image
	// Blanks has the bytes that nothing has written, which hold zeros. It belongs to the storage, in
	// which Data starts at Origin. Objects share storage if they share their Blanks.
	Blanks *bitset.Set
	Origin int
	// HostAddress is where the host has Data, or 0 if the object is not on host memory.
	HostAddress uintptr

	// ReadFaults holds the rules that any read breaks, and WriteFaults those that any write does.
	ReadFaults, WriteFaults []Fault
	// Readable and Writable are false where one of the faults is that the flags forbid the access.
	Readable, Writable bool
	// Unlisted says why the profile lets no kernel both read and write the image, or is "".
	Unlisted string
	// Wrote, unless nil, is called at the end of a run that has written the object.
	Wrote func()

	geometry
	prepared sync.Once
	shadow   *shadow
	// finite reports whether no texel is a NaN or infinite.
	finite func() bool
}

// Fault is a rule that an object's state makes a kernel break.
type Fault struct {
	Rule   Rule
	Detail string
}

// SharesStorage reports whether two objects have a byte in common.
func (o *Object) SharesStorage(other *Object) bool {
	return o.Blanks == other.Blanks && o.Origin < other.Origin+other.Size && other.Origin < o.Origin+o.Size
}

// SharesHost reports whether two objects were created apart, on host memory that overlaps.
func (o *Object) SharesHost(other *Object) bool {
	a, b := o.HostAddress, other.HostAddress
	return o.Blanks != other.Blanks && a != 0 && b != 0 && a < b+uintptr(len(other.Data)) && b < a+uintptr(len(o.Data))
}

// geometry numbers the units of an object, which are an image's texels and any other's bytes.
type geometry struct {
	desc  image.Descriptor
	class formats.Class
	codec *formats.Codec
	// levels counts in units, not in bytes.
	levels []image.Level
	// A packed image's units are numbered as its bytes are, since a row has more bytes than pixels.
	// The unitBytes of such a pixel hold it as the first of a group.
	packed           bool
	units, unitBytes int
}

func geometryOf(o *Object) geometry {
	if o.Pixels == nil {
		return geometry{units: o.Size, unitBytes: 1}
	}
	layout := o.Pixels.Layout()
	group, size := layout.Codec().Group()
	g := geometry{desc: layout.Descriptor(), class: o.Pixels.Format().Class(), codec: layout.Codec(), packed: group > 1, unitBytes: size}
	if g.packed {
		size = 1
	}
	g.units = layout.ByteSize() / size
	for i := range layout.Levels() {
		v := layout.Level(i)
		g.levels = append(g.levels, image.Level{Size: v.Size, Offset: v.Offset / size, RowPitch: v.RowPitch / size, SlicePitch: v.SlicePitch / size})
	}
	return g
}

// unit returns the number of a texel, and whether the image has it.
func (g *geometry) unit(p image.Point, level int) (int, bool) {
	if uint(level) >= uint(len(g.levels)) {
		return 0, false
	}
	v := &g.levels[level]
	return v.Row(p.Y, p.Z) + p.X, v.Contains(p)
}

// point is the inverse of unit.
func (g *geometry) point(unit int) image.Point {
	level := len(g.levels) - 1
	for g.levels[level].Offset > unit {
		level--
	}
	v := &g.levels[level]
	z, rest := 0, unit-v.Offset
	if v.Size.Z > 1 {
		z, rest = rest/v.SlicePitch, rest%v.SlicePitch
	}
	return image.Point{X: rest % v.RowPitch, Y: rest / v.RowPitch, Z: z}
}

// packedGroup returns the offset of the group that holds a packed pixel, and the pixel's index in it.
func (g *geometry) packedGroup(unit int) (offset, index int) {
	group, size := g.codec.Group()
	x := g.point(unit).X
	return unit - x + x/group*size, x % group
}

// isBlank reports whether any of a texel was unwritten when the run began.
func (o *Object) isBlank(unit int) bool {
	if !o.Blanks.Any() {
		return false
	}
	if o.packed {
		offset, index := o.packedGroup(unit)
		return o.Blanks.Touches(o.Origin+offset+index, 1) // The byte with the pixel's high bits.
	}
	return o.Blanks.Touches(o.Origin+unit*o.unitBytes, o.unitBytes)
}

func (g *geometry) describeOutside(level int) string {
	if level < 0 || level >= len(g.levels) {
		return fmt.Sprintf("level %d is outside 0 to %d", level, len(g.levels)-1)
	}
	size := formatPoint(g.levels[level].Size, g.desc.Type)
	if len(g.levels) > 1 {
		return fmt.Sprintf("the size of level %d is %s", level, size)
	}
	return "the image's size is " + size
}

// Binding is an object as one worker uses it under one name.
type Binding struct {
	*Object
	// Name is the parameter's or the variable's, and "" in a Go kernel.
	Name string
	// Handle is the memory object as the user gave it, or nil for a variable.
	Handle fmt.Stringer
	// Released is set if the handle was.
	Released bool
	// Written is set if the kernel may write through this name. Other reads cannot race.
	Written bool
	// WriteOnly is set for an image of OpenCL C that the kernel never reads through this name.
	WriteOnly bool

	uses [useKinds]usage
	// races is the object's shadow, or for local memory the worker's own.
	races cursor
	// set has a byte for each byte of local or private memory, which is 1 once that has a value.
	set    []byte
	stride int
}
