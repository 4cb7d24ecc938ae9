package bound

import "github.com/climage/climage/internal/clc/ir"

// The specification bounds mix, dot and cross by absolute errors that would hide real bugs: 0.001
// for mix, and for the others a share of the square of the largest component. The bounds here are
// those of their formulas, with the terms in any order and fused in any way.

func (r *rewriter) formulaError(in *ir.Instr, terms *ir.Value, roundings int) *ir.Value {
	return r.granted(Note{Reason: Function, Name: in.Name}, r.scaled(terms, float64(roundings)*epsilon(in)))
}

func (r *rewriter) mix(in *ir.Instr) {
	result, args := r.keep(in)[0], r.ofAll(in.Args)
	x, y, t := args[0], args[1], args[2]
	rest := r.Op(ir.FSub, r.like(result, 1), t.value)
	inherited := r.sum(r.times(x.radius, rest), r.times(y.radius, t.value))
	if t.radius != nil {
		inherited = r.sum(inherited, r.Op(ir.FMul, t.radius, r.sum(r.distance(x.value, y.value), x.radius, y.radius)))
	}
	terms := r.sum(r.abs(x.value), r.times(r.sum(r.abs(x.value), r.abs(y.value)), t.value))
	r.give(in, result, r.sum(inherited, r.formulaError(in, terms, 3)))
}

func twoVectors(args []bounded) (p, q []bounded) { return args[:len(args)/2], args[len(args)/2:] }

// products returns the radius of a sum of the products of p's and q's components, with any signs.
func (r *rewriter) products(in *ir.Instr, p, q []bounded, result *ir.Value) *ir.Value {
	var inherited, terms *ir.Value
	for i := range p {
		inherited = r.sum(inherited, r.product(p[i], q[i]))
		terms = r.sum(terms, r.abs(r.Op(ir.FMul, p[i].value, q[i].value)))
	}
	return r.sum(inherited, r.formulaError(in, terms, len(p)), r.flushed(result))
}

func (r *rewriter) dot(in *ir.Instr) {
	result := r.keep(in)[0]
	p, q := twoVectors(r.ofAll(in.Args))
	r.give(in, result, r.products(in, p, q, result))
}

func (r *rewriter) cross(in *ir.Instr) {
	results := r.keep(in)
	p, q := twoVectors(r.ofAll(in.Args))
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		r.known[in.Results[i].ID].radius = r.products(in, []bounded{p[j], p[k]}, []bounded{q[k], q[j]}, results[i])
	}
}

// lengthError returns the note and the ulps of a function of a vector's length. The specification
// allows distance 2.5 + 2n ulps, and the others less. The reference's own formula errs by n.
func (r *rewriter) lengthError(in *ir.Instr, components int) (Note, float64) {
	_, fast := plainName(in.Name)
	if fast {
		return Note{Reason: Native, Name: in.Name}, fastULPs + float64(2+2*components)
	}
	return Note{Reason: Function, Name: in.Name}, 2.5 + 3*float64(components)
}

func (r *rewriter) movement(args []bounded) (moved *ir.Value) {
	for _, arg := range args {
		moved = r.sum(moved, arg.radius)
	}
	return moved
}

// lostSquares is the length of a vector whose squares a device may flush.
const lostSquares = 0x1p-62

// length bounds distance too. Neither moves further than its arguments do.
func (r *rewriter) length(in *ir.Instr) {
	result, args := r.keep(in)[0], r.ofAll(in.Args)
	components := len(args)
	if name, _ := plainName(in.Name); name == "distance" {
		components /= 2
	}
	n, ulps := r.lengthError(in, components)
	if r.Kernel.Options.UnsafeMath {
		r.outsideDomain(r.Not(r.below(result, hugeSquares)), in.Name)
	}
	radius := r.within(in, ulps, n, bounded{value: result, radius: r.movement(args)})
	lost := r.Op(ir.Select, r.below(result, lostSquares), result, r.like(result, 0))
	r.give(in, result, r.sum(radius, r.granted(Note{Reason: Denormal}, lost)))
}

func (r *rewriter) normalize(in *ir.Instr) {
	results, args := r.keep(in), r.ofAll(in.Args)
	var turn *ir.Value
	if moved := r.movement(args); moved != nil {
		least := r.Op(ir.FMax, r.Op(ir.FSub, r.lengthOf(args), moved), r.like(moved, 0))
		turn = r.unless(r.isZero(moved), r.Op(ir.FDiv, moved, least))
		r.remark(r.Not(r.below(turn, 1)), Note{Reason: Unbounded, Name: in.Name})
	}
	n, ulps := r.lengthError(in, len(args))
	if n.Reason == Native || r.Kernel.Options.UnsafeMath {
		r.checkSquares(in, args)
	}
	if r.Kernel.Options.FiniteMath {
		// The test for a zero vector may go, as it only keeps a NaN away.
		r.outsideDomain(r.isZero(r.lengthOf(args)), in.Name)
	}
	for i, value := range results {
		r.known[in.Results[i].ID].radius = r.within(in, ulps, n, bounded{value: value, radius: turn})
	}
}

func (r *rewriter) lengthOf(p []bounded) *ir.Value {
	return r.Value(p[0].value.Type, &ir.Instr{Op: ir.Call, Name: "length", Args: valuesOf(p)})
}

// hugeSquares is the component from which the sum of a vector's squares may overflow.
const hugeSquares = 0x1p62

// checkSquares gives up where "Geometric Functions" leaves fast_normalize open: squares that overflow or vanish.
func (r *rewriter) checkSquares(in *ir.Instr, p []bounded) {
	for _, x := range p {
		size := r.abs(x.value)
		vanishes := r.Op(ir.And, r.below(size, lostSquares), r.Not(r.isZero(size)))
		r.outsideDomain(r.Op(ir.Or, vanishes, r.Not(r.below(size, hugeSquares))), in.Name)
	}
}
