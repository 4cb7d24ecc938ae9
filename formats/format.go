// Package formats describes OpenCL's image formats, and converts between their stored bytes and
// the colors that a kernel reads and writes.
//
// A [Format] is a plain pair of enums. Its [Codec] knows the layout and does the conversions.
// Stored words are little-endian.
package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
)

// Format is a channel order with a channel type. It has the memory layout of cl_image_format.
type Format struct {
	Order Order
	Type  ChannelType
}

// All returns every legal format, sorted by order and then by type.
func All() []Format {
	var all []Format
	for _, o := range orderNames.Values() {
		for _, t := range typeNames.Values() {
			if f := (Format{o, t}); f.legal() {
				all = append(all, f)
			}
		}
	}
	return all
}

// Parse reads a legal format written as ORDER/TYPE, such as "RGBA/UNORM_INT8".
func Parse(s string) (Format, error) {
	order, channelType, ok := strings.Cut(s, "/")
	if !ok {
		return Format{}, fmt.Errorf("format %s is not ORDER/TYPE, such as RGBA/UNORM_INT8", text.Quote(s))
	}
	o, err := ParseOrder(order)
	if err != nil {
		return Format{}, err
	}
	t, err := ParseChannelType(channelType)
	if err != nil {
		return Format{}, err
	}
	f := Format{o, t}
	return f, f.Validate()
}

// String returns the form that [Parse] reads.
func (f Format) String() string { return f.Order.String() + "/" + f.Type.String() }

// Validate returns nil if the pair is legal, and otherwise says what would be.
func (f Format) Validate() error {
	_, err := f.Codec()
	return err
}

// Codec returns the format's shared codec, or the error of [Format.Validate].
func (f Format) Codec() (*Codec, error) {
	if c, ok := codecs[f]; ok {
		return c, nil
	}
	order, channelType := orderTable[f.Order], typeTable[f.Type]
	code := clerr.InvalidImageFormatDescriptor
	switch {
	case !orderNames.Valid(f.Order):
		return nil, clerr.Errorf(code, "%v", f.Order)
	case !typeNames.Valid(f.Type):
		return nil, clerr.Errorf(code, "%v", f.Type)
	case !allows(channelType.only, f.Order):
		return nil, clerr.Errorf(code, "%v is not a legal format: %v goes only with %s", f, f.Type, names(channelType.only))
	case f.Order != DepthStencil:
		// The specification only implies these limits, so the pair is valid but no device has it (A5).
		code = clerr.ImageFormatNotSupported
	}
	return nil, clerr.Errorf(code, "%v is not a legal format: %v goes only with %s", f, f.Order, names(order.only))
}

// ElementSize returns CL_IMAGE_ELEMENT_SIZE in bytes, or 0 if the format is not legal.
// RAW10 and RAW12 report 2, but their rows are packed: see [Codec.Group].
func (f Format) ElementSize() int {
	if c, ok := codecs[f]; ok {
		return c.size
	}
	return 0
}

// Class returns the family of built-ins that read and write the format, or 0 for an unknown type.
func (f Format) Class() Class {
	if i := f.Type - SnormInt8; i < ChannelType(len(classes)) {
		return classes[i]
	}
	return 0
}

// classes spares every kernel access a look-up in a map.
var classes = func() (c [UnormInt14X2 - SnormInt8 + 1]Class) {
	for t, info := range typeTable {
		c[t-SnormInt8] = info.encoding.class()
	}
	return c
}()

func (f Format) legal() bool {
	return allows(typeTable[f.Type].only, f.Order) && allows(orderTable[f.Order].only, f.Type)
}

func allows[T comparable](only []T, v T) bool { return only == nil || slices.Contains(only, v) }

func names[T fmt.Stringer](values []T) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = v.String()
	}
	return text.List(words)
}
