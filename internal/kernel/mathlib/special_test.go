package mathlib

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

// specialCases has what Annex F of C99 and OpenCL C's "Edge Case Behavior" prescribe, as "arguments: results".
// All ± of a case are taken as + and then as -, and ∓ the other way. A * stands for each of several
// values. least, top and below1 are the precision's smallest value, its largest, and the last before 1.
var specialCases = map[string]string{
	"acos":  "1: 0; ±2: nan; ±inf: nan",
	"acosh": "1: 0; 0.5: nan; -inf: nan; inf: inf", "acospi": "1: 0; -1: 1; ±0: 0.5; ±2: nan",
	"asin": "±0: ±0; ±2: nan; ±least: ±least", "asinh": "±0: ±0; ±inf: ±inf", "asinpi": "±0: ±0; ±1: ±0.5; ±2: nan",
	"atan":  "±0: ±0; ±inf: ±pi/2",
	"atan2": "±0 -0: ±pi; ±0 0: ±0; ±0 -3: ±pi; ±0 3: ±0; ±3 0: ±pi/2; ±3 -0: ±pi/2; ±3 -inf: ±pi; ±3 inf: ±0; ±inf 3: ±pi/2",
	"atan2pi": "±0 -0: ±1; ±0 0: ±0; ±0 -3: ±1; ±0 3: ±0; ±3 0: ±0.5; ±3 -0: ±0.5; ±3 -inf: ±1; ±3 inf: ±0; ±inf -3: ±0.5;" +
		"±inf -inf: ±0.75; ±inf inf: ±0.25",
	"atanh": "±0: ±0; ±1: ±inf; ±2: nan", "atanpi": "±0: ±0; ±inf: ±0.5",
	"cbrt": "±0: ±0; ±inf: ±inf; ±27: ±3", "ceil": "±0: ±0; -0.5: -0; ±inf: ±inf", "copysign": "3 ±0: ±3; -inf ±1: ±inf",
	"cos": "±0: 1; ±inf: nan", "cosh": "±0: 1; ±inf: inf; ±top: inf", "cospi": "±0: 1; ±0.5: 0; ±1.5: 0; ±3: -1; ±top: 1; ±inf: nan",
	"erf": "±0: ±0; ±inf: ±1", "erfc": "-inf: 2; inf: 0; ±0: 1",
	"exp": "±0: 1; -inf: 0; inf: inf; top: inf; -top: 0", "exp10": "±0: 1; -inf: 0; inf: inf; 3: 1000", "exp2": "±0: 1; -inf: 0; inf: inf; -3: 0.125",
	"expm1": "±0: ±0; -inf: -1; inf: inf", "fabs": "±0: 0; ±inf: inf",
	"fdim": "* nan: nan; nan *: nan; inf inf: 0; 1 3: 0; top -top: inf", "floor": "±0: ±0; 0.5: 0; ±inf: ±inf",
	"fma":  "inf 0 1: nan; inf 1 -inf: nan; top 2 -top: top; top top -inf: -inf; ±0 1 ±0: ±0; 1 1 -1: 0",
	"fmax": "3 nan: 3; nan 3: 3; nan nan: nan", "fmin": "3 nan: 3; nan 3: 3; nan nan: nan",
	"fmod":  "±0 3: ±0; ±inf 3: nan; * ±0: nan; ±3 inf: ±3; ±0 nan: nan; ±6 3: ±0",
	"fract": "±0: ±0 ±0; ±inf: ±0 ±inf; nan: nan nan; -least: below1 -1; -3: 0 -3",
	"frexp": "±0: ±0 0; ±inf: ±inf 0; nan: nan 0", "hypot": "±inf *: inf; * ±inf: inf; -3 ±0: 3; top top: inf; 3 4: 5; top 0: top; least 0: least",
	"ilogb":  "±0: -2147483648; ±inf: 2147483647; nan: 2147483647",
	"ldexp":  "±0 9: ±0; ±inf -9: ±inf; ±least 2147483647: ±inf; ±top -2147483648: ±0; ±least -1: ±0",
	"lgamma": "1: 0; 2: 0; ±0: inf; -3: inf; ±inf: inf", "lgamma_r": "±0: inf 0; -3: inf 0; 1: 0 1",
	"log": "±0: -inf; 1: 0; -1: nan; inf: inf", "log10": "±0: -inf; 1: 0; -1: nan; inf: inf; 1000: 3",
	"log1p": "±0: ±0; -1: -inf; -2: nan; inf: inf", "log2": "±0: -inf; 1: 0; -1: nan; inf: inf; 0.125: -3",
	"logb": "±0: -inf; ±inf: inf", "mad": "2 3 4: 10; top 2 -top: inf; below1 below1 nan: nan",
	"maxmag": "-3 nan: -3; -3 3: 3; -3 2: -3", "minmag": "nan 3: 3; 3 -3: -3; -3 2: 2",
	"modf": "±inf: ±0 ±inf; ±3: ±0 ±3; ±0.5: ±0.5 ±0; nan: nan nan", "nan": "0: nan; 5: nan; -1: nan",
	"nextafter": "∓0 ±1: ±least; ±least 0: ±0; 1 0: below1; below1 2: 1; ±top ±inf: ±inf; ±inf 0: ±top; ±0 ∓0: ∓0",
	"pow": "±0 -3: ±inf; ±0 -2: inf; ±0 -0.5: inf; ±0 -inf: inf; ±0 3: ±0; ±0 2: 0; ±0 0.5: 0; -1 ±inf: 1; 1 *: 1; * ±0: 1; -3 0.5: nan;" +
		"±0.5 -inf: inf; ±3 -inf: 0; ±0.5 inf: 0; ±3 inf: inf; ±inf -3: ±0; ±inf -2: 0; ±inf 3: ±inf; ±inf 0.5: inf; ±3 3: ±27; -1 top: 1",
	"pown":      "* 0: 1; ±0 -3: ±inf; ±0 -2: inf; ±0 2: 0; ±0 3: ±0; -1 2147483647: -1",
	"powr":      "3 ±0: 1; ±0 -3: inf; ±0 -inf: inf; ±0 3: 0; 1 3: 1; -1 *: nan; ±0 0: nan; ±0 -0: nan; inf ±0: nan; 1 ±inf: nan; * nan: nan; nan *: nan",
	"remainder": "±inf 3: nan; * ±0: nan; ±3 inf: ±3; ±6 3: ±0; 5 2: 1; 7 2: -1",
	"remquo":    "±inf 3: nan 0; * ±0: nan 0; nan *: nan 0; * nan: nan 0; ±7 2: ∓1 ±4; ±3 inf: ±3 0",
	"rint":      "±0.5: ±0; ±2.5: ±2; ±inf: ±inf",
	"rootn":     "±0 -3: ±inf; ±0 -2: inf; ±0 2: 0; ±0 3: ±0; -4 2: nan; * 0: nan; ±inf 3: ±inf; ±inf -3: ±0; -inf 2: nan",
	"round":     "±0.25: ±0; ±2.5: ±3; ±inf: ±inf", "rsqrt": "±0: ±inf; inf: 0; -1: nan; 4: 0.5",
	"sin": "±0: ±0; ±inf: nan", "sincos": "±0: ±0 1; ±inf: nan nan", "sinh": "±0: ±0; ±inf: ±inf; ±top: ±inf",
	"sinpi": "±0: ±0; ±3: ±0; ±4: ±0; ±top: ±0; ±0.5: ±1; ±inf: nan", "sqrt": "±0: ±0; -1: nan; inf: inf",
	"tan": "±0: ±0; ±inf: nan", "tanh": "±0: ±0; ±inf: ±1",
	"tanpi":  "±0: ±0; ±inf: nan; ±2: ±0; ±3: ∓0; ±0.5: ±inf; ±1.5: ∓inf; ±0.25: ±1",
	"tgamma": "±0: ±inf; -3: nan; -inf: nan; inf: inf; 5: 24; top: inf", "trunc": "±0.5: ±0; ±inf: ±inf",
}

func spellOut(cases string) (all []string) {
	for c := range strings.SplitSeq(cases, ";") {
		for _, signs := range []*strings.Replacer{strings.NewReplacer("±", "", "∓", "-"), strings.NewReplacer("±", "-", "∓", "")} {
			for _, value := range []string{"0", "-0", "1", "-1", "2.5", "inf", "-inf", "nan"} {
				all = append(all, strings.ReplaceAll(signs.Replace(c), "*", value))
			}
		}
	}
	return all
}

func parseValues(t *testing.T, text string, p Precision) (values []float64) {
	f := testFormats[p]
	belowOne, halfTurn := 1-math.Ldexp(1, -f.digits), exactly(math.Pi).with(uint(f.digits)).double()
	named := map[string]float64{
		"least": math.Ldexp(1, f.lowest-f.digits+1), "top": math.Ldexp(belowOne, f.highest+1), "below1": belowOne,
		"pi": halfTurn, "pi/2": halfTurn / 2,
	}
	for word := range strings.FieldsSeq(text) {
		name, negative := strings.CutPrefix(word, "-")
		value, ok := named[name]
		if !ok {
			var err error
			value, err = strconv.ParseFloat(name, 64)
			if err != nil {
				t.Fatal(err)
			}
		}
		if negative {
			value = -value
		}
		values = append(values, value)
	}
	return values
}

func TestSpecialCases(t *testing.T) {
	for name, cases := range specialCases {
		f := Lookup(name)
		for _, c := range spellOut(cases) {
			args, results, _ := strings.Cut(c, ":")
			for p := range Double + 1 {
				got := evaluate(f, p, parseValues(t, args, p)...)
				for i, want := range parseValues(t, results, p) {
					if toBits(got[i], f.Results[i], p) != toBits(want, f.Results[i], p) && !(math.IsNaN(got[i]) && math.IsNaN(want)) {
						t.Errorf("%s in precision %d: %s, but got %v", name, p, c, got)
					}
				}
			}
		}
	}
}

func TestANaNIsPassedOnQuiet(t *testing.T) {
	signalling := [...]uint64{Half: 0xFF802000, Float: 0xFF800001, Double: 0xFFF0000000000001}
	quiet := [...]uint64{Half: 0xFFC02000, Float: 0xFFC00001, Double: 0xFFF8000000000001}
	for _, name := range Names() {
		f := Lookup(name)
		if f.Results[0] != Real || name == "fabs" || name == "copysign" || name == "nan" {
			continue
		}
		for p := range Double + 1 {
			if f.In(p) == nil {
				continue
			}
			if got, _ := f.In(p).Eval(signalling[p], signalling[p], signalling[p]); got != quiet[p] {
				t.Errorf("%s in precision %d gives %#x, want %#x", name, p, got, quiet[p])
			}
		}
	}
}
