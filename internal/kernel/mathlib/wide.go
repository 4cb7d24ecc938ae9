package mathlib

import "math"

// A wide is a double-double: the sum of hi and a far smaller lo, which has about 106 bits. hi is that
// sum rounded to a double. Operations expect finite values, and do not keep the sign of a zero.
type wide struct{ hi, lo float64 }

var (
	infinity   = math.Inf(1)
	notANumber = math.NaN()
)

// negligible is a size of x at which x² vanishes beside 1.
const negligible = 0x1p-28

func widen(x float64) wide { return wide{x, 0} }

// sum returns x + y exactly.
func sum(x, y float64) wide {
	hi := x + y
	ofY := hi - x
	return wide{hi, (x - (hi - ofY)) + (y - ofY)}
}

// orderedSum is sum for |x| ≥ |y|.
func orderedSum(x, y float64) wide {
	hi := x + y
	return wide{hi, y - (hi - x)}
}

// product returns x·y exactly, unless it underflows.
func product(x, y float64) wide {
	hi := float64(x * y)
	return wide{hi, math.FMA(x, y, -hi)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

// scale multiplies by a power of two.
func (a wide) scale(power float64) wide { return wide{float64(a.hi * power), float64(a.lo * power)} }

func (a wide) plus(x float64) wide {
	s := sum(a.hi, x)
	return orderedSum(s.hi, s.lo+a.lo)
}

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) sub(b wide) wide { return a.add(b.neg()) }

func (a wide) times(x float64) wide {
	p := product(a.hi, x)
	return orderedSum(p.hi, math.FMA(a.lo, x, p.lo))
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return orderedSum(p.hi, math.FMA(a.lo, b.hi, math.FMA(a.hi, b.lo, p.lo)))
}

func (a wide) div(b wide) wide {
	q := float64(a.hi / b.hi)
	rest := math.FMA(-q, b.lo, math.FMA(-q, b.hi, a.hi)+a.lo)
	return orderedSum(q, float64(rest/b.hi))
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return wide{}
	}
	root := math.Sqrt(a.hi)
	rest := math.FMA(-root, root, a.hi) + a.lo
	return orderedSum(root, rest/(2*root))
}

// polynomial returns c[0] + c[1]·x + c[2]·x² + ….
func polynomial(x float64, c []float64) float64 {
	r := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		r = math.FMA(r, x, c[i])
	}
	return r
}

// powerOfTwo returns 2ⁿ for n in [-1022, 1023].
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// exponentField returns the exponent of a normal x, and -1023 for a smaller one.
func exponentField(x float64) int { return int(math.Float64bits(x)>>52&0x7FF) - 1023 }

// normalizer returns a power of two that brings a finite x close to 1, and has a reciprocal.
func normalizer(x float64) float64 { return powerOfTwo(-min(exponentField(x), 1022)) }

func isWhole(x float64) bool { return x == math.Trunc(x) }

func isOdd(x float64) bool { return math.Abs(x) < 0x1p53 && isWhole(x) && int64(x)&1 != 0 }
