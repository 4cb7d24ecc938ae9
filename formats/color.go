package formats

import (
	"unsafe"

	"github.com/climage/climage/internal/base/text"
)

// Class names a family of built-ins, and so the type of a color's components.
type Class uint8

// The classes.
const (
	ClassFloat Class = iota + 1 // read_imagef, write_imagef and their half forms
	ClassInt                    // read_imagei, write_imagei
	ClassUint                   // read_imageui, write_imageui
)

var classNames = text.Enum[Class]{Kind: "class", Names: map[Class]string{
	ClassFloat: "f", ClassInt: "i", ClassUint: "ui",
}}

// String returns the suffix of the class's built-ins: "f", "i" or "ui".
func (c Class) String() string { return classNames.String(c) }

// Color is the bits of a float4, int4 or uint4 as a kernel sees it, in the order r, g, b, a.
// The format's [Class] says which of the three. Colors are equal when their bits are.
type Color [4]uint32

// FloatColor returns a color of [ClassFloat].
func FloatColor(v [4]float32) Color { return *(*Color)(unsafe.Pointer(&v)) }

// IntColor returns a color of [ClassInt]. One of [ClassUint] is a plain conversion.
func IntColor(v [4]int32) Color { return Color{uint32(v[0]), uint32(v[1]), uint32(v[2]), uint32(v[3])} }

// Floats returns the components of a color of [ClassFloat].
func (c Color) Floats() [4]float32 {
	// Copied whole: a CPU stalls when it loads at once what it has just stored in parts.
	return *(*[4]float32)(unsafe.Pointer(&c))
}

// Ints returns the components of a color of [ClassInt].
func (c Color) Ints() [4]int32 { return [4]int32{int32(c[0]), int32(c[1]), int32(c[2]), int32(c[3])} }

// Uints returns the components of a color of [ClassUint].
func (c Color) Uints() [4]uint32 { return c }
