package mathlib

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

var samples = flag.Int("samples", 60, "arguments for each function and precision")

type (
	arguments = [3]precise
	// A reference returns the true results. inside says where they are finite and it can find them.
	reference struct {
		inside  func(x, y float64) bool
		results func(a arguments) []precise
	}
)

func of1(inside func(x, y float64) bool, f func(x precise) precise) reference {
	return reference{inside, func(a arguments) []precise { return []precise{f(a[0])} }}
}

func of2(inside func(x, y float64) bool, f func(x, y precise) precise) reference {
	return reference{inside, func(a arguments) []precise { return []precise{f(a[0], a[1])} }}
}

func anywhere(_, _ float64) bool    { return true }
func positive(x, _ float64) bool    { return x > 0 }
func withinOne(x, _ float64) bool   { return math.Abs(x) <= 1 }
func nonzeroY(_, y float64) bool    { return y != 0 }
func offOrigin(x, y float64) bool   { return x != 0 || y != 0 }
func offPoles(x, _ float64) bool    { return math.Abs(x) < 180 && (x > 0 || x != math.Floor(x)) }
func realPower(x, y float64) bool   { return x > 0 || x < 0 && y == math.Floor(y) }
func inHalfTurns(x precise) precise { return x.div(longPi()) }
func asin(x precise) precise        { return x.atan2(x.leg()) }
func acos(x precise) precise        { return x.leg().atan2(x) }

func signedLike(x, sign precise) precise {
	if sign.Signbit() {
		return x.abs().neg()
	}
	return x.abs()
}

func precisePow(x, y precise) precise {
	r := x.abs().log().mul(y).exp()
	if _, n := y.trunc(); n.Bit(0) == 1 {
		return signedLike(r, x)
	}
	return r
}

func preciseRoot(x, n precise) precise { return signedLike(x.abs().log().div(n).exp(), x) }

func preciseFloor(x precise) precise {
	whole, _ := x.trunc()
	if whole.Cmp(x.Float) > 0 {
		return whole.plus(-1)
	}
	return whole
}

func pick(larger int, key func(precise) precise) reference {
	return of2(anywhere, func(x, y precise) precise {
		order := key(y).Cmp(key(x).Float)
		if order == larger || order == 0 && y.Cmp(x.Float) == larger {
			return y
		}
		return x
	})
}

func itself(x precise) precise { return x }

var references = map[string]reference{
	"acos":    of1(withinOne, acos),
	"acosh":   of1(func(x, _ float64) bool { return x >= 1 }, func(x precise) precise { return x.mul(x).plus(-1).sqrt().add(x).log() }),
	"acospi":  of1(withinOne, func(x precise) precise { return inHalfTurns(acos(x)) }),
	"asin":    of1(withinOne, asin),
	"asinpi":  of1(withinOne, func(x precise) precise { return inHalfTurns(asin(x)) }),
	"atan":    of1(anywhere, precise.atan),
	"atan2":   of2(offOrigin, precise.atan2),
	"atan2pi": of2(offOrigin, func(y, x precise) precise { return inHalfTurns(y.atan2(x)) }),
	"atanpi":  of1(anywhere, func(x precise) precise { return inHalfTurns(x.atan()) }),
	"asinh": of1(anywhere, func(x precise) precise {
		return signedLike(x.mul(x).div(x.mul(x).plus(1).sqrt().plus(1)).add(x.abs()).log1p(), x)
	}),
	"atanh":    of1(func(x, _ float64) bool { return math.Abs(x) < 1 }, func(x precise) precise { return x.log1p().sub(x.neg().log1p()).shift(-1) }),
	"cbrt":     of1(func(x, _ float64) bool { return x != 0 }, func(x precise) precise { return preciseRoot(x, exactly(3)) }),
	"ceil":     of1(anywhere, func(x precise) precise { return preciseFloor(x.neg()).neg() }),
	"copysign": of2(anywhere, signedLike),
	"cos":      of1(anywhere, func(x precise) precise { return inHalfTurns(x).cosPi() }),
	"cosh":     of1(anywhere, func(x precise) precise { return x.exp().add(x.neg().exp()).shift(-1) }),
	"cospi":    of1(anywhere, precise.cosPi),
	"divide":   of2(nonzeroY, precise.div),
	"erf":      of1(anywhere, precise.erf),
	"erfc":     of1(anywhere, func(x precise) precise { return x.erf().neg().plus(1) }),
	"exp":      of1(anywhere, precise.exp),
	"exp10":    of1(anywhere, func(x precise) precise { return exactly(10).log().mul(x).exp() }),
	"exp2":     of1(anywhere, func(x precise) precise { return preciseLn2().mul(x).exp() }),
	"expm1":    of1(anywhere, precise.expm1),
	"fabs":     of1(anywhere, precise.abs),
	"fdim":     of2(anywhere, func(x, y precise) precise { return x.sub(y).add(x.sub(y).abs()).shift(-1) }),
	"floor":    of1(anywhere, preciseFloor),
	"fma":      {anywhere, func(a arguments) []precise { return []precise{a[0].with(4400).mul(a[1]).add(a[2])} }},
	"fmax":     pick(+1, itself),
	"fmin":     pick(-1, itself),
	"fmod": of2(nonzeroY, func(x, y precise) precise {
		rest, _ := x.rest(y, false)
		return rest
	}),
	// Just below 0 the fraction would round to 1, which the special cases cover.
	"fract": {func(x, _ float64) bool { return x >= 0 || x < -0.001 }, func(a arguments) []precise {
		return []precise{a[0].sub(preciseFloor(a[0])), preciseFloor(a[0])}
	}},
	"frexp": {anywhere, func(a arguments) []precise {
		return []precise{a[0].shift(-a[0].exponent()), exactly(float64(a[0].exponent()))}
	}},
	"hypot":  of2(anywhere, func(x, y precise) precise { return x.mul(x).add(y.mul(y)).sqrt() }),
	"ilogb":  of1(func(x, _ float64) bool { return x != 0 }, func(x precise) precise { return exactly(float64(x.exponent() - 1)) }),
	"ldexp":  of2(anywhere, func(x, n precise) precise { return x.shift(int(n.double())) }),
	"lgamma": of1(offGammaOnes, func(x precise) precise { return x.gamma().abs().log() }),
	"lgamma_r": {offGammaOnes, func(a arguments) []precise {
		gamma := a[0].gamma()
		return []precise{gamma.abs().log(), exactly(float64(gamma.Sign()))}
	}},
	"log":    of1(positive, precise.log),
	"log10":  of1(positive, func(x precise) precise { return x.log().div(exactly(10).log()) }),
	"log1p":  of1(func(x, _ float64) bool { return x > -1 }, precise.log1p),
	"log2":   of1(positive, func(x precise) precise { return x.log().div(preciseLn2()) }),
	"logb":   of1(func(x, _ float64) bool { return x != 0 }, func(x precise) precise { return exactly(float64(x.exponent() - 1)) }),
	"maxmag": pick(+1, precise.abs),
	"minmag": pick(-1, precise.abs),
	"modf": {anywhere, func(a arguments) []precise {
		whole, _ := a[0].trunc()
		return []precise{a[0].sub(whole), whole}
	}},
	"pow":   of2(realPower, precisePow),
	"pown":  of2(realPower, precisePow),
	"powr":  of2(positive, precisePow),
	"recip": of1(func(x, _ float64) bool { return x != 0 }, exactly(1).div),
	"remainder": of2(nonzeroY, func(x, y precise) precise {
		rest, _ := x.rest(y, true)
		return rest
	}),
	"remquo": {nonzeroY, func(a arguments) []precise {
		rest, n := a[0].rest(a[1], true)
		return []precise{rest, exactly(float64(n.Rem(n, big.NewInt(128)).Int64()))}
	}},
	"rint": of1(anywhere, func(x precise) precise {
		rest, _ := x.rest(exactly(1), true)
		return x.sub(rest)
	}),
	"rootn": of2(func(x, n float64) bool { return n != 0 && (x > 0 || x < 0 && int(n)%2 != 0) }, preciseRoot),
	"round": of1(anywhere, func(x precise) precise { return signedLike(preciseFloor(x.abs().plus(0.5)), x) }),
	"rsqrt": of1(positive, func(x precise) precise { return exactly(1).div(x.sqrt()) }),
	"sin":   of1(anywhere, func(x precise) precise { return inHalfTurns(x).sinPi() }),
	"sincos": {anywhere, func(a arguments) []precise {
		return []precise{inHalfTurns(a[0]).sinPi(), inHalfTurns(a[0]).cosPi()}
	}},
	"sinh":   of1(anywhere, func(x precise) precise { return x.expm1().sub(x.neg().expm1()).shift(-1) }),
	"sinpi":  of1(anywhere, precise.sinPi),
	"sqrt":   of1(positive, precise.sqrt),
	"tan":    of1(anywhere, func(x precise) precise { return inHalfTurns(x).tanPi() }),
	"tanh":   of1(anywhere, func(x precise) precise { return x.shift(1).expm1().div(x.shift(1).exp().plus(1)) }),
	"tanpi":  of1(func(x, _ float64) bool { return math.Abs(math.Mod(x, 1)) != 0.5 }, precise.tanPi),
	"tgamma": of1(offPoles, precise.gamma),
	"trunc": of1(anywhere, func(x precise) precise {
		whole, _ := x.trunc()
		return whole
	}),
}

// offGammaOnes leaves out the zeros of lgamma, where no error is small in ulps.
func offGammaOnes(x, _ float64) bool {
	logarithm, _ := math.Lgamma(x)
	return offPoles(x, 0) && logarithm != 0 && (x > 0 || math.Abs(logarithm) > 0.01)
}

// The digits, and the exponents of the least and the greatest power of two that are normal.
var testFormats = [...]struct{ digits, lowest, highest int }{Half: {11, -14, 15}, Float: {24, -126, 127}, Double: {53, -1022, 1023}}

// anyReal draws a finite value of the precision: of any size, of modest size, or close to a
// multiple of ½ or of π/2.
func anyReal(rng *rand.Rand, p Precision) float64 {
	f := testFormats[p]
	x := 1 + rng.Float64()
	switch rng.IntN(8) {
	case 0, 1:
		x = math.Ldexp(x, f.lowest-f.digits+rng.IntN(f.highest-f.lowest+f.digits))
	case 2:
		x = float64(rng.IntN(12))/2 + float64(math.Ldexp(x, -rng.IntN(f.digits+8))*float64(rng.IntN(3)-1))
	case 3:
		x = float64(rng.Int32N(1<<rng.IntN(15))) * (math.Pi / 2)
	default:
		x = math.Ldexp(x, rng.IntN(14)-5)
	}
	unit := max(exactly(x).exponent()-1, f.lowest) - f.digits + 1
	x = math.Ldexp(math.Trunc(math.Ldexp(x, -unit)), unit)
	if rng.IntN(2) == 0 {
		return -x
	}
	return x
}

func toBits(x float64, kind Kind, p Precision) uint64 {
	switch {
	case kind != Real:
		return uint64(uint32(int32(x)))
	case p == Double:
		return math.Float64bits(x)
	}
	return uint64(math.Float32bits(float32(x)))
}

func fromBits(bits uint64, kind Kind, p Precision) float64 {
	switch {
	case kind != Real:
		return float64(int32(bits))
	case p == Double:
		return math.Float64frombits(bits)
	}
	return float64(math.Float32frombits(uint32(bits)))
}

func evaluate(f *Func, p Precision, args ...float64) []float64 {
	var in, out [3]uint64
	for i, kind := range f.Args {
		in[i] = toBits(args[i], kind, p)
	}
	out[0], out[1] = f.In(p).Eval(in[0], in[1], in[2])
	var results []float64
	for i, kind := range f.Results {
		results = append(results, fromBits(out[i], kind, p))
	}
	return results
}

func anyArguments(rng *rand.Rand, f *Func, p Precision) (args [3]float64) {
	for i, kind := range f.Args {
		args[i] = float64(rng.IntN(41)-20) * float64(1+rng.IntN(8)/7*100)
		if kind == Real {
			args[i] = anyReal(rng, p)
		}
	}
	return args
}

// ulpsOff takes an infinity for the first power of two that is out of range, and so too all that lies past that.
func ulpsOff(got float64, want precise, p Precision) float64 {
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	f := testFormats[p]
	hold := func(x precise) precise {
		if x.IsInf() || x.exponent() > f.highest+1 {
			return signedLike(exactly(1).shift(f.highest+1), x)
		}
		return x
	}
	want = hold(want)
	exponent := f.lowest
	if want.Sign() != 0 {
		exponent = min(max(want.exponent()-1, f.lowest), f.highest)
	}
	return hold(exactly(got)).sub(want).abs().shift(f.digits - 1 - exponent).double()
}

// ownBound is what the package holds itself to, where the specification allows more.
func ownBound(name string, p Precision) float64 {
	switch {
	case name == "rsqrt" && p != Half:
		return 1.5
	case p != Double:
		return 0.53
	case strings.Contains(name, "gamma") || name == "erfc":
		return 3
	}
	return 1
}

func TestEveryFunctionIsWithinItsBound(t *testing.T) {
	for _, name := range Names() {
		plain := strings.TrimPrefix(strings.TrimPrefix(name, "half_"), "native_")
		ref, ok := references[plain]
		if !ok {
			if specialCases[name] == "" {
				t.Errorf("%s has no reference and no special cases", name)
			}
			continue
		}
		for p := range Double + 1 {
			if f := Lookup(name); f.In(p) != nil {
				checkAccuracy(t, f, p, ref, min(f.ULPs[p], ownBound(plain, p)))
			}
		}
	}
}

func checkAccuracy(t *testing.T, f *Func, p Precision, ref reference, bound float64) {
	rng := rand.New(rand.NewPCG(uint64(p), 1))
	worst := 0.0
	for checked := 0; checked < *samples; {
		args := anyArguments(rng, f, p)
		if !ref.inside(args[0], args[1]) {
			continue
		}
		checked++
		got := evaluate(f, p, args[:]...)
		for i, want := range ref.results(arguments{exactly(args[0]), exactly(args[1]), exactly(args[2])}) {
			off := ulpsOff(got[i], want, p)
			worst = max(worst, off)
			if off > bound || f.Results[i] == Int && got[i] != want.double() {
				t.Errorf("%s%v in precision %d: result %d is %v, which is %.3g ulps from %.20g", f.Name, args[:len(f.Args)], p, i, got[i], off, want)
				return
			}
		}
	}
	t.Logf("%s in precision %d: at most %.3f ulps", f.Name, p, worst)
}
