package check

import (
	"cmp"
	"strings"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// static is a variable in constant or global memory.
type static struct {
	*typed.Var
	external bool // other units can name it
	defined  bool
	refs     []*typed.VarRef // which the linker points to the definition
}

// declared is one declarator, with its type and all that was said about it.
type declared struct {
	*syntax.Declarator
	specs *syntax.Specifiers
	t     *types.Type // of a function, its result
	attributes
}

// declaration checks a declaration. In a function, it appends what is to be run to out.
func (c *checker) declaration(d *syntax.Declaration, out *[]typed.Stmt) {
	c.storageClass(d.Specs)
	if isAutoVariable(d) {
		c.autoVariable(d, out)
		return
	}
	base := c.specifiers(d.Specs, len(d.Declarators) == 0)
	shared := c.attributes(d.Specs.Attributes)
	if len(d.Declarators) == 0 && !base.IsRecord() && base.Enum == nil && base.Kind != types.Invalid {
		c.warnf(d, "declaration does not declare anything")
	}
	for _, declarator := range d.Declarators {
		v, function := c.declarator(d.Specs, base, shared, declarator)
		if declarator.Init != nil && (function != nil || d.Specs.Storage == token.Typedef) {
			c.errorf(declarator, "illegal initializer (only variables can be initialized)")
		}
		switch {
		case function != nil && d.Specs.Storage == token.Typedef:
			c.declare(v, v.Name, &symbol{typedef: c.refuseType(v, "a typedef of a function type is not supported")})
		case function != nil:
			c.openScope()
			params := c.parameters(function)
			c.closeScope()
			c.declareFunction(v, params)
		case d.Specs.Kernel || d.Specs.Inline || len(v.kernel) > 0:
			c.errorf(v, "'kernel', 'inline' and kernel attributes can only appear on functions")
		case d.Specs.Storage == token.Typedef:
			c.typedef(v)
		default:
			c.variable(v, nil, out)
		}
	}
}

// declarator works out a declarator's type. If it declares a function, it returns that part too.
func (c *checker) declarator(specs *syntax.Specifiers, base *types.Type, shared attributes, d *syntax.Declarator) (declared, *syntax.Function) {
	derived := d.Derived
	function, isFunction := lastDerivation(d).(*syntax.Function)
	if isFunction {
		derived = derived[:len(derived)-1]
	}
	a := c.moreAttributes(shared, d.Attributes)
	return declared{d, specs, c.derive(c.vectorized(base, a), derived), a}, function
}

func lastDerivation(d *syntax.Declarator) syntax.Derivation {
	if len(d.Derived) == 0 {
		return nil
	}
	return d.Derived[len(d.Derived)-1]
}

func (c *checker) storageClass(s *syntax.Specifiers) {
	never := s.Storage == token.Auto || s.Storage == token.Register
	notYet := c.Version < 120 && (s.Storage == token.Static || s.Storage == token.Extern)
	if (never || notYet) && !c.enabled[storageClasses] {
		c.errorf(s, "OpenCL C version %s does not support the '%s' storage class specifier", c.versionName(), s.Storage)
	}
}

// isAutoVariable reports whether d has the form "__auto_type name = value".
func isAutoVariable(d *syntax.Declaration) bool {
	_, isAuto := d.Specs.Type.(*syntax.AutoType)
	return isAuto && d.Specs.Storage != token.Typedef &&
		len(d.Declarators) == 1 && d.Declarators[0].Init != nil && len(d.Declarators[0].Derived) == 0
}

func (c *checker) autoVariable(d *syntax.Declaration, out *[]typed.Stmt) {
	declarator := d.Declarators[0]
	value := c.value(declarator.Init)
	a := c.attributes(d.Specs.Attributes, declarator.Attributes)
	c.variable(declared{declarator, d.Specs, c.specified(d.Specs, value.Type()), a}, value, out)
}

func (c *checker) typedef(d declared) {
	t := *d.t
	t.Aligned = cmp.Or(d.aligned, t.Aligned)
	c.sizeTypes[d.Name] = c.sizeTypes[t.Name]
	t.Name = d.Name
	old := c.scope.names[d.Name]
	if old == nil && c.scope.outer == nil && c.IsTypeName(d.Name) && universe()[d.Name].t != nil {
		old = &symbol{typedef: universe()[d.Name].t}
		c.sizeTypes[d.Name] = strings.HasSuffix(d.Name, "_t")
	}
	switch {
	case old == nil || old.typedef == nil:
		c.declare(d, d.Name, &symbol{typedef: &t})
	case !identical(old.typedef, &t) && t.Kind != types.Invalid:
		c.errorf(d, "typedef redefinition with different types ('%s' vs '%s')", d.t, spelledOut(old.typedef))
	}
}

// identical reports whether two types are the same, with their qualifiers and address spaces.
func identical(a, b *types.Type) bool {
	return types.Same(a, b) && a.Qualifiers == b.Qualifiers && a.Space == b.Space
}

// spelledOut returns t without the name of its typedef.
func spelledOut(t *types.Type) *types.Type {
	u := *t
	u.Name = ""
	return &u
}

// variable declares a variable. value is its initializer if that has been checked already.
func (c *checker) variable(d declared, value typed.Expr, out *[]typed.Stmt) {
	if d.t.Kind != types.Invalid {
		d.t = c.variableType(d)
	}
	v := &typed.Var{Name: d.Name, Pos: d.Pos(), Type: d.t, Align: max(d.aligned, d.t.Align())}
	switch {
	case d.t.Kind == types.Invalid:
		c.declare(d, d.Name, &symbol{variable: v})
	case d.t.Kind == types.Sampler:
		c.samplerVariable(d, value)
	case v.Static():
		c.staticVariable(d, v, value)
	default:
		c.declare(d, d.Name, &symbol{variable: v})
		init := c.variableInit(d, v, value)
		c.addLocal(v)
		if v.Type.Space == types.Private {
			*out = append(*out, &typed.Declare{StmtAt: stmtAt(d), Var: v, Init: init})
		}
	}
}

// variableType returns a variable's type with its address space, if it may be declared here.
func (c *checker) variableType(d declared) *types.Type {
	t := d.t
	lasting := c.body == nil || d.specs.Storage == token.Static || d.specs.Storage == token.Extern
	switch {
	case t.Kind == types.Image:
		return c.refuseType(d, "type '%s' can only be used as a function parameter in OpenCL", t)
	case !c.usableHalf(t):
		return c.refuseType(d, "declaring variable of type '%s' is not allowed", t)
	case isUnsized(t) && d.Init == nil && d.specs.Storage != token.Extern:
		return c.refuseType(d, "definition of variable with array type needs an explicit size or an initializer")
	case !t.IsComplete() && !isUnsized(t):
		return c.refuseType(d, "variable has incomplete type '%s'", t)
	case innermostElement(t).Kind == types.Event && (lasting || t.Space != types.NoSpace && t.Space != types.Private):
		return c.refuseType(d, "the event_t type can only be used with __private address space qualifier")
	case t.Kind == types.Sampler && (t.Space == types.Global || t.Space == types.Local):
		return c.refuseType(d, "sampler type cannot be used with the __local and __global address space qualifiers")
	case t.Kind == types.Sampler && c.body == nil && t.Space != types.Constant && !t.Is(types.Const):
		return c.refuseType(d, "global sampler requires a const or constant address space qualifier")
	case c.body != nil && d.specs.Storage == token.Static && c.Version == 120 && !c.enabled[storageClasses]:
		return c.refuseType(d, "variables in function scope cannot be declared static")
	case c.body != nil && d.specs.Storage == token.Extern && d.Init != nil:
		return c.refuseType(d, "'extern' variable cannot have an initializer")
	case t.Kind == types.Sampler && lasting:
		return t
	case lasting:
		return c.lastingType(d)
	}
	return c.automaticType(d)
}

func (c *checker) lastingType(d declared) *types.Type {
	t, allowed := d.t, "constant"
	if c.has(globalVariables) {
		t = t.With(cmp.Or(t.Space, types.Global), t.Qualifiers)
		allowed = "global or constant"
	}
	if t.Space == types.Constant || t.Space == types.Global && c.has(globalVariables) {
		return t
	}
	what := "program scope"
	if d.specs.Storage == token.Extern {
		what = "extern"
	} else if c.body != nil {
		what = "static local"
	}
	return c.refuseType(d, "%s variable must reside in %s address space", what, allowed)
}

func (c *checker) automaticType(d declared) *types.Type {
	space := cmp.Or(d.t.Space, types.Private)
	name := strings.TrimPrefix(space.String(), "__")
	switch {
	case space == types.Private:
	case space == types.Global || space == types.Generic:
		return c.refuseType(d, "function scope variable cannot be declared in %s address space", name)
	case c.body.Kernel == nil:
		return c.refuseType(d, "non-kernel function variable cannot be declared in %s address space", name)
	case c.scope != c.body.scope:
		return c.refuseType(d, "variables in the %s address space can only be declared in the outermost scope of a kernel function", name)
	case space == types.Local && d.Init != nil:
		return c.refuseType(d, "'__local' variable cannot have an initializer")
	}
	return d.t.With(space, d.t.Qualifiers)
}

// variableInit checks the initializer of v, if it has one. That may complete v's type.
func (c *checker) variableInit(d declared, v *typed.Var, value typed.Expr) *typed.Init {
	var init *typed.Init
	switch {
	case value != nil:
		init = wholeInit(value)
	case d.Init != nil:
		v.Type, init = c.initializer(v.Type, d.Init)
	default:
		return nil
	}
	unchanging := (v.Type.Is(types.Const) || v.Type.Space == types.Constant) && !v.Type.Is(types.Volatile)
	if unchanging && !init.Zero {
		if known, ok := c.values.Eval(init.Parts[0].Value); ok {
			c.values.Define(v, known)
		}
	}
	return init
}

func (c *checker) staticVariable(d declared, v *typed.Var, value typed.Expr) {
	s := c.declareStatic(d, v)
	switch {
	case s == nil || d.Init == nil && d.specs.Storage == token.Extern:
	case d.Init == nil && v.Type.Space == types.Constant:
		c.errorf(d, "variable in constant address space must be initialized")
	case d.Init == nil && s.Data == nil:
		c.allocate(s, &typed.Init{})
	case d.Init == nil:
	case s.defined:
		c.redefinition(d, d.Name, s.Pos)
	default:
		s.defined = true
		s.Pos = d.Pos()
		c.allocate(s, c.variableInit(d, s.Var, value))
	}
}

// declareStatic returns the variable that d declares, which an earlier declaration may have made.
func (c *checker) declareStatic(d declared, v *typed.Var) *static {
	hasLinkage := c.body == nil || d.specs.Storage == token.Extern
	old := c.linked[d.Name]
	if old == nil || !hasLinkage {
		sym := &symbol{static: &static{Var: v, external: hasLinkage && d.specs.Storage != token.Static}}
		c.declare(d, d.Name, sym)
		c.unit.statics = append(c.unit.statics, sym.static)
		if hasLinkage {
			c.linked[d.Name] = sym
		}
		return sym.static
	}
	if old.static == nil || !identical(old.static.Type, v.Type) {
		c.errorf(d, "redefinition of '%s' with a different type", d.Name)
		c.log.Notef(old.pos, "previous definition is here")
		return nil
	}
	c.redeclare(d, old)
	if isUnsized(old.static.Type) {
		old.static.Type = v.Type
	}
	old.static.Align = max(old.static.Align, v.Align)
	return old.static
}

// redeclare brings a name with linkage into the innermost scope, where it may be already.
func (c *checker) redeclare(d declared, sym *symbol) {
	if old := c.scope.names[d.Name]; old != nil && old != sym {
		c.redefinition(d, d.Name, old.pos)
	}
	c.scope.insert(d.Name, sym)
}

// allocate gives a static variable its initial bytes.
func (c *checker) allocate(s *static, init *typed.Init) {
	c.staticBytes += s.Type.Size()
	if c.staticBytes > MaxStaticBytes {
		c.log.Fatalf(s.Pos, "variables in constant and global memory take more than %d bytes", MaxStaticBytes)
	}
	if c.log.Stopped() || s.Type.Kind == types.Invalid {
		return
	}
	data := constant.Data{Bytes: make([]byte, s.Type.Size())}
	if culprit := c.values.Store(&data, 0, init.Parts); culprit != nil && !c.log.Failed() {
		c.errorf(culprit, "initializer element is not a compile-time constant")
	}
	s.Data = data.Bytes
	s.Relocs = data.Relocs
}

// unnamedStatic returns the place of a string or a compound literal that lasts.
func (c *checker) unnamedStatic(at positioned, name string, t *types.Type, init *typed.Init) *typed.VarRef {
	s := &static{Var: &typed.Var{Name: name, Pos: at.Pos(), Type: t, Align: t.Align()}}
	if c.unevaluated == 0 {
		c.allocate(s, init)
		c.unit.statics = append(c.unit.statics, s)
	}
	return &typed.VarRef{PlaceOf: placeOf(at, t), Var: s.Var}
}

// samplerVariable makes a name stand for a sampler constant, or for a parameter that it copies.
func (c *checker) samplerVariable(d declared, value typed.Expr) {
	sym := &symbol{variable: &typed.Var{Type: invalidType}}
	defer c.declare(d, d.Name, sym)
	if d.Init == nil {
		c.errorf(d, "a sampler must be initialized where it is declared")
		return
	}
	if value == nil {
		_, init := c.initializer(d.t, d.Init)
		if init.Zero {
			c.errorf(d, "a sampler cannot be initialized with empty braces")
			return
		}
		value = init.Parts[0].Value
	}
	switch value := value.(type) {
	case *typed.Sampler:
		value.Name = cmp.Or(value.Name, d.Name)
		if value.Name == d.Name {
			value.Decl = d.Pos()
		}
		*sym = symbol{sampler: value}
	case *typed.Load:
		sym.variable = value.From.(*typed.VarRef).Var
	}
}
