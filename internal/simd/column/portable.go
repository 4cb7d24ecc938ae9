package column

import (
	"math"
	"unsafe"

	"github.com/climage/climage/internal/base/num"
)

// A strip is some lanes of an operand. Lane i is at i&mask, so a uniform one has the mask 0.
type strip struct {
	start unsafe.Pointer
	mask  int
}

func (s strip) word(i int) uint32 { return (*[Strip]uint32)(s.start)[i&s.mask&(Strip-1)] }
func (s strip) long(i int) uint64 { return (*[Strip]uint64)(s.start)[i&s.mask&(Strip-1)] }

func (s strip) words() *[Strip]uint32 { return (*[Strip]uint32)(s.start) }
func (s strip) longs() *[Strip]uint64 { return (*[Strip]uint64)(s.start) }

func runPortable(instrs []Instr, a Arena, start, end int) {
	for lane := start; lane < end; lane += Strip {
		starts := [...]int{Words: Words.Size(lane), Longs: Longs.Size(lane), Bits: Bits.Size(lane)}
		masks := [...]int{Words: -1, Longs: -1, Bits: -1}
		at := func(o Operand) strip {
			return strip{unsafe.Pointer(&a[int(o.Index)+starts[o.Kind]]), masks[o.Kind]}
		}
		for i := range instrs {
			in := &instrs[i]
			infos[in.Op].portable(at(in.Dst), at(in.Args[0]), at(in.Args[1]), at(in.Args[2]))
		}
	}
}

func portablePack(d, x, _, _ strip) {
	var set uint64
	for i := range Strip {
		set |= uint64(x.word(i)>>31) << i
	}
	*(*uint64)(d.start) = set
}

func portableUnpack(d, x, _, _ strip) {
	set := *(*uint64)(x.start)
	for i := range Strip {
		d.words()[i] = -uint32(set >> i & 1)
	}
}

// The rest serves the expressions of the generated loops.

func truth(b bool) uint32 {
	if b {
		return math.MaxUint32
	}
	return 0
}

func choose[T uint32 | uint64](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func f32(bits uint32) float32 { return math.Float32frombits(bits) }
func f64(bits uint64) float64 { return math.Float64frombits(bits) }

// NaN32 returns the NaN that arithmetic gives: the first NaN among its operands, made quiet, or else
// the negative quiet NaN. That is the rule of x86, which the assembly so need not mend.
func NaN32(x, y, z uint32) uint32 {
	const sign, infinity, quiet = 1 << 31, 0xFF << 23, 1 << 22
	for _, bits := range [...]uint32{x, y, z} {
		if bits&^sign > infinity {
			return bits | quiet
		}
	}
	return sign | infinity | quiet
}

// NaN64 is [NaN32] for doubles.
func NaN64(x, y, z uint64) uint64 {
	const sign, infinity, quiet = 1 << 63, 0x7FF << 52, 1 << 51
	for _, bits := range [...]uint64{x, y, z} {
		if bits&^sign > infinity {
			return bits | quiet
		}
	}
	return sign | infinity | quiet
}

// FMA32 returns x·y + z, rounded once.
func FMA32(x, y, z uint32) uint32 {
	product, addend := float64(float64(f32(x))*float64(f32(y))), float64(f32(z))
	sum := product + addend
	if math.IsNaN(sum) {
		return NaN32(x, y, z)
	}
	// The product is exact. Rounding the sum to odd keeps a second rounding from going wrong.
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)
	bits := math.Float64bits(sum)
	if lost != 0 && num.Finite(sum) {
		if (lost < 0) != (sum < 0) {
			bits--
		}
		bits |= 1
	}
	return math.Float32bits(float32(f64(bits)))
}

func divide[T int32 | uint32](x, y T) uint32 {
	if y == 0 {
		return 0
	}
	return uint32(x / y)
}

func widen(x uint32) uint64 {
	if math.IsNaN(float64(f32(x))) {
		return NaN64(uint64(x>>31)<<63|0x7FF<<52|uint64(x<<9)<<20, 0, 0)
	}
	return math.Float64bits(float64(f32(x)))
}

func shorten(x uint64) uint32 {
	if math.IsNaN(f64(x)) {
		return uint32(x>>63)<<31 | num.QuietNaN | uint32(x<<12>>41)
	}
	return math.Float32bits(float32(f64(x)))
}
