package check

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/signature"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

func (c *checker) call(x *syntax.Call) typed.Expr {
	name, isName := unparen(x.Func).(*syntax.Ident)
	var sym *symbol
	if isName {
		sym = c.scope.lookup(name.Name)
	}
	switch {
	case !isName || sym != nil && sym.functions == nil:
		callee := c.expr(x.Func)
		if anyInvalid(callee) {
			return invalid(x)
		}
		return c.refuse(x, "called object type '%s' is not a function or function pointer", callee.Type())
	case sym != nil:
		return c.resolve(x, name.Name, sym.functions)
	}
	if special := c.specialCall(x, name.Name); special != nil {
		return special
	}
	return c.resolve(x, name.Name, nil)
}

func (c *checker) arguments(list []syntax.Expr) []typed.Expr {
	args := make([]typed.Expr, len(list))
	for i, arg := range list {
		args[i] = c.value(arg)
	}
	return args
}

// describe returns what overload resolution needs to know of the arguments.
func (c *checker) describe(args []typed.Expr) []signature.Arg {
	described := make([]signature.Arg, len(args))
	for i, arg := range args {
		_, isConst := arg.(*typed.Const)
		described[i] = signature.Arg{Type: arg.Type(), Constant: isConst && arg.Type().Kind.IsInteger(), Null: c.isNull(arg)}
	}
	return described
}

// resolve calls the best among the user's functions of that name and the built-ins.
func (c *checker) resolve(x *syntax.Call, name string, own []*function) typed.Expr {
	builtins := signature.Lookup(name)
	if own == nil && builtins == nil {
		if !c.refuseByName(x, name) {
			c.errorf(x, "use of undeclared identifier '%s'", name)
		}
		return invalid(x)
	}
	args := c.arguments(x.Args)
	if anyInvalid(args...) {
		return invalid(x)
	}
	described := c.describe(args)
	var candidates []*signature.Overload
	for _, f := range own {
		candidates = append(candidates, &f.signature)
	}
	for _, o := range builtins {
		hidden := slices.ContainsFunc(own, func(f *function) bool { return f.Body != nil && sameParameters(&f.signature, o) })
		if c.provides(o) && !hidden {
			candidates = append(candidates, o)
		}
	}
	best := signature.Resolve(candidates, described)
	isPlain := len(own) == 1 && !own[0].overloadable
	switch {
	case len(best) == 1 && best[0].Name != "":
		return c.builtinCall(x, best[0], args, described)
	case len(best) == 1:
		return c.userCall(x, own[slices.Index(candidates, best[0])], args)
	case isPlain:
		return c.userCall(x, own[0], args)
	}
	if anywhere := signature.Resolve(builtins, described); len(anywhere) == 1 && !c.provides(anywhere[0]) {
		return c.refuse(x, "no matching function for call to '%s': it requires %s", name, c.lacks(anywhere[0]))
	}
	if len(best) == 0 {
		return c.noMatch(x, name, candidates, described)
	}
	c.errorf(x, "call to '%s' is ambiguous", name)
	for _, o := range best[:min(len(best), maxCandidateNotes)] {
		c.log.Notef(x.Pos(), "candidate function: %s", o.Spell(name))
	}
	return invalid(x)
}

const maxCandidateNotes = 4

func sameParameters(a, b *signature.Overload) bool {
	return slices.EqualFunc(a.Params, b.Params, func(a, b signature.Param) bool { return types.Same(a.Type, b.Type) })
}

func (c *checker) provides(o *signature.Overload) bool { return c.lacks(o) == "" }

// lacks names what the device would need to have a built-in, or is empty if it has it.
func (c *checker) lacks(o *signature.Overload) string {
	if c.Version < o.Since {
		return "OpenCL C " + (&Config{Version: o.Since}).versionName()
	}
	for _, extension := range o.Needs {
		if !c.Supported[extension] {
			return extension
		}
	}
	return ""
}

// noMatch reports a call that no overload can take, and why if that is plain.
func (c *checker) noMatch(x *syntax.Call, name string, candidates []*signature.Overload, args []signature.Arg) typed.Expr {
	spelled := make([]string, len(args))
	for i, arg := range args {
		spelled[i] = arg.Type.String()
	}
	c.errorf(x, "no matching function for call to '%s' with arguments (%s)", name, strings.Join(spelled, ", "))
	notes := 0
	for _, o := range candidates {
		if i := onlyMisfit(o, args); i >= 0 && notes < maxCandidateNotes {
			notes++
			c.log.Notef(x.Args[i].Pos(), "candidate function not viable: %s", o.Spell(name))
		}
	}
	return invalid(x)
}

// onlyMisfit returns the index of the one argument that keeps o from being called, or -1.
func onlyMisfit(o *signature.Overload, args []signature.Arg) int {
	if len(o.Params) != len(args) {
		return -1
	}
	misfit := -1
	for i, arg := range args {
		if o.Params[i].Accepts(arg) {
			continue
		}
		if misfit >= 0 {
			return -1
		}
		misfit = i
	}
	return misfit
}

// hasArguments reports whether a call has want arguments.
func (c *checker) hasArguments(x *syntax.Call, want int) bool {
	if have := len(x.Args); have < want {
		c.errorf(x, "too few arguments to function call, expected %d, have %d", want, have)
	} else if have > want {
		c.errorf(x.Args[want], "too many arguments to function call, expected %d, have %d", want, have)
	}
	return len(x.Args) == want
}

func (c *checker) userCall(x *syntax.Call, f *function, args []typed.Expr) typed.Expr {
	if !c.hasArguments(x, len(f.signature.Params)) {
		c.log.Notef(f.Pos, "'%s' declared here", f.Name)
		return invalid(x)
	}
	if !f.Result.IsComplete() && f.Result.Kind != types.Void {
		return c.refuse(x, "calling '%s' with incomplete return type '%s'", f.Name, f.Result)
	}
	for i, p := range f.signature.Params {
		args[i] = c.assignable(args[i], p.Type, passing)
	}
	call := &typed.Call{ExprOf: exprOf(x, f.Result), Func: f.Func, Args: args}
	if c.body != nil && c.unevaluated == 0 {
		c.body.calls = append(c.body.calls, call)
	}
	return call
}
