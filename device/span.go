package device

import (
	"bytes"
	"iter"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/bitset"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/parallel"
)

// shape is the size of a box of bytes. Its rows are a 1D array's layers.
type shape struct{ rowBytes, rows, slices int }

func (s shape) bytes() int { return s.rowBytes * s.rows * s.slices }

// tight lays the shape over data with no gaps.
func (s shape) tight(data []byte) span {
	return span{shape: s, data: data, rowStep: s.rowBytes, sliceStep: s.rowBytes * s.rows}
}

// span is a box of bytes, whose row (y, z) starts at data[offset + y·rowStep + z·sliceStep].
type span struct {
	shape
	data                       []byte
	offset, rowStep, sliceStep int
}

// setPitches steps as an image of type t does.
func (s *span) setPitches(t image.Type, rowPitch, slicePitch int) {
	s.rowStep, s.sliceStep = rowPitch, slicePitch
	if t == image.Type1DArray {
		s.rowStep = slicePitch
	}
}

// start returns the offset of row i, counting through all slices.
func (s *span) start(i int) int { return s.offset + i%s.rows*s.rowStep + i/s.rows*s.sliceStep }

func (s *span) row(i int) []byte { return s.data[s.start(i):][:s.rowBytes] }

// starts yields the number and the offset of each row.
func (s *span) starts() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := range s.rows * s.slices {
			if !yield(i, s.start(i)) {
				return
			}
		}
	}
}

// reach returns the bytes from the span's first to its last, or false if they overflow an int.
func (s *span) reach() (int, bool) {
	rows, ok1 := num.Mul(s.rows-1, s.rowStep)
	slices, ok2 := num.Mul(s.slices-1, s.sliceStep)
	last, ok3 := num.Add(rows, slices)
	n, ok4 := num.Add(last, s.rowBytes)
	return n, ok1 && ok2 && ok3 && ok4
}

// whole returns a span's bytes with the gaps between them.
func (s *span) whole() []byte {
	n, _ := s.reach()
	return s.data[s.offset:][:n:n]
}

func (s *span) gapless() bool { return len(s.whole()) == s.bytes() }

// sameSteps reports whether two spans of one shape are laid out alike.
func (s *span) sameSteps(other *span) bool {
	return (s.rows == 1 || s.rowStep == other.rowStep) && (s.slices == 1 || s.sliceStep == other.sliceStep)
}

// grainBytes is enough work to pay for a goroutine.
const grainBytes = 512 << 10

// copyFrom copies a span of the same shape, as if through a third.
func (s *span) copyFrom(src span) {
	to, from := s.whole(), src.whole()
	if extentOf(to).overlaps(extentOf(from)) {
		if &to[0] == &from[0] && s.sameSteps(&src) {
			return
		}
		aside := s.tight(make([]byte, s.bytes()))
		aside.copyFrom(src)
		src, from = aside, aside.data
	}
	if s.gapless() && src.gapless() {
		parallel.For(len(to), grainBytes, func(lo, hi int) { copy(to[lo:hi], from[lo:hi]) })
		return
	}
	s.eachRow(func(i int, row []byte) { copy(row, src.row(i)) })
}

func (s *span) eachRow(visit func(i int, row []byte)) {
	parallel.For(s.rows*s.slices, grainBytes/s.rowBytes, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(i, s.row(i))
		}
	})
}

// fill repeats a pattern, whose length divides a row's.
func (s *span) fill(pattern []byte) {
	const cached = 16 << 10
	block := bytes.Repeat(pattern, min(s.bytes(), cached)/len(pattern))
	repeat := func(_ int, dst []byte) {
		for len(dst) > 0 {
			dst = dst[copy(dst, block):]
		}
	}
	if !s.gapless() {
		s.eachRow(repeat)
		return
	}
	all := s.whole()
	parallel.For(len(all), grainBytes/len(block)*len(block), func(lo, hi int) { repeat(0, all[lo:hi]) })
}

// runs yields the span's bytes as ranges [lo, hi) of its data.
func (s *span) runs() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if s.gapless() {
			yield(s.offset, s.offset+s.bytes())
			return
		}
		for _, start := range s.starts() {
			if !yield(start, start+s.rowBytes) {
				return
			}
		}
	}
}

func (s *span) addTo(set *bitset.Set) {
	for lo, hi := range s.runs() {
		set.Add(lo, hi)
	}
}

func (s *span) removeFrom(set *bitset.Set) {
	if !set.Any() {
		return
	}
	for lo, hi := range s.runs() {
		set.Remove(lo, hi)
	}
}

func (s *span) touches(set *bitset.Set) bool {
	if !set.Any() {
		return false
	}
	for lo, hi := range s.runs() {
		if set.Touches(lo, hi-lo) {
			return true
		}
	}
	return false
}

// rowPart is the bytes [lo, hi) of one row of a span.
type rowPart struct{ row, lo, hi int }

// partsIn lists the span's bytes that a set has, in order.
func (s *span) partsIn(set *bitset.Set) (parts []rowPart) {
	if !set.Any() {
		return nil
	}
	for row, start := range s.starts() {
		end := start + s.rowBytes
		for lo := set.Find(start, end, true); lo < end; {
			hi := set.Find(lo, end, false)
			parts = append(parts, rowPart{row, lo - start, hi - start})
			lo = set.Find(hi, end, true)
		}
	}
	return parts
}
