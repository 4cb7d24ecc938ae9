package opt

import "github.com/climage/climage/internal/clc/ir"

// countBytes makes each loop that walks a pointer carry the bytes that it has walked instead, which
// shows what the pointer points into. It takes Vars as the package leaves them, and reports whether
// there was such a loop.
func countBytes(k *ir.Kernel) bool {
	walked := map[*ir.Var]bool{}
	ir.Walk(k.Body, func(in *ir.Instr) {
		if in.Op == ir.Set && in.Args[0].Def.Op == ir.Advance && in.Args[0].Def.Args[0].Def.Var == in.Var {
			walked[in.Var] = true
		}
	})
	if len(walked) == 0 {
		return false
	}
	// starts has each pointer before its loop.
	starts := map[*ir.Var]*ir.Value{}
	*k = *ir.Rewrite(k, func(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
		switch {
		case !walked[in.Var]:
			return nil, false
		case in.Op == ir.Get:
			return b.Emit(&ir.Instr{Op: ir.Advance, Args: []*ir.Value{starts[in.Var], b.Get(in.Var)}, Imm: 1}, ir.I64), true
		case starts[in.Var] == nil:
			starts[in.Var] = in.Args[0]
			b.Set(in.Var, b.Int(ir.I64, 0))
		default:
			step := in.Args[0].Def
			bytes := step.Args[0].Def.Args[1]
			b.Set(in.Var, b.Op(ir.Add, bytes, b.Op(ir.Mul, step.Args[1], b.Bits(ir.I64, step.Imm))))
		}
		return nil, true
	})
	return true
}
