package diagnose

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
)

// excerptSize is how many texels stand for a large write or fill. It is a multiple of every group of packed pixels.
const excerptSize = 256

// searchStores diagnoses a write or a fill. Each hypothesis judges the whole image again, so a large one is
// diagnosed from an excerpt of its stores. That shows what is wrong with their values, though not with their places.
func (h hypotheses) searchStores(t trial) Diagnosis {
	t = t.alone()
	if len(t.Bytes) <= maxPlaced {
		return h.search(t.judged())
	}
	part, accesses := t.excerpt()
	if !part.result.Verdict.Fails() {
		return Diagnosis{Cause: Region, Summary: "most texels are stored rightly, but some are missed or stray"}
	}
	d := h.search(part)
	if t.Op == cases.OpWrite {
		d.explained = mapped(d.explained, func(_, i int) int { return accesses[i] })
	}
	return d
}

// excerpt returns the judged trial of a one-row image that holds some of the stored texels, before and after.
// Of a write it also returns the accesses that it took.
func (t trial) excerpt() (trial, []int) {
	before, err := t.Image.View()
	if err != nil {
		return trial{}, nil
	}
	layout, codec := before.Layout(), t.codec()
	accesses, stores := t.someStores(layout)
	if len(stores) == 0 {
		return trial{}, nil
	}
	d := image.Descriptor{Type: image.Type2D, Format: t.Image.Format, Width: excerptSize, Height: 1}
	pixels, bytes := codec.Group()
	c := &cases.Case{ID: t.ID, Op: t.Op, Half: t.Half, Standard: t.Standard, Image: cases.Image{Descriptor: d}}
	c.Image.Data, c.Bytes = make([]byte, excerptSize/pixels*bytes), make([]byte, excerptSize/pixels*bytes)
	for x, s := range stores {
		level := layout.Level(s.level)
		row := level.Row(s.point.Y, s.point.Z)
		codec.SetCodes(c.Image.Data, x, codec.Codes(before.Bytes()[row:], s.point.X))
		codec.SetCodes(c.Bytes, x, codec.Codes(t.Bytes[row:], s.point.X))
		if t.Op == cases.OpWrite {
			c.IntCoords = append(c.IntCoords, [3]int{x})
			c.Values = append(c.Values, s.color)
		}
	}
	if t.Op == cases.OpFill {
		c.Values, c.Region = t.Values, [3]int{len(stores), 1, 1}
	}
	t.Case, t.result = c, judge.Result{}
	return t.judged(), accesses
}

// someStores picks texels that a write sets, failing ones among them, or texels spread over a fill's region.
func (t trial) someStores(layout *image.Layout) (accesses []int, stores []store) {
	if t.Op == cases.OpWrite {
		for _, i := range subset(t.Accesses(), t.result) {
			s := store{t.WriteLevel(i), t.Image.Type.Point(t.IntCoords[i]), t.Values[i]}
			if _, inside := layout.Offset(s.level, s.point); inside {
				accesses = append(accesses, i)
				stores = append(stores, s)
			}
		}
		return accesses, stores
	}
	level, origin, size := t.Image.Box(t.Origin, t.Region)
	for i := range excerptSize {
		// The rows are taken evenly, and an odd stride scatters the columns.
		const stride = 97
		row := int(int64(i) * int64(size.Y*size.Z) / excerptSize)
		x := int(int64(i*stride%excerptSize) * int64(size.X) / excerptSize)
		stores = append(stores, store{level, image.Point{X: origin.X + x, Y: origin.Y + row%size.Y, Z: origin.Z + row/size.Y}, t.Values[0]})
	}
	return nil, stores
}
