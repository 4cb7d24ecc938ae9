package ir

import "math"

// Builder appends instructions to a list.
type Builder struct {
	Kernel *Kernel
	List   []*Instr
	// Site is given to each instruction that has none.
	Site *Site
}

// Emit appends an instruction, and gives it results of the types.
func (b *Builder) Emit(in *Instr, results ...Type) []*Value {
	if in.Site == nil {
		in.Site = b.Site
	}
	for _, t := range results {
		in.Results = append(in.Results, &Value{ID: b.Kernel.Values, Type: t, Def: in})
		b.Kernel.Values++
	}
	b.List = append(b.List, in)
	return in.Results
}

// Value appends an instruction with one result.
func (b *Builder) Value(t Type, in *Instr) *Value { return b.Emit(in, t)[0] }

// Op appends an operation whose result has the type of its last argument.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	return b.To(args[len(args)-1].Type, op, args...)
}

// To appends an operation whose result has the type t.
func (b *Builder) To(t Type, op Op, args ...*Value) *Value {
	return b.Value(t, &Instr{Op: op, Args: args})
}

// Test appends a comparison.
func (b *Builder) Test(op Op, x, y *Value) *Value { return b.To(Bool, op, x, y) }

// Not negates a Bool.
func (b *Builder) Not(x *Value) *Value { return b.Op(Xor, x, b.Bits(Bool, 1)) }

// Bits appends a constant with the low bits of bits.
func (b *Builder) Bits(t Type, bits uint64) *Value {
	return b.Value(t, &Instr{Op: Const, Imm: bits & t.Mask()})
}

// Int appends an integer constant.
func (b *Builder) Int(t Type, n int64) *Value { return b.Bits(t, uint64(n)) }

// Float appends a constant that is x rounded to t.
func (b *Builder) Float(t Type, x float64) *Value {
	if t == F32 {
		return b.Bits(t, uint64(math.Float32bits(float32(x))))
	}
	return b.Bits(t, math.Float64bits(x))
}

// NewVar returns a new variable.
func (b *Builder) NewVar(t Type, name string) *Var {
	b.Kernel.Vars++
	return &Var{ID: b.Kernel.Vars - 1, Type: t, Name: name}
}

// Get reads a variable.
func (b *Builder) Get(v *Var) *Value { return b.Value(v.Type, &Instr{Op: Get, Var: v}) }

// Set changes a variable.
func (b *Builder) Set(v *Var, x *Value) { b.Emit(&Instr{Op: Set, Var: v, Args: []*Value{x}}) }

// Nested returns what build emits, as a list of its own.
func (b *Builder) Nested(build func()) []*Instr {
	outer, site := b.List, b.Site
	b.List = nil
	build()
	inner := b.List
	b.List, b.Site = outer, site
	return inner
}

// If appends a branch. otherwise may be nil.
func (b *Builder) If(condition *Value, then, otherwise func()) {
	in := &Instr{Op: If, Args: []*Value{condition}, Body: b.Nested(then)}
	if otherwise != nil {
		in.Else = b.Nested(otherwise)
	}
	b.Emit(in)
}

// Region appends a Block or a Loop. body is given it, to break from.
func (b *Builder) Region(op Op, body func(self *Instr)) {
	in := &Instr{Op: op}
	in.Body = b.Nested(func() { body(in) })
	b.Emit(in)
}

// Break leaves a Block or a Loop.
func (b *Builder) Break(target *Instr) { b.Emit(&Instr{Op: Break, Target: target}) }

// BreakIf leaves a Block or a Loop if the condition holds.
func (b *Builder) BreakIf(condition *Value, target *Instr) {
	b.If(condition, func() { b.Break(target) }, nil)
}
