package scalar

import (
	"math/bits"

	"github.com/climage/climage/internal/clc/ir"
)

// integers returns the operations that depend on an integer's width.
func integers[S int32 | int64, U uint32 | uint64]() *table {
	width := uint64(bits.OnesCount64(uint64(^U(0))))
	return &table{
		ir.Add: func(x, y, _ uint64) uint64 { return uint64(U(x + y)) },
		ir.Sub: func(x, y, _ uint64) uint64 { return uint64(U(x - y)) },
		ir.Mul: func(x, y, _ uint64) uint64 { return uint64(U(x * y)) },
		ir.MulHighU: func(x, y, _ uint64) uint64 {
			high, _ := bits.Mul64(x<<(64-width), y)
			return high
		},
		ir.MulHighS: func(x, y, _ uint64) uint64 {
			// A negative factor, read without its sign, is 2^width too large.
			high, _ := bits.Mul64(x<<(64-width), y)
			return uint64(U(high - y*truth(S(x) < 0) - x*truth(S(y) < 0)))
		},
		// Go gives the lowest integer divided by −1 as itself, with remainder 0.
		ir.DivS: byNonzero(func(x, y uint64) uint64 { return uint64(U(S(x) / S(y))) }),
		ir.RemS: byNonzero(func(x, y uint64) uint64 { return uint64(U(S(x) % S(y))) }),
		ir.DivU: byNonzero(func(x, y uint64) uint64 { return x / y }),
		ir.RemU: byNonzero(func(x, y uint64) uint64 { return x % y }),

		ir.Shl:  func(x, y, _ uint64) uint64 { return uint64(U(x << (y & (width - 1)))) },
		ir.ShrS: func(x, y, _ uint64) uint64 { return uint64(U(S(x) >> (y & (width - 1)))) },
		ir.ShrU: func(x, y, _ uint64) uint64 { return x >> (y & (width - 1)) },
		ir.MinS: func(x, y, _ uint64) uint64 { return uint64(U(min(S(x), S(y)))) },
		ir.MaxS: func(x, y, _ uint64) uint64 { return uint64(U(max(S(x), S(y)))) },
		ir.LtS:  func(x, y, _ uint64) uint64 { return truth(S(x) < S(y)) },
		ir.LeS:  func(x, y, _ uint64) uint64 { return truth(S(x) <= S(y)) },

		ir.LeadingZeros:  func(x, _, _ uint64) uint64 { return width - uint64(bits.Len64(x)) },
		ir.TrailingZeros: func(x, _, _ uint64) uint64 { return min(width, uint64(bits.TrailingZeros64(x))) },
		ir.PopCount:      func(x, _, _ uint64) uint64 { return uint64(bits.OnesCount64(x)) },
	}
}

func byNonzero(divide func(x, y uint64) uint64) Func {
	return func(x, y, _ uint64) uint64 {
		if y == 0 {
			return 0
		}
		return divide(x, y)
	}
}
