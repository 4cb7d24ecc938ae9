package scalar

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/internal/clc/ir"
)

func TestTheEdgesThatTheIRDefines(t *testing.T) {
	const lowest, minusOne, one, quiet, signalling, infinity = 1 << 31, 1<<32 - 1, 0x3F800000, 0x7FC00000, 0x7F800001, 0x7F800000
	for _, c := range []struct {
		op         ir.Op
		t          ir.Type
		x, y, want uint64
	}{
		{ir.DivS, ir.I32, lowest, minusOne, lowest},
		{ir.RemS, ir.I32, lowest, minusOne, 0},
		{ir.DivS, ir.I64, 1 << 63, 1<<64 - 1, 1 << 63},
		{ir.RemS, ir.I32, 1<<32 - 7, 4, 1<<32 - 3},
		{ir.DivU, ir.I32, 5, 0, 0},
		{ir.RemU, ir.I64, 5, 0, 0},
		{ir.Shl, ir.I32, 3, 63, lowest},
		{ir.ShrS, ir.I32, lowest, 63, minusOne},
		{ir.ShrU, ir.I64, 1 << 63, 127, 1},
		{ir.LeadingZeros, ir.I32, 0, 0, 32},
		{ir.TrailingZeros, ir.I32, 0, 0, 32},
		{ir.LtS, ir.I32, minusOne, 0, 1},
		{ir.LtU, ir.I32, minusOne, 0, 0},
		{ir.FMin, ir.F32, quiet, one, one},
		{ir.FMax, ir.F32, one, quiet, one},
		{ir.FNe, ir.F32, quiet, quiet, 1},
		{ir.FLe, ir.F32, quiet, quiet, 0},
		{ir.FAdd, ir.F32, signalling, quiet, signalling | quiet},
		{ir.FSub, ir.F32, infinity, infinity, lowest | quiet},
		{ir.FNeg, ir.F32, signalling, 0, lowest | signalling},
		{ir.Rint, ir.F32, 0x40200000, 0, 0x40000000},
		{ir.Ceil, ir.F32, 0xBF000000, 0, lowest},
		{ir.Sqrt, ir.F64, 0xBFF << 52, 0, 0xFFF8 << 48},
	} {
		if got := For(c.op, c.t)(c.x, c.y, 0); got != c.want {
			t.Errorf("%v.%v of %#x and %#x is %#x, want %#x", c.op, c.t, c.x, c.y, got, c.want)
		}
	}
}

func TestHighProductsAreThoseOfBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		op, width := ir.MulHighS+ir.Op(r.IntN(2)), ir.I32+ir.Type(r.IntN(2))
		x, y := r.Uint64()&width.Mask(), r.Uint64()&width.Mask()
		value := func(bits uint64) *big.Int {
			if op == ir.MulHighS {
				unused := 64 - width.Bits()
				return big.NewInt(int64(bits) << unused >> unused)
			}
			return new(big.Int).SetUint64(bits)
		}
		want := new(big.Int).Mul(value(x), value(y))
		want.Rsh(want, uint(width.Bits()))
		if got := value(For(op, width)(x, y, 0)); got.Cmp(want) != 0 {
			t.Fatalf("%v.%v of %#x and %#x is %v, want %v", op, width, x, y, got, want)
		}
	}
}

func TestAFusedSumIsRoundedOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	exact := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(300) }
	for range 5000 {
		// Factors of 13 bits often give a tie, which a tiny addend must then decide.
		x, y := float32(r.IntN(1<<13)), float32(r.IntN(1<<13))
		z := float32(math.Ldexp(r.NormFloat64(), 30-r.IntN(100)))
		sum := exact(x)
		want, _ := sum.Mul(sum, exact(y)).Add(sum, exact(z)).Float32()
		bits := func(x float32) uint64 { return uint64(math.Float32bits(x)) }
		if got := For(ir.FMA, ir.F32)(bits(x), bits(y), bits(z)); got != bits(want) {
			t.Fatalf("fma(%v, %v, %v) is %v, want %v", x, y, z, single(got), want)
		}
	}
}
