package simd

import "unsafe"

// View returns the memory of s as elements of another type, neither of which may hold pointers.
func View[To, From any](s []From) []To {
	size := uintptr(len(s)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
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
