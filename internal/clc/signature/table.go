package signature

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// row gives some functions a signature, in the notation of notation.go.
type row struct {
	class     typed.Class
	signature string
	kinds     []types.Kind
	widths    []int
	// In a name, # stands for the width and @ for a rounding mode. a=b makes a a synonym of b.
	names string
	options
}

type options struct {
	since int
	needs string
	form  Form
}

var (
	floats   = []types.Kind{types.Half, types.Float, types.Double}
	single   = []types.Kind{types.Float}
	storable = []types.Kind{types.Float, types.Double}
	signed   = []types.Kind{types.Char, types.Short, types.Int, types.Long}
	narrow   = []types.Kind{types.Char, types.UChar, types.Short, types.UShort, types.Int, types.UInt}
	ints32   = []types.Kind{types.Int, types.UInt}
	ints64   = []types.Kind{types.Long, types.ULong}
	integers = slices.Concat(narrow, ints64)
	numbers  = slices.Concat(integers, floats)
	fixed    = []types.Kind{types.Void} // for a signature with no T

	scalar  = []int{1}
	vectors = types.Widths[:]
	all     = slices.Concat(scalar, vectors)
	upTo4   = []int{1, 2, 3, 4}

	always   = options{}
	since110 = options{since: 110}
	since120 = options{since: 120}
	since200 = options{since: 200}
)

// table follows section 6.15 of the OpenCL C specification.
var table = []row{
	{typed.WorkItem, "uint()", fixed, scalar, "get_work_dim", always},
	{typed.WorkItem, "size_t(uint)", fixed, scalar,
		"get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id get_global_offset", always},
	{typed.WorkItem, "size_t(uint)", fixed, scalar, "get_enqueued_local_size", since200},
	{typed.WorkItem, "size_t()", fixed, scalar, "get_global_linear_id get_local_linear_id", since200},

	{typed.Math, "Tn(Tn)", floats, all, `acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi
		erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt
		sin sinh sinpi sqrt tan tanh tanpi tgamma trunc`, always},
	{typed.Math, "Tn(Tn, Tn)", floats, all,
		"atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder", always},
	{typed.Math, "Tn(Tn, T+)", floats, vectors, "fmax fmin", always},
	{typed.Math, "Tn(Tn, Tn, Tn)", floats, all, "fma mad", always},
	{typed.Math, "Tn(Tn, Tn*)", floats, all, "fract modf sincos", always},
	{typed.Math, "Tn(Tn, intn*)", floats, all, "frexp lgamma_r", always},
	{typed.Math, "Tn(Tn, Tn, intn*)", floats, all, "remquo", always},
	{typed.Math, "intn(Tn)", floats, all, "ilogb", always},
	{typed.Math, "Tn(Tn, intn)", floats, all, "ldexp pown rootn", always},
	{typed.Math, "Tn(Tn, int+)", floats, vectors, "ldexp", always},
	{typed.Math, "Tn(Un)", floats, all, "nan", always},
	{typed.Math, "Tn(Tn)", single, all, `half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10
		half_recip half_rsqrt half_sin half_sqrt half_tan native_cos native_exp native_exp2 native_exp10
		native_log native_log2 native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan`, always},
	{typed.Math, "Tn(Tn, Tn)", single, all, "half_divide half_powr native_divide native_powr", always},

	{typed.Integer, "Un(Tn)", integers, all, "abs", always},
	{typed.Integer, "Un(Tn, Tn)", integers, all, "abs_diff", always},
	{typed.Integer, "Tn(Tn)", integers, all, "clz", always},
	{typed.Integer, "Tn(Tn)", integers, all, "popcount", since120},
	{typed.Integer, "Tn(Tn)", integers, all, "ctz", since200},
	{typed.Integer, "Tn(Tn, Tn)", integers, all, "add_sat hadd rhadd max min mul_hi rotate sub_sat", always},
	{typed.Integer, "Tn(Tn, T+)", integers, vectors, "max min", always},
	{typed.Integer, "Tn(Tn, Tn, Tn)", integers, all, "clamp mad_hi mad_sat", always},
	{typed.Integer, "Tn(Tn, T+, T+)", integers, vectors, "clamp", always},
	{typed.Integer, "Wn(Tn, Un)", narrow, all, "upsample", always},
	{typed.Integer, "Tn(Tn, Tn)", ints32, all, "mul24", always},
	{typed.Integer, "Tn(Tn, Tn, Tn)", ints32, all, "mad24", always},

	{typed.Common, "Tn(Tn)", floats, all, "degrees radians sign", always},
	{typed.Common, "Tn(Tn, Tn)", floats, all, "max min step", always},
	{typed.Common, "Tn(Tn, T+)", floats, vectors, "max min", always},
	{typed.Common, "Tn(T+, Tn)", floats, vectors, "step", always},
	{typed.Common, "Tn(Tn, Tn, Tn)", floats, all, "clamp mix smoothstep", always},
	{typed.Common, "Tn(Tn, T+, T+)", floats, vectors, "clamp", always},
	{typed.Common, "Tn(Tn, Tn, T+)", floats, vectors, "mix", always},
	{typed.Common, "Tn(T+, T+, Tn)", floats, vectors, "smoothstep", always},

	{typed.Geometric, "Tn(Tn, Tn)", floats, []int{3, 4}, "cross", always},
	{typed.Geometric, "T(Tn, Tn)", floats, upTo4, "dot distance", always},
	{typed.Geometric, "T(Tn)", floats, upTo4, "length", always},
	{typed.Geometric, "Tn(Tn)", floats, upTo4, "normalize", always},
	{typed.Geometric, "T(Tn, Tn)", single, upTo4, "fast_distance", always},
	{typed.Geometric, "T(Tn)", single, upTo4, "fast_length", always},
	{typed.Geometric, "Tn(Tn)", single, upTo4, "fast_normalize", always},

	{typed.Relational, "Rn(Tn, Tn)", floats, all,
		"isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered", always},
	{typed.Relational, "Rn(Tn)", floats, all, "isfinite isinf isnan isnormal signbit", always},
	{typed.Relational, "int(Tn)", signed, all, "any all", always},
	{typed.Relational, "Tn(Tn, Tn, Tn)", numbers, all, "bitselect", always},
	{typed.Relational, "Tn(Tn, Tn, In)", numbers, all, "select", always},
	{typed.Relational, "Tn(Tn, Tn, Un)", numbers, all, "select", always},

	{typed.VectorData, "Tn(size_t, const T*)", numbers, vectors, "vload#", always},
	{typed.VectorData, "void(Tn, size_t, T*)", numbers, vectors, "vstore#", always},
	{typed.VectorData, "floatn(size_t, const half*)", fixed, all, "vload_half# vloada_half#", always},
	{typed.VectorData, "void(Tn, size_t, half*)", storable, all, "vstore_half#@ vstorea_half#@", always},

	{typed.Sync, "void(uint)", fixed, scalar, "barrier mem_fence read_mem_fence=mem_fence write_mem_fence=mem_fence", always},
	{typed.Sync, "void(uint)", fixed, scalar, "work_group_barrier=barrier", since200},
	{typed.Sync, "void(uint, uint-)", fixed, scalar, "work_group_barrier=barrier", since200},
	{typed.Sync, "void(uint, uint-, uint-)", fixed, scalar, "atomic_work_item_fence=mem_fence", since200},

	{typed.Async, "event_t(local Tn*, const global Tn*, size_t, event_t)", numbers, all, "async_work_group_copy", always},
	{typed.Async, "event_t(global Tn*, const local Tn*, size_t, event_t)", numbers, all, "async_work_group_copy", always},
	{typed.Async, "event_t(local Tn*, const global Tn*, size_t, size_t, event_t)", numbers, all, "async_work_group_strided_copy", always},
	{typed.Async, "event_t(global Tn*, const local Tn*, size_t, size_t, event_t)", numbers, all, "async_work_group_strided_copy", always},
	{typed.Async, "void(int, private generic event_t*)", fixed, scalar, "wait_group_events", always},
	{typed.Async, "void(const global Tn*, size_t)", numbers, all, "prefetch", always},

	{typed.Atomic, "T(volatile global local T*, T)", single, scalar, "atomic_xchg atom_xchg=atomic_xchg", always},
	{typed.Atomic, "void(volatile atomic T*, T)", slices.Concat(ints32, ints64, storable), scalar,
		"atomic_init=atomic_xchg", options{since: 200, form: AtomicStore}},
}

// atomicRows returns the atomics of OpenCL C 1.2 under both of their prefixes, and those of 2.0.
func atomicRows() []row {
	var rows []row
	add := func(signature string, kinds []types.Kind, names string, o options) {
		rows = append(rows, row{typed.Atomic, signature, kinds, scalar, names, o})
	}
	for _, f := range []struct{ operands, names, extension string }{
		{"", "inc dec", "base"},
		{", T", "add sub xchg", "base"},
		{", T, T", "cmpxchg", "base"},
		{", T", "min max and or xor", "extended"},
	} {
		signature := "T(volatile global local T*" + f.operands + ")"
		for name := range strings.FieldsSeq(f.names) {
			add(signature, ints32, "atomic_"+name, since110)
			add(signature, ints32, "atom_"+name+"=atomic_"+name, always)
			add(signature, ints64, "atom_"+name+"=atomic_"+name, options{needs: "cl_khr_int64_" + f.extension + "_atomics"})
		}
	}

	// Each function of 2.0 has a twin that takes memory orders, and then perhaps a scope.
	explicit := func(start string, orders int, kinds []types.Kind, name, canonical string, form Form) {
		for _, k := range kinds {
			o := options{since: 200, form: form}
			if k.Size() == 8 {
				o.needs = "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
			}
			add(start+")", []types.Kind{k}, name+"="+canonical, o)
			for extra := orders; extra <= orders+1; extra++ {
				add(start+strings.Repeat(", uint-", extra)+")", []types.Kind{k}, name+"_explicit="+canonical, o)
			}
		}
	}
	whole := slices.Concat(ints32, ints64)
	every := slices.Concat(whole, storable)
	explicit("T(volatile atomic T*", 1, every, "atomic_load", "atomic_load", Plain)
	explicit("void(volatile atomic T*, T", 1, every, "atomic_store", "atomic_xchg", AtomicStore)
	explicit("T(volatile atomic T*, T", 1, every, "atomic_exchange", "atomic_xchg", Plain)
	for _, strength := range []string{"strong", "weak"} {
		explicit("bool(volatile atomic T*, T*, T", 2, every, "atomic_compare_exchange_"+strength, "atomic_cmpxchg", CompareExchange)
	}
	for name := range strings.FieldsSeq("add sub min max and or xor") {
		explicit("T(volatile atomic T*, T", 1, whole, "atomic_fetch_"+name, "atomic_"+name, Plain)
	}
	explicit("bool(volatile atomic int*", 1, fixed, "atomic_flag_test_and_set", "atomic_xchg", FlagSet)
	explicit("void(volatile atomic int*", 1, fixed, "atomic_flag_clear", "atomic_xchg", FlagClear)
	return rows
}

// shuffleRows returns shuffle and shuffle2, whose sources have a width of their own.
func shuffleRows() []row {
	var rows []row
	widths := []int{2, 4, 8, 16}
	for _, m := range widths {
		rows = append(rows,
			row{typed.Shuffle, fmt.Sprintf("Tn(T%d, Un)", m), numbers, widths, "shuffle", since110},
			row{typed.Shuffle, fmt.Sprintf("Tn(T%d, T%[1]d, Un)", m), numbers, widths, "shuffle2", since110})
	}
	return rows
}

// conversionRows returns convert_T. Only a conversion to an integer can saturate.
func conversionRows() []row {
	var rows []row
	for _, to := range numbers {
		names := "convert_" + to.String() + "#@"
		if to.IsInteger() {
			names += " convert_" + to.String() + "#_sat@"
		}
		rows = append(rows, row{0, to.String() + "n(Tn)", numbers, all, names, options{form: Conversion}})
	}
	return rows
}
