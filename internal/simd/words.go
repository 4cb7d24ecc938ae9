package simd

import (
	"math"
	"unsafe"
)

// View returns the memory of s as elements of another type, neither of which may hold pointers.
func View[To, From any](s []From) []To {
	size := uintptr(len(s)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
}

func address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// sixteen is copied in registers, as an array would not be.
type sixteen struct{ Low, High uint64 }

func fetch[Element uint8 | uint16 | uint32 | uint64 | sixteen](dst, data []byte, at []int32) {
	var zero Element
	base, starts := unsafe.Pointer(unsafe.SliceData(data)), uint(max(len(data)-int(unsafe.Sizeof(zero))+1, 0))
	element := func(offset int32) Element {
		// One comparison finds the border and checks the bounds.
		if uint(offset) < starts {
			return *(*Element)(unsafe.Add(base, offset))
		}
		return zero
	}
	from := View[[4]int32](at)
	to := View[[4]Element](dst)[:len(from)]
	for i := range from {
		d, s := &to[i], &from[i]
		d[0] = element(s[0])
		d[1] = element(s[1])
		d[2] = element(s[2])
		d[3] = element(s[3])
	}
}

// A pattern makes a vector from another: word i is src[p[0][i]] & p[1][i] | p[2][i].
type pattern = [3][vector]uint32

func shuffle(dst, src []uint32, n, dstLanes, srcLanes int, p *pattern) {
	from, keep, fixed := &p[0], &p[1], &p[2]
	if dstLanes == 4 {
		colors := View[[4]uint32](dst)[:n]
		r, g, b, a := src[from[0]:], src[from[1]:], src[from[2]:], src[from[3]:]
		for i := range colors {
			c, j := &colors[i], i*srcLanes
			c[0], c[1], c[2], c[3] = r[j]&keep[0]|fixed[0], g[j]&keep[1]|fixed[1], b[j]&keep[2]|fixed[2], a[j]&keep[3]|fixed[3]
		}
		return
	}
	for lane := range dstLanes {
		for i := range n {
			dst[i*dstLanes+lane] = src[i*srcLanes+int(from[lane])]&keep[lane] | fixed[lane]
		}
	}
}
