package clc

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/clc/check"
	"github.com/climage/climage/internal/clc/ir"
)

// macro is a predefined macro.
type macro struct {
	// definition is what follows the name in its #define.
	definition string
	needs      string // an extension, or ""
	since      int    // a version of the language, or 0
}

// predefined returns the preprocessor's look-up of the macros that a unit starts with.
func predefined(config *check.Config, o *options) func(string) (string, bool) {
	chosen := map[string]string{
		"__OPENCL_C_VERSION__": strconv.Itoa(config.Version),
		"__FINITE_MATH_ONLY__": "0",
	}
	if o.arithmetic.FiniteMath {
		chosen["__FINITE_MATH_ONLY__"] = "1"
	}
	if o.fastRelaxedMath {
		chosen["__FAST_RELAXED_MATH__"] = "1"
	}
	return func(name string) (string, bool) {
		if config.Supported[name] {
			return " 1", true
		}
		if body, ok := chosen[name]; ok {
			return " " + body, true
		}
		m, ok := macros()[name]
		return m.definition, ok && config.Version >= m.since && (m.needs == "" || config.Supported[m.needs])
	}
}

// plainMacros has a definition on each line. The date is fixed, so that a build gives the same each time.
const plainMacros = `__CLIMAGE__ 1
__OPENCL_VERSION__ 300
CL_VERSION_1_0 100
CL_VERSION_1_1 110
CL_VERSION_1_2 120
CL_VERSION_2_0 200
CL_VERSION_3_0 300
__ENDIAN_LITTLE__ 1
__IMAGE_SUPPORT__ 1
__STDC__ 1
__STDC_VERSION__ 199901L
__DATE__ "Jan  1 1970"
__TIME__ "00:00:00"
__kernel_exec(X, typen) __kernel __attribute__((work_group_size_hint(X, 1, 1))) __attribute__((vec_type_hint(typen)))
kernel_exec(X, typen) __kernel_exec(X, typen)
NULL ((void*)0)
CHAR_BIT 8
CHAR_MAX SCHAR_MAX
CHAR_MIN SCHAR_MIN
SCHAR_MAX 127
SCHAR_MIN (-128)
UCHAR_MAX 255
SHRT_MAX 32767
SHRT_MIN (-32768)
USHRT_MAX 65535
INT_MAX 2147483647
INT_MIN (-2147483647 - 1)
UINT_MAX 0xffffffff
LONG_MAX 0x7fffffffffffffffL
LONG_MIN (-0x7fffffffffffffffL - 1)
ULONG_MAX 0xffffffffffffffffUL
MAXFLOAT FLT_MAX
HUGE_VALF (__builtin_huge_valf())
HUGE_VAL (__builtin_huge_val())
INFINITY (__builtin_inff())
NAN as_float(0x7fffffff)
FP_ILOGB0 INT_MIN
FP_ILOGBNAN INT_MAX`

// floatTypes describes the floating-point types as <float.h> does.
var floatTypes = []struct {
	prefix, constantSuffix, literalSuffix, needs string
	mantissa, maxExponent                        int
}{
	{"HALF", "_H", "h", "cl_khr_fp16", 11, 16},
	{"FLT", "_F", "f", "", 24, 128},
	{"DBL", "", "", "cl_khr_fp64", 53, 1024},
}

var mathConstants = map[string]float64{
	"M_E": math.E, "M_LOG2E": math.Log2E, "M_LOG10E": math.Log10E, "M_LN2": math.Ln2, "M_LN10": math.Ln10,
	"M_PI": math.Pi, "M_PI_2": math.Pi / 2, "M_PI_4": math.Pi / 4, "M_1_PI": 1 / math.Pi, "M_2_PI": 2 / math.Pi,
	"M_2_SQRTPI": 2 / math.SqrtPi, "M_SQRT2": math.Sqrt2, "M_SQRT1_2": 1 / math.Sqrt2,
}

var flagMacros = map[string]int{
	"CLK_NORMALIZED_COORDS_FALSE": 0, "CLK_NORMALIZED_COORDS_TRUE": ir.NormalizedCoords,
	"CLK_ADDRESS_NONE": ir.AddressNone, "CLK_ADDRESS_CLAMP_TO_EDGE": ir.AddressClampToEdge, "CLK_ADDRESS_CLAMP": ir.AddressClamp,
	"CLK_ADDRESS_REPEAT": ir.AddressRepeat, "CLK_ADDRESS_MIRRORED_REPEAT": ir.AddressMirroredRepeat,
	"CLK_FILTER_NEAREST": ir.FilterNearest, "CLK_FILTER_LINEAR": ir.FilterLinear,
	"CLK_LOCAL_MEM_FENCE": ir.LocalFence, "CLK_GLOBAL_MEM_FENCE": ir.GlobalFence,
}

var macros = sync.OnceValue(func() map[string]macro {
	all := map[string]macro{
		"CLK_IMAGE_MEM_FENCE": {definition: " " + strconv.Itoa(ir.ImageFence), since: 200},
		"ATOMIC_VAR_INIT":     {definition: "(x) (x)", since: 200},
		"ATOMIC_FLAG_INIT":    {definition: " 0", since: 200},
	}
	for line := range strings.SplitSeq(plainMacros, "\n") {
		end := strings.IndexAny(line, " (")
		all[line[:end]] = macro{definition: line[end:]}
	}
	for name, value := range flagMacros {
		all[name] = macro{definition: " " + strconv.Itoa(value)}
	}
	for _, f := range formats.All() {
		all["CLK_"+f.Order.String()] = macro{definition: fmt.Sprintf(" %#X", uint32(f.Order))}
		all["CLK_"+f.Type.String()] = macro{definition: fmt.Sprintf(" %#X", uint32(f.Type))}
	}
	addFloatMacros(all)
	return all
})

func addFloatMacros(all map[string]macro) {
	const decimalsPerBit = math.Ln2 / math.Ln10
	for _, t := range floatTypes {
		minExponent := 3 - t.maxExponent
		for name, value := range map[string]int{
			"RADIX": 2, "MANT_DIG": t.mantissa, "MAX_EXP": t.maxExponent, "MIN_EXP": minExponent,
			"DIG":        int(float64(t.mantissa-1) * decimalsPerBit),
			"MAX_10_EXP": int(float64(t.maxExponent) * decimalsPerBit),
			"MIN_10_EXP": int(float64(minExponent-1) * decimalsPerBit),
		} {
			all[t.prefix+"_"+name] = macro{definition: " " + strconv.Itoa(value), needs: t.needs}
		}
		literal := func(value float64) macro {
			return macro{definition: " " + strconv.FormatFloat(value, 'x', -1, 64) + t.literalSuffix, needs: t.needs}
		}
		epsilon := math.Ldexp(1, 1-t.mantissa)
		all[t.prefix+"_EPSILON"] = literal(epsilon)
		all[t.prefix+"_MIN"] = literal(math.Ldexp(1, minExponent-1))
		all[t.prefix+"_MAX"] = literal(math.Ldexp(2-epsilon, t.maxExponent-1))
		for name, value := range mathConstants {
			all[name+t.constantSuffix] = literal(value)
		}
	}
}
