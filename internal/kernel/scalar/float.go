package scalar

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/simd/column"
)

func single(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }

// The arithmetic follows [column.NaN32] and [column.NaN64] in its choice of a NaN.

func singles() *table {
	result := func(r float32, x, y uint64) uint64 {
		if math.IsNaN(float64(r)) {
			return uint64(column.NaN32(uint32(x), uint32(y), 0))
		}
		return uint64(math.Float32bits(r))
	}
	// A double has over twice a float's digits, so a square root through it is rounded correctly.
	unary := func(f func(float64) float64) Func {
		return func(x, _, _ uint64) uint64 { return result(float32(f(float64(single(x)))), x, 0) }
	}
	t := floats(1<<31, func(bits uint64) float64 { return float64(single(bits)) }, unary)
	t[ir.FAdd] = func(x, y, _ uint64) uint64 { return result(single(x)+single(y), x, y) }
	t[ir.FSub] = func(x, y, _ uint64) uint64 { return result(single(x)-single(y), x, y) }
	t[ir.FMul] = func(x, y, _ uint64) uint64 { return result(single(x)*single(y), x, y) }
	t[ir.FDiv] = func(x, y, _ uint64) uint64 { return result(single(x)/single(y), x, y) }
	t[ir.FMA] = func(x, y, z uint64) uint64 { return uint64(column.FMA32(uint32(x), uint32(y), uint32(z))) }
	return t
}

func doubles() *table {
	double := math.Float64frombits
	result := func(r float64, x, y, z uint64) uint64 {
		if math.IsNaN(r) {
			return column.NaN64(x, y, z)
		}
		return math.Float64bits(r)
	}
	unary := func(f func(float64) float64) Func {
		return func(x, _, _ uint64) uint64 { return result(f(double(x)), x, 0, 0) }
	}
	t := floats(1<<63, double, unary)
	t[ir.FAdd] = func(x, y, _ uint64) uint64 { return result(double(x)+double(y), x, y, 0) }
	t[ir.FSub] = func(x, y, _ uint64) uint64 { return result(double(x)-double(y), x, y, 0) }
	t[ir.FMul] = func(x, y, _ uint64) uint64 { return result(double(x)*double(y), x, y, 0) }
	t[ir.FDiv] = func(x, y, _ uint64) uint64 { return result(double(x)/double(y), x, y, 0) }
	t[ir.FMA] = func(x, y, z uint64) uint64 { return result(math.FMA(double(x), double(y), double(z)), x, y, z) }
	return t
}

// floats returns the operations that both precisions compute alike.
func floats(sign uint64, value func(uint64) float64, unary func(func(float64) float64) Func) *table {
	return &table{
		ir.Sqrt: unary(math.Sqrt), ir.Floor: unary(math.Floor), ir.Ceil: unary(math.Ceil),
		ir.Trunc: unary(math.Trunc), ir.Rint: unary(math.RoundToEven),

		ir.FMin: func(x, y, _ uint64) uint64 {
			if value(y) < value(x) || math.IsNaN(value(x)) {
				return y
			}
			return x
		},
		ir.FMax: func(x, y, _ uint64) uint64 {
			if value(y) > value(x) || math.IsNaN(value(x)) {
				return y
			}
			return x
		},

		ir.FNeg:     func(x, _, _ uint64) uint64 { return x ^ sign },
		ir.FAbs:     func(x, _, _ uint64) uint64 { return x &^ sign },
		ir.CopySign: func(x, y, _ uint64) uint64 { return x&^sign | y&sign },

		ir.FEq: func(x, y, _ uint64) uint64 { return truth(value(x) == value(y)) },
		ir.FNe: func(x, y, _ uint64) uint64 { return truth(value(x) != value(y)) },
		ir.FLt: func(x, y, _ uint64) uint64 { return truth(value(x) < value(y)) },
		ir.FLe: func(x, y, _ uint64) uint64 { return truth(value(x) <= value(y)) },
	}
}
