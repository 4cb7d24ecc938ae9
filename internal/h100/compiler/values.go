package compiler

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/scalar"
)

// An expression is all that the value of a pure node depends on.
type expression struct {
	operation
	args [3]*node
	late bool
}

func expressionOf(o operation, args []*node) expression {
	e := expression{operation: o}
	copy(e.args[:], args)
	commutes := o.op == ir.FAdd || o.op == ir.FMul || o.op == ir.FMA || o.op == ir.Add || o.op == ir.Mul
	if commutes && args[0].id > args[1].id {
		e.args[0], e.args[1] = args[1], args[0]
	}
	return e
}

func (b *builder) newNode(at *block, o operation, args ...*node) *node {
	b.ids++
	return &node{operation: o, args: args, id: b.ids, block: at, origin: b.in}
}

// add makes a node in the current block.
func (b *builder) add(o operation, args ...*node) *node {
	b.size++
	return b.newNode(b.block, o, args...)
}

func (b *builder) effect(op ir.Op, args ...*node) *node {
	n := b.add(operation{op: op}, args...)
	b.roots = append(b.roots, n)
	return n
}

// shared returns an equal node that is sure to have been computed, or else a new one.
func (b *builder) shared(o operation, args ...*node) *node {
	if b.Unoptimized || len(args) > len(expression{}.args) {
		return b.add(o, args...)
	}
	e := expressionOf(o, args)
	if n := b.known[e]; n == nil || !n.block.dominates(b.block) {
		b.known[e] = b.add(o, args...)
	}
	return b.known[e]
}

func (b *builder) constant(t ir.Type, bits uint64) *node { return b.constantAt(t, bits, false) }

func (b *builder) constantAt(t ir.Type, bits uint64, late bool) *node {
	e := expression{operation: operation{op: ir.Const, t: t, imm: bits & t.Mask()}, late: late}
	if b.known[e] == nil {
		b.known[e] = b.newNode(nil, e.operation)
		b.known[e].late = late
	}
	return b.known[e]
}

func allConstant(args []*node) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(n *node) bool { return !n.isConstant() })
}

// evaluate returns the result of an operation on constants in the reference's arithmetic.
func evaluate(o operation, args []*node) (bits uint64, ok bool) {
	var operands [3]uint64
	if !allConstant(args) || len(args) > len(operands) {
		return 0, false
	}
	in := &ir.Instr{Op: o.op, Imm: o.imm, Flags: o.flags, Name: o.name, Results: []*ir.Value{{Type: o.t}}}
	for i, arg := range args {
		in.Args, operands[i] = append(in.Args, &ir.Value{Type: arg.t}), arg.imm
	}
	f := scalar.Routines(Routine).Of(in, o.result)
	if f == nil {
		return 0, false
	}
	return f(operands[0], operands[1], operands[2]), true
}

// folded returns the constant that an operation gives, or nil.
func (b *builder) folded(o operation, args []*node) *node {
	bits, ok := evaluate(o, args)
	if !ok {
		return nil
	}
	isLate := func(n *node) bool { return n.late }
	n := b.constantAt(o.t, bits, o.form&intrinsic != 0 || slices.ContainsFunc(args, isLate))
	if n.isNaN() || o.form&flushes != 0 && (n.isDenormal() || slices.ContainsFunc(args, (*node).isDenormal)) {
		return b.unsureConstant(o, n)
	}
	return n
}

// pure returns the value of an operation that the rewritten kernel computes.
func (b *builder) pure(o operation, args ...*node) *node {
	if n := b.folded(o, args); n != nil {
		return n
	}
	n := b.shared(o, args...)
	if !n.computed {
		b.compute(n)
	}
	return n
}

func (b *builder) compute(n *node) {
	n.computed = true
	for _, arg := range n.args {
		arg.needed = true
	}
	b.list = append(b.list, &step{node: n})
}

func operationOf(in *ir.Instr, result int) operation {
	const bearing = ir.Unsigned | ir.Half
	return operation{op: in.Op, t: in.Results[result].Type, imm: in.Imm, flags: in.Flags & bearing, name: in.Name, result: result}
}

func hasFloat(values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Type.IsFloat() })
}

// instr walks an instruction that is no control flow.
func (b *builder) instr(in *ir.Instr) {
	if isTerm(in) {
		return // The sum takes its factors.
	}
	s := &step{in: in, args: b.nodesOf(in.Args)}
	switch {
	case in.Op == ir.Const:
		s.results = []*node{b.constant(in.Results[0].Type, in.Imm)}
	case in.Op == ir.Get:
		s.results = []*node{b.get(slot{v: in.Var}, in.Var.Type)}
	case in.Op == ir.Set && s.args[0] == b.block.defs[slot{v: in.Var}]:
	case in.Op == ir.Set:
		b.write(slot{v: in.Var}, s.args[0])
	case in.Op == ir.Undef:
		s.results = []*node{b.add(operationOf(in, 0))}
	case !in.Op.Pure():
		b.access(s)
	case in.Op == ir.Mul && in.Name != "":
		s.results, s.replaced = []*node{b.mul24(in.Flags, s.args)}, true
	case hasFloat(in.Args) || hasFloat(in.Results):
		s.results, s.replaced = b.arithmetic(in, s.args), true
	default:
		s.results = []*node{b.integer(in, s.args)}
	}
	b.list = append(b.list, s)
	for i, result := range in.Results {
		b.values[result.ID] = s.results[i]
		s.results[i].needed = s.results[i].needed || s.replaced
	}
}

func (b *builder) nodesOf(values []*ir.Value) []*node {
	nodes := make([]*node, len(values))
	for i, v := range values {
		nodes[i] = b.values[v.ID]
	}
	return nodes
}

// access walks an instruction that is not pure. It leaves the step its arguments only if their bits leave the registers.
func (b *builder) access(s *step) {
	in := s.in
	switch in.Op {
	case ir.Unset, ir.CheckIndex:
	case ir.Load:
		s.results = b.load(s.args[0])
	case ir.Store:
		if !b.store(s.args) {
			s.args = nil
		}
	case ir.ReadImage:
		read := b.add(operation{op: in.Op}, s.args...)
		s.args = nil
		for i := range in.Results {
			s.results = append(s.results, b.newNode(b.block, operationOf(in, i), read))
		}
	default:
		done := b.effect(in.Op, s.args...)
		b.clobber(done)
		for i := range in.Results {
			s.results = append(s.results, b.add(operationOf(in, i), done))
		}
		if in.Op == ir.Atomic {
			doubtAtomic(in, done, s.results)
		}
	}
}

// integer returns the value of a pure instruction that has no floats.
func (b *builder) integer(in *ir.Instr, args []*node) *node {
	o := operationOf(in, 0)
	if in.Op == ir.QueryImage {
		o.result = in.Image.Image
	}
	if n := b.folded(o, args); n != nil {
		return n
	}
	if n := b.simplerInteger(o, args); n != nil {
		return n
	}
	n := b.shared(o, args...)
	switch in.Op {
	case ir.Add, ir.Sub:
		n.findBase(in.Flags&ir.NoOverflow == 0)
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		// That of longs branches to a shorter one where it can.
		if o.t == ir.I64 && !args[1].isConstant() {
			n.splits = generator
		}
	case ir.LocalID, ir.GroupID, ir.LocalSize, ir.NumGroups:
		n.doubt = doubtOfGroups
	}
	return n
}

// mul24 takes only the low 24 bits of its arguments.
func (b *builder) mul24(flags ir.Flags, args []*node) *node {
	extend, spare := ir.ShrS, b.constant(ir.I32, 8)
	if flags&ir.Unsigned24 != 0 {
		extend = ir.ShrU
	}
	low := func(x *node) *node {
		return b.pure(operation{op: extend, t: ir.I32, form: intrinsic}, b.pure(operation{op: ir.Shl, t: ir.I32, form: intrinsic}, x, spare), spare)
	}
	return b.pure(operation{op: ir.Mul, t: ir.I32, form: intrinsic}, low(args[0]), low(args[1]))
}

// affine returns an integer as another and a constant.
func (n *node) affine() (base *node, offset uint64) {
	if n.base == nil {
		return n, 0
	}
	return n.base, n.offset
}

func (n *node) findBase(wraps bool) {
	x, y := n.args[0], n.args[1]
	if n.op == ir.Add && x.isConstant() {
		x, y = y, x
	}
	if !y.isConstant() {
		return
	}
	n.base, n.offset = x.affine()
	n.wraps = n.wraps || wraps || x.wraps
	if n.op == ir.Add {
		n.offset += y.imm
	} else {
		n.offset -= y.imm
	}
}

// simplerInteger knows enough to count the turns of "for (i = x − 1; i <= x + 1; i++)". It may return nil.
func (b *builder) simplerInteger(o operation, args []*node) *node {
	if o.op == ir.Select && args[0].isConstant() {
		return args[2-args[0].imm]
	}
	if len(args) != 2 || args[0].t == ir.Bool {
		return nil
	}
	x, xOffset := args[0].affine()
	y, yOffset := args[1].affine()
	ordered := (o.op == ir.LtS || o.op == ir.LeS) && !args[0].wraps && !args[1].wraps
	if x == y && (o.op == ir.Sub || o.op == ir.Eq || o.op == ir.Ne || ordered) {
		return b.folded(o, []*node{b.constant(x.t, xOffset), b.constant(x.t, yOffset)})
	}
	return nil
}
