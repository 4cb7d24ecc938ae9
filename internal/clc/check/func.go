package check

import (
	"slices"

	"github.com/climage/climage/internal/clc/signature"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// function is a function of the user's, from its first declaration on.
type function struct {
	*typed.Func
	signature    signature.Overload
	internal     bool // static
	inline       bool // its definition yields to another unit's
	overloadable bool
	calls        []*typed.Call // those that it makes
}

// body is the state of the function whose definition is being checked.
type body struct {
	*function
	scope  *scope // the outermost, which has the parameters
	labels map[string]*label
	gotos  []jump
	// labelled holds the lists that have labels, so that they can be dropped if nothing jumps.
	labelled map[*[]typed.Stmt]bool
	context
}

func (c *checker) addLocal(v *typed.Var) {
	if c.body != nil && c.unevaluated == 0 {
		c.body.Locals = append(c.body.Locals, v)
	}
}

// parameters declares a function's parameters in the innermost scope.
func (c *checker) parameters(f *syntax.Function) []*typed.Var {
	if f.Variadic {
		c.errorf(f, "invalid prototype, variadic arguments are not allowed in OpenCL")
	}
	params := make([]*typed.Var, 0, len(f.Params))
	for _, p := range f.Params {
		t := c.parameterType(p)
		if t.Kind == types.Void {
			if len(f.Params) == 1 && p.Declarator.Name == "" {
				break
			}
			t = c.refuseType(p.Declarator, "argument may not have 'void' type")
		}
		v := &typed.Var{Name: p.Declarator.Name, Pos: p.Declarator.Pos(), Type: t.With(types.Private, t.Qualifiers), Align: t.Align()}
		if v.Name != "" {
			c.declare(p.Declarator, v.Name, &symbol{variable: v})
		}
		params = append(params, v)
	}
	return params
}

func (c *checker) parameterType(p *syntax.TypeName) *types.Type {
	c.storageClass(p.Specs)
	if s := p.Specs; s.Storage != 0 && s.Storage != token.Register || s.Kernel || s.Inline {
		c.errorf(p, "invalid storage class specifier in function declarator")
	}
	d := p.Declarator
	derived := d.Derived
	// The qualifiers in a[const 4] are those of the pointer that the array becomes.
	var qualifiers []syntax.Keyword
	if array, ok := lastDerivation(d).(*syntax.Array); ok {
		qualifiers = array.Qualifiers
		derived = append(slices.Clone(derived[:len(derived)-1]), &syntax.Array{At: array.At, Len: array.Len})
	}
	a := c.attributes(p.Specs.Attributes, d.Attributes)
	t := c.derive(c.vectorized(c.specifiers(p.Specs, false), a), derived)
	if t.Kind == types.Array {
		t = c.qualify(c.pointerTo(d, t.Elem), qualifiers)
	}
	switch {
	case t.Space != types.NoSpace && t.Space != types.Private:
		return c.refuseType(d, "parameter may not be qualified with an address space")
	case !c.usableHalf(t):
		return c.refuseType(d, "declaring function parameter of type '%s' is not allowed; did you forget * ?", t)
	}
	return t
}

func (c *checker) resultType(d declared) *types.Type {
	switch t := d.t; {
	case t.Kind == types.Array:
		return c.refuseType(d, "function cannot return array type '%s'", t)
	case t.Space != types.NoSpace:
		return c.refuseType(d, "return value cannot be qualified with address space")
	case isOpaque(t) || !c.usableHalf(t):
		return c.refuseType(d, "declaring function return value of type '%s' is not allowed", t)
	}
	return d.t.Unqualified()
}

// declareFunction returns the function that d declares, which an earlier declaration may have made.
func (c *checker) declareFunction(d declared, params []*typed.Var) *function {
	f := &function{
		Func:     &typed.Func{Name: d.Name, Pos: d.Pos(), Result: c.resultType(d), Params: params},
		internal: d.specs.Storage == token.Static, inline: true, overloadable: d.overloadable,
	}
	f.signature.Result = f.Result
	for _, p := range params {
		f.signature.Params = append(f.signature.Params, signature.Param{Type: p.Type.Unqualified()})
	}
	switch {
	case d.Name == "main":
		c.errorf(d, "function cannot be called 'main'")
	case !f.overloadable && c.isBuiltin(f):
		c.errorf(d, "redeclaration of '%s' must have the 'overloadable' attribute: it is a built-in function", d.Name)
	case f.internal && c.body != nil:
		c.errorf(d, "function declared in block scope cannot have 'static' storage class")
	}
	f = c.merge(d, f)
	f.inline = f.inline && d.specs.Inline && d.specs.Storage != token.Extern
	c.kernel(d, f, params)
	return f
}

// isBuiltin reports whether a built-in function has the name and the parameters of f.
func (c *checker) isBuiltin(f *function) bool {
	return slices.ContainsFunc(signature.Lookup(f.Name), func(o *signature.Overload) bool {
		return c.provides(o) && sameParameters(&f.signature, o)
	})
}

// merge returns the earlier declaration of the function f, or else records f as new.
func (c *checker) merge(d declared, f *function) *function {
	sym := c.linked[d.Name]
	if sym == nil || sym.functions == nil {
		sym = &symbol{pos: d.Pos()}
		c.linked[d.Name] = sym
	}
	c.redeclare(d, sym)
	for _, old := range sym.functions {
		sameParams := sameParameters(&old.signature, &f.signature)
		switch {
		case !sameParams && (old.overloadable || f.overloadable):
			continue
		case !sameParams || !types.Same(old.Result, f.Result):
			c.errorf(d, "conflicting types for '%s'", d.Name)
		case f.internal && !old.internal:
			c.errorf(d, "static declaration of '%s' follows non-static declaration", d.Name)
		default:
			return old
		}
		c.log.Notef(old.Pos, "previous declaration is here")
		return f
	}
	sym.functions = append(sym.functions, f)
	c.unit.functions = append(c.unit.functions, f)
	return f
}

func (c *checker) funcDef(def *syntax.FuncDef) {
	c.storageClass(def.Specs)
	if def.Specs.Storage == token.Typedef {
		c.errorf(def, "function definition declared 'typedef'")
	}
	d, prototype := c.declarator(def.Specs, c.specifiers(def.Specs, false), c.attributes(def.Specs.Attributes), def.Declarator)
	c.openScope()
	params := c.parameters(prototype)
	inner := c.scope
	c.closeScope()
	f := c.declareFunction(d, params)
	if f.Body != nil {
		c.redefinition(d, d.Name, f.Pos)
		return
	}
	if !f.Result.IsComplete() && f.Result.Kind != types.Void {
		f.Result = c.refuseType(d, "incomplete result type '%s' in function definition", f.Result)
	}
	for _, p := range params {
		if !p.Type.IsComplete() {
			p.Type = c.refuseType(syntax.At(p.Pos), "variable has incomplete type '%s'", p.Type)
		}
		p.Align = p.Type.Align()
	}
	f.Pos = d.Pos()
	f.Params = params
	f.Body = &typed.Block{StmtAt: stmtAt(def.Body)}
	f.End = def.Body.End
	c.unit.defined = append(c.unit.defined, f)

	c.scope = inner
	c.body = &body{function: f, scope: inner, labels: map[string]*label{}, labelled: map[*[]typed.Stmt]bool{}}
	c.stmts(def.Body.Stmts, &f.Body.List)
	c.resolveLabels()
	c.body = nil
	c.closeScope()
}
