package exr

import (
	"encoding/binary"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

const (
	// huffmanHeader holds the lowest and highest symbols, the table's size, the number of coded bits and a spare word.
	huffmanHeader = 20
	longestCode   = 58
	// In the table of lengths, what is above longestCode stands for a run of unused symbols.
	shortestRun     = 2
	longRun         = 63
	shortestLongRun = shortestRun + longRun - (longestCode + 1)
	// quickBits of a code are looked up at once.
	quickBits = 12
)

// A bitReader reads bits, the highest first. Past its end it gives zeros.
type bitReader struct {
	data []byte
	at   int64
}

// peek returns the next 64 bits.
func (r *bitReader) peek() uint64 {
	rest, skipped := r.data[min(r.at/8, int64(len(r.data))):], r.at%8
	if len(rest) < 9 {
		var padded [9]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.BigEndian.Uint64(rest)<<skipped | uint64(rest[8])>>(8-skipped)
}

func (r *bitReader) read(n int) int {
	value := r.peek() >> (64 - n)
	r.at += int64(n)
	return int(value)
}

// huffman is a canonical code in which the longest codes have the lowest numbers.
type huffman struct {
	// symbols has those of each length, in rising order, and first the code of the first of them.
	symbols [longestCode + 1][]uint32
	first   [longestCode + 1]uint64
	// quick has the length of the code that so many bits start with, or 0 if it is longer.
	quick [1 << quickBits]uint8
}

// readTable reports whether the lengths make a code.
func (h *huffman) readTable(r *bitReader, lowest, highest int) bool {
	for length := range h.symbols {
		h.symbols[length] = h.symbols[length][:0]
	}
	for symbol := lowest; symbol <= highest; {
		switch length := r.read(6); {
		case length == longRun:
			symbol += r.read(8) + shortestLongRun
		case length > longestCode:
			symbol += length - (longestCode + 1) + shortestRun
		default:
			h.symbols[length] = append(h.symbols[length], uint32(symbol))
			symbol++
		}
	}
	clear(h.quick[:])
	var code uint64
	for length := longestCode; length > 0; length-- {
		h.first[length] = code
		code += uint64(len(h.symbols[length]))
		if code > 1<<length {
			return false
		}
		if spare := quickBits - length; spare >= 0 {
			for prefix := h.first[length] << spare; prefix < code<<spare; prefix++ {
				h.quick[prefix] = uint8(length)
			}
		}
		code /= 2
	}
	return true
}

// next returns the next symbol, and reports whether the bits are a code.
func (h *huffman) next(r *bitReader) (uint32, bool) {
	bits := r.peek()
	length := int(h.quick[bits>>(64-quickBits)])
	if length == 0 {
		length = quickBits + 1
	}
	for ; length <= longestCode; length++ {
		if index := bits>>(64-length) - h.first[length]; index < uint64(len(h.symbols[length])) {
			r.at += int64(length)
			return h.symbols[length][index], true
		}
	}
	return 0, false
}

// decode fills dst. The highest symbol is no word: the byte after it says how often the last word is repeated.
func (h *huffman) decode(dst []uint16, coded []byte) error {
	damaged := raster.Damagedf("its Huffman data is damaged")
	if len(coded) < huffmanHeader {
		return damaged
	}
	lowest, repeat, size := le.Uint32(coded), le.Uint32(coded[4:]), int64(le.Uint32(coded[12:]))
	r := &bitReader{data: coded[huffmanHeader:]}
	if lowest > repeat || repeat > wordValues || !h.readTable(r, int(lowest), int(repeat)) {
		return damaged
	}
	r.at = (r.at + 7) / 8 * 8
	end := r.at + size
	if end > 8*int64(len(r.data)) {
		return damaged
	}
	filled := 0
	for r.at < end {
		symbol, ok := h.next(r)
		word, count := uint16(symbol), 1
		if ok && symbol == repeat {
			ok = filled > 0
			word, count = dst[max(filled-1, 0)], r.read(8)
		}
		if !ok || count > len(dst)-filled {
			return damaged
		}
		for range count {
			dst[filled] = word
			filled++
		}
	}
	if filled < len(dst) || r.at > end {
		return damaged
	}
	return nil
}
