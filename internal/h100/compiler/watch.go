package compiler

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// Some doubts hold only for rare values, so the rewritten kernel watches for those.

// watchDenormals raises a doubt where a denormal reaches an operation that the optimizer may turn
// into one that flushes, or the other way round.
func (e *emitter) watchDenormals(n *node) {
	if !e.kernel.Options.FlushDenormals || n.op != ir.FLt && n.op != ir.FLe && n.op != ir.FNeg {
		return
	}
	for _, arg := range n.args {
		if arg.t == ir.F32 && arg.form&flushes == 0 {
			x := e.get(arg)
			e.note(doubtOfDenormal, e.Op(ir.And, e.isTiny(x), e.Test(ir.FNe, x, e.Float(ir.F32, 0))))
		}
	}
}

// watchRange raises a doubt where a product has overflowed, or an eighth of it would be a denormal.
func (e *emitter) watchRange(x *ir.Value) {
	// Less 1, the bits of a zero are the highest.
	bits := e.To(ir.I32, ir.Bitcast, e.Op(ir.FAbs, x))
	least, most := int64(math.Float32bits(8*leastNormal)), int64(math.Float32bits(float32(math.Inf(1))))
	tiny := e.Test(ir.LtU, e.Op(ir.Sub, bits, e.Int(ir.I32, 1)), e.Int(ir.I32, least))
	e.note(doubtOfUnderflow, e.Op(ir.Or, tiny, e.Test(ir.Eq, bits, e.Int(ir.I32, most))))
}

// watchZero raises a doubt where "x < 0 ? x : 0" gets −0, or "x > −0 ? x : −0" gets +0.
func (e *emitter) watchZero(n *node) {
	if n.op != ir.FLt {
		return
	}
	x, zero := n.args[0], n.args[1]
	if x.is(math.Copysign(0, -1)) {
		x, zero = zero, x
	} else if !zero.is(0) {
		return
	}
	isMinimum := func(user *node) bool { return user.passes() && slices.Equal(user.alternatives(), []*node{x, zero}) }
	if slices.ContainsFunc(x.users, isMinimum) {
		bits := bitsOf(x.t)
		otherZero := e.Bits(bits, zero.imm^1<<(bits.Bits()-1))
		e.note(doubtOfZero, e.Test(ir.Eq, e.To(bits, ir.Bitcast, e.get(x)), otherZero))
	}
}
