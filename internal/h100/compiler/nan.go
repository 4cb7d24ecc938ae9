package compiler

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/h100"
)

// nans says where a NaN must be given the GPU's bits. Its arithmetic gives only one NaN, while a
// NaN that is merely moved keeps its payload. The bits are set where they show, if all that can
// arrive there was computed, and otherwise where they are computed.
type nans struct {
	// made and kept hold the values that may be a NaN of each kind.
	made, kept map[*node]bool
	early      map[*node]bool
}

// passes reports whether a node's value is one of its arguments.
func (n *node) passes() bool { return n.op == phi || n.op == ir.Select || n.op == copied }

// setsSign reports whether a node may become a part of the selection that uses it, and then keeps a payload.
func (n *node) setsSign() bool { return n.op == ir.FNeg || n.op == ir.FAbs }

func (n *node) makesNaN() bool {
	return n.computed && n.t.IsFloat() && !n.passes() && n.op != ir.Bitcast && n.op != ir.CopySign && n.op != ir.Convert
}

// showsBits reports whether the bits of a NaN in argument i bear on the node.
func (n *node) showsBits(i int) bool {
	switch n.op {
	case ir.Bitcast, ir.CopySign, ir.Store, ir.WriteImage, ir.Atomic, ir.Print, ir.RoundHalf:
		return true
	}
	return n.op == ir.Load && i == 0
}

func findNaNs(g *graph) nans {
	s := nans{map[*node]bool{}, map[*node]bool{}, map[*node]bool{}}
	var spread func(set map[*node]bool, n *node)
	spread = func(set map[*node]bool, n *node) {
		set[n] = true
		for _, user := range n.users {
			if user.passes() && !set[user] {
				spread(set, user)
			}
		}
	}
	for _, n := range g.nodes {
		switch {
		case n.makesNaN():
			spread(s.made, n)
			for _, user := range n.users {
				if n.setsSign() && user.passes() {
					spread(s.kept, user)
				}
			}
		case n.isConverted() || n.t.IsFloat() && !n.passes() && n.op != ir.Convert && n.op != ir.Undef && (!n.isConstant() || n.isNaN()):
			spread(s.kept, n)
		}
	}
	visited := map[*node]bool{}
	var trace func(n *node)
	trace = func(n *node) {
		if visited[n] || !s.made[n] {
			return
		}
		visited[n], s.early[n] = true, !n.passes() && !n.setsSign()
		if n.passes() || n.setsSign() {
			for _, arg := range n.args {
				trace(arg)
			}
		}
	}
	for _, n := range g.nodes {
		for i, arg := range n.args {
			if n.showsBits(i) && (s.kept[arg] || n.op == ir.Load) {
				trace(arg)
			}
		}
	}
	return s
}

// observed returns the value of a node whose bits show.
func (e *emitter) observed(n *node, x *ir.Value) *ir.Value {
	switch {
	case !x.Type.IsFloat() || e.early[n]:
	case e.kept[n] && (n.passes() || n.isConverted()):
		e.doubtPayload(x)
	case e.made[n] && !e.kept[n]:
		return e.withGPUNaN(x)
	}
	return x
}

// isConverted reports whether a float comes from one of another width.
func (n *node) isConverted() bool {
	return n.op == ir.Convert && n.args[0].t.IsFloat() || n.op == ir.Load && n.imm == uint64(ir.Float16)
}

// doubtPayload watches a NaN that may or may not keep its bits. The assembler turns some selections into fmin and fmax.
func (e *emitter) doubtPayload(x *ir.Value) {
	unsure := e.Test(ir.FNe, x, x)
	if x.Type == ir.F32 {
		unsure = e.Op(ir.And, unsure, e.Test(ir.Ne, e.To(ir.I32, ir.Bitcast, x), e.Bits(ir.I32, h100.NaN)))
	}
	e.note(doubtOfNaN, unsure)
}

func (e *emitter) withGPUNaN(x *ir.Value) *ir.Value {
	if x.Type == ir.F64 {
		e.doubtPayload(x)
		return x
	}
	return e.Op(ir.Select, e.Test(ir.FNe, x, x), e.Bits(ir.F32, h100.NaN), x)
}
