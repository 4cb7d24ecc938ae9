package bound

import (
	"slices"

	"github.com/climage/climage/internal/clc/expand"
	"github.com/climage/climage/internal/clc/ir"
)

// bounded is a value of the rewritten kernel, with what other devices may have in its place.
type bounded struct {
	value *ir.Value
	// radius is nil for a float that every device computes alike.
	radius *ir.Value
	// low and high are nil unless it is an integer that may be any in a range.
	low, high *ir.Value
}

// A rewriter emits a kernel's instructions again, each with what bounds it.
type rewriter struct {
	ir.Builder
	*flow
	program *Program
	probe   bool
	rules   map[ir.Op]rule
	notes   map[Note]int

	// known goes by the ID of a value of the old kernel.
	known   []bounded
	regions map[*ir.Instr]*ir.Instr
	// shadows hold a variable's radius, or the ends of its range.
	shadows map[*ir.Var][]*ir.Var
	// correlated holds the sums whose radius is less than that of their parts.
	correlated map[*ir.Instr]bool

	planes map[planeKey]*ir.Value
	item   workItem
	tally  tally
}

func rewrite(l Launch, probe bool) *Program {
	l.Kernel = ir.Rewrite(ir.Rewrite(l.Kernel, expandPlainCalls), nameExtreme)
	k := *l.Kernel
	k.Params, k.Objects, k.Values = slices.Clone(k.Params), slices.Clone(k.Objects), 0
	r := &rewriter{
		Builder: ir.Builder{Kernel: &k, Site: k.Site}, flow: analyze(l), probe: probe, rules: allRules(),
		program: &Program{Kernel: &k, Outputs: map[int]*Output{}, Notes: []Note{{}}},
		notes:   map[Note]int{}, known: make([]bounded, l.Kernel.Values), regions: map[*ir.Instr]*ir.Instr{},
		shadows: map[*ir.Var][]*ir.Var{}, correlated: map[*ir.Instr]bool{}, planes: map[planeKey]*ir.Value{},
	}
	r.program.Cooperative = slices.ContainsFunc(r.all, cooperates)
	r.addPlanes()
	r.startItem()
	r.startTally()
	r.instrs(l.Kernel.Body)
	r.record()
	k.Body = r.List
	return r.program
}

// expandPlainCalls takes the functions whose every freedom is that of their formula.
func expandPlainCalls(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
	if in.Op != ir.Call || in.Name != "mad" && in.Name != "step" && in.Name != "sign" {
		return nil, false
	}
	first := len(b.List)
	results, _ := expand.Call(b, in)
	for _, emitted := range b.List[first:] {
		if emitted.Op == ir.FMul || emitted.Op == ir.FAdd {
			emitted.Flags = in.Flags | ir.Contract
		}
	}
	return results, true
}

func cooperates(in *ir.Instr) bool {
	return in.Op == ir.Barrier || in.Access != nil && in.Access.Space == ir.Local
}

// A rule rewrites an instruction.
type rule func(*rewriter, *ir.Instr)

// allRules returns the rule of each operation that needs more than a copy.
func allRules() map[ir.Op]rule {
	rules := map[ir.Op]rule{
		ir.If: (*rewriter).branch, ir.Block: (*rewriter).region, ir.Loop: (*rewriter).region, ir.Break: (*rewriter).leave,
		ir.Get: (*rewriter).get, ir.Set: (*rewriter).set, ir.Select: (*rewriter).choice,
		ir.FMul: (*rewriter).multiply, ir.FMA: (*rewriter).fused, ir.FDiv: (*rewriter).divide, ir.Sqrt: (*rewriter).root,
		ir.FNeg: (*rewriter).sign, ir.FAbs: (*rewriter).sign, ir.CopySign: (*rewriter).copySign,
		ir.Convert: (*rewriter).convert, ir.RoundHalf: (*rewriter).roundHalf, ir.Call: (*rewriter).call,
		ir.Load: (*rewriter).load, ir.Store: (*rewriter).store, ir.Atomic: (*rewriter).atomic, ir.Barrier: (*rewriter).barrier,
		ir.ReadImage: (*rewriter).read, ir.WriteImage: (*rewriter).write,
	}
	share := func(shared rule, ops ...ir.Op) {
		for _, op := range ops {
			rules[op] = shared
		}
	}
	share((*rewriter).add, ir.FAdd, ir.FSub)
	share((*rewriter).extreme, ir.FMin, ir.FMax)
	share((*rewriter).quantize, ir.Floor, ir.Ceil, ir.Trunc, ir.Rint)
	share((*rewriter).compare, ir.FEq, ir.FNe, ir.FLt, ir.FLe)
	share((*rewriter).reinterpret, ir.Bitcast, ir.HalfToBits, ir.HalfFromBits)
	share((*rewriter).workItemFunction, ir.GlobalID, ir.LocalID, ir.GroupID, ir.GlobalSize, ir.LocalSize,
		ir.NumGroups, ir.GlobalOffset, ir.WorkDim)
	share(func(*rewriter, *ir.Instr) {}, ir.Print, ir.CheckIndex)
	return rules
}

func (r *rewriter) instrs(list []*ir.Instr) {
	for _, in := range list {
		r.Site = in.Site
		switch rule := r.rules[in.Op]; {
		case r.isDead(in):
		case rule != nil:
			rule(r, in)
		default:
			r.integer(in)
		}
	}
}

func (r *rewriter) of(old *ir.Value) bounded { return r.known[old.ID] }

func (r *rewriter) ofAll(old []*ir.Value) []bounded {
	all := make([]bounded, len(old))
	for i, x := range old {
		all[i] = r.of(x)
	}
	return all
}

func valuesOf(all []bounded) []*ir.Value {
	values := make([]*ir.Value, len(all))
	for i, x := range all {
		values[i] = x.value
	}
	return values
}

// apply emits an instruction of the old kernel, on these arguments.
func (r *rewriter) apply(in *ir.Instr, args ...*ir.Value) []*ir.Value {
	copied := *in
	copied.Args, copied.Results = args, nil
	types := make([]ir.Type, len(in.Results))
	for i, result := range in.Results {
		types[i] = result.Type
	}
	return r.Emit(&copied, types...)
}

// keep emits an instruction on its own arguments, and takes its results to be exact.
func (r *rewriter) keep(in *ir.Instr) []*ir.Value {
	results := r.apply(in, valuesOf(r.ofAll(in.Args))...)
	for i, result := range in.Results {
		r.known[result.ID] = bounded{value: results[i]}
	}
	return results
}

// give sets the first result of an instruction.
func (r *rewriter) give(in *ir.Instr, value, radius *ir.Value) {
	r.known[in.Results[0].ID] = bounded{value: value, radius: radius}
}

func (r *rewriter) branch(in *ir.Instr) {
	r.If(r.of(in.Args[0]).value, func() { r.instrs(in.Body) }, func() { r.instrs(in.Else) })
}

func (r *rewriter) region(in *ir.Instr) {
	r.Region(in.Op, func(self *ir.Instr) {
		r.regions[in] = self
		r.instrs(in.Body)
	})
}

func (r *rewriter) leave(in *ir.Instr) { r.Break(r.regions[in.Target]) }

func (r *rewriter) shadowsOf(v *ir.Var) []*ir.Var {
	shadows, made := r.shadows[v]
	switch facts := r.vars[v.ID]; {
	case made:
	case v.Type.IsFloat():
		shadows = []*ir.Var{r.NewVar(v.Type, "")}
	case v.Type != ir.Bool && facts.steered && !facts.rigid:
		shadows = []*ir.Var{r.NewVar(v.Type, ""), r.NewVar(v.Type, "")}
	}
	r.shadows[v] = shadows
	return shadows
}

func (r *rewriter) get(in *ir.Instr) {
	x := bounded{value: r.Get(in.Var)}
	switch shadows := r.shadowsOf(in.Var); len(shadows) {
	case 1:
		x.radius = r.Get(shadows[0])
	case 2:
		x.low, x.high = r.Get(shadows[0]), r.Get(shadows[1])
	}
	r.known[in.Results[0].ID] = x
}

func (r *rewriter) set(in *ir.Instr) {
	x := r.of(in.Args[0])
	r.Set(in.Var, x.value)
	switch shadows := r.shadowsOf(in.Var); len(shadows) {
	case 1:
		r.Set(shadows[0], r.orZero(r.carried(in.Args[0]), in.Var.Type))
	case 2:
		low, high := x.ends()
		r.Set(shadows[0], low)
		r.Set(shadows[1], high)
	}
}

// note returns the index of the note on what is being rewritten.
func (r *rewriter) note(n Note) int {
	if r.Site != nil {
		n.File, n.Line = r.Site.File, r.Site.Line
	}
	if r.notes[n] == 0 {
		r.notes[n] = len(r.program.Notes)
		r.program.Notes = append(r.program.Notes, n)
	}
	return r.notes[n]
}
