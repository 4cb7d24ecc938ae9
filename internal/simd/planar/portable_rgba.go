package planar

import (
	"math"
	"runtime"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/simd"
)

// These stages never bypass the caches, so none is given a stream.

var unorm8Values = (*[1 << 8]float32)(floats(tabulate(formats.Channel{Encoding: formats.EncodingUnorm, Bits: 8}.Decode)))

// channelsOf returns n lanes of each of four columns.
func channelsOf(words *columns, n int) (a, b, c, d []float32) {
	return floats(words[0])[:n], floats(words[1])[:n], floats(words[2])[:n], floats(words[3])[:n]
}

func readWord(at []uint32, data []byte, words *columns, _, _ []uint32) { fetch16(at, data, words) }

func readUnorm8(at []uint32, data []byte, words *columns, _, _ []uint32) {
	a, b, c, d := channelsOf(words, len(at))
	v := unorm8Values
	for i, offset := range at {
		e := (*[4]byte)(element(data, offset, 4))
		a[i], b[i], c[i], d[i] = v[e[0]], v[e[1]], v[e[2]], v[e[3]]
	}
}

// bilerp blends along x and then y.
func bilerp(t00, t10, t01, t11, x, y float32) float32 {
	nx := 1 - x
	top, bottom := float32(nx*t00)+float32(x*t10), float32(nx*t01)+float32(x*t11)
	return float32((1-y)*top) + float32(y*bottom)
}

func bilinearUnorm8(at []uint32, data []byte, words *columns, _, _ []uint32, pitch int, fractions []plane) bool {
	a, b, c, d := channelsOf(words, len(at))
	xs, ys, v := floats(fractions[0][:])[:len(at)], floats(fractions[1][:])[:len(at)], unorm8Values
	for i, offset := range at {
		p, q, x, y := (*[8]byte)(data[offset:]), (*[8]byte)(data[int(offset)+pitch:]), xs[i], ys[i]
		a[i] = bilerp(v[p[0]], v[p[4]], v[q[0]], v[q[4]], x, y)
		b[i] = bilerp(v[p[1]], v[p[5]], v[q[1]], v[q[5]], x, y)
		c[i] = bilerp(v[p[2]], v[p[6]], v[q[2]], v[q[6]], x, y)
		d[i] = bilerp(v[p[3]], v[p[7]], v[q[3]], v[q[7]], x, y)
	}
	return true
}

func bilinearHalf(at []uint32, data []byte, words *columns, _, _ []uint32, pitch int, fractions []plane) bool {
	a, b, c, d := channelsOf(words, len(at))
	xs, ys, values := floats(fractions[0][:])[:len(at)], floats(fractions[1][:])[:len(at)], simd.HalfValues()
	v := func(row *[16]byte, k int) float32 { return math.Float32frombits(values[little.Uint16(row[2*k:])]) }
	for i, offset := range at {
		p, q, x, y := (*[16]byte)(data[offset:]), (*[16]byte)(data[int(offset)+pitch:]), xs[i], ys[i]
		a[i] = quieted(bilerp(v(p, 0), v(p, 4), v(q, 0), v(q, 4), x, y))
		b[i] = quieted(bilerp(v(p, 1), v(p, 5), v(q, 1), v(q, 5), x, y))
		c[i] = quieted(bilerp(v(p, 2), v(p, 6), v(q, 2), v(q, 6), x, y))
		d[i] = quieted(bilerp(v(p, 3), v(p, 7), v(q, 3), v(q, 7), x, y))
	}
	return true
}

// touch loads a byte at each offset. In so short a loop, many cache misses wait at once.
func touch(at []uint32, data []byte) {
	var sum byte
	for _, offset := range at {
		sum += data[offset]
	}
	runtime.KeepAlive(sum)
}

func bilinearWord(at []uint32, data []byte, words *columns, _, _ []uint32, pitch int, fractions []plane) bool {
	touch(at, data[16:])
	touch(at, data[pitch+16:])
	a, b, c, d := channelsOf(words, len(at))
	xs, ys := floats(fractions[0][:])[:len(at)], floats(fractions[1][:])[:len(at)]
	v := func(row *[32]byte, k int) float32 { return math.Float32frombits(little.Uint32(row[4*k:])) }
	for i, offset := range at {
		p, q, x, y := (*[32]byte)(data[offset:]), (*[32]byte)(data[int(offset)+pitch:]), xs[i], ys[i]
		a[i] = quieted(bilerp(v(p, 0), v(p, 4), v(q, 0), v(q, 4), x, y))
		b[i] = quieted(bilerp(v(p, 1), v(p, 5), v(q, 1), v(q, 5), x, y))
		c[i] = quieted(bilerp(v(p, 2), v(p, 6), v(q, 2), v(q, 6), x, y))
		d[i] = quieted(bilerp(v(p, 3), v(p, 7), v(q, 3), v(q, 7), x, y))
	}
	return true
}

func quieted(v float32) float32 { return math.Float32frombits(num.Quiet(v)) }
