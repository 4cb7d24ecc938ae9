package mathlib

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

// A layout says where the bits of a float or a double are. Halves are held as floats.
type layout struct {
	sign, infinity, quiet uint64
}

var (
	halfBits   = new(*floatBits)
	floatBits  = &layout{sign: 1 << 31, infinity: 0xFF << 23, quiet: 1 << 22}
	doubleBits = &layout{sign: 1 << 63, infinity: 0x7FF << 52, quiet: 1 << 51}
	layouts    = [...]*layout{Half: halfBits, Float: floatBits, Double: doubleBits}
)

func (l *layout) value(bits uint64) float64 {
	if l == doubleBits {
		return math.Float64frombits(bits)
	}
	return float64(math.Float32frombits(uint32(bits)))
}

// result rounds r and returns its bits. CPUs differ in the NaN that an operation gives, so a NaN is
// chosen anew from the arguments.
func (l *layout) result(r float64, args ...uint64) uint64 {
	switch {
	case math.IsNaN(r):
		return l.nanFrom(args)
	case l == doubleBits:
		return math.Float64bits(r)
	case l == halfBits:
		r = formats[Half].round(r, ir.ToNearestEven)
	}
	return uint64(math.Float32bits(float32(r)))
}

func (l *layout) nanFrom(args []uint64) uint64 {
	for _, bits := range args {
		magnitude := bits & (l.sign - 1)
		if magnitude > l.infinity {
			return bits&l.sign | magnitude | l.quiet
		}
	}
	return l.infinity | l.quiet
}

func intBits(n int32) uint64 { return uint64(uint32(n)) }

// shaped returns a function that has a form in every precision.
func shaped(args, results []Kind, in func(p Precision, l *layout) scalar) *Func {
	f := &Func{Args: args, Results: results}
	for p, l := range layouts {
		p := Precision(p)
		f.routines[p] = &Routine{longArgs: longs(p, args), longResults: longs(p, results), scalar: in(p, l)}
	}
	return f
}

// The functions below make a row from a function of doubles, whose result is rounded for floats.

func unary(f func(x float64) float64) *Func {
	return shaped([]Kind{Real}, []Kind{Real}, func(_ Precision, l *layout) scalar {
		return func(x, _, _ uint64) (uint64, uint64) {
			return l.result(f(l.value(x)), x), 0
		}
	})
}

func binary(f func(x, y float64) float64) *Func {
	return binaryIn(func(_ Precision, x, y float64) float64 { return f(x, y) })
}

func binaryIn(f func(p Precision, x, y float64) float64) *Func {
	return shaped([]Kind{Real, Real}, []Kind{Real}, func(p Precision, l *layout) scalar {
		return func(x, y, _ uint64) (uint64, uint64) {
			return l.result(f(p, l.value(x), l.value(y)), x, y), 0
		}
	})
}

func ternaryIn(f func(p Precision, x, y, z float64) float64) *Func {
	return shaped([]Kind{Real, Real, Real}, []Kind{Real}, func(p Precision, l *layout) scalar {
		return func(x, y, z uint64) (uint64, uint64) {
			return l.result(f(p, l.value(x), l.value(y), l.value(z)), x, y, z), 0
		}
	})
}

func takingInt(f func(x float64, n int32) float64) *Func {
	return shaped([]Kind{Real, Int}, []Kind{Real}, func(_ Precision, l *layout) scalar {
		return func(x, n, _ uint64) (uint64, uint64) {
			return l.result(f(l.value(x), int32(n)), x), 0
		}
	})
}

func givingInt(f func(x float64) int32) *Func {
	return shaped([]Kind{Real}, []Kind{Int}, func(_ Precision, l *layout) scalar {
		return func(x, _, _ uint64) (uint64, uint64) {
			return intBits(f(l.value(x))), 0
		}
	})
}

func storingReal(f func(x float64) (float64, float64)) *Func {
	return storingRealIn(func(_ Precision, x float64) (float64, float64) { return f(x) })
}

func storingRealIn(f func(p Precision, x float64) (float64, float64)) *Func {
	return shaped([]Kind{Real}, []Kind{Real, Real}, func(p Precision, l *layout) scalar {
		return func(x, _, _ uint64) (uint64, uint64) {
			first, second := f(p, l.value(x))
			return l.result(first, x), l.result(second, x)
		}
	})
}

func storingInt(f func(x float64) (float64, int32)) *Func {
	return shaped([]Kind{Real}, []Kind{Real, Int}, func(_ Precision, l *layout) scalar {
		return func(x, _, _ uint64) (uint64, uint64) {
			r, n := f(l.value(x))
			return l.result(r, x), intBits(n)
		}
	})
}

func binaryStoringInt(f func(x, y float64) (float64, int32)) *Func {
	return shaped([]Kind{Real, Real}, []Kind{Real, Int}, func(_ Precision, l *layout) scalar {
		return func(x, y, _ uint64) (uint64, uint64) {
			r, n := f(l.value(x), l.value(y))
			return l.result(r, x, y), intBits(n)
		}
	})
}

// pair returns a function that gives the result of first and stores that of second.
func pair(first, second *Func) *Func {
	f := shaped([]Kind{Real}, []Kind{Real, Real}, func(p Precision, _ *layout) scalar {
		return func(x, _, _ uint64) (uint64, uint64) {
			given, _ := first.routines[p].Eval(x, 0, 0)
			stored, _ := second.routines[p].Eval(x, 0, 0)
			return given, stored
		}
	})
	f.routines[Float].parts = []*Routine{first.routines[Float], second.routines[Float]}
	return f
}

// The three functions that work on bits.

func fabs(_ Precision, l *layout) scalar {
	return func(x, _, _ uint64) (uint64, uint64) { return x & (l.sign - 1), 0 }
}

func copysign(_ Precision, l *layout) scalar {
	return func(x, y, _ uint64) (uint64, uint64) { return x&(l.sign-1) | y&l.sign, 0 }
}

func nan(p Precision, l *layout) scalar {
	shift := 0
	if p == Half {
		shift = formats[Float].digits - formats[Half].digits
	}
	return func(code, _, _ uint64) (uint64, uint64) {
		return l.infinity | l.quiet | code<<shift&(l.quiet-1), 0
	}
}
