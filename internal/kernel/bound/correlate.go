package bound

import "github.com/climage/climage/internal/clc/ir"

// pathDepth is how many operations may lie between the two uses of a value in a sum.
const pathDepth = 4

// cancelled returns what a sum's radius overstates because one term is computed from the other, or
// nil. In x + (y − x)·t the two errors of x mostly cancel. Counted apart, they would grow with each
// turn of a loop that blends, though the real error shrinks.
func (r *rewriter) cancelled(in *ir.Instr) *ir.Value {
	for i, x := range in.Args {
		other := in.Args[1-i]
		if r.of(x).radius == nil || r.paths(other, x, pathDepth) != 1 {
			continue
		}
		r.correlated[in] = true
		slope := r.slope(other, x, pathDepth)
		one := r.like(slope, 1)
		apart, together := r.sum(one, r.abs(slope)), r.abs(r.Op(in.Op, one, slope))
		return r.Op(ir.FMul, r.of(x).radius, r.Op(ir.FSub, apart, together))
	}
	return nil
}

// paths counts the ways in which sums and products lead from x to v.
func (r *rewriter) paths(v, x *ir.Value, depth int) (count int) {
	in := v.Def
	isLinear := in.Op == ir.FAdd || in.Op == ir.FSub || in.Op == ir.FMul || in.Op == ir.FNeg
	switch {
	case v == x:
		return 1
	case depth == 0 || !isLinear || r.correlated[in]:
		return 0
	}
	for _, arg := range in.Args {
		count += r.paths(arg, x, depth-1)
	}
	return count
}

// slope returns the derivative of v by x, along the only path between them.
func (r *rewriter) slope(v, x *ir.Value, depth int) *ir.Value {
	if v == x {
		return r.Float(v.Type, 1)
	}
	in, through := v.Def, 0
	if r.paths(in.Args[0], x, depth-1) == 0 {
		through = 1
	}
	inner := r.slope(in.Args[through], x, depth-1)
	switch {
	case in.Op == ir.FMul:
		return r.Op(ir.FMul, inner, r.of(in.Args[1-through]).value)
	case in.Op == ir.FNeg, in.Op == ir.FSub && through == 1:
		return r.Op(ir.FNeg, inner)
	}
	return inner
}
