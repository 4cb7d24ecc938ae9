package planar

// The generator of the assembly reads this file, which therefore imports nothing.

const (
	// vector is the number of lanes that a stage takes at once. Every count is a positive multiple of it.
	vector = 8
	// block is the most lanes that pass through a stage in one call.
	block = 256
)

// A plane has a word for each lane of a block. The spare vector keeps planes from lying 4 KiB
// apart, where a CPU takes a load for one that must wait for a store.
type plane [block + vector]uint32

// An axis is one coordinate of one level: x, y, z or the layer.
type axis struct {
	// size counts texels, and stride the bytes from one to the next. At an index below inner, every
	// tap is inside the image.
	size, stride, inner int32
	// The reference's position is s·scale − shift.
	scale, shift float32
	// The H100 holds s within [low, high], floors s·scale, and cuts that by mask. Its position, in
	// 1/256 texel, is (that·factor + bias)/2^15, held within [least, most].
	low, high                       float32
	mask, factor, bias, least, most int32
}

// A channel is a field of a word, and what the stages need to convert its codes.
type channel struct {
	// The code is word>>shift & mask. sign is its sign bit, if it has one.
	shift, mask, sign uint32
	// top is the largest code, of topBits bits, and high + low its reciprocal. lowest is the smallest.
	top, lowest int32
	topBits     uint32
	high, low   float32
	// pick is the control of a byte shuffle that moves a field of whole bytes to where its stages want it.
	pick [4 * vector]uint8
	// table is that of an sRGB channel.
	table []uint32
}
