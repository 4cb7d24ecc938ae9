package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// A call is a call of a built-in function, whose arguments have been computed.
type call struct {
	*typed.Builtin
	args []value
}

// kind returns the kind of the components of argument i.
func (c call) kind(i int) types.Kind { return c.Args[i].Type().Scalar() }

func (c call) scalar(i int) *ir.Value { return c.args[i].parts[0] }

// pointee returns the place that argument i points to.
func (c call) pointee(i int) place { return pointee(c.scalar(i), c.Args[i].Type()) }

// byComponent calls f with one component of each argument at a time.
func (c call) byComponent(f func(x []*ir.Value) *ir.Value) value {
	return vector(c.Type().Width(), func(i int) *ir.Value { return f(componentOf(c.args, i)) })
}

func componentOf(args []value, i int) []*ir.Value {
	x := make([]*ir.Value, len(args))
	for j, arg := range args {
		x[j] = arg.parts[i]
	}
	return x
}

var classes = [...]func(*lowerer, call) value{
	typed.WorkItem:     (*lowerer).workItem,
	typed.Math:         (*lowerer).math,
	typed.Integer:      (*lowerer).integer,
	typed.Common:       (*lowerer).math,
	typed.Geometric:    (*lowerer).geometric,
	typed.Relational:   (*lowerer).relational,
	typed.VectorData:   (*lowerer).vectorData,
	typed.Sync:         (*lowerer).synchronize,
	typed.Async:        (*lowerer).async,
	typed.Atomic:       (*lowerer).atomic,
	typed.Shuffle:      (*lowerer).shuffle,
	typed.Image:        (*lowerer).image,
	typed.AddressSpace: (*lowerer).addressSpace,
}

func (l *lowerer) builtin(e *typed.Builtin) value {
	return classes[e.Class](l, call{Builtin: e, args: l.exprs(e.Args)})
}

func (l *lowerer) printf(e *typed.Printf) value {
	in := &ir.Instr{Op: ir.Print}
	for _, p := range e.Pieces {
		piece := ir.Piece{Text: p.Text, Verb: p.Verb, Flags: p.Flags, Width: p.Width, Precision: p.Precision}
		if p.Arg != nil {
			piece.Count = p.Arg.Type().Width()
			piece.Bits = int(p.Arg.Type().Scalar().Bits())
			in.Args = append(in.Args, l.expr(p.Arg).parts...)
		}
		in.Format = append(in.Format, piece)
	}
	l.exprs(e.Unused)
	l.Emit(in)
	return scalar(l.Int(ir.I32, 0))
}
