package lower

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

// exactOps are the functions that are one operation and round nothing, in halves too.
var exactOps = map[string]ir.Op{
	"fmin": ir.FMin, "min": ir.FMin, "fmax": ir.FMax, "max": ir.FMax, "fabs": ir.FAbs, "copysign": ir.CopySign,
	"floor": ir.Floor, "ceil": ir.Ceil, "trunc": ir.Trunc, "rint": ir.Rint,
}

// math lowers a math or a common function.
func (l *lowerer) math(c call) value {
	last := len(c.args) - 1
	if c.Args[last].Type().Kind == types.Pointer {
		return l.mathWithPointer(c, c.pointee(last))
	}
	k := c.precision()
	return c.byComponent(func(x []*ir.Value) *ir.Value {
		switch {
		case exactOps[c.Name] != 0:
			return l.Op(exactOps[c.Name], x...)
		case c.Name == "clamp":
			return l.Op(ir.FMin, l.Op(ir.FMax, x[0], x[1]), x[2])
		case c.Name == "sqrt":
			return l.fit(l.flagged(ir.Sqrt, floatFlags(k, false), x...), k)
		case c.Name == "fma" && k != types.Half: // A half's would round twice.
			return l.Op(ir.FMA, x...)
		}
		return l.callNamed(c, x, c.Type().Scalar())[0]
	})
}

// precision returns the kind of floats that a function works in.
func (c call) precision() types.Kind {
	if c.Type().Scalar().IsFloat() {
		return c.Type().Scalar()
	}
	return c.kind(0)
}

func (l *lowerer) mathWithPointer(c call, to place) value {
	var stored value
	result := vector(c.Type().Width(), func(i int) *ir.Value {
		results := l.callNamed(c, componentOf(c.args[:len(c.args)-1], i), c.Type().Scalar(), to.t.Scalar())
		stored.parts = append(stored.parts, results[1])
		return results[0]
	})
	l.store(to, stored)
	return result
}

func (l *lowerer) geometric(c call) value {
	kinds := slices.Repeat([]types.Kind{c.Type().Scalar()}, c.Type().Width())
	return value{parts: l.callNamed(c, allParts(c.args), kinds...)}
}

func (l *lowerer) callNamed(c call, args []*ir.Value, results ...types.Kind) []*ir.Value {
	resultTypes := make([]ir.Type, len(results))
	for i, k := range results {
		resultTypes[i] = typeOf(k)
	}
	in := &ir.Instr{Op: ir.Call, Name: c.Name, Args: args, Flags: floatFlags(c.precision(), c.Contract)}
	values := l.Emit(in, resultTypes...)
	return vector(len(values), func(i int) *ir.Value { return l.fit(values[i], results[i]) }).parts
}
