package planar

import (
	"encoding/binary"

	"github.com/climage/climage/formats"
)

var (
	little     = binary.LittleEndian
	zeroTexels [4 * maxWords]byte
)

// element returns the bytes at an offset, or zeros for the border.
func element(data []byte, offset uint32, size int) []byte {
	if isBorder(offset) {
		return zeroTexels[:size]
	}
	return data[offset : int(offset)+size : int(offset)+size]
}

func fetch1(at []uint32, data []byte, words *columns) {
	dst := words[0][:len(at)]
	for i, offset := range at {
		dst[i] = uint32(element(data, offset, 1)[0])
	}
}

func fetch2(at []uint32, data []byte, words *columns) {
	dst := words[0][:len(at)]
	for i, offset := range at {
		dst[i] = uint32(little.Uint16(element(data, offset, 2)))
	}
}

func fetch4(at []uint32, data []byte, words *columns) {
	dst := words[0][:len(at)]
	for i, offset := range at {
		dst[i] = little.Uint32(element(data, offset, 4))
	}
}

func fetch8(at []uint32, data []byte, words *columns) {
	low, high := words[0][:len(at)], words[1][:len(at)]
	for i, offset := range at {
		both := little.Uint64(element(data, offset, 8))
		low[i], high[i] = uint32(both), uint32(both>>32)
	}
}

func fetch16(at []uint32, data []byte, words *columns) {
	a, b, c, d := words[0][:len(at)], words[1][:len(at)], words[2][:len(at)], words[3][:len(at)]
	for i, offset := range at {
		e := (*[16]byte)(element(data, offset, 16))
		a[i], b[i], c[i], d[i] = little.Uint32(e[:]), little.Uint32(e[4:]), little.Uint32(e[8:]), little.Uint32(e[12:])
	}
}

// fetchBytes returns the stage for elements of three channels.
func fetchBytes(size int) moveStage {
	return func(at []uint32, data []byte, words *columns) {
		for i, offset := range at {
			var padded [4 * maxWords]byte
			copy(padded[:], element(data, offset, size))
			for w := 0; 4*w < size; w++ {
				words[w][i] = little.Uint32(padded[4*w:])
			}
		}
	}
}

func store1(at []uint32, data []byte, words *columns) {
	for i, offset := range at {
		if !isBorder(offset) {
			data[offset] = byte(words[0][i])
		}
	}
}

func store2(at []uint32, data []byte, words *columns) {
	for i, offset := range at {
		if !isBorder(offset) {
			little.PutUint16(data[offset:], uint16(words[0][i]))
		}
	}
}

// storeWords returns the stage for elements of whole words.
func storeWords(count int) moveStage {
	return func(at []uint32, data []byte, words *columns) {
		for w, column := range words[:count] {
			for i, offset := range at {
				if !isBorder(offset) {
					little.PutUint32(data[int(offset)+4*w:], column[i])
				}
			}
		}
	}
}

func interleave(dst []formats.Color, color *columns, _ bool) {
	r, g, b, a := color[0][:len(dst)], color[1][:len(dst)], color[2][:len(dst)], color[3][:len(dst)]
	for i := range dst {
		c := &dst[i]
		c[0], c[1], c[2], c[3] = r[i], g[i], b[i], a[i]
	}
}
