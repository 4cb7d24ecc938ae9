package cases

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/jsonread"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagejson"
	"github.com/climage/climage/sampler"
)

var commonKeys = []string{"id", "op", "image", "status", "reason"}

// opKeys lists the keys that each operation takes beside the common ones.
var opKeys = map[Op][]string{
	OpRead:           {"half", "sampler", "coords", "int_coords", "lods", "gradients", "error", "results"},
	OpWrite:          {"half", "coords", "lods", "values", "error", "bytes"},
	OpFill:           {"origin", "region", "color", "expect", "error", "bytes"},
	OpCopy:           {"origin", "region", "dst", "dst_origin", "expect", "error", "bytes"},
	OpHostRead:       {"origin", "region", "host", "expect", "error", "host_bytes"},
	OpHostWrite:      {"origin", "region", "host", "expect", "error", "bytes"},
	OpMapRead:        {"origin", "region", "expect", "error", "host_bytes"},
	OpMapWrite:       {"origin", "region", "host", "expect", "error", "bytes"},
	OpCopyToBuffer:   {"origin", "region", "host", "expect", "error", "host_bytes"},
	OpCopyFromBuffer: {"origin", "region", "host", "expect", "error", "bytes"},
	OpCreate:         {"expect", "error"},
	OpQuery:          {"expect", "error", "info"},
	OpKernelQuery:    {"error", "info"},
	OpFormats:        {"version", "expect", "error", "formats"},
}

// Ops lists every operation.
func Ops() []Op {
	return []Op{
		OpRead, OpWrite, OpFill, OpCopy, OpHostRead, OpHostWrite, OpMapRead, OpMapWrite,
		OpCopyToBuffer, OpCopyFromBuffer, OpCreate, OpQuery, OpKernelQuery, OpFormats,
	}
}

var allKeys = func() []string {
	keys := slices.Clone(commonKeys)
	for _, op := range Ops() {
		keys = append(keys, opKeys[op]...)
	}
	return keys
}()

// decodeCase notes faults in o. It reads forms alone: Validate checks that the parts fit together.
func decodeCase(o jsonread.Object) *Case {
	c := &Case{ID: o.Get("id").String(), Line: o.Line()}
	o.Only(allKeys...)
	o.Need("id")
	c.Op = jsonread.Enum(o.Need("op"), func(s string) (Op, error) { return oneOf(s, Ops()) })
	for _, key := range o.Keys() {
		if v := o.Get(key); v.Present() && !slices.Contains(commonKeys, key) && !slices.Contains(opKeys[c.Op], key) {
			v.Failf("a %s case has no such key; it takes %s", c.Op, text.List(opKeys[c.Op]))
		}
	}
	c.Image = decodeImage(o.Need("image").Object(), c.Op)
	if c.Op.IsKernel() {
		decodeKernel(o, c)
	} else {
		decodeCommand(o, c)
	}
	decodeOutcome(o, c)
	return c
}

func oneOf[T ~string](s string, known []T) (T, error) {
	names := make([]string, len(known))
	for i, v := range known {
		names[i] = string(v)
		if strings.EqualFold(s, names[i]) {
			return v, nil
		}
	}
	return "", fmt.Errorf("%s is not one of %s", text.Quote(s), text.List(names))
}

func decodeImage(o jsonread.Object, op Op) (m Image) {
	if op == OpFormats {
		o.Only("type", "flags")
		m.Type = jsonread.Enum(o.Need("type"), image.ParseType)
	} else {
		o.Only(imagejson.Keys("data", "flags", "from_buffer", "parent_order")...)
		if op == OpCreate {
			m.Descriptor = imagejson.DecodeUnchecked(o)
		} else {
			m.Descriptor = imagejson.Decode(o)
			_, err := image.NewLayout(m.Descriptor)
			o.Check(err)
		}
	}
	if op == OpRead {
		o.Need("data")
	}
	m.Data, m.FromBuffer = o.Get("data").Base64(), o.Get("from_buffer").Bool()
	m.ParentOrder = jsonread.Enum(o.Get("parent_order"), formats.ParseOrder)
	for _, flag := range o.Get("flags").Items() {
		if n, err := strconv.ParseUint(flag.Name(), 0, 64); err == nil {
			m.Flags |= device.Flags(n)
		} else {
			m.Flags |= jsonread.Enum(flag, flagNames.Parse)
		}
	}
	return m
}

func decodeKernel(o jsonread.Object, c *Case) {
	t := c.Image.Type
	c.Half = o.Get("half").Bool()
	if s := o.Get("sampler"); s.Present() {
		c.Sampler, c.InSource = decodeSampler(s.Object())
	}
	ints := o.Get("int_coords")
	if c.Op == OpWrite {
		ints = o.Need("coords")
		c.Values = decodeColors(o.Need("values"), c.Image.Format.Class())
	} else if floats := o.Get("coords"); floats.Present() || !ints.Present() {
		c.Coords = list(o.Need("coords"), func(v jsonread.Value) (coord sampler.Coord) {
			tuple(v, coord[:t.Coords()], jsonread.Value.Float32, "a read of this image type")
			return coord
		})
	}
	c.IntCoords = list(ints, func(v jsonread.Value) (coord [3]int) {
		tuple(v, coord[:intCoords(t)], kernelInt, "an access to this image type")
		return coord
	})
	c.LODs = list(o.Get("lods"), jsonread.Value.Float32)
	c.Gradients = list(o.Get("gradients"), func(v jsonread.Value) (pair [2]sampler.Coord) {
		tuple(v, pair[:], func(v jsonread.Value) (g sampler.Coord) {
			tuple(v, g[:gradientCoords(t)], jsonread.Value.Float32, "a gradient on this image type")
			return g
		}, "a pair of gradients")
		return pair
	})
}

// intCoords counts a type's integer coordinates. Cubes take x, y and 6·layer + face.
func intCoords(t image.Type) int { return min(t.Coords(), 3) }

func gradientCoords(t image.Type) int {
	if t.IsArray() {
		return t.Coords() - 1
	}
	return t.Coords()
}

func kernelInt(v jsonread.Value) int { return int(v.IntIn(math.MinInt32, math.MaxInt32)) }

func decodeSampler(o jsonread.Object) (s *sampler.Sampler, inSource bool) {
	o.Only("normalized", "addressing", "filter", "seamless", "mip_filter", "lod_min", "lod_max", "in_source")
	s = &sampler.Sampler{
		Normalized: o.Need("normalized").Bool(),
		Addressing: jsonread.Enum(o.Need("addressing"), sampler.ParseAddressing),
		Filter:     jsonread.Enum(o.Need("filter"), sampler.ParseFilter),
		MipFilter:  jsonread.Enum(o.Get("mip_filter"), sampler.ParseFilter),
		Seamless:   o.Get("seamless").Bool(),
	}
	if lo, hi := o.Get("lod_min"), o.Get("lod_max"); lo.Present() || hi.Present() {
		s.ClampLOD, s.MinLOD, s.MaxLOD = true, lo.Float32(), math.MaxFloat32
		if hi.Present() {
			s.MaxLOD = hi.Float32()
		}
	}
	return s, o.Get("in_source").Bool()
}

func decodeCommand(o jsonread.Object, c *Case) {
	if slices.Contains(opKeys[c.Op], "region") {
		c.Origin = decodeOrigin(o.Need("origin"))
		tuple(o.Need("region"), c.Region[:], jsonread.Value.Int, "a region")
	}
	if slices.Contains(opKeys[c.Op], "host") {
		host := o.Need("host").Object()
		host.Only("row_pitch", "slice_pitch", "offset", "data")
		c.Host = Host{host.Get("row_pitch").Int(), host.Get("slice_pitch").Int(), host.Get("offset").Int(), host.Need("data").Base64()}
	}
	switch c.Op {
	case OpFill:
		c.Values = []formats.Color{decodeColor(o.Need("color"), c.Image.Format.Class())}
	case OpCopy:
		c.DstOrigin = decodeOrigin(o.Need("dst_origin"))
		if dst := o.Get("dst"); dst.Present() {
			c.Dst = new(decodeImage(dst.Object(), c.Op))
		}
	case OpFormats:
		c.Version = o.Need("version").String()
	}
	c.Expect = list(o.Get("expect"), decodeCode)
}

func decodeOrigin(v jsonread.Value) (origin [4]int) {
	entries := list(v, jsonread.Value.Int)
	if len(entries) != 3 && len(entries) != 4 {
		v.Failf("%s, but an origin has 3, or 4 with a mip level", text.Count(len(entries), "number"))
	}
	copy(origin[:], entries)
	return origin
}

// decodeCode takes any number, since a driver may return one.
func decodeCode(v jsonread.Value) clerr.Code {
	if n, err := strconv.ParseInt(v.Name(), 10, 32); err == nil {
		return clerr.Code(n)
	}
	return jsonread.Enum(v, clerr.Parse)
}

func decodeOutcome(o jsonread.Object, c *Case) {
	c.Status = jsonread.Enum(o.Get("status"), func(s string) (Status, error) { return oneOf(s, []Status{Skipped, Crashed, Timeout}) })
	c.Reason = o.Get("reason").String()
	c.Results = decodeColors(o.Get("results"), c.Image.Format.Class())
	c.Bytes, c.HostBytes = o.Get("bytes").Base64(), o.Get("host_bytes").Base64()
	if v := o.Get("error"); v.Present() {
		c.Error = new(decodeCode(v))
	}
	if info := o.Get("info").Object(); info.Present() {
		info.Only(c.Op.InfoKeys()...)
		c.Info = map[string]int64{}
		for _, key := range info.Keys() {
			c.Info[key] = info.Need(key).IntIn(math.MinInt64, math.MaxInt64)
		}
	}
	c.Formats = list(o.Get("formats"), func(v jsonread.Value) formats.Format {
		var names [2]jsonread.Value
		tuple(v, names[:], func(v jsonread.Value) jsonread.Value { return v }, "a format")
		if v.Err() != nil {
			return formats.Format{}
		}
		return formats.Format{Order: imagejson.Enum(names[0], formats.ParseOrder), Type: imagejson.Enum(names[1], formats.ParseChannelType)}
	})
}

func decodeColors(v jsonread.Value, class formats.Class) []formats.Color {
	return list(v, func(v jsonread.Value) formats.Color { return decodeColor(v, class) })
}

func decodeColor(v jsonread.Value, class formats.Class) (color formats.Color) {
	tuple(v, color[:], func(v jsonread.Value) uint32 {
		switch class {
		case formats.ClassInt:
			return uint32(kernelInt(v))
		case formats.ClassUint:
			return uint32(v.IntIn(0, math.MaxUint32))
		}
		return math.Float32bits(v.Float32())
	}, "a color")
	return color
}

// list returns nil only for an absent value.
func list[T any](v jsonread.Value, decode func(jsonread.Value) T) []T {
	if !v.Present() {
		return nil
	}
	items := []T{}
	for _, item := range v.Items() {
		items = append(items, decode(item))
	}
	return items
}

// tuple reads a list of exactly len(dst) items.
func tuple[T any](v jsonread.Value, dst []T, decode func(jsonread.Value) T, what string) {
	n := 0
	for i, item := range v.Items() {
		n++
		if i < len(dst) {
			dst[i] = decode(item)
		}
	}
	if n != len(dst) {
		v.Failf("a list of %d, but %s takes %d", n, what, len(dst))
	}
}
