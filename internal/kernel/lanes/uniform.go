package lanes

import (
	"github.com/climage/climage/internal/clc/ir"
)

// variance says what may differ between the active lanes of a block. The rest is uniform.
type variance struct {
	kernel       *ir.Kernel
	values, vars []bool
	// divergent holds each If, Block and Loop that lanes may leave by different ways or at different times.
	divergent map[*ir.Instr]bool
	// joins has the If, Block or Loop after which a Var is read. It is nil for a Var that a loop carries.
	joins   []*ir.Instr
	changed bool
}

// varianceOf takes a kernel whose Vars are as package opt leaves them.
func varianceOf(k *ir.Kernel) *variance {
	v := &variance{
		kernel: k, values: make([]bool, k.Values), vars: make([]bool, k.Vars),
		divergent: map[*ir.Instr]bool{}, joins: make([]*ir.Instr, k.Vars), changed: true,
	}
	for v.changed {
		v.changed = false
		v.scan(k.Body, nil)
	}
	return v
}

func (v *variance) varies(value *ir.Value) bool { return v.values[value.ID] }

// scan takes the instructions that hold the list, outermost first.
func (v *variance) scan(list []*ir.Instr, holders []*ir.Instr) {
	var join *ir.Instr
	for _, in := range list {
		switch in.Op {
		case ir.Get:
			v.joins[in.Var.ID] = join
			v.mark(&v.vars[in.Var.ID], v.divergent[join])
			v.mark(&v.values[in.Results[0].ID], v.vars[in.Var.ID])
		case ir.Set:
			v.mark(&v.vars[in.Var.ID], v.varies(in.Args[0]))
		case ir.Break:
			for i := len(holders) - 1; holders[i] != in.Target; i-- {
				v.diverge(in.Target, v.divergent[holders[i]])
			}
		case ir.If, ir.Block, ir.Loop:
			v.diverge(in, in.Op == ir.If && v.varies(in.Args[0]))
			v.scan(in.Body, append(holders, in))
			v.scan(in.Else, append(holders, in))
			join = in
		default:
			for _, result := range in.Results {
				v.mark(&v.values[result.ID], v.resultsVary(in))
			}
		}
	}
}

func (v *variance) mark(flag *bool, varies bool) {
	if varies && !*flag {
		*flag, v.changed = true, true
	}
}

func (v *variance) diverge(in *ir.Instr, diverges bool) {
	if diverges && !v.divergent[in] {
		v.divergent[in], v.changed = true, true
	}
}

func (v *variance) resultsVary(in *ir.Instr) bool {
	for _, arg := range in.Args {
		if v.varies(arg) {
			return true
		}
	}
	switch in.Op {
	case ir.GlobalID, ir.LocalID, ir.GroupID:
		return in.Flags&sharedFlag == 0
	case ir.Load:
		space := spaceOf(v.kernel, in)
		return in.Flags&ir.Shadowed != 0 || space != ir.Constant && space != ir.Global
	}
	return !in.Op.Pure()
}

// spaceOf returns the space of the variable that an access is to, or else that of its pointer's type.
func spaceOf(k *ir.Kernel, in *ir.Instr) ir.Space {
	base := in.Args[0]
	for base.Def.Op == ir.Advance {
		base = base.Def.Args[0]
	}
	bits, constant := base.Constant()
	if number := ir.Pointer(bits).Object(); constant && 0 < number && number <= len(k.Objects) {
		return k.Objects[number-1].Space
	}
	return in.Access.Space
}
