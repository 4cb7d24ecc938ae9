package constant

import (
	"cmp"
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// outcome says how far the result of an operation can be relied on.
type outcome uint8

const (
	sound outcome = iota
	// doubtful is an overflow or a NaN. An initializer may have it; elsewhere it is left to the
	// executor, where the sanitizer sees it.
	doubtful
	undefined // an integer division by zero
)

func doubtfulIf(condition bool) outcome {
	if condition {
		return doubtful
	}
	return sound
}

// Wrap returns the low bits of x as an integer of kind k, in the form of [typed.Const].
func Wrap(k types.Kind, x uint64) uint64 {
	spare := 64 - k.Bits()
	if k.IsSigned() {
		return uint64(int64(x<<spare) >> spare)
	}
	return x << spare >> spare
}

// FloatBits rounds f to the nearest float of kind k. Every NaN becomes the positive quiet one.
func FloatBits(k types.Kind, f float64) uint64 {
	switch {
	case math.IsNaN(f):
		return [...]uint64{types.Half: 0x7E00, types.Float: uint64(num.QuietNaN), types.Double: 0x7FF8 << 48}[k]
	case k == types.Half:
		return uint64(num.HalfNearest(roundToOdd(f)))
	case k == types.Float:
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

// roundToOdd narrows f so that rounding the result once more is as good as rounding f.
func roundToOdd(f float64) float32 {
	g := float32(f)
	bits := math.Float32bits(g)
	switch {
	case float64(g) == f || bits&1 == 1:
		return g
	case math.Abs(float64(g)) > math.Abs(f):
		return math.Float32frombits(bits - 1)
	}
	return math.Float32frombits(bits + 1)
}

// Float returns the value of the bits of a float of kind k.
func Float(k types.Kind, bits uint64) float64 {
	switch k {
	case types.Half:
		return float64(num.FromHalf(uint16(bits)))
	case types.Float:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func boolBits(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func convert(from, to types.Kind, x uint64) (uint64, outcome) {
	switch {
	case from.IsFloat():
		return convertFloat(Float(from, x), to)
	case to == types.Bool:
		return boolBits(x != 0), sound
	case to.IsInteger():
		return Wrap(to, x), sound
	case to == types.Float && from.IsSigned():
		// By way of float64, a long would be rounded twice.
		return uint64(math.Float32bits(float32(int64(x)))), sound
	case to == types.Float:
		return uint64(math.Float32bits(float32(x))), sound
	case from.IsSigned():
		return FloatBits(to, float64(int64(x))), sound
	}
	return FloatBits(to, float64(x)), sound
}

func convertFloat(f float64, to types.Kind) (uint64, outcome) {
	switch {
	case to == types.Bool:
		return boolBits(f != 0), sound
	case to.IsFloat():
		return FloatBits(to, f), doubtfulIf(math.IsNaN(f))
	}
	valueBits := to.Bits()
	low := 0.0
	if to.IsSigned() {
		valueBits--
		low = -math.Ldexp(1, int(valueBits))
	}
	f = math.Trunc(f)
	switch {
	case math.IsNaN(f):
		return 0, doubtful
	case f < low:
		return uint64(int64(low)), doubtful
	case f >= math.Ldexp(1, int(valueBits)):
		return math.MaxUint64 >> (64 - valueBits), doubtful
	case f < 0:
		return uint64(int64(f)), sound
	}
	return uint64(f), sound
}

func unary(op typed.Op, k types.Kind, x uint64) (uint64, outcome) {
	switch {
	case op == typed.Not:
		return x ^ 1, sound
	case op == typed.Complement:
		return Wrap(k, ^x), sound
	case k.IsFloat():
		return x ^ 1<<(k.Bits()-1), sound
	}
	return binary(typed.Sub, k, 0, x)
}

func binary(op typed.Op, k types.Kind, x, y uint64) (uint64, outcome) {
	if k.IsFloat() {
		return floatBinary(op, k, Float(k, x), Float(k, y))
	}
	count := y & uint64(k.Bits()-1)
	switch op {
	case typed.And:
		return x & y, sound
	case typed.Or:
		return x | y, sound
	case typed.Xor:
		return x ^ y, sound
	case typed.Shl:
		return Wrap(k, x<<count), sound
	case typed.Shr:
		if k.IsSigned() {
			return uint64(int64(x) >> count), sound
		}
		return x >> count, sound
	}
	if y == 0 && (op == typed.Div || op == typed.Rem) {
		return 0, undefined
	}
	if !k.IsSigned() {
		return Wrap(k, integerOp(op, x, y)), sound
	}
	exact := integerOp(op, int64(x), int64(y))
	result := Wrap(k, uint64(exact))
	return result, doubtfulIf(int64(result) != exact || overflows(op, k, int64(x), int64(y), exact))
}

func integerOp[T int64 | uint64](op typed.Op, x, y T) T {
	switch op {
	case typed.Add:
		return x + y
	case typed.Sub:
		return x - y
	case typed.Mul:
		return x * y
	case typed.Div:
		return x / y
	}
	return x % y
}

// overflows reports whether x op y, which gave r in 64 bits, has no result.
func overflows(op typed.Op, k types.Kind, x, y, r int64) bool {
	switch op {
	case typed.Add:
		return (r > x) != (y > 0)
	case typed.Sub:
		return (r < x) != (y > 0)
	case typed.Mul:
		return x != 0 && (r/x != y || x == -1 && y == math.MinInt64)
	}
	return y == -1 && x == -1<<(k.Bits()-1)
}

// floatBinary computes in float64, which has over twice the digits of a float and so rounds these
// four operations as if once.
func floatBinary(op typed.Op, k types.Kind, x, y float64) (uint64, outcome) {
	var r float64
	switch op {
	case typed.Add:
		r = x + y
	case typed.Sub:
		r = x - y
	case typed.Mul:
		r = x * y
	default:
		r = x / y
	}
	return FloatBits(k, r), doubtfulIf(math.IsNaN(r))
}

func compare(op typed.Op, k types.Kind, x, y uint64) bool {
	switch {
	case k.IsFloat():
		return holds(op, Float(k, x), Float(k, y))
	case k.IsSigned():
		return holds(op, int64(x), int64(y))
	}
	return holds(op, x, y)
}

func holds[T cmp.Ordered](op typed.Op, x, y T) bool {
	switch op {
	case typed.Eq:
		return x == y
	case typed.Ne:
		return x != y
	case typed.Lt:
		return x < y
	case typed.Le:
		return x <= y
	case typed.Gt:
		return x > y
	}
	return x >= y
}
