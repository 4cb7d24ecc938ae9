// Package lower turns a kernel's typed tree into IR. It inlines every call, splits vectors into
// scalars, and writes out the built-in functions that have no operation of their own.
//
// It does not optimize: each variable of the source is read and set where the source does so.
package lower

import (
	"fmt"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
)

// The limits of one kernel.
const (
	// MaxOperations bounds the nodes visited and the values made, with all calls inlined.
	MaxOperations = 1 << 21
	// MaxCalls counts each inlined copy of a call.
	MaxCalls     = 1 << 17
	MaxCallDepth = 256
	// MaxNesting bounds the expressions and statements within one another, with all calls inlined.
	MaxNesting = 1 << 15
	// MaxPrivateBytes bounds a work-item's arrays, structs and variables whose address is taken.
	MaxPrivateBytes = 512 << 10
	// MaxObjectBytes bounds any other variable. A device's own limits are lower.
	MaxObjectBytes = 1 << 30
)

// Error tells of a limit that a kernel passes.
type Error struct {
	Pos     source.Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// Kernel lowers one kernel of a linked program. Its error is an [*Error].
func Kernel(set *source.Set, fn *typed.Func, options ir.Options) (k *ir.Kernel, err error) {
	l := &lowerer{set: set, root: fn, objects: map[*typed.Var]int{}, temps: map[typed.Expr]int{}, globals: map[int]bool{}}
	l.Kernel = &ir.Kernel{Name: fn.Name, Options: options}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			panic(r)
		}
	}()
	l.kernel(fn)
	l.Kernel.Body = l.List
	return l.Kernel, nil
}

type lowerer struct {
	ir.Builder
	set  *source.Set
	root *typed.Func
	*frame

	// No function is active twice, so all its inlined copies share its variables in memory.
	objects map[*typed.Var]int
	temps   map[typed.Expr]int
	// globals are the constant objects that the program declares in global memory.
	globals map[int]bool

	privateBytes int64
	visited      int
	nesting      int
}

// fail ends the lowering, from any depth.
func (l *lowerer) fail(pos source.Pos, format string, args ...any) {
	panic(&Error{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// visit makes pos the site of what is emitted, and returns the site that held before.
func (l *lowerer) visit(pos source.Pos) (outer *ir.Site) {
	l.visited++
	if l.visited+l.Kernel.Values > MaxOperations {
		l.fail(l.root.Pos, "kernel '%s' has more than %d operations once its calls are inlined", l.root.Name, MaxOperations)
	}
	outer = l.Site
	if pos != source.NoPos {
		l.Site = l.site(pos)
	}
	return outer
}

// enter is visit for a node that holds others, and lasts until exit is given its result.
func (l *lowerer) enter(pos source.Pos) (outer *ir.Site) {
	l.nesting++
	if l.nesting > MaxNesting {
		l.fail(pos, "expressions and statements are nested more than %d deep once calls are inlined", MaxNesting)
	}
	return l.visit(pos)
}

func (l *lowerer) exit(outer *ir.Site) {
	l.nesting--
	l.Site = outer
}

func (l *lowerer) site(pos source.Pos) *ir.Site {
	pos = l.set.Use(pos)
	if l.sites[pos] == nil {
		p := l.set.Position(pos)
		l.sites[pos] = &ir.Site{File: p.File, Line: p.Line, Column: p.Column, Function: l.fn.Name, Caller: l.caller}
	}
	return l.sites[pos]
}

// An exit is the end of a Block.
type exit struct {
	block *ir.Instr
	uses  int
}

// block emits body, inside a Block if anything leaves by its exit.
func (l *lowerer) block(body func(end *exit)) {
	end := &exit{block: &ir.Instr{Op: ir.Block}}
	list := l.Nested(func() { body(end) })
	last := len(list) - 1
	if last >= 0 && list[last].Target == end.block {
		list = list[:last]
		end.uses--
	}
	if end.uses == 0 {
		l.List = append(l.List, list...)
		return
	}
	end.block.Body = list
	l.Emit(end.block)
}

func (l *lowerer) leave(end *exit) {
	end.uses++
	l.Break(end.block)
}

// count emits a loop over the I64s from first up to limit, by step.
func (l *lowerer) count(first, limit, step *ir.Value, body func(i *ir.Value)) {
	counter := l.NewVar(ir.I64, "")
	l.Set(counter, first)
	l.Region(ir.Loop, func(loop *ir.Instr) {
		i := l.Get(counter)
		l.BreakIf(l.Test(ir.LeU, limit, i), loop)
		body(i)
		l.Set(counter, l.Op(ir.Add, i, step))
	})
}
