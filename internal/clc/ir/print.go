package ir

import (
	"fmt"
	"math"
	"strings"
)

// String lists the kernel's instructions, for tests and for debugging.
func (k *Kernel) String() string {
	p := printer{regions: map[*Instr]int{}}
	fmt.Fprintf(&p, "kernel %s\n", k.Name)
	for i, o := range k.Objects {
		fmt.Fprintf(&p, "object %d: %v %s, %d bytes\n", i+1, o.Space, o.Name, o.Size)
	}
	p.list(k.Body, 1)
	return p.String()
}

type printer struct {
	strings.Builder
	regions map[*Instr]int
}

func (p *printer) list(list []*Instr, depth int) {
	indent := strings.Repeat("  ", depth)
	for _, in := range list {
		if in.Op == Const {
			continue // It is shown where it is used.
		}
		fmt.Fprintf(p, "%s%s\n", indent, strings.Join(p.words(in), " "))
		p.list(in.Body, depth+1)
		if len(in.Else) > 0 {
			fmt.Fprintf(p, "%selse\n", indent)
			p.list(in.Else, depth+1)
		}
	}
}

func (p *printer) words(in *Instr) []string {
	var words []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	for _, v := range in.Results {
		add(true, "%v:%v", v, v.Type)
	}
	add(len(in.Results) > 0, "=")
	add(true, "%v", in.Op)
	if in.Op == Block || in.Op == Loop {
		p.regions[in] = len(p.regions)
		add(true, "@%d", p.regions[in])
	}
	add(in.Target != nil, "@%d", p.regions[in.Target])
	add(in.Name != "", "%s", in.Name)
	if in.Var != nil {
		add(true, "$%d(%s)", in.Var.ID, in.Var.Name)
	}
	if in.Access != nil {
		add(true, "%v.%v", in.Access.Space, in.Access.Elem)
	}
	if in.Image != nil {
		add(true, "image%d", in.Image.Image)
	}
	add(in.Imm != 0, "#%d", in.Imm)
	for _, v := range in.Args {
		add(true, "%v", v)
	}
	return words
}

func (v *Value) String() string {
	bits, constant := v.Constant()
	switch {
	case !constant:
		return fmt.Sprintf("v%d", v.ID)
	case v.Type == F32:
		return fmt.Sprintf("%vf", math.Float32frombits(uint32(bits)))
	case v.Type == F64:
		return fmt.Sprintf("%vd", math.Float64frombits(bits))
	case v.Type == I32:
		return fmt.Sprint(int32(bits))
	}
	return fmt.Sprintf("%#x", bits)
}
