package seeded

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// quantizing spoils the storing of normalized channels. wrong gets the value unsaturated.
func quantizing(wrong func(v, lowest, top float64) float64) toy {
	return toy{encode: func(ch formats.Channel, value, right uint32) uint32 {
		v := float64(math.Float32frombits(value))
		switch {
		case !num.Finite(v) || math.Abs(v) > 1e4:
		case ch.Encoding == formats.EncodingUnorm:
			return uint32(int64(wrong(v, 0, float64(ch.Max()))))
		case ch.Encoding == formats.EncodingSnorm:
			return uint32(int64(wrong(v, -1, float64(ch.Max()))))
		}
		return right
	}}
}

// encoding spoils the storing of some encodings.
func encoding(wrong func(ch formats.Channel, value, right uint32) uint32, encodings ...formats.Encoding) toy {
	return toy{encode: func(ch formats.Channel, value, right uint32) uint32 {
		if slices.Contains(encodings, ch.Encoding) {
			return wrong(ch, value, right)
		}
		return right
	}}
}

func (l *faults) stores(verb string, on filter) {
	for name, round := range map[string]func(float64) float64{
		"truncated": math.Trunc, "floored": math.Floor, "rounded up": math.Ceil,
		"with a half added and cut": func(v float64) float64 { return math.Trunc(v + 0.5) },
	} {
		l.add("rounding", verb+" "+name, on, quantizing(func(v, lowest, top float64) float64 { return round(num.Clamp(v, lowest, 1) * top) }))
	}
	l.add("rounding", verb+" scaled by 256", on, quantizing(func(v, lowest, top float64) float64 { return min(math.Floor(num.Clamp(v, lowest, 1)*(top+1)), top) }))
	l.add("rounding", verb+" halves away from zero", on, encoding(func(_ formats.Channel, value, right uint32) uint32 {
		f := math.Float32frombits(value)
		if down := num.HalfTowardZero(f); num.FromHalf(down) != f && down&0x7C00 != 0x7C00 {
			return uint32(down) + 1
		}
		return right
	}, formats.EncodingHalf))
	l.add("saturation", verb+" normalized values unsaturated", on, quantizing(func(v, _, top float64) float64 { return math.RoundToEven(v * top) }))
	l.add("saturation", verb+" integers unsaturated", on.and(integer),
		encoding(func(_ formats.Channel, value, _ uint32) uint32 { return value }, formats.EncodingSigned, formats.EncodingUnsigned))
	l.add("srgb-decode", verb+" sRGB unencoded", on.of(formats.SRGBA, formats.SBGRA), encoding(func(ch formats.Channel, value, _ uint32) uint32 {
		ch.Encoding = formats.EncodingUnorm
		return ch.Encode(value, formats.Arithmetic{})
	}, formats.EncodingSRGB))
	for _, p := range [][4]int{{2, 1, 0, 3}, {3, 0, 1, 2}, {3, 2, 1, 0}, {1, 0, 2, 3}} {
		l.add("channel-order", fmt.Sprint(verb, " in the order ", p), on, toy{value: func(c formats.Color) formats.Color { return permute(c, p) }})
	}
}

func (l *faults) writes() {
	l.stores("writes", writes)
	l.stores("fills", ops(cases.OpFill))
	l.add("lost-write", "writes dropped", writes, toy{target: func(image.Point) image.Point { return image.Point{X: -1} }})
	l.add("lost-write", "odd columns dropped", writes, toy{target: func(p image.Point) image.Point { p.X -= p.X % 2 * 1e6; return p }})
	l.add("layer-index", "writes land in layer 0", writes.and(func(c *cases.Case) bool { return c.Image.Type.IsArray() && !c.Image.Type.IsCube() }),
		toy{target: func(p image.Point) image.Point { p.Z = 0; return p }})
}

func (l *faults) pitches() {
	for name, wrong := range map[string]func(l *image.Level, element int){
		"both pitches ignored":  func(l *image.Level, _ int) { l.RowPitch, l.SlicePitch = l.RowBytes, l.RowBytes*l.Size.Y },
		"row pitch ignored":     func(l *image.Level, _ int) { l.RowPitch = l.RowBytes },
		"slice pitch ignored":   func(l *image.Level, _ int) { l.SlicePitch = l.RowPitch * l.Size.Y },
		"row pitch in pixels":   func(l *image.Level, element int) { l.RowPitch *= element },
		"slice pitch in pixels": func(l *image.Level, element int) { l.SlicePitch *= element },
		"rows step by width":    func(l *image.Level, _ int) { l.RowPitch = l.Size.X },
		"rows aligned to 64":    func(l *image.Level, _ int) { l.RowPitch = (l.RowPitch + 63) &^ 63 },
		"rows a texel too long": func(l *image.Level, element int) { l.RowPitch += element },
		"slices step by a row":  func(l *image.Level, _ int) { l.SlicePitch = l.RowPitch },
	} {
		l.add("pitch", "reads with "+name, reads, toy{pitches: wrong})
		l.add("pitch", "writes with "+name, writes, toy{pitches: wrong})
		l.add("pitch", "commands with "+name, moves, toy{pitches: wrong})
	}
	transfers := ops(cases.OpHostRead, cases.OpHostWrite)
	l.moving("pitch", "host row pitch ignored", transfers, func(m *move) { m.host.row = m.size.X * m.element })
	l.moving("pitch", "host slice pitch ignored", transfers, func(m *move) { m.host.slice = m.host.row * m.size.Y })
	l.moving("pitch", "host row pitch in pixels", transfers, func(m *move) { m.host.row *= m.element })
	l.moving("pitch", "the host steps as the image does", ops(cases.OpHostRead, cases.OpCopyToBuffer, cases.OpMapRead), func(m *move) { m.to.row, m.to.slice = m.from.row, m.from.slice })
	l.moving("pitch", "a copy steps by the source's pitch", ops(cases.OpCopy), func(m *move) { m.to.row, m.to.slice = m.from.row, m.from.slice })
}

func (l *faults) moving(cause, name string, on filter, wrong func(*move)) {
	l.add(cause, name, on, toy{move: func(_ *cases.Case, m *move) { wrong(m) }})
}

func (l *faults) commands() {
	l.moving("region", "origin ignored", moves, func(m *move) { m.from.origin, m.to.origin = image.Point{}, image.Point{} })
	l.moving("region", "origin's slice ignored", moves, func(m *move) { m.from.origin.Z, m.to.origin.Z = 0, 0 })
	l.moving("region", "origin applied to the host too", ops(cases.OpHostWrite), func(m *move) { m.from.origin = m.to.origin })
	l.moving("region", "a copy's origins swapped", ops(cases.OpCopy), func(m *move) { m.from.origin, m.to.origin = m.to.origin, m.from.origin })
	l.moving("region", "buffer offset ignored", ops(cases.OpCopyToBuffer, cases.OpCopyFromBuffer), func(m *move) { m.host.offset = 0 })
	l.moving("region", "last row left out", moves, func(m *move) { m.size.Y = max(m.size.Y-1, 1) })
	l.moving("region", "first slice alone", moves, func(m *move) { m.size.Z = 1 })
	l.moving("region", "one column too many", ops(cases.OpFill, cases.OpCopy), func(m *move) { m.size.X++ })
	l.moving("lost-write", "unmapping stores nothing", ops(cases.OpMapWrite), func(m *move) { m.size.Z = 0 })

	answering := func(cause, name string, on filter, wrong func(*cases.Outcome)) {
		l.add(cause, name, on, toy{answer: func(_ *cases.Case, o *cases.Outcome) { wrong(o) }})
	}
	recode := func(from, to clerr.Code) func(*cases.Outcome) {
		return func(o *cases.Outcome) {
			if o.Error != nil && *o.Error == from {
				*o = cases.Outcome{Error: &to}
			}
		}
	}
	answering("error-code", "bad regions get another code", moves, recode(clerr.InvalidValue, clerr.InvalidOperation))
	answering("error-code", "bad formats accepted", ops(cases.OpCreate), recode(clerr.InvalidImageFormatDescriptor, clerr.Success))
	answering("error-code", "overlap reported as a mismatch", ops(cases.OpCopy), recode(clerr.MemCopyOverlap, clerr.ImageFormatMismatch))
	answering("error-code", "fills refused", ops(cases.OpFill), recode(clerr.Success, clerr.InvalidOperation))
	for key, wrong := range map[string]int64{"height": 1, "element_size": 4} {
		answering("query", key+" is constant", ops(cases.OpQuery), func(o *cases.Outcome) {
			if o.Info != nil {
				o.Info[key] = wrong
			}
		})
	}
	answering("missing-format", "no BGRA listed", ops(cases.OpFormats), func(o *cases.Outcome) {
		o.Formats = slices.DeleteFunc(slices.Clone(o.Formats), func(f formats.Format) bool { return f.Order == formats.BGRA })
	})
}
