// Package imagejson reads and writes the JSON keys that describe an image. Case files and the
// descriptions beside raw files share them.
package imagejson

import (
	"encoding/json"
	"strconv"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/jsonread"
)

// Keys returns the keys of a descriptor, followed by more.
func Keys(more ...string) []string {
	keys := []string{"type", "order", "channel_type"}
	for _, size := range sizes(&image.Descriptor{}) {
		keys = append(keys, size.key)
	}
	return append(keys, more...)
}

type size struct {
	key   string
	value *int
}

func sizes(d *image.Descriptor) []size {
	return []size{
		{"width", &d.Width}, {"height", &d.Height}, {"depth", &d.Depth}, {"array_size", &d.ArraySize},
		{"row_pitch", &d.RowPitch}, {"slice_pitch", &d.SlicePitch}, {"mip_levels", &d.MipLevels},
	}
}

// Decode reads a descriptor, and notes faults in o. It checks the names but not the layout.
func Decode(o jsonread.Object) image.Descriptor { return decode(o, false) }

// DecodeUnchecked is like [Decode], but takes any number for an enum, as a test of a driver's
// refusals needs.
func DecodeUnchecked(o jsonread.Object) image.Descriptor { return decode(o, true) }

func decode(o jsonread.Object, anyNumber bool) image.Descriptor {
	d := image.Descriptor{
		Type: enum(o.Need("type"), image.ParseType, anyNumber),
		Format: formats.Format{
			Order: enum(o.Need("order"), formats.ParseOrder, anyNumber),
			Type:  enum(o.Need("channel_type"), formats.ParseChannelType, anyNumber),
		},
	}
	for _, size := range sizes(&d) {
		*size.value = o.Get(size.key).Int()
	}
	return d
}

// Enum reads what [AppendEnum] writes: a name, or any number.
func Enum[T ~uint32](v jsonread.Value, parse func(string) (T, error)) T { return enum(v, parse, true) }

func enum[T ~uint32](v jsonread.Value, parse func(string) (T, error), anyNumber bool) T {
	if n, err := strconv.ParseUint(v.Name(), 0, 32); anyNumber && err == nil {
		return T(n)
	}
	return jsonread.Enum(v, parse)
}

// Object returns the descriptor as a JSON object of its own.
func Object(d image.Descriptor) json.RawMessage { return append(Append([]byte("{"), d), '}') }

// Append writes the descriptor's members, with no braces around them. Sizes of 0 are left out.
func Append(b []byte, d image.Descriptor) []byte {
	b = AppendEnum(append(b, `"type":`...), d.Type, d.Type.Short(), image.ParseType)
	b = AppendEnum(append(b, `,"order":`...), d.Format.Order, d.Format.Order.String(), formats.ParseOrder)
	b = AppendEnum(append(b, `,"channel_type":`...), d.Format.Type, d.Format.Type.String(), formats.ParseChannelType)
	for _, size := range sizes(&d) {
		if *size.value != 0 {
			b = strconv.AppendInt(append(b, `,"`+size.key+`":`...), int64(*size.value), 10)
		}
	}
	return b
}

// AppendEnum writes the name of v if parse reads it back, and otherwise its number.
func AppendEnum[T ~uint32](b []byte, v T, name string, parse func(string) (T, error)) []byte {
	if _, err := parse(name); err != nil {
		return strconv.AppendUint(b, uint64(v), 10)
	}
	return strconv.AppendQuote(b, name)
}
