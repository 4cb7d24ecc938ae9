package image

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/clerr"
	"github.com/climage/climage/internal/parallel"
)

// Copy copies the bytes of every texel of src to dst, and leaves dst's padding alone. The two
// must have the same format, [Image.Size] and levels, and must not overlap.
func Copy(dst, src *Image) error {
	if dst.Format() != src.Format() {
		return clerr.Errorf(clerr.ImageFormatMismatch, "cannot copy %v to %v", src.Format(), dst.Format())
	}
	if err := sameShape(dst, src); err != nil {
		return err
	}
	copyLevels(dst, src)
	return nil
}

// Convert reads every texel of src and writes it to dst, as a kernel would with the reference's
// arithmetic. The two must have the same class, [Image.Size] and levels, and must not overlap.
func Convert(dst, src *Image) error {
	if to, from := dst.Format(), src.Format(); to.Class() != from.Class() {
		return clerr.Errorf(clerr.ImageFormatMismatch, "cannot convert %v, read by read_image%v, to %v, written by write_image%v",
			from, from.Class(), to, to.Class())
	}
	if err := sameShape(dst, src); err != nil {
		return err
	}
	to, from := dst.layout.codec, src.layout.codec
	eachRow(dst, src, func(dstRow, srcRow []byte, width int) {
		for x := range width {
			to.Encode(dstRow, x, from.Decode(srcRow, x), formats.Arithmetic{})
		}
	})
	return nil
}

// Fill stores one color in every texel of every level, as a device with the arithmetic a does.
func (m *Image) Fill(c formats.Color, a formats.Arithmetic) {
	eachRow(m, m, func(row, _ []byte, width int) {
		for x := range width {
			m.layout.codec.Encode(row, x, c, a)
		}
	})
}

func sameShape(dst, src *Image) error {
	last := src.layout.Levels() - 1
	if dst.Size() != src.Size() || dst.layout.Levels() != last+1 || dst.layout.Level(last).Size != src.layout.Level(last).Size {
		return clerr.Errorf(clerr.InvalidValue, "the source (%v) and the destination (%v) differ in size", src, dst)
	}
	return nil
}

func copyLevels(dst, src *Image) {
	eachRow(dst, src, func(dstRow, srcRow []byte, _ int) { copy(dstRow, srcRow) })
}

// grainBytes is enough work to pay for a goroutine.
const grainBytes = 256 << 10

// eachRow visits the rows of two images of one shape in pairs, on all cores.
func eachRow(dst, src *Image, visit func(dstRow, srcRow []byte, width int)) {
	for i := range dst.layout.Levels() {
		to, from := dst.layout.Level(i), src.layout.Level(i)
		size := to.Size
		parallel.For(size.Y*size.Z, grainBytes/to.RowBytes, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				y, z := row%size.Y, row/size.Y
				visit(dst.data[to.Row(y, z):][:to.RowBytes], src.data[from.Row(y, z):][:from.RowBytes], size.X)
			}
		})
	}
}
