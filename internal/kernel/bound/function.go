package bound

import (
	"math"
	"strings"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/mathlib"
)

// A shape says how a function's result moves with its arguments. The zero shape is monotonic in each.
type shape struct {
	// slope bounds the derivative by each argument, if it is not 0.
	slope float64
	// edges are where the function breaks off or jumps in its first argument.
	edges []float64
	// jumps is set if it jumps in too many places to list.
	jumps bool
	// poles is the distance between a tangent's.
	poles float64
	// floor is the absolute error of a fast form, which takes no care near the function's zeros.
	floor float64
}

// The absolute errors that "ULP Values for Single-Precision Built-in Math Functions With Unsafe Math
// Optimizations" allows the sine and the logarithm, from which the others may be derived.
const (
	sineFloor = 0x1p-11
	logFloor  = 0x1p-21
)

var (
	atZero     = []float64{0}
	unitRange  = []float64{-1, 1 + floatEpsilon}
	wave       = shape{slope: 1, floor: sineFloor}
	halfTurns  = shape{slope: math.Pi, floor: sineFloor}
	logarithm  = shape{edges: atZero, floor: logFloor}
	derived    = shape{floor: 4 * logFloor}
	arcSine    = shape{edges: unitRange, floor: 4 * logFloor}
	notSmooth  = shape{jumps: true}
	fromZeroUp = shape{edges: atZero}
)

var shapes = map[string]shape{
	"sin": wave, "cos": wave, "sincos": wave, "sinpi": halfTurns, "cospi": halfTurns,
	"tan": {poles: math.Pi, floor: sineFloor}, "tanpi": {poles: 1, floor: sineFloor},
	"log": logarithm, "log2": logarithm, "log10": logarithm, "log1p": {edges: []float64{-1}, floor: 4 * logFloor},
	"acos": arcSine, "acospi": arcSine, "asin": arcSine, "asinpi": arcSine, "atanh": arcSine,
	"acosh": {edges: []float64{1}, floor: 4 * logFloor}, "asinh": derived, "sinh": derived, "tanh": derived, "expm1": derived,
	"atan2": fromZeroUp, "atan2pi": fromZeroUp, "rsqrt": fromZeroUp,
	"pow": fromZeroUp, "powr": fromZeroUp, "pown": fromZeroUp, "rootn": fromZeroUp,
	"hypot": {slope: 1}, "fdim": {slope: 1},
	"fmod": notSmooth, "remainder": notSmooth, "remquo": notSmooth, "frexp": notSmooth, "ilogb": notSmooth, "logb": notSmooth,
	"maxmag": notSmooth, "minmag": notSmooth, "nextafter": notSmooth, "tgamma": notSmooth,
}

// fastULPs is the bound of the half_ functions, which we also give to the native_ ones.
const fastULPs = 8192

// fastAngles is the largest argument for which half_sin, half_cos and half_tan are defined.
const fastAngles = 0x1p16

// plainName returns a function's name without the prefix of a fast form, and whether it had one.
func plainName(name string) (string, bool) {
	for _, prefix := range []string{"native_", "half_", "fast_"} {
		if plain, found := strings.CutPrefix(name, prefix); found {
			return plain, true
		}
	}
	return name, false
}

// formulas has the functions that have a rule of their own, by their plain names.
var formulas = map[string]rule{
	"round": (*rewriter).quantize, "fract": (*rewriter).split, "modf": (*rewriter).split,
	"divide": (*rewriter).fastDivide, "recip": (*rewriter).fastDivide, "sqrt": (*rewriter).fastRoot,
	"mix": (*rewriter).mix, "dot": (*rewriter).dot, "cross": (*rewriter).cross,
	"length": (*rewriter).length, "distance": (*rewriter).length, "normalize": (*rewriter).normalize,
}

func (r *rewriter) call(in *ir.Instr) {
	name, _ := plainName(in.Name)
	if formula := formulas[name]; formula != nil {
		formula(r, in)
		return
	}
	s, args := shapes[name], r.ofAll(in.Args)
	r.checkDomain(in, args[0].value)
	var results []bounded
	if s.slope != 0 {
		results = r.bySlope(in, s, args)
	} else {
		results = r.byCorners(in, s, args)
	}
	for i, result := range results {
		if result.value.Type.IsFloat() {
			result.radius = r.ownError(in, s, result)
		}
		r.known[in.Results[i].ID] = result
	}
}

// checkDomain gives up where a function's first argument leaves its result to the device.
func (r *rewriter) checkDomain(in *ir.Instr, x *ir.Value) {
	switch {
	case in.Name == "ilogb":
		// FP_ILOGB0 and FP_ILOGBNAN each have two legal values.
		r.outsideDomain(r.Not(r.Test(ir.FLt, r.like(x, 0), r.abs(x))), in.Name)
	case in.Name == "pow" && r.Kernel.Options.UnsafeMath:
		// It may be computed from the base's logarithm.
		r.outsideDomain(r.Test(ir.FLe, x, r.like(x, 0)), in.Name)
	}
}

func (r *rewriter) bySlope(in *ir.Instr, s shape, args []bounded) (results []bounded) {
	moved := r.scaled(r.movement(args), s.slope)
	for _, value := range r.apply(in, valuesOf(args)...) {
		results = append(results, bounded{value: value, radius: moved})
	}
	return results
}

// byCorners evaluates a function at each corner of its arguments' ranges.
func (r *rewriter) byCorners(in *ir.Instr, s shape, args []bounded) (results []bounded) {
	corners := [][]*ir.Value{nil}
	var moved *ir.Value
	for i := range args {
		ends := []*ir.Value{args[i].value}
		if args[i].radius != nil {
			args[i].value, ends = r.endsWithin(args[i], s, i, in.Name)
			moved = r.sum(moved, args[i].radius)
		}
		var longer [][]*ir.Value
		for _, corner := range corners {
			for _, end := range ends {
				longer = append(longer, append(corner[:i:i], end))
			}
		}
		corners = longer
	}
	for _, value := range r.apply(in, valuesOf(args)...) {
		results = append(results, bounded{value: value})
	}
	if moved == nil {
		return results
	}
	for _, corner := range corners {
		for i, there := range r.apply(in, corner...) {
			if there.Type.IsFloat() {
				results[i].radius = r.fold(ir.FMax, results[i].radius, r.ordered(r.distance(there, results[i].value)))
			} else {
				r.giveUp(r.Test(ir.Ne, there, results[i].value), Note{Reason: Rounding, Name: in.Name})
			}
		}
	}
	if first := &results[0]; first.radius != nil {
		first.radius = r.pastCorners(s, *first, moved)
		r.remark(r.Not(r.below(first.radius, math.Inf(1))), Note{Reason: Unbounded, Name: in.Name})
	}
	return results
}

// endsWithin returns argument i, and the ends of its range as far as the function has no edge there.
func (r *rewriter) endsWithin(x bounded, s shape, i int, name string) (value *ir.Value, ends []*ir.Value) {
	low, high := r.span(x)
	if i > 0 {
		return x.value, []*ir.Value{low, high}
	}
	for j, edge := range s.edges {
		if edge > 1 && x.value.Type == ir.F64 {
			edge = 1 + doubleEpsilon
		}
		var from, to *ir.Value
		x.value, from, to = r.side(x, edge, name)
		if j > 0 {
			from, to = r.Op(ir.FMax, low, from), r.Op(ir.FMin, high, to)
		}
		low, high = from, to
	}
	return x.value, []*ir.Value{low, high}
}

// pastCorners widens the radius of a function that may go further between the corners than at them.
func (r *rewriter) pastCorners(s shape, result bounded, moved *ir.Value) *ir.Value {
	switch {
	case s.jumps:
		// A range that holds one jump has a corner beyond it, and one that holds more is wider than they are high.
		return r.scaled(r.largest(result.radius, moved), 2)
	case s.poles != 0:
		// The nearest pole is about 1/(1 + |tan x|) away, or further.
		steepness := r.Op(ir.FMul, moved, r.sum(r.abs(result.value), r.like(moved, 1)))
		return r.Op(ir.Select, r.below(steepness, s.poles/math.Pi/2), result.radius, r.like(moved, math.Inf(1)))
	}
	return result.radius
}

// commonULPs has the bounds of the functions that are not the math library's.
var commonULPs = map[string]float64{"degrees": 2, "radians": 2, "smoothstep": 0}

// smoothstepError is absolute.
const smoothstepError = 1e-5

// ownError adds what a function may be off by, to the radius that its arguments give its result.
func (r *rewriter) ownError(in *ir.Instr, s shape, result bounded) *ir.Value {
	name, fast := plainName(in.Name)
	n := Note{Reason: Function, Name: in.Name}
	ulps, isCommon := commonULPs[name]
	if !isCommon {
		ulps = mathlib.Lookup(in.Name).ULPs[mathlib.PrecisionOf(in)]
	}
	var absolute *ir.Value
	switch relaxed := r.Kernel.Options.UnsafeMath && result.value.Type == ir.F32 && in.Flags&ir.Half == 0; {
	case name == "smoothstep":
		absolute = r.like(result.value, max(smoothstepError, 4*epsilon(in)))
		edges := valuesOf(r.ofAll(in.Args))
		r.outsideDomain(r.Test(ir.FLe, edges[1], edges[0]), in.Name)
	case ulps <= mathlib.CorrectlyRounded && result.value.Type == in.Results[0].Type:
		return r.rounded(in, result.value, result.radius)
	case fast, relaxed && !isCommon:
		// Before OpenCL C 2.0 nothing bounds a function under that option, and compilers use the native_ form.
		n.Reason = Native
		ulps, absolute = fastULPs, r.fastFloor(in, s, result)
		if s.floor == sineFloor {
			angle := r.abs(r.of(in.Args[0]).value)
			r.outsideDomain(r.Test(ir.FLt, r.like(angle, fastAngles), angle), in.Name)
		}
	}
	// The reference's own result is within one ulp.
	radius := r.within(in, ulps+1, n, result)
	return r.sum(radius, r.granted(n, absolute), r.flushed(result.value))
}

// fastFloor returns the absolute error of a fast form, or nil.
func (r *rewriter) fastFloor(in *ir.Instr, s shape, result bounded) *ir.Value {
	x := r.abs(r.of(in.Args[0]).value)
	var absolute *ir.Value
	if s.floor != 0 {
		absolute = r.like(x, s.floor)
	}
	if s.floor == sineFloor {
		// The argument may be reduced in floats, and a tangent is a quotient of two such results.
		absolute = r.sum(absolute, r.scaled(x, 4*floatEpsilon))
	}
	if s.poles != 0 {
		size := r.sum(r.abs(result.value), r.like(x, 1))
		absolute = r.Op(ir.FMul, absolute, r.Op(ir.FMul, size, size))
	}
	return absolute
}

// split bounds fract and modf, whose second result is a whole number and whose first is the rest.
func (r *rewriter) split(in *ir.Instr) {
	results, x := r.keep(in), r.of(in.Args[0])
	if x.radius == nil {
		return
	}
	whole := r.whole(x, func(v *ir.Value) *ir.Value { return r.apply(in, v)[1] })
	rest := results[0]
	if r.probe {
		rest = r.Op(ir.Select, r.Test(ir.FEq, whole.value, results[1]), rest, r.Op(ir.FSub, x.value, whole.value))
	}
	r.give(in, rest, r.rounded(in, rest, r.sum(x.radius, whole.radius)))
	r.known[in.Results[1].ID] = whole
}

func (r *rewriter) fastDivide(in *ir.Instr) {
	result, args := r.keep(in)[0], r.ofAll(in.Args)
	if len(args) == 1 {
		args = []bounded{{}, args[0]}
	}
	// A device may multiply by a reciprocal that it has flushed to 0.
	const largestDivisor = 0x1p126
	r.outsideDomain(r.Test(ir.FLt, r.like(result, largestDivisor), r.abs(args[1].value)), in.Name)
	inherited := bounded{value: result, radius: r.quotient(args[0], args[1], result)}
	r.give(in, result, r.sum(r.within(in, fastULPs, Note{Reason: Native, Name: in.Name}, inherited), r.flushed(result)))
}

func (r *rewriter) fastRoot(in *ir.Instr) {
	result := r.squareRoot(in, r.of(in.Args[0]))
	r.give(in, result.value, r.within(in, fastULPs, Note{Reason: Native, Name: in.Name}, result))
}
