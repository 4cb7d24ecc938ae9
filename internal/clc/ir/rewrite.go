package ir

// Rewrite returns a copy of the kernel, in which replace may put other instructions in the place of any.
//
// replace is given the copy of each instruction in order, with its arguments already replaced, and
// one that holds others after those. It either returns false to keep the copy, which it may change,
// or emits what is to stand there and returns the values that stand for its results.
func Rewrite(k *Kernel, replace func(b *Builder, in *Instr) ([]*Value, bool)) *Kernel {
	out := *k
	r := rewriter{
		Builder: Builder{Kernel: &out}, replace: replace,
		values: make([]*Value, k.Values), regions: map[*Instr]*Instr{},
	}
	out.Values = 0
	out.Body = r.list(k.Body)
	return &out
}

// Copy returns an instruction like in, whose results are new and not yet numbered. values has what
// stands for each argument, by its ID.
func (in *Instr) Copy(values []*Value) *Instr {
	copied := new(*in)
	copied.Args = make([]*Value, len(in.Args))
	for i, arg := range in.Args {
		copied.Args[i] = values[arg.ID]
	}
	copied.Results = make([]*Value, len(in.Results))
	for i, result := range in.Results {
		copied.Results[i] = &Value{Type: result.Type, Def: copied}
	}
	return copied
}

type rewriter struct {
	Builder
	replace func(*Builder, *Instr) ([]*Value, bool)
	values  []*Value
	regions map[*Instr]*Instr
}

func (r *rewriter) list(old []*Instr) []*Instr {
	return r.Nested(func() {
		for _, in := range old {
			r.instr(in)
		}
	})
}

func (r *rewriter) instr(old *Instr) {
	in := old.Copy(r.values)
	for _, result := range in.Results {
		result.ID = r.Kernel.Values
		r.Kernel.Values++
	}
	if in.Op == Block || in.Op == Loop {
		r.regions[old] = in
	}
	in.Target = r.regions[old.Target]
	in.Body = r.list(old.Body)
	in.Else = r.list(old.Else)

	r.Site = in.Site
	results, replaced := r.replace(&r.Builder, in)
	if !replaced {
		results = r.Emit(in)
	}
	for i, result := range old.Results {
		r.values[result.ID] = results[i]
	}
}
