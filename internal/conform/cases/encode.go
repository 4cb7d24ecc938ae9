package cases

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/imagejson"
	"github.com/climage/climage/sampler"
)

// encoder builds one line of a case file.
type encoder struct{ b []byte }

// MarshalJSON writes the case as a case file holds it.
func (c *Case) MarshalJSON() ([]byte, error) { return c.appendJSON(nil), nil }

func (c *Case) appendJSON(b []byte) []byte {
	e := &encoder{append(b, '{')}
	e.key("id").text(c.ID)
	e.key("op").text(string(c.Op))
	e.key("image").image(&c.Image, c.Op)
	if c.Op.IsKernel() {
		e.kernel(c)
	} else {
		e.command(c)
	}
	e.outcome(c)
	return append(e.b, '}')
}

func (e *encoder) image(m *Image, op Op) {
	e.raw("{")
	if op == OpFormats {
		e.key("type").text(m.Type.Short())
	} else {
		e.b = imagejson.Append(e.b, m.Descriptor)
	}
	if m.Flags != 0 {
		each(e.key("flags"), SplitFlags(m.Flags), func(bit device.Flags) {
			if flagNames.Valid(bit) {
				e.text(flagNames.String(bit))
			} else {
				e.b = strconv.AppendUint(e.b, uint64(bit), 10)
			}
		})
	}
	e.flag("from_buffer", m.FromBuffer)
	if m.ParentOrder != 0 {
		e.key("parent_order").text(m.ParentOrder.String())
	}
	e.bytes("data", m.Data)
	e.raw("}")
}

func (e *encoder) kernel(c *Case) {
	t := c.Image.Type
	e.flag("half", c.Half)
	if c.Sampler != nil {
		e.key("sampler").sampler(c.Sampler.WithDefaults(), t.IsCube(), c.InSource)
	}
	ints := func(coord [3]int) { each(e, coord[:intCoords(t)], e.int) }
	switch {
	case c.Op == OpWrite:
		each(e.key("coords"), c.IntCoords, ints)
	case c.IntCoords != nil || c.Sampler == nil:
		each(e.key("int_coords"), c.IntCoords, ints)
	default:
		each(e.key("coords"), c.Coords, func(coord sampler.Coord) { each(e, coord[:t.Coords()], e.float) })
	}
	if c.LODs != nil {
		each(e.key("lods"), c.LODs, e.float)
	}
	if c.Gradients != nil {
		each(e.key("gradients"), c.Gradients, func(pair [2]sampler.Coord) {
			each(e, pair[:], func(g sampler.Coord) { each(e, g[:gradientCoords(t)], e.float) })
		})
	}
	if c.Op == OpWrite {
		e.key("values").colors(c.Values, c.Image.Format.Class())
	}
}

func (e *encoder) sampler(s sampler.Sampler, cube, inSource bool) {
	e.raw("{")
	e.key("normalized").raw(strconv.FormatBool(s.Normalized))
	e.key("addressing").text(s.Addressing.String())
	e.key("filter").text(s.Filter.String())
	if cube || s.Seamless {
		e.key("seamless").raw(strconv.FormatBool(s.Seamless))
	}
	if s.MipFilter != sampler.Nearest {
		e.key("mip_filter").text(s.MipFilter.String())
	}
	if s.ClampLOD {
		e.key("lod_min").float(s.MinLOD)
		e.key("lod_max").float(s.MaxLOD)
	}
	e.flag("in_source", inSource)
	e.raw("}")
}

func (e *encoder) command(c *Case) {
	if slices.Contains(opKeys[c.Op], "region") {
		e.key("origin").origin(c.Origin)
		each(e.key("region"), c.Region[:], e.int)
	}
	if slices.Contains(opKeys[c.Op], "host") {
		e.key("host").raw("{")
		e.size("row_pitch", c.Host.RowPitch)
		e.size("slice_pitch", c.Host.SlicePitch)
		e.size("offset", c.Host.Offset)
		e.key("data").base64(c.Host.Data)
		e.raw("}")
	}
	switch c.Op {
	case OpFill:
		e.key("color").color(c.Values[0], c.Image.Format.Class())
	case OpCopy:
		if c.Dst != nil {
			e.key("dst").image(c.Dst, c.Op)
		}
		e.key("dst_origin").origin(c.DstOrigin)
	case OpFormats:
		e.key("version").text(c.Version)
	}
	if c.Expect != nil {
		each(e.key("expect"), c.Expect, e.code)
	}
}

func (e *encoder) outcome(c *Case) {
	if c.Status != "" {
		e.key("status").text(string(c.Status))
	}
	if c.Reason != "" {
		e.key("reason").text(c.Reason)
	}
	if c.Error != nil {
		e.key("error").code(*c.Error)
	}
	if c.Results != nil {
		e.key("results").colors(c.Results, c.Image.Format.Class())
	}
	e.bytes("bytes", c.Bytes)
	e.bytes("host_bytes", c.HostBytes)
	if c.Info != nil {
		info, _ := json.Marshal(c.Info) // A map of numbers always encodes.
		e.key("info").raw(string(info))
	}
	if c.Formats != nil {
		each(e.key("formats"), c.Formats, func(f formats.Format) {
			e.b = imagejson.AppendEnum(append(e.b, '['), f.Order, f.Order.String(), formats.ParseOrder)
			e.b = append(imagejson.AppendEnum(append(e.b, ','), f.Type, f.Type.String(), formats.ParseChannelType), ']')
		})
	}
}

func each[T any](e *encoder, items []T, encode func(T)) {
	e.raw("[")
	for i, item := range items {
		if i > 0 {
			e.raw(",")
		}
		encode(item)
	}
	e.raw("]")
}

func (e *encoder) key(key string) *encoder {
	if e.b[len(e.b)-1] != '{' {
		e.raw(",")
	}
	e.b = append(strconv.AppendQuote(e.b, key), ':')
	return e
}

func (e *encoder) raw(s string) { e.b = append(e.b, s...) }
func (e *encoder) int(n int)    { e.b = strconv.AppendInt(e.b, int64(n), 10) }

func (e *encoder) text(s string) {
	quoted, _ := json.Marshal(s) // A string always encodes.
	e.b = append(e.b, quoted...)
}

func (e *encoder) flag(key string, set bool) {
	if set {
		e.key(key).raw("true")
	}
}

func (e *encoder) size(key string, n int) {
	if n != 0 {
		e.key(key).int(n)
	}
}

func (e *encoder) bytes(key string, data []byte) {
	if data != nil {
		e.key(key).base64(data)
	}
}

func (e *encoder) base64(data []byte) {
	e.b = append(base64.StdEncoding.AppendEncode(append(e.b, '"'), data), '"')
}

func (e *encoder) origin(origin [4]int) {
	if origin[3] == 0 {
		each(e, origin[:3], e.int)
	} else {
		each(e, origin[:], e.int)
	}
}

func (e *encoder) code(c clerr.Code) {
	if clerr.Named(c) {
		e.text(c.Error())
	} else {
		e.int(int(c))
	}
}

func (e *encoder) colors(colors []formats.Color, class formats.Class) {
	each(e, colors, func(c formats.Color) { e.color(c, class) })
}

func (e *encoder) color(c formats.Color, class formats.Class) {
	each(e, c[:], func(bits uint32) {
		switch class {
		case formats.ClassInt:
			e.int(int(int32(bits)))
		case formats.ClassUint:
			e.b = strconv.AppendUint(e.b, uint64(bits), 10)
		default:
			e.float(math.Float32frombits(bits))
		}
	})
}

func (e *encoder) float(f float32) {
	switch wide := float64(f); {
	case math.IsNaN(wide):
		e.raw(`"NaN"`)
	case math.IsInf(wide, 1):
		e.raw(`"Inf"`)
	case math.IsInf(wide, -1):
		e.raw(`"-Inf"`)
	case wide == 0 && math.Signbit(wide):
		// Python reads -0 as an integer, which has no sign.
		e.raw("-0.0")
	default:
		e.b = strconv.AppendFloat(e.b, wide, 'g', -1, 32)
	}
}
