package exr

import (
	"math/bits"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// PIZ takes a chunk as 16-bit words, a channel at a time. It replaces each word by its rank among those that occur,
// applies a Haar wavelet, and codes the result with Huffman's method.

const wordValues = 1 << 16

func (e *expander) expandPIZ(dst, compressed []byte, c chunk) error {
	coded, highestRank, err := e.readValues(compressed)
	if err != nil {
		return err
	}
	if e.huffman == nil {
		e.huffman = new(huffman)
	}
	e.words = resize(e.words, len(dst)/2)
	if err := e.huffman.decode(e.words, coded); err != nil {
		return err
	}
	join := joinWide
	if highestRank < 1<<14 {
		join = joinNarrow
	}
	lineBytes := len(dst) / c.height
	words := e.words
	for _, ch := range e.channels {
		// Each half of a 32-bit sample is transformed by itself.
		halves := ch.Bytes / 2
		rowWords := c.width * halves
		for half := range halves {
			plane{words[half:], c.width, c.height, halves, rowWords}.untransform(join)
		}
		for y := range c.height {
			line := dst[y*lineBytes:]
			for x, rank := range words[y*rowWords:][:rowWords] {
				le.PutUint16(line[2*x:], e.values[rank])
			}
		}
		words = words[rowWords*c.height:]
		dst = dst[2*rowWords:]
	}
	return nil
}

// readValues reads the bitmap of the words that occur, and returns the Huffman data after it.
func (e *expander) readValues(b []byte) (coded []byte, highestRank int, err error) {
	damaged := raster.Damagedf("its PIZ data is damaged")
	if len(b) < 4 {
		return nil, 0, damaged
	}
	first, last := int(le.Uint16(b)), int(le.Uint16(b[2:]))
	n := max(last-first+1, 0)
	if last >= wordValues/8 || len(b) < 4+n+4 {
		return nil, 0, damaged
	}
	// Zero always counts as present.
	values := append(slices.Grow(e.values[:0], wordValues), 0)
	for i, flags := range b[4 : 4+n] {
		for bit := range 8 {
			if value := 8*(first+i) + bit; flags>>bit&1 == 1 && value > 0 {
				values = append(values, uint16(value))
			}
		}
	}
	e.values = values[:wordValues]
	clear(e.values[len(values):])
	length, rest := raster.Extent(le.Uint32(b[4+n:])), b[4+n+4:]
	if length > len(rest) {
		return nil, 0, damaged
	}
	return rest[:length], len(values) - 1, nil
}

// A joiner recovers two values from their average and their difference.
type joiner func(average, difference uint16) (a, b uint16)

// joinNarrow is for values of up to 14 bits, whose differences fit a signed word.
func joinNarrow(average, difference uint16) (a, b uint16) {
	roundedUpHalf := (int32(int16(difference)) + 1) >> 1
	a = average + uint16(roundedUpHalf)
	return a, a - difference
}

// joinWide works modulo 2^16, with a offset by half of that.
func joinWide(average, difference uint16) (a, b uint16) {
	b = average - difference/2
	return difference + b - wordValues/2, b
}

// A plane is a grid of words, with the distances between neighbors.
type plane struct {
	words                       []uint16
	width, height, xStep, yStep int
}

// untransform undoes the wavelet, from the coarsest level to the finest.
func (p plane) untransform(join joiner) {
	w := p.words
	coarsest := 1 << (bits.Len(uint(min(p.width, p.height))) - 1)
	for cell := coarsest; cell > 1; cell /= 2 {
		step := cell / 2
		right, down := step*p.xStep, step*p.yStep
		// What is left past the last whole cell is paired along one axis, if it is at least half a cell.
		columns, rows := p.width/cell, p.height/cell
		hasOddColumn, hasOddRow := p.width%cell >= step, p.height%cell >= step
		for row := range rows {
			i := 2 * row * down
			for range columns {
				topLeft, bottomLeft := join(w[i], w[i+down])
				topRight, bottomRight := join(w[i+right], w[i+down+right])
				w[i], w[i+right] = join(topLeft, topRight)
				w[i+down], w[i+down+right] = join(bottomLeft, bottomRight)
				i += 2 * right
			}
			if hasOddColumn {
				w[i], w[i+down] = join(w[i], w[i+down])
			}
		}
		for column := 0; hasOddRow && column < columns; column++ {
			i := 2*rows*down + 2*column*right
			w[i], w[i+right] = join(w[i], w[i+right])
		}
	}
}
