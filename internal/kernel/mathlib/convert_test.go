package mathlib

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/climage/climage/internal/clc/ir"
)

var bigModes = [...]big.RoundingMode{
	ir.ToNearestEven: big.ToNearestEven, ir.TowardZero: big.ToZero, ir.TowardPositive: big.ToPositiveInf, ir.TowardNegative: big.ToNegativeInf,
}

// toMultiple rounds x to a multiple of 2^unit, by adding what leaves no room for finer bits.
func toMultiple(x precise, unit int, mode ir.Rounding) precise {
	const digits = 1200
	offset := signedLike(exactly(1).shift(unit+digits-1), x)
	sum := new(big.Float).SetPrec(digits).SetMode(bigModes[mode]).Add(x.Float, offset.Float)
	return signedLike(precise{sum}.sub(offset), x)
}

func toPrecision(x precise, p Precision, mode ir.Rounding) float64 {
	f := testFormats[p]
	r := toMultiple(x, max(x.exponent()-1, f.lowest)-f.digits+1, mode)
	outward := mode == ir.ToNearestEven || mode == ir.TowardPositive && x.Sign() > 0 || mode == ir.TowardNegative && x.Sign() < 0
	switch {
	case r.exponent() <= f.highest+1:
		return r.double()
	case outward:
		return math.Inf(x.Sign())
	}
	return math.Ldexp(1-math.Ldexp(1, -f.digits), f.highest+1) * float64(x.Sign())
}

// anyInteger has runs of equal bits, so that it often lies at or beside a tie.
func anyInteger(rng *rand.Rand) uint64 {
	n := rng.Uint64()>>rng.IntN(64)>>rng.IntN(2)<<rng.IntN(64) + rng.Uint64N(3) - 1
	if rng.IntN(2) == 0 {
		return -n
	}
	return n
}

var floatTypes = [...]ir.Type{Half: ir.F32, Float: ir.F32, Double: ir.F64}

func eachConversion(check func(rng *rand.Rand, p Precision, flags ir.Flags, mode ir.Rounding)) {
	rng := rand.New(rand.NewPCG(3, 3))
	for p, flags := range [...]ir.Flags{Half: ir.Half, Double: 0} {
		for mode := range ir.TowardNegative + 1 {
			for range 5 * *samples {
				check(rng, Precision(p), flags, mode)
			}
		}
	}
}

func TestIntegersToFloats(t *testing.T) {
	eachConversion(func(rng *rand.Rand, p Precision, flags ir.Flags, mode ir.Rounding) {
		n := anyInteger(rng)
		for _, c := range []struct {
			from  ir.Type
			flags ir.Flags
			value *big.Int
		}{
			{ir.I32, 0, big.NewInt(int64(int32(n)))}, {ir.I32, ir.Unsigned, big.NewInt(int64(uint32(n)))},
			{ir.I64, 0, big.NewInt(int64(n))}, {ir.I64, ir.Unsigned, new(big.Int).SetUint64(n)},
		} {
			got, _ := Of(instr(ir.Convert, c.from, floatTypes[p], flags|c.flags, mode)).Eval(n&c.from.Mask(), 0, 0)
			if want := toPrecision(precise{new(big.Float).SetInt(c.value)}, p, mode); got != toBits(want, Real, p) {
				t.Fatalf("%v to precision %d in mode %d gives %v, want %v", c.value, p, mode, fromBits(got, Real, p), want)
			}
		}
	})
}

func TestFloatsToIntegers(t *testing.T) {
	eachConversion(func(rng *rand.Rand, p Precision, flags ir.Flags, mode ir.Rounding) {
		x := anyReal(rng, p)
		if p != Half && rng.IntN(2) == 0 {
			x = fromBits(toBits(float64(int64(anyInteger(rng)))*float64(1+rng.IntN(4))/2, Real, p), Real, p)
		}
		whole := toMultiple(exactly(x), 0, mode)
		signed, _ := whole.Int64() // These two saturate.
		unsigned, _ := whole.Uint64()
		for _, c := range []struct {
			to    ir.Type
			flags ir.Flags
			want  uint64
		}{
			{ir.I32, 0, uint64(uint32(min(max(signed, math.MinInt32), math.MaxInt32)))}, {ir.I32, ir.Unsigned, min(unsigned, math.MaxUint32)},
			{ir.I64, 0, uint64(signed)}, {ir.I64, ir.Unsigned, unsigned},
		} {
			r := Of(instr(ir.Convert, floatTypes[p], c.to, flags|c.flags, mode))
			got, _ := r.Eval(toBits(x, Real, p), 0, 0)
			ofNaN, _ := r.Eval(toBits(math.NaN(), Real, p), 0, 0)
			if got != c.want || ofNaN != 0 {
				t.Fatalf("%v to %v with flags %d in mode %d gives %#x, want %#x; a NaN gives %d", x, c.to, c.flags, mode, got, c.want, ofNaN)
			}
		}
	})
}

func TestDoublesToNarrowerFloats(t *testing.T) {
	eachConversion(func(rng *rand.Rand, p Precision, _ ir.Flags, mode ir.Rounding) {
		x := anyReal(rng, Double)
		if p != Double && rng.IntN(2) == 0 {
			// At or beside a tie, which rounding twice would get wrong.
			x = anyReal(rng, p)
			x += math.Ldexp(1+float64(rng.IntN(3)-1)*0x1p-26, max(exactly(x).exponent()-1, testFormats[p].lowest)-testFormats[p].digits)
		}
		op := [...]ir.Op{Half: ir.RoundHalf, Float: ir.Convert, Double: ir.Convert}[p]
		got, _ := Of(instr(op, ir.F64, floatTypes[p], 0, mode)).Eval(math.Float64bits(x), 0, 0)
		if want := toPrecision(exactly(x), p, mode); got != toBits(want, Real, p) {
			t.Fatalf("%v to precision %d in mode %d gives %v, want %v", x, p, mode, fromBits(got, Real, p), want)
		}
	})
}

func TestAConvertedNaNKeepsTheTopOfItsPayload(t *testing.T) {
	for _, c := range []struct {
		in      *ir.Instr
		x, want uint64
	}{
		{instr(ir.Convert, ir.F32, ir.F64, 0, 0), 0xFF800003, 0xFFF8000060000000},
		{instr(ir.Convert, ir.F64, ir.F32, 0, 0), 0x7FF0000060000001, 0x7FC00003},
		{instr(ir.RoundHalf, ir.F32, ir.F32, 0, 0), 0xFF806001, 0xFFC06000},
		{instr(ir.HalfToBits, ir.F32, ir.I32, 0, 0), 0x7F800001, 0x7E00},
	} {
		if got, _ := Of(c.in).Eval(c.x, 0, 0); got != c.want {
			t.Errorf("%v of %#x gives %#x, want %#x", c.in.Op, c.x, got, c.want)
		}
	}
}

func TestEveryHalfKeepsItsBits(t *testing.T) {
	for h := range uint64(1 << 16) {
		wide, _ := Of(&ir.Instr{Op: ir.HalfFromBits}).Eval(h, 0, 0)
		back, _ := Of(&ir.Instr{Op: ir.HalfToBits}).Eval(wide, 0, 0)
		want := float16.Frombits(uint16(h))
		if back != h || !want.IsNaN() && uint32(wide) != math.Float32bits(want.Float32()) {
			t.Fatalf("%#x widens to %#x, and comes back as %#x", h, wide, back)
		}
	}
}
