package compiler

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// An emitter writes the steps of a graph as a kernel.
type emitter struct {
	ir.Builder
	*graph
	nans
	// values has the latest copy of each value of the source, and regions that of each Block and Loop.
	values  []*ir.Value
	regions map[*ir.Instr]*ir.Instr
	// vars holds the nodes' values, which are used beyond the lists that compute them.
	vars map[*node]*ir.Var

	doubts  []Doubt
	numbers map[place]int
}

// A place is what sets one doubt apart from another.
type place struct {
	file, why string
	line      int
}

func emit(g *graph) Kernel {
	code := *g.kernel
	code.Values = 0
	e := &emitter{
		Builder: ir.Builder{Kernel: &code}, graph: g, nans: findNaNs(g), values: make([]*ir.Value, g.kernel.Values),
		regions: map[*ir.Instr]*ir.Instr{}, vars: map[*node]*ir.Var{}, numbers: map[place]int{},
	}
	code.Body = e.Nested(func() {
		e.doubtRelaxed()
		e.list(g.steps)
	})
	return Kernel{&code, e.doubts}
}

// doubtRelaxed raises one doubt for a whole kernel, at its first rounding.
func (e *emitter) doubtRelaxed() {
	rounds := func(n *node) bool { return n.computed && n.t.IsFloat() && n.op != ir.Convert && n.op != ir.Bitcast }
	if first := slices.IndexFunc(e.nodes, rounds); first >= 0 && e.kernel.Options.UnsafeMath {
		e.Site = e.nodes[first].origin.Site
		e.note(doubtOfRelaxed, e.Bits(ir.Bool, 1))
	}
}

func (e *emitter) note(why string, condition *ir.Value) {
	if e.kernel.Options.UnsafeMath && why != doubtOfRelaxed && len(e.doubts) > 0 && e.doubts[0].Why == doubtOfRelaxed {
		return
	}
	at := place{e.Site.File, why, e.Site.Line}
	number, known := e.numbers[at]
	if !known {
		number = len(e.doubts)
		e.numbers[at] = number
		e.doubts = append(e.doubts, Doubt{e.Site, why, why == doubtOfGroups})
	}
	e.Emit(&ir.Instr{Op: ir.Note, Imm: uint64(number), Args: []*ir.Value{condition}})
}

func (e *emitter) doubt(why string) {
	if why != "" {
		e.note(why, e.Bits(ir.Bool, 1))
	}
}

func (e *emitter) list(steps []*step) {
	for _, s := range steps {
		if s.node != nil {
			e.Site = s.node.origin.Site
			e.compute(s.node)
			continue
		}
		e.Site = s.in.Site
		e.doubt(e.unsure[s.in])
		switch in := s.in; {
		case in.Op == ir.If:
			e.If(e.values[in.Args[0].ID], func() { e.list(s.body) }, func() { e.list(s.other) })
		case in.Op == ir.Block || in.Op == ir.Loop:
			e.region(s)
		case in.Op == ir.Break:
			e.Break(e.regions[in.Target])
		case s.replaced:
			for i, n := range s.results {
				e.values[in.Results[i].ID] = e.get(n)
			}
		default:
			e.copy(s)
		}
	}
}

func (e *emitter) region(s *step) {
	op := s.in.Op
	if s.unrolled {
		op = ir.Block
	}
	e.Region(op, func(self *ir.Instr) {
		e.regions[s.in] = self
		e.list(s.body)
	})
}

// copy writes an instruction of the source as it is, and keeps those of its results that are needed.
func (e *emitter) copy(s *step) {
	in := new(*s.in)
	in.Args, in.Results = make([]*ir.Value, len(s.in.Args)), nil
	for i, arg := range s.in.Args {
		in.Args[i] = e.values[arg.ID]
		if s.args != nil && in.Op != ir.Set {
			in.Args[i] = e.observed(s.args[i], in.Args[i])
		}
	}
	var types []ir.Type
	for _, result := range s.in.Results {
		types = append(types, result.Type)
	}
	for i, value := range e.Emit(in, types...) {
		e.values[s.in.Results[i].ID] = value
		n := s.results[i]
		if n.computed || n.isConstant() {
			continue
		}
		if n.needed && n.t == value.Type {
			e.set(n, value)
		}
		if n.live && n.origin == s.in {
			e.doubt(n.doubt)
		}
	}
	if in.Op == ir.Atomic && (in.Imm == ir.AtomicExchange || in.Imm == ir.AtomicCompareExchange) {
		e.doubt(doubtOfAtomics)
	}
}

func (e *emitter) set(n *node, value *ir.Value) {
	if e.vars[n] == nil {
		e.vars[n] = e.NewVar(n.t, "")
	}
	e.Set(e.vars[n], value)
}

func (e *emitter) get(n *node) *ir.Value {
	if n.isConstant() {
		return e.Bits(n.t, n.imm)
	}
	return e.Get(e.vars[n])
}

func (e *emitter) compute(n *node) {
	if n.op == ir.Note {
		e.note(n.doubt, e.get(n.args[0]))
		return
	}
	if n.live {
		e.doubt(n.doubt)
		e.watchDenormals(n)
		e.watchZero(n)
	}
	value := e.flushedIf(n, e.operation(n))
	if n.fragile && n.t == ir.F32 {
		e.watchRange(value)
	}
	if e.early[n] {
		value = e.withGPUNaN(value)
	}
	e.set(n, value)
}

// argument returns the value that an operation takes for its argument i.
func (e *emitter) argument(n *node, i int) *ir.Value {
	arg := n.args[i]
	switch {
	case n.showsBits(i):
		return e.observed(arg, e.get(arg))
	case arg.form&flushes != 0:
		return e.get(arg)
	}
	return e.flushedIf(n, e.get(arg))
}

func (e *emitter) operation(n *node) *ir.Value {
	switch {
	case n.choice == asRsqrt:
		return e.call(rsqrtApprox, e.argument(n.args[1], 0), ir.F32)[0]
	case n.choice != asWritten:
		return e.fused(n)
	case n.isProduct():
		x, y := e.factors(n)
		return e.Op(ir.FMul, x, y)
	}
	args := make([]*ir.Value, len(n.args))
	for i := range args {
		args[i] = e.argument(n, i)
	}
	switch n.op {
	case copied:
		return args[0]
	case ir.FMin, ir.FMax:
		return e.extreme(n, args[0], args[1])
	}
	types := []ir.Type{n.t}
	if n.op == ir.Call && n.name == n.origin.Name {
		types = nil
		for _, result := range n.origin.Results {
			types = append(types, result.Type)
		}
	}
	return e.Emit(&ir.Instr{Op: n.op, Args: args, Imm: n.imm, Flags: n.flags, Name: n.name}, types...)[n.result]
}

func (e *emitter) call(name string, x *ir.Value, results ...ir.Type) []*ir.Value {
	return e.Emit(&ir.Instr{Op: ir.Call, Name: name, Args: []*ir.Value{x}}, results...)
}

// factors returns the two numbers whose product a multiplication or an approximate division ends with.
func (e *emitter) factors(n *node) (x, y *ir.Value) {
	x, y = e.argument(n, 0), e.argument(n, 1)
	if n.op == ir.FMul {
		return x, y
	}
	if divisor := n.args[1]; divisor.isConstant() {
		scale, reciprocal := constantReciprocal(n.form, float32(divisor.value()))
		if scale != 1 {
			x = e.flushedIf(n, e.Op(ir.FMul, x, e.Float(ir.F32, float64(scale))))
		}
		return x, e.Float(ir.F32, float64(reciprocal))
	}
	name := divFull
	if n.form&unscaled != 0 {
		name = divApprox
	}
	parts := e.call(name, y, ir.F32, ir.F32)
	return e.flushedIf(n, e.Op(ir.FMul, x, parts[0])), parts[1]
}

func (e *emitter) fused(sum *node) *ir.Value {
	i := int(sum.choice - fusesFirst)
	term := sum.args[i]
	x, y := e.factors(term.unsigned())
	z := e.argument(sum, 1-i)
	subtracted := sum.op == ir.FSub && i == 1
	if subtracted != (term.op == ir.FNeg) {
		y = e.Op(ir.FNeg, y)
	}
	if sum.op == ir.FSub && i == 0 {
		z = e.Op(ir.FNeg, z)
	}
	return e.Op(ir.FMA, x, y, z)
}

// extreme is fmin or fmax, which on the GPU take −0 for less than +0. The reference's give their first argument.
func (e *emitter) extreme(n *node, x, y *ir.Value) *ir.Value {
	for i, arg := range n.args {
		if !arg.isConstant() {
			continue
		}
		winsTies := arg.value() == 0 && math.Signbit(arg.value()) == (n.op == ir.FMin)
		if winsTies == (i == 1) {
			x, y = y, x
		}
		return e.Op(n.op, x, y)
	}
	// Both orders give the same but for zeros, and for two NaNs, which must stay one.
	bits := bitsOf(n.t)
	first, second := e.To(bits, ir.Bitcast, e.Op(n.op, x, y)), e.To(bits, ir.Bitcast, e.Op(n.op, y, x))
	if n.op == ir.FMin {
		return e.To(n.t, ir.Bitcast, e.Op(ir.Or, first, second))
	}
	signOnly := e.Op(ir.Or, second, e.Bits(bits, bits.Mask()>>1))
	return e.To(n.t, ir.Bitcast, e.Op(ir.And, first, signOnly))
}

// bitsOf returns the integer type that is as wide as a float type.
func bitsOf(t ir.Type) ir.Type {
	if t == ir.F64 {
		return ir.I64
	}
	return ir.I32
}

func (e *emitter) isTiny(x *ir.Value) *ir.Value {
	return e.Test(ir.FLt, e.Op(ir.FAbs, x), e.Float(ir.F32, leastNormal))
}

// flushedIf turns a denormal into a zero, if the node does.
func (e *emitter) flushedIf(n *node, x *ir.Value) *ir.Value {
	if n.form&flushes == 0 || x.Type != ir.F32 {
		return x
	}
	return e.Op(ir.Select, e.isTiny(x), e.Op(ir.CopySign, e.Float(ir.F32, 0), x), x)
}
