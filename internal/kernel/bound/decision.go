package bound

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A tally is a work-item's account of its decisions.
type tally struct {
	count, note *ir.Var
	// The fields of a probe's [Steer].
	flips, freedoms, only *ir.Value
}

// beyondCounting is far enough from both limits of an int that no kernel's decisions reach either.
const beyondCounting = 1 << 30

func (r *rewriter) startTally() {
	r.tally = tally{count: r.NewVar(ir.I32, ""), note: r.NewVar(ir.I32, "")}
	r.Set(r.tally.count, r.Int(ir.I32, 0))
	r.Set(r.tally.note, r.Int(ir.I32, 0))
	if r.probe {
		words := r.loadFrom(r.planes[planeKey{role: Steering}], ir.Global, ir.Int32, 3)
		r.tally.flips, r.tally.freedoms, r.tally.only = words[0], words[1], words[2]
	}
}

func (r *rewriter) record() {
	count := r.Op(ir.MinU, r.Get(r.tally.count), r.Int(ir.I32, Countless))
	note := r.Op(ir.Shl, r.Get(r.tally.note), r.Int(ir.I32, countBits))
	r.storeCell(planeKey{role: Records}, r.item.linear, ir.Int32, r.Op(ir.Or, count, note))
}

func (r *rewriter) setWhere(condition *ir.Value, v *ir.Var, x *ir.Value) {
	r.Set(v, r.Op(ir.Select, condition, x, r.Get(v)))
}

// decide counts a decision where it is open. It returns where a probe flips it, or nil in a survey.
func (r *rewriter) decide(open *ir.Value, n Note) (flip *ir.Value) {
	count, noted := r.Get(r.tally.count), open
	if r.probe {
		bit := r.Op(ir.And, r.Op(ir.ShrU, r.tally.flips, count), r.Int(ir.I32, 1))
		wanted := r.Op(ir.And, r.Test(ir.Ne, bit, r.Int(ir.I32, 0)), r.Test(ir.LtU, count, r.Int(ir.I32, 32)))
		flip = r.Op(ir.And, open, wanted)
		noted = flip
	}
	r.setWhere(open, r.tally.count, r.Op(ir.Add, count, r.Int(ir.I32, 1)))
	r.setWhere(noted, r.tally.note, r.Int(ir.I32, int64(r.note(n))))
	return flip
}

// flipped returns the other outcome where a probe flips a decision.
func (r *rewriter) flipped(flip, usual *ir.Value, other func() *ir.Value) *ir.Value {
	if flip == nil {
		return usual
	}
	return r.Op(ir.Select, flip, other(), usual)
}

// giveUp notes that where the condition holds, a work-item has more outcomes than can be tried.
func (r *rewriter) giveUp(condition *ir.Value, n Note) {
	first := r.Op(ir.And, condition, r.Test(ir.LtU, r.Get(r.tally.count), r.Int(ir.I32, beyondCounting)))
	r.setWhere(first, r.tally.note, r.Int(ir.I32, int64(r.note(n))))
	r.setWhere(first, r.tally.count, r.Int(ir.I32, beyondCounting))
}

// outsideDomain gives up where a function is called with arguments for which OpenCL does not define it.
func (r *rewriter) outsideDomain(condition *ir.Value, function string) {
	r.giveUp(condition, Note{Reason: Domain, Name: function})
}

// remark notes where a radius loses its bound, for a work-item that has nothing else to tell.
func (r *rewriter) remark(condition *ir.Value, n Note) {
	silent := r.Test(ir.Eq, r.Get(r.tally.note), r.Int(ir.I32, 0))
	r.setWhere(r.Op(ir.And, condition, silent), r.tally.note, r.Int(ir.I32, int64(r.note(n))))
}

// barrier hands a work-item's decisions to its group, whose others may now see what came of them.
func (r *rewriter) barrier(in *ir.Instr) {
	r.If(r.Test(ir.Ne, r.Get(r.tally.count), r.Int(ir.I32, 0)), func() {
		r.storeCell(planeKey{role: Groups}, r.item.group, ir.Int32, r.Get(r.tally.note))
	}, nil)
	r.keep(in)
}

// touches reports whether some device may find a value on the other side of 0.
func (r *rewriter) touches(value, radius *ir.Value) *ir.Value {
	apart := r.Op(ir.Or, r.Test(ir.FLt, radius, r.abs(value)), r.isZero(radius))
	return r.Not(apart)
}

func (r *rewriter) compare(in *ir.Instr) {
	result, x, y := r.keep(in)[0], r.of(in.Args[0]), r.of(in.Args[1])
	radius := r.sum(x.radius, y.radius)
	onlyPicks := !slices.ContainsFunc(r.uses[in.Results[0].ID], func(use *ir.Instr) bool { return !picksExtreme(use) && !picksMagnitude(use) })
	difference := r.Op(ir.FSub, x.value, y.value)
	var open *ir.Value
	switch {
	case radius == nil || onlyPicks:
	case in.Args[0] == in.Args[1]:
		open = r.Not(r.below(radius, math.Inf(1))) // It asks whether the value is NaN.
	default:
		open = r.touches(difference, radius)
	}
	if r.Kernel.Options.FiniteMath {
		open = r.fold(ir.Or, open, r.Not(r.below(r.abs(difference), math.Inf(1))))
	}
	if open != nil {
		flip := r.decide(open, Note{Reason: Comparison})
		r.give(in, r.flipped(flip, result, func() *ir.Value { return r.Not(result) }), nil)
	}
}

// orderOf returns the two floats whose order a Select goes by.
func orderOf(in *ir.Instr) (x, y *ir.Value, ok bool) {
	if in.Op != ir.Select || in.Args[0].Def.Op != ir.FLt && in.Args[0].Def.Op != ir.FLe {
		return nil, nil, false
	}
	return in.Args[0].Def.Args[0], in.Args[0].Def.Args[1], true
}

// picksExtreme reports whether an instruction is a minimum or a maximum that was written out.
func picksExtreme(in *ir.Instr) bool {
	x, y, ok := orderOf(in)
	return ok && (in.Args[1] == x && in.Args[2] == y || in.Args[1] == y && in.Args[2] == x)
}

// picksMagnitude reports whether an instruction is ±|x| that was written out.
func picksMagnitude(in *ir.Instr) bool {
	x, y, ok := orderOf(in)
	if !ok {
		return false
	}
	if isZeroConstant(x) {
		x, y = y, x
	}
	negates := func(v *ir.Value) bool { return v.Def.Op == ir.FNeg && v.Def.Args[0] == x }
	return isZeroConstant(y) && (in.Args[1] == x && negates(in.Args[2]) || in.Args[2] == x && negates(in.Args[1]))
}

func isZeroConstant(x *ir.Value) bool {
	value, isConstant := constantOf(x)
	return isConstant && value == 0
}

func (r *rewriter) choice(in *ir.Instr) {
	result, condition, t := r.keep(in)[0], r.of(in.Args[0]).value, in.Results[0].Type
	if !t.IsFloat() {
		r.chooseRange(in, result)
		return
	}
	yes, no := r.of(in.Args[1]), r.of(in.Args[2])
	yes.radius, no.radius = r.carried(in.Args[1]), r.carried(in.Args[2])
	switch {
	case yes.radius == nil && no.radius == nil:
	case picksExtreme(in):
		r.give(in, result, r.extremeRadius(result, yes, no))
	default:
		r.give(in, result, r.Op(ir.Select, condition, r.orZero(yes.radius, t), r.orZero(no.radius, t)))
	}
}

// wideRadius is the radius, in steps, from which a rounding is not a decision but widens its result.
// So many are open then that trying both ways would be hopeless.
const wideRadius = 1.0 / 16

func (r *rewriter) quantize(in *ir.Instr) {
	r.known[in.Results[0].ID] = r.whole(r.of(in.Args[0]), func(x *ir.Value) *ir.Value { return r.apply(in, x)[0] })
}

// whole bounds a rounding to a whole number.
func (r *rewriter) whole(x bounded, round func(*ir.Value) *ir.Value) bounded {
	result := round(x.value)
	if x.radius == nil {
		return bounded{value: result}
	}
	low, high := r.span(x)
	low, high = round(low), round(high)
	narrow := r.below(x.radius, wideRadius)
	radius := r.unless(narrow, r.largest(r.distance(low, result), r.distance(high, result)))
	flip := r.decide(r.Op(ir.And, narrow, r.Test(ir.FLt, low, high)), Note{Reason: Rounding})
	result = r.flipped(flip, result, func() *ir.Value { return r.Op(ir.Select, r.Test(ir.FEq, result, low), high, low) })
	return bounded{value: result, radius: radius}
}

// side decides on which side of an edge an inexact float lies, where a function breaks off or jumps.
// It returns the float, and the ends of its range on that side. The edge belongs to the upper one.
func (r *rewriter) side(x bounded, edge float64, name string) (value, low, high *ir.Value) {
	at := r.like(x.value, edge)
	justBelow := r.like(at, math.Nextafter(edge, math.Inf(-1)))
	if at.Type == ir.F32 {
		justBelow = r.like(at, float64(math.Nextafter32(float32(edge), float32(math.Inf(-1)))))
	}
	low, high = r.span(x)
	open := r.Op(ir.And, r.Test(ir.FLt, low, at), r.Test(ir.FLe, at, high))
	flip := r.decide(open, Note{Reason: Domain, Name: name})
	value = r.flipped(flip, x.value, func() *ir.Value { return r.Op(ir.Select, r.Test(ir.FLt, x.value, at), high, low) })
	low = r.Op(ir.Select, r.Op(ir.And, open, r.Test(ir.FLe, at, value)), at, low)
	high = r.Op(ir.Select, r.Op(ir.And, open, r.Test(ir.FLt, value, at)), justBelow, high)
	return value, low, high
}
