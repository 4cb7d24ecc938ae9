package mathlib

import "math"

type ulps = [3]float64

var (
	exact   = ulps{Exact, Exact, Exact}
	rounded = ulps{CorrectlyRounded, CorrectlyRounded, CorrectlyRounded}
	none    = ulps{Unbounded, Unbounded, Unbounded}
)

var sine, cosine = unary(sin), unary(cos)

// rows has the bounds of the specification's "Relative Error as ULPs", for half, float and double.
var rows = []struct {
	name string
	ulps ulps
	*Func
}{
	{"acos", ulps{2, 4, 4}, unary(radians.acos)},
	{"acosh", ulps{2, 4, 4}, unary(acosh)},
	{"acospi", ulps{2, 5, 5}, unary(halfTurns.acos)},
	{"asin", ulps{2, 4, 4}, unary(radians.asin)},
	{"asinh", ulps{2, 4, 4}, unary(asinh)},
	{"asinpi", ulps{2, 5, 5}, unary(halfTurns.asin)},
	{"atan", ulps{2, 5, 5}, unary(radians.atan)},
	{"atan2", ulps{2, 6, 6}, binary(radians.atan2)},
	{"atan2pi", ulps{2, 6, 6}, binary(halfTurns.atan2)},
	{"atanh", ulps{2, 5, 5}, unary(atanh)},
	{"atanpi", ulps{2, 5, 5}, unary(halfTurns.atan)},
	{"cbrt", ulps{2, 2, 2}, unary(cbrt)},
	{"ceil", rounded, unary(math.Ceil)},
	{"copysign", exact, shaped([]Kind{Real, Real}, []Kind{Real}, copysign)},
	{"cos", ulps{2, 4, 4}, cosine},
	{"cosh", ulps{2, 4, 4}, unary(cosh)},
	{"cospi", ulps{2, 4, 4}, unary(cospi)},
	{"erf", ulps{4, 16, 16}, unary(erf)},
	{"erfc", ulps{4, 16, 16}, unary(erfc)},
	{"exp", ulps{2, 3, 3}, unary(exp)},
	{"exp10", ulps{2, 3, 3}, unary(exp10)},
	{"exp2", ulps{2, 3, 3}, unary(exp2)},
	{"expm1", ulps{2, 3, 3}, unary(expm1)},
	{"fabs", exact, shaped([]Kind{Real}, []Kind{Real}, fabs)},
	{"fdim", rounded, binary(fdim)},
	{"floor", rounded, unary(math.Floor)},
	{"fma", rounded, ternaryIn(fma)},
	{"fmax", exact, binary(fmax)},
	{"fmin", exact, binary(fmin)},
	{"fmod", exact, binary(fmod)},
	{"fract", rounded, storingRealIn(fract)},
	{"frexp", exact, storingInt(frexp)},
	{"hypot", ulps{2, 4, 4}, binary(hypot)},
	{"ilogb", exact, givingInt(ilogb)},
	{"ldexp", rounded, takingInt(ldexp)},
	{"lgamma", none, unary(lgamma)},
	{"lgamma_r", none, storingInt(lgammaR)},
	{"log", ulps{2, 3, 3}, unary(log)},
	{"log10", ulps{2, 3, 3}, unary(log10)},
	{"log1p", ulps{2, 2, 2}, unary(log1p)},
	{"log2", ulps{2, 3, 3}, unary(log2)},
	{"logb", exact, unary(math.Logb)},
	// A float's mad is fused or rounds twice, which no number of ulps describes.
	{"mad", none, ternaryIn(mad)},
	{"maxmag", exact, binary(maxmag)},
	{"minmag", exact, binary(minmag)},
	{"modf", exact, storingReal(modf)},
	{"nan", exact, shaped([]Kind{Code}, []Kind{Real}, nan)},
	{"nextafter", exact, binaryIn(nextafter)},
	{"pow", ulps{4, 16, 16}, binary(pow)},
	{"pown", ulps{4, 16, 16}, takingInt(pown)},
	{"powr", ulps{4, 16, 16}, binary(powr)},
	{"remainder", exact, binary(remainder)},
	{"remquo", exact, binaryStoringInt(remquo)},
	{"rint", rounded, unary(math.RoundToEven)},
	{"rootn", ulps{4, 16, 16}, takingInt(rootn)},
	{"round", rounded, unary(math.Round)},
	{"rsqrt", ulps{1, 2, 2}, unary(rsqrt)},
	{"sin", ulps{2, 4, 4}, sine},
	{"sincos", ulps{2, 4, 4}, pair(sine, cosine)},
	{"sinh", ulps{2, 4, 4}, unary(sinh)},
	{"sinpi", ulps{2, 4, 4}, unary(sinpi)},
	{"sqrt", ulps{1.5, 3, CorrectlyRounded}, unary(math.Sqrt)},
	{"tan", ulps{2.5, 5, 5}, unary(tan)},
	{"tanh", ulps{2, 5, 5}, unary(tanh)},
	{"tanpi", ulps{2, 6, 6}, unary(tanpi)},
	{"tgamma", ulps{4, 16, 16}, unary(tgamma)},
	{"trunc", rounded, unary(math.Trunc)},
}

// reduced lists what also has a half_ and a native_ name, which here compute the same.
var reduced = []string{"cos", "divide", "exp", "exp10", "exp2", "log", "log10", "log2", "powr", "recip", "rsqrt", "sin", "sqrt", "tan"}

const reducedULPs = 8192

var table = func() map[string]*Func {
	all := map[string]*Func{
		"divide": binary(func(x, y float64) float64 { return x / y }),
		"recip":  unary(func(x float64) float64 { return 1 / x }),
	}
	for _, row := range rows {
		row.Name = row.name
		row.ULPs = row.ulps
		all[row.name] = row.Func
	}
	for name, quick := range quickForms {
		all[name].quicken(quick)
	}
	for name, vector := range vectorForms() {
		all[name].routines[Float].vector = vector
	}
	for _, name := range reduced {
		full := all[name]
		for _, prefix := range []string{"half_", "native_"} {
			all[prefix+name] = &Func{
				Name:     prefix + name,
				Args:     full.Args,
				Results:  full.Results,
				ULPs:     ulps{Unbounded, reducedULPs, Unbounded},
				routines: [3]*Routine{Float: full.In(Float)},
			}
		}
	}
	// These two have no name without a prefix.
	delete(all, "divide")
	delete(all, "recip")
	return all
}()
