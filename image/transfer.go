package image

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/simd"
)

// Copy copies the bytes of every texel of src to dst, and leaves dst's padding alone. The two
// must have the same format, [Image.Size] and levels, and must not overlap.
func Copy(dst, src *Image) error {
	if err := bothMade(dst, src); err != nil {
		return err
	}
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
	if err := bothMade(dst, src); err != nil {
		return err
	}
	if to, from := dst.Format(), src.Format(); to.Class() != from.Class() {
		return clerr.Errorf(clerr.ImageFormatMismatch, "cannot convert %v, read by read_image%v, to %v, written by write_image%v",
			from, from.Class(), to, to.Class())
	}
	if err := sameShape(dst, src); err != nil {
		return err
	}
	eachRun(dst, src, simd.NewConverter(simd.Best(), dst.layout.codec, src.layout.codec, len(dst.data)).Convert)
	return nil
}

// Fill stores one color in every texel of every level, as [Image.Set] does in one.
func (m *Image) Fill(c formats.Color) {
	codec := m.layout.codec
	eachRun(m, m, func(run, _ []byte, width int) {
		pixels, size := codec.Group()
		if m.Format().Order == formats.DepthStencil {
			pixels, size = width, len(run) // Each texel keeps a stencil of its own.
		}
		for x := range pixels {
			codec.Encode(run, x, c, formats.Arithmetic{})
		}
		repeat(run, size)
	})
}

// repeat fills b with its first n bytes.
func repeat(b []byte, n int) {
	// The piece stops doubling while it still fits the first-level cache.
	const largestPiece = 8 << 10
	for done := n; done < len(b); {
		done += copy(b[done:], b[:n])
		if n < largestPiece {
			n = done
		}
	}
}

func bothMade(dst, src *Image) error {
	switch {
	case dst == nil || dst.layout.codec == nil:
		return clerr.Errorf(clerr.InvalidMemObject, "the destination is nil or the zero Image")
	case src == nil || src.layout.codec == nil:
		return clerr.Errorf(clerr.InvalidMemObject, "the source is nil or the zero Image")
	}
	return nil
}

func sameShape(dst, src *Image) error {
	last := src.layout.Levels() - 1
	if dst.Size() != src.Size() || dst.layout.Levels() != last+1 || dst.layout.Level(last).Size != src.layout.Level(last).Size {
		return clerr.Errorf(clerr.InvalidValue, "the source (%v) and the destination (%v) differ in size", src, dst)
	}
	return nil
}

func copyLevels(dst, src *Image) {
	eachRun(dst, src, func(dstRow, srcRow []byte, _ int) { copy(dstRow, srcRow) })
}

// grainBytes is enough work to pay for a goroutine.
const grainBytes = 256 << 10

// eachRun visits two images of one shape in pairs of runs of pixels, on all cores. A run is a
// row, or a piece of a level that has no padding in either image.
func eachRun(dst, src *Image, visit func(dstRun, srcRun []byte, width int)) {
	for i := range dst.layout.Levels() {
		to, from := dst.layout.Level(i), src.layout.Level(i)
		size, rows, wider := to.Size, to.Size.Y*to.Size.Z, max(to.RowBytes, from.RowBytes)
		if to.tight() && from.tight() {
			// A grain is a multiple of every RAW group and of a vector.
			grain := grainBytes / max(wider/size.X, 1) &^ 63
			parallel.For(size.X*rows, grain, func(lo, hi int) {
				visit(dst.run(to.Offset, lo, hi), src.run(from.Offset, lo, hi), hi-lo)
			})
			continue
		}
		parallel.For(rows, grainBytes/wider, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				y, z := row%size.Y, row/size.Y
				visit(dst.run(to.Row(y, z), 0, size.X), src.run(from.Row(y, z), 0, size.X), size.X)
			}
		})
	}
}

// tight reports whether the level's texels follow one another with no gap.
func (l *Level) tight() bool { return l.end()-l.Offset == l.RowBytes*l.Size.Y*l.Size.Z }

// run returns the pixels from lo to hi of those that start at a byte offset.
func (m *Image) run(offset, lo, hi int) []byte {
	return m.data[offset+m.layout.bytes(lo) : offset+m.layout.bytes(hi)]
}
