package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// A frame is one inlined copy of a function.
type frame struct {
	fn     *typed.Func
	caller *ir.Site
	depth  int
	sites  map[source.Pos]*ir.Site

	registers map[*typed.Var][]*ir.Var
	// handles holds the parameters that are images or samplers.
	handles map[*typed.Var]value
	result  place
	// updated is the innermost Update.
	updated *update

	returned, broken, continued *exit
	jumps
}

func newFrame(fn *typed.Func, caller *ir.Site, depth int) *frame {
	return &frame{
		fn: fn, caller: caller, depth: depth,
		sites: map[source.Pos]*ir.Site{}, registers: map[*typed.Var][]*ir.Var{}, handles: map[*typed.Var]value{},
	}
}

func (l *lowerer) kernel(fn *typed.Func) {
	if fn.Calls > MaxCalls {
		l.fail(fn.Pos, "kernel '%s' has more than %d calls once its calls are inlined", fn.Name, MaxCalls)
	}
	l.frame = newFrame(fn, nil, 0)
	l.visit(fn.Pos)
	l.Kernel.Site = l.Site
	for _, v := range fn.Locals {
		if v.Type.Space == types.Local {
			l.object(v)
		}
	}
	for i, v := range fn.Params {
		l.visit(v.Pos)
		l.parameter(i, v)
	}
	l.body()
}

// parameter declares a parameter of the kernel, and gives its variable the argument.
func (l *lowerer) parameter(index int, v *typed.Var) {
	p := ir.Parameter{Name: v.Name, Site: l.Site}
	switch t := v.Type; t.Kind {
	case types.Image:
		p.Kind = ir.ImageParam
		l.bind(v, value{image: index})
	case types.Sampler:
		p.Kind = ir.SamplerParam
		l.bind(v, value{sampler: &ir.Sampler{Param: index + 1, Site: l.Site}})
	case types.Pointer:
		p.Kind = ir.PointerParam
		p.Space = spaces[t.Elem.Space]
		p.Size = int(min(t.Elem.Size(), MaxObjectBytes))
		l.bind(v, scalar(l.argument(index)))
	default:
		p.Kind = ir.ValueParam
		p.Size = int(t.Size())
		l.valueParameter(index, v)
	}
	l.Kernel.Params = append(l.Kernel.Params, p)
}

func (l *lowerer) argument(index int) *ir.Value {
	return l.Value(ir.I64, &ir.Instr{Op: ir.Param, Imm: uint64(index)})
}

func (l *lowerer) valueParameter(index int, v *typed.Var) {
	number := l.newObject(v, ir.Constant)
	l.Kernel.Objects[number-1].Param = index + 1
	if !inRegisters(v) && neverWritten(v) {
		l.objects[v] = number
		return
	}
	l.bind(v, l.load(l.placeOf(number, v.Type)))
}

// bind gives a parameter its argument.
func (l *lowerer) bind(v *typed.Var, arg value) {
	if isHandle(v.Type) {
		l.handles[v] = arg
		return
	}
	l.clearPadding(v)
	l.store(l.variable(v), arg)
}

func isHandle(t *types.Type) bool { return t.Kind == types.Image || t.Kind == types.Sampler }

func (l *lowerer) call(e *typed.Call) value {
	if l.depth >= MaxCallDepth {
		l.fail(e.Pos(), "calls are nested more than %d deep", MaxCallDepth)
	}
	args := l.exprs(e.Args)
	caller := l.frame
	callee := newFrame(e.Func, l.Site, caller.depth+1)
	callee.result = l.temporary(e, "the result of "+e.Func.Name)
	l.forget(callee.result, "the result of "+e.Func.Name)

	l.frame = callee
	for i, v := range e.Func.Params {
		l.bind(v, args[i])
	}
	l.body()
	l.frame = caller
	return l.load(callee.result)
}

func (l *lowerer) body() {
	if l.fn.HasLabels {
		l.startJumps()
	}
	l.block(func(end *exit) {
		l.returned = end
		l.list(l.fn.Body.List)
	})
}
