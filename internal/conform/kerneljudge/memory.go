package kerneljudge

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/kernel/bound"
	"github.com/climage/climage/internal/kernel/builtin"
)

func (m Memory) isNull() bool { return m.Image == nil && len(m.Bytes) == 0 }

func (m Memory) same(other Memory) bool {
	if m.Image != nil || other.isNull() {
		return m.Image == other.Image && !m.isNull()
	}
	return len(m.Bytes) == len(other.Bytes) && &m.Bytes[0] == &other.Bytes[0]
}

func (m Memory) clone() Memory {
	if m.Image != nil {
		return Memory{Image: m.Image.Clone()}
	}
	return Memory{Bytes: bytes.Clone(m.Bytes)}
}

// tight returns the memory itself, or a copy of an image without its padding.
func (m Memory) tight() Memory {
	if m.Image != nil && m.Image.Descriptor() != m.Image.Descriptor().Tight() {
		return m.clone()
	}
	return m
}

// restore gives a clone the contents of its original again.
func (m Memory) restore(original Memory) error {
	if m.Image != nil {
		return image.Copy(m.Image, original.Image)
	}
	copy(m.Bytes, original.Bytes)
	return nil
}

func (m Memory) argument() builtin.Arg {
	if m.Image != nil {
		return builtin.Pixels(m.Image)
	}
	return builtin.Buffer(m.Bytes)
}

func (m Memory) String() string {
	if m.Image != nil {
		return m.Image.Descriptor().Tight().String()
	}
	return text.Count(len(m.Bytes), "byte")
}

// fits refuses contents that cannot be those of the object m.
func (m Memory) fits(contents *Memory) error {
	switch {
	case contents == nil:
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

// oddities says whether some inputs may hold floats that need special care.
type oddities struct{ tiny, nonFinite bool }

func (o *oddities) inFloats(data []byte) {
	tiny := math.Float32bits(bound.TinyFloat)
	for _, bits := range view[uint32](data) {
		magnitude := bits << 1 >> 1
		o.tiny = o.tiny || magnitude-1 < tiny
		o.nonFinite = o.nonFinite || magnitude >= 0x7F800000
	}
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
