package lanes

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// An instrumenter prepares a kernel for the sanitizer, before anything is optimized away.
//
// Each value gets a shadow: an I32 that is 0 where the value is set, and else the number of a
// variable that it comes from. Most shadows then fold to the constant 0, and cost nothing.
type instrumenter struct {
	// origins has the source's instruction for each Check and Shadowed one, which has a Site of its own.
	origins map[*ir.Site]*ir.Instr
	// names has the variable of each number. A number past its end stands for memory.
	names   []string
	numbers map[string]uint64

	// shadows lacks the values that are always set.
	shadows map[*ir.Value]*ir.Value
	vars    map[*ir.Var]*ir.Var
}

func instrument(k *ir.Kernel) (*ir.Kernel, *instrumenter) {
	n := &instrumenter{
		origins: map[*ir.Site]*ir.Instr{}, names: []string{"", ""}, numbers: map[string]uint64{"": 1},
		shadows: map[*ir.Value]*ir.Value{}, vars: map[*ir.Var]*ir.Var{},
	}
	return ir.Rewrite(k, n.instr), n
}

func (n *instrumenter) number(name string) uint64 {
	if n.numbers[name] == 0 {
		n.numbers[name] = uint64(len(n.names))
		n.names = append(n.names, name)
	}
	return n.numbers[name]
}

func (n *instrumenter) shadow(b *ir.Builder, v *ir.Value) *ir.Value {
	if n.shadows[v] == nil {
		return b.Int(ir.I32, 0)
	}
	return n.shadows[v]
}

// union returns the shadow of what depends on all of some values, or nil.
func (n *instrumenter) union(b *ir.Builder, values []*ir.Value) (all *ir.Value) {
	for _, v := range values {
		switch shadow := n.shadows[v]; {
		case all == nil:
			all = shadow
		case shadow != nil:
			all = b.Op(ir.MaxU, all, shadow)
		}
	}
	return all
}

func (n *instrumenter) variable(b *ir.Builder, v *ir.Var) *ir.Var {
	if n.vars[v] == nil {
		n.vars[v] = b.NewVar(ir.I32, v.Name)
	}
	return n.vars[v]
}

// siteFor returns a new Site that leads back to an instruction.
func (n *instrumenter) siteFor(in *ir.Instr) *ir.Site {
	site := new(ir.Site)
	if in.Site != nil {
		*site = *in.Site
	}
	n.origins[site] = in
	return site
}

func (n *instrumenter) check(b *ir.Builder, in *ir.Instr, found *ir.Value, details ...*ir.Value) {
	b.Emit(&ir.Instr{Op: ir.Check, Args: append([]*ir.Value{found}, details...), Site: n.siteFor(in)})
}

func (n *instrumenter) instr(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
	switch in.Op {
	case ir.Block, ir.Loop, ir.Break, ir.Note:
	case ir.Undef:
		n.shadows[in.Results[0]] = b.Bits(ir.I32, n.number(in.Name))
	case ir.Get:
		n.shadows[in.Results[0]] = b.Get(n.variable(b, in.Var))
	case ir.Set:
		b.Set(n.variable(b, in.Var), n.shadow(b, in.Args[0]))
	case ir.If, ir.Print:
		if shadow := n.union(b, in.Args); shadow != nil {
			n.check(b, in, b.Test(ir.Ne, shadow, b.Int(ir.I32, 0)), shadow)
		}
	default:
		if !in.Op.Pure() {
			return n.shadowed(b, in), true
		}
		n.pure(b, in)
	}
	return nil, false
}

func (n *instrumenter) shadowed(b *ir.Builder, in *ir.Instr) []*ir.Value {
	twin := *in
	twin.Site, twin.Flags, twin.Args, twin.Results = n.siteFor(in), in.Flags|ir.Shadowed, slices.Clone(in.Args), nil
	for _, arg := range in.Args {
		twin.Args = append(twin.Args, n.shadow(b, arg))
	}
	if in.Op == ir.Unset {
		twin.Imm = n.number(objectName(b.Kernel, in.Args[0]))
	}
	var types []ir.Type
	for _, result := range in.Results {
		types = append(types, result.Type)
	}
	if in.Op != ir.ReadImage {
		types = append(types, slices.Repeat([]ir.Type{ir.I32}, len(types))...)
	}
	results := b.Emit(&twin, types...)
	for i, shadow := range results[len(in.Results):] {
		n.shadows[results[i]] = shadow
	}
	return results[:len(in.Results)]
}

func objectName(k *ir.Kernel, pointer *ir.Value) string {
	bits, constant := pointer.Constant()
	if number := ir.Pointer(bits).Object(); constant && 0 < number && number <= len(k.Objects) {
		return k.Objects[number-1].Name
	}
	return ""
}

func (n *instrumenter) pure(b *ir.Builder, in *ir.Instr) {
	shadow := n.union(b, in.Args)
	if faulty := arithmeticFault(b, in); faulty != nil {
		if shadow != nil {
			faulty = b.Op(ir.And, faulty, b.Test(ir.Eq, shadow, b.Int(ir.I32, 0)))
		}
		n.check(b, in, faulty, in.Args...)
	}
	if shadow == nil {
		return
	}
	if in.Op == ir.Call && in.Name == "cross" {
		n.cross(b, in)
		return
	}
	switch in.Op {
	case ir.Select:
		chosen := b.Op(ir.Select, in.Args[0], n.shadow(b, in.Args[1]), n.shadow(b, in.Args[2]))
		shadow = b.Op(ir.MaxU, n.shadow(b, in.Args[0]), chosen)
	case ir.And, ir.Mul:
		shadow = n.unlessDecided(b, in, 0, shadow)
	case ir.Or:
		shadow = n.unlessDecided(b, in, ^uint64(0), shadow)
	}
	for _, result := range in.Results {
		n.shadows[result] = shadow
	}
}

// cross gives each of three results the shadow of the other two components. A fourth plays no part.
func (n *instrumenter) cross(b *ir.Builder, in *ir.Instr) {
	p, q := in.Args[:len(in.Results)], in.Args[len(in.Results):]
	for i, result := range in.Results[:3] {
		j, k := (i+1)%3, (i+2)%3
		n.shadows[result] = n.union(b, []*ir.Value{p[j], p[k], q[j], q[k]})
	}
}

// unlessDecided clears a shadow where an argument that is set has the bits which decide the result alone.
func (n *instrumenter) unlessDecided(b *ir.Builder, in *ir.Instr, bits uint64, shadow *ir.Value) *ir.Value {
	zero := b.Int(ir.I32, 0)
	for _, arg := range in.Args {
		decides := b.Op(ir.And, b.Test(ir.Eq, arg, b.Bits(arg.Type, bits)), b.Test(ir.Eq, n.shadow(b, arg), zero))
		shadow = b.Op(ir.Select, decides, zero, shadow)
	}
	return shadow
}

// arithmeticFault returns whether an operation on integers overflows or divides by zero, or nil if it cannot.
func arithmeticFault(b *ir.Builder, in *ir.Instr) *ir.Value {
	divides := ir.DivS <= in.Op && in.Op <= ir.RemU
	if !divides && in.Flags&ir.NoOverflow == 0 {
		return nil
	}
	x, y := in.Args[0], in.Args[1]
	t := x.Type
	zero := b.Int(t, 0)
	switch in.Op {
	case ir.Add:
		// The sum is less than x just if y is negative, unless it has wrapped. So too for a difference.
		return b.Op(ir.Xor, b.Test(ir.LtS, b.Op(ir.Add, x, y), x), b.Test(ir.LtS, y, zero))
	case ir.Sub:
		return b.Op(ir.Xor, b.Test(ir.LtS, x, b.Op(ir.Sub, x, y)), b.Test(ir.LtS, y, zero))
	case ir.Mul:
		signs := b.Op(ir.ShrS, b.Op(ir.Mul, x, y), b.Int(t, int64(t.Bits()-1)))
		return b.Test(ir.Ne, b.Op(ir.MulHighS, x, y), signs)
	case ir.DivS, ir.RemS:
		overflows := b.Op(ir.And, b.Test(ir.Eq, x, b.Bits(t, 1<<(t.Bits()-1))), b.Test(ir.Eq, y, b.Int(t, -1)))
		return b.Op(ir.Or, b.Test(ir.Eq, y, zero), overflows)
	case ir.DivU, ir.RemU:
		return b.Test(ir.Eq, y, zero)
	}
	return nil
}
