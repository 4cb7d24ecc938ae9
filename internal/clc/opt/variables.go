package opt

import "github.com/climage/climage/internal/clc/ir"

// variables follows the values of a kernel's Vars along one path.
type variables struct {
	current []*ir.Value
	// trail holds what each assignment replaced, to go back to where paths parted.
	trail []binding
	// lastUse is the last position at which each Var's value may matter, and ends has the position
	// of the end of each If, Block and Loop.
	lastUse []int
	ends    map[*ir.Instr]int
	// marks tells, by the number of a search, which Vars it has met.
	marks    []int
	searches int
}

type binding struct {
	v     *ir.Var
	value *ir.Value
}

// variablesOf takes it that a Var which is first Set inside a loop carries nothing from one turn to the next.
func variablesOf(k *ir.Kernel) variables {
	vs := variables{
		current: make([]*ir.Value, k.Vars), lastUse: make([]int, k.Vars), ends: map[*ir.Instr]int{}, marks: make([]int, k.Vars),
	}
	type loop struct {
		start int
		// carried are the Vars that it reads and that are older than it.
		carried []int
	}
	var loops []loop
	first, position := make([]int, k.Vars), 0
	var scan func(list []*ir.Instr)
	scan = func(list []*ir.Instr) {
		for _, in := range list {
			position++
			if in.Var != nil && first[in.Var.ID] == 0 {
				first[in.Var.ID] = position
			}
			switch in.Op {
			case ir.Get:
				vs.lastUse[in.Var.ID] = position
				for i := range loops {
					if loops[i].start > first[in.Var.ID] {
						loops[i].carried = append(loops[i].carried, in.Var.ID)
						break
					}
				}
			case ir.If, ir.Block:
				scan(in.Body)
				scan(in.Else)
				vs.ends[in] = position
			case ir.Loop:
				loops = append(loops, loop{start: position})
				scan(in.Body)
				position++
				vs.ends[in] = position
				for _, id := range loops[len(loops)-1].carried {
					vs.lastUse[id] = position
				}
				loops = loops[:len(loops)-1]
			}
		}
	}
	scan(k.Body)
	return vs
}

func (vs *variables) assign(v *ir.Var, value *ir.Value) {
	vs.trail = append(vs.trail, binding{v, vs.current[v.ID]})
	vs.current[v.ID] = value
}

// rewind undoes the assignments since the trail had that length.
func (vs *variables) rewind(length int) {
	for i := len(vs.trail) - 1; i >= length; i-- {
		vs.current[vs.trail[i].v.ID] = vs.trail[i].value
	}
	vs.trail = vs.trail[:length]
}

// firstMeeting reports whether the current search has not yet met v.
func (vs *variables) firstMeeting(v *ir.Var) bool {
	met := vs.marks[v.ID] == vs.searches
	vs.marks[v.ID] = vs.searches
	return !met
}

// changes returns what has been assigned since the trail had that length, and matters after the instruction.
func (vs *variables) changes(length int, after *ir.Instr) []binding {
	var changed []binding
	end := vs.ends[after]
	vs.searches++
	for _, b := range vs.trail[length:] {
		if vs.lastUse[b.v.ID] > end && vs.firstMeeting(b.v) {
			changed = append(changed, binding{b.v, vs.current[b.v.ID]})
		}
	}
	return changed
}

// A meeting is a Var, and its value on each of the paths that meet.
type meeting struct {
	v      *ir.Var
	values []*ir.Value
}

// meetings takes the changes on each of some paths that start from the current values.
func (vs *variables) meetings(paths [][]binding) []meeting {
	var all []meeting
	index := map[*ir.Var]int{}
	for path, changes := range paths {
		for _, b := range changes {
			i, met := index[b.v]
			if !met {
				i = len(all)
				index[b.v] = i
				all = append(all, meeting{b.v, make([]*ir.Value, len(paths))})
				for p := range paths {
					all[i].values[p] = vs.current[b.v.ID]
				}
			}
			all[i].values[path] = b.value
		}
	}
	return all
}
