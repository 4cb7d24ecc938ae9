package simd

import (
	"math"
	"unsafe"
)

// view returns the memory of s as elements of another type, neither of which may hold pointers.
func view[To, From any](s []From) []To {
	size := uintptr(len(s)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

func fetch[Element [1]byte | [2]byte | [4]byte | [8]byte | [16]byte](dst, data []byte, at []int32) {
	var zero Element
	to := view[Element](dst)[:len(at)]
	base, starts := unsafe.Pointer(unsafe.SliceData(data)), uint(max(len(data)-len(zero)+1, 0))
	for i, offset := range at {
		// One comparison finds the border and checks the bounds.
		if uint(offset) < starts {
			to[i] = *(*Element)(unsafe.Add(base, offset))
		} else {
			to[i] = zero
		}
	}
}

// A pattern makes a vector from another: word i is src[p[0][i]] & p[1][i] | p[2][i].
type pattern = [3][vector]uint32

func shuffle(dst, src []uint32, n, dstLanes, srcLanes int, p *pattern) {
	for lane := range dstLanes {
		from, keep, fixed := int(p[0][lane]), p[1][lane], p[2][lane]
		for to := lane; to < n*dstLanes; to, from = to+dstLanes, from+srcLanes {
			dst[to] = src[from]&keep | fixed
		}
	}
}
