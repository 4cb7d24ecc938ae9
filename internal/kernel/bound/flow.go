package bound

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A target is what a pointer may point into: an object, by its index, or past those a parameter.
type target int

// facts are what is known of a value or a variable, wherever in the kernel it is.
type facts struct {
	targets []target
	// steered is set if it may depend on a float, and so on a decision.
	steered bool
	// rigid is set if some use needs its very value, so that a range of values will not do.
	rigid bool
}

// usage is what the kernel does with a target.
type usage struct {
	loaded, stored, storedFloat bool
	narrowest                   int
	atomics                     []*ir.Instr
	scattered, plain            bool
}

// flow holds the facts of a whole kernel.
type flow struct {
	Launch
	all    []*ir.Instr
	uses   [][]*ir.Instr
	values []facts
	vars   []facts
	// memory stands for all values that are kept in memory.
	memory facts
	usages []usage
	// repeated holds the instructions that lie in a loop.
	repeated map[*ir.Instr]bool
	changed  bool
}

func analyze(l Launch) *flow {
	k := l.Kernel
	f := &flow{
		Launch: l, uses: make([][]*ir.Instr, k.Values), values: make([]facts, k.Values), vars: make([]facts, k.Vars),
		usages: make([]usage, len(k.Objects)+len(k.Params)), repeated: map[*ir.Instr]bool{},
	}
	ir.Walk(k.Body, func(in *ir.Instr) {
		f.all = append(f.all, in)
		if in.Op == ir.Loop && !f.repeated[in] {
			ir.Walk(in.Body, func(inner *ir.Instr) { f.repeated[inner] = true })
		}
		for _, arg := range in.Args {
			f.uses[arg.ID] = append(f.uses[arg.ID], in)
		}
	})
	f.settle(f.forward)
	for _, in := range f.all {
		f.noteUsage(in)
	}
	slices.Reverse(f.all)
	f.settle(f.backward)
	return f
}

func (f *flow) settle(step func(*ir.Instr)) {
	for f.changed = true; f.changed; {
		f.changed = false
		for _, in := range f.all {
			step(in)
		}
	}
}

func (f *flow) parameter(index int) target { return target(len(f.Kernel.Objects) + f.Args[index].Same) }

// parameterOf returns the parameter that a target is, or a negative number.
func (f *flow) parameterOf(t target) int { return int(t) - len(f.Kernel.Objects) }

func (f *flow) targets(pointer *ir.Value) []target { return f.values[pointer.ID].targets }

func (f *flow) merge(into *facts, from facts) {
	for _, t := range from.targets {
		if !slices.Contains(into.targets, t) {
			into.targets = append(into.targets, t)
			f.changed = true
		}
	}
	f.raise(&into.steered, from.steered)
}

func (f *flow) raise(flag *bool, wanted bool) {
	if wanted && !*flag {
		*flag = true
		f.changed = true
	}
}

func (f *flow) forward(in *ir.Instr) {
	for _, result := range in.Results {
		to := &f.values[result.ID]
		f.raise(&to.steered, result.Type.IsFloat())
		for _, from := range f.sources(in) {
			if result.Type != ir.I64 {
				from.targets = nil
			}
			f.merge(to, from)
		}
	}
	switch in.Op {
	case ir.Set:
		f.merge(&f.vars[in.Var.ID], f.values[in.Args[0].ID])
	case ir.Store:
		for _, x := range in.Args[1:] {
			f.merge(&f.memory, facts{targets: f.values[x.ID].targets})
		}
	case ir.If:
		if f.values[in.Args[0].ID].steered {
			ir.Walk([]*ir.Instr{in}, f.steer)
		}
	}
}

// steer marks what an instruction under a steered branch changes.
func (f *flow) steer(in *ir.Instr) {
	switch {
	case in.Op == ir.Set:
		f.raise(&f.vars[in.Var.ID].steered, true)
	case in.Op == ir.Break && !f.memory.steered:
		// What follows a loop's exit may be anything, so this stands for every variable.
		f.raise(&f.memory.steered, true)
	}
}

// sources returns what an instruction's results come from.
func (f *flow) sources(in *ir.Instr) []facts {
	switch in.Op {
	case ir.Const:
		object := ir.Pointer(in.Imm).Object()
		if in.Results[0].Type == ir.I64 && object >= 1 && object <= len(f.Kernel.Objects) {
			return []facts{{targets: []target{target(object - 1)}}}
		}
	case ir.Param:
		return []facts{{targets: []target{f.parameter(int(in.Imm))}}}
	case ir.Get:
		return []facts{f.vars[in.Var.ID], {steered: f.memory.steered}}
	case ir.Load, ir.Atomic:
		return []facts{{targets: f.memory.targets, steered: !f.isParameterValue(in.Args[0])}}
	case ir.Advance:
		return []facts{f.values[in.Args[0].ID], {steered: f.values[in.Args[1].ID].steered}}
	}
	from := make([]facts, len(in.Args))
	for i, arg := range in.Args {
		from[i] = f.values[arg.ID]
	}
	return from
}

func (f *flow) isParameterValue(pointer *ir.Value) bool {
	targets := f.targets(pointer)
	return len(targets) == 1 && f.parameterOf(targets[0]) < 0 && f.Kernel.Objects[targets[0]].Param != 0
}

func (f *flow) noteUsage(in *ir.Instr) {
	switch in.Op {
	case ir.ReadImage:
		f.usages[f.parameter(in.Image.Image)].loaded = true
	case ir.WriteImage:
		u := &f.usages[f.parameter(in.Image.Image)]
		u.stored = true
		u.scattered = u.scattered || slices.ContainsFunc(in.Args[:len(in.Args)-4], f.isSteered)
	case ir.Load, ir.Store, ir.Atomic:
		for _, t := range f.targets(in.Args[0]) {
			f.usages[t].add(in, f.isSteered(in.Args[0]))
		}
	}
}

func (f *flow) isSteered(x *ir.Value) bool { return f.values[x.ID].steered }

func (u *usage) add(in *ir.Instr, steered bool) {
	u.loaded = u.loaded || in.Op != ir.Store
	if in.Op == ir.Load {
		return
	}
	if in.Op == ir.Atomic {
		u.atomics = append(u.atomics, in)
	}
	size := in.Access.Elem.Size()
	if !u.stored || size < u.narrowest {
		u.narrowest = size
	}
	u.stored = true
	u.plain = u.plain || in.Op == ir.Store
	u.storedFloat = u.storedFloat || in.Access.Elem.Type().IsFloat()
	u.scattered = u.scattered || steered
}

// isFinal reports whether what is stored in a target is never looked at by the kernel.
func (f *flow) isFinal(t target) bool { return f.parameterOf(t) >= 0 && !f.usages[t].loaded }

// backward marks the values that are rigid.
func (f *flow) backward(in *ir.Instr) {
	if in.Op == ir.Get {
		f.raise(&f.vars[in.Var.ID].rigid, f.isRigid(in.Results[0]))
	}
	for i, arg := range in.Args {
		f.raise(&f.values[arg.ID].rigid, !f.takesRange(in, i) && !f.isDead(in))
	}
}

func (f *flow) isDead(in *ir.Instr) bool {
	return in.Op.Pure() && len(in.Results) == 1 && len(f.uses[in.Results[0].ID]) == 0
}

func (f *flow) isRigid(x *ir.Value) bool { return f.values[x.ID].rigid }

// takesRange reports whether argument i may be a range of whole numbers.
func (f *flow) takesRange(in *ir.Instr, i int) bool {
	switch in.Op {
	case ir.Set:
		return !f.vars[in.Var.ID].rigid
	case ir.Store:
		return i > 0 && !slices.ContainsFunc(f.targets(in.Args[0]), func(t target) bool { return !f.isFinal(t) })
	case ir.WriteImage:
		return i >= len(in.Args)-4 && f.isFinal(f.parameter(in.Image.Image))
	case ir.Bitcast:
		return in.Results[0].Type.IsFloat()
	case ir.Select:
		return i > 0 && !f.isRigid(in.Results[0])
	case ir.And:
		return isLowMask(in.Args[1-i]) && !f.isRigid(in.Results[0])
	}
	return monotonic[in.Op] && !f.isRigid(in.Results[0])
}

// monotonic holds the operations that take the ends of a range to the ends of a range, unless they wrap.
var monotonic = map[ir.Op]bool{
	ir.Add: true, ir.Sub: true, ir.MinS: true, ir.MaxS: true, ir.MinU: true, ir.MaxU: true,
	ir.ExtendS: true, ir.ExtendU: true, ir.Narrow: true,
}

func isLowMask(x *ir.Value) bool {
	mask, isConst := x.Constant()
	return isConst && x.Type != ir.Bool && mask&(mask+1) == 0
}
