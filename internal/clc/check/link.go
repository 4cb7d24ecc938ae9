package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// Link joins units into a program, or returns nil after an error. Their positions must be of the
// log's Set. It changes the units, so each can be linked only once.
func Link(units []*Unit, log *source.Log) *typed.Program {
	if log.Failed() {
		return nil
	}
	l := &linker{
		log: log, program: new(typed.Program), functions: map[*typed.Func]*function{},
		visits: map[*function]visit{}, matched: map[[2]*types.Record]bool{},
	}
	l.linkStatics(units)
	l.linkFunctions(units)
	for _, f := range l.program.Kernels {
		l.walk(l.functions[f], true)
	}
	for _, f := range l.program.Funcs {
		l.walk(l.functions[f], false)
	}
	if log.Failed() {
		return nil
	}
	return l.program
}

type linker struct {
	log     *source.Log
	program *typed.Program
	// functions gives each declared function its definition, or itself if there is none.
	functions map[*typed.Func]*function
	visits    map[*function]visit
	matched   map[[2]*types.Record]bool // the records of different units that have been compared
}

func (l *linker) linkStatics(units []*Unit) {
	var all []*static
	for _, u := range units {
		all = append(all, u.statics...)
	}
	defined := map[string]*typed.Var{}
	for _, s := range all {
		if s.Data == nil {
			continue
		}
		l.program.Globals = append(l.program.Globals, s.Var)
		if s.external {
			if old := defined[s.Name]; old != nil {
				l.multiplyDefined(s.Name, s.Pos, old.Pos)
			}
			defined[s.Name] = s.Var
		}
	}
	targets := map[*typed.Var]*typed.Var{}
	for _, s := range all {
		target := s.Var
		if s.Data == nil {
			target = defined[s.Name]
		}
		switch {
		case len(s.refs) == 0:
		case target == nil:
			l.log.Errorf(s.refs[0].At, "undefined reference to variable '%s'", s.Name)
		case target.Type.Space != s.Type.Space || !l.compatible(s.Type, target.Type):
			l.conflict(s.Name, s.Pos, target.Pos)
		default:
			targets[s.Var] = target
			target.AddressTaken = target.AddressTaken || s.AddressTaken
			target.Indexed = target.Indexed || s.Indexed
			for _, ref := range s.refs {
				ref.Var = target
				ref.T = target.Type
			}
		}
	}
	for _, v := range l.program.Globals {
		for i, r := range v.Relocs {
			v.Relocs[i].Target = cmp.Or(targets[r.Target], r.Target)
		}
	}
}

func (l *linker) linkFunctions(units []*Unit) {
	exported := map[string][]*function{}
	for _, u := range units {
		for _, f := range u.defined {
			l.program.Funcs = append(l.program.Funcs, f.Func)
			if f.Kernel != nil {
				l.program.Kernels = append(l.program.Kernels, f.Func)
			}
			if f.internal {
				continue
			}
			for _, old := range exported[f.Name] {
				if old.isUnique() && f.isUnique() && l.sameFunction(old, f) {
					l.multiplyDefined(f.Name, f.Pos, old.Pos)
				}
			}
			exported[f.Name] = append(exported[f.Name], f)
		}
	}
	for _, u := range units {
		for _, f := range u.functions {
			l.functions[f.Func] = l.definition(f, exported[f.Name])
		}
	}
}

// isUnique reports whether no other unit may define the function too.
func (f *function) isUnique() bool { return !f.inline || f.Kernel != nil }

// sameFunction reports whether two functions of one name have one symbol.
func (l *linker) sameFunction(a, b *function) bool {
	return !a.overloadable && !b.overloadable || l.sameParameters(a, b)
}

func (l *linker) sameParameters(a, b *function) bool {
	return slices.EqualFunc(a.Params, b.Params, func(a, b *typed.Var) bool { return l.compatible(a.Type, b.Type) })
}

// definition returns the one of the exported functions that f declares, or else f.
func (l *linker) definition(f *function, exported []*function) *function {
	if f.Body != nil || f.internal {
		return f
	}
	found := f
	for _, other := range exported {
		if l.sameFunction(f, other) && (found == f || other.isUnique()) {
			found = other
		}
	}
	if !l.sameParameters(f, found) || !l.compatible(f.Result, found.Result) {
		l.conflict(f.Name, f.Pos, found.Pos)
	}
	return found
}

func (l *linker) multiplyDefined(name string, at, previous source.Pos) {
	l.log.Errorf(at, "symbol '%s' is multiply defined", name)
	l.log.Notef(previous, "previous definition is here")
}

func (l *linker) conflict(name string, at, definition source.Pos) {
	l.log.Errorf(at, "conflicting types for '%s'", name)
	l.log.Notef(definition, "its definition is here")
}

// compatible is types.Same across units, where records are the same if their members are.
func (l *linker) compatible(a, b *types.Type) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == types.Pointer:
		return a.Elem.Space == b.Elem.Space && l.compatible(a.Elem, b.Elem)
	case a.Kind == types.Array:
		return (a.Len == b.Len || isUnsized(a) || isUnsized(b)) && l.compatible(a.Elem, b.Elem)
	case !a.IsRecord() || a.Record == b.Record:
		return types.Same(a, b)
	case !a.IsComplete() || !b.IsComplete():
		return a.Record.Tag == b.Record.Tag
	}
	pair := [2]*types.Record{a.Record, b.Record}
	if _, seen := l.matched[pair]; !seen {
		// A record may point to itself.
		l.matched[pair] = true
		l.matched[pair] = a.Size() == b.Size() && slices.EqualFunc(a.Record.Fields, b.Record.Fields, func(f, g *types.Field) bool {
			return f.Offset == g.Offset && l.compatible(f.Type, g.Type)
		})
	}
	return l.matched[pair]
}

type visit uint8

const (
	unvisited visit = iota
	entered
	left
)

// walk points the calls of f and of all that it reaches to their definitions, and refuses
// recursion. A definition may be missing only if no kernel needs it.
func (l *linker) walk(f *function, needed bool) {
	if l.visits[f] != unvisited {
		return
	}
	l.visits[f] = entered
	seen := map[*function]bool{}
	for _, call := range f.calls {
		callee := l.functions[call.Func]
		call.Func = callee.Func
		switch {
		case seen[callee]:
		case callee.Body == nil && needed:
			l.log.Errorf(call.At, "undefined reference to function '%s'", callee.Name)
		case l.visits[callee] == entered:
			l.log.Errorf(call.At, "recursive call of '%s': OpenCL C does not support recursion", callee.Name)
		default:
			l.walk(callee, needed)
		}
		seen[callee] = true
		f.Calls = min(f.Calls+1+callee.Calls, math.MaxInt32)
	}
	l.visits[f] = left
}
