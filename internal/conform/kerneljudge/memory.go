package kerneljudge

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/kernel/bound"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/launch"
)

// memory is the contents of an image or a buffer, or else nothing.
type memory launch.Memory

func memoryOf(m *launch.Memory) memory {
	if m == nil {
		return memory{}
	}
	return memory(*m)
}

func (m memory) isNull() bool { return m.Image == nil && len(m.Buffer) == 0 }

func (m memory) clone() memory { return memoryOf((*launch.Memory)(&m).Clone()) }

// tight returns the memory itself, or a copy of an image without its padding.
func (m memory) tight() memory {
	if m.Image != nil && m.Image.Descriptor() != m.Image.Descriptor().Tight() {
		return m.clone()
	}
	return m
}

// restore gives a clone the contents of its original again.
func (m memory) restore(original memory) error {
	if m.Image != nil {
		return image.Copy(m.Image, original.Image)
	}
	copy(m.Buffer, original.Buffer)
	return nil
}

func (m memory) data() []byte {
	if m.Image != nil {
		return m.Image.Bytes()
	}
	return m.Buffer
}

func (m memory) argument() builtin.Arg {
	if m.Image != nil {
		return builtin.Pixels(m.Image)
	}
	return builtin.Buffer(m.Buffer)
}

func (m memory) String() string {
	if m.Image != nil {
		return m.Image.Descriptor().Tight().String()
	}
	return text.Count(len(m.Buffer), "byte")
}

// fits refuses contents that cannot be those of the object m.
func (m memory) fits(contents memory) error {
	switch {
	case contents.isNull():
	case m.isNull():
		return fmt.Errorf("there is no image or buffer to hold %v", contents)
	case contents.String() != m.String():
		return fmt.Errorf("the result is %v, but the argument is %v", contents, m)
	}
	return nil
}

// view returns bytes as numbers of another size. All the CPUs that we run on put the lowest byte first.
func view[T uint16 | uint32 | float32](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}

const signBit = 1 << 31

// oddities says whether some inputs may hold floats that need special care.
type oddities struct{ tiny, nonFinite bool }

func (o *oddities) inFloats(data []byte) {
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, bits := range view[uint32](data) {
		least, most = min(least, bits&^signBit-1), max(most, bits&^signBit) // A zero wraps to the top.
	}
	o.tiny = o.tiny || least < math.Float32bits(bound.TinyFloat)
	o.nonFinite = o.nonFinite || most > math.Float32bits(math.MaxFloat32)
}

func (o *oddities) inHalves(data []byte) {
	const exponent = 0x7C00
	o.nonFinite = o.nonFinite || slices.ContainsFunc(view[uint16](data), func(h uint16) bool { return h&exponent == exponent })
}

func (o *oddities) inImage(img *image.Image) {
	switch img.Format().Type {
	case formats.Float:
		o.inFloats(img.Bytes())
	case formats.HalfFloat:
		o.inHalves(img.Bytes())
	}
}
