package check

import (
	"cmp"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/signature"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// expr checks an expression. The result is a typed.Place if x is an lvalue, and else a typed.Expr.
func (c *checker) expr(x syntax.Expr) typed.Node {
	switch x := x.(type) {
	case *syntax.Ident:
		return c.ident(x)
	case *syntax.IntLit:
		return c.intLit(x)
	case *syntax.FloatLit:
		return c.floatLit(x)
	case *syntax.CharLit:
		return constOf(x, intType, uint64(x.Value))
	case *syntax.BoolLit:
		return boolConst(x, x.Value)
	case *syntax.StringLit:
		return c.stringLit(x, x.Value)
	case *syntax.Paren:
		return c.expr(x.X)
	case *syntax.Unary:
		return c.unary(x)
	case *syntax.Postfix:
		return c.increment(x, x.Op, x.X, true)
	case *syntax.Binary:
		return c.binaryExpr(x)
	case *syntax.Assign:
		return c.assign(x)
	case *syntax.Conditional:
		return c.conditional(x)
	case *syntax.Call:
		return c.call(x)
	case *syntax.Index:
		return c.index(x)
	case *syntax.Member:
		return c.member(x)
	case *syntax.Cast:
		return c.cast(x)
	case *syntax.VectorLit:
		return c.vectorLit(x)
	case *syntax.CompoundLit:
		return c.compoundLit(x)
	case *syntax.TypeQuery:
		return c.typeQuery(x)
	case *syntax.Offsetof:
		return c.offsetof(x)
	case *syntax.GenericSelection:
		return c.genericSelection(x)
	case *syntax.StmtExpr:
		return c.stmtExpr(x)
	}
	return c.refuse(x, "expected expression")
}

// value checks an expression whose value is needed.
func (c *checker) value(x syntax.Expr) typed.Expr { return c.load(c.expr(x)) }

// discarded checks an expression whose value is not.
func (c *checker) discarded(x syntax.Expr) typed.Expr {
	n := c.expr(x)
	if p, ok := n.(*typed.Deref); ok && p.T.Kind == types.Void {
		return c.convert(p.Pointer, voidType)
	}
	return c.load(n)
}

func unparen(x syntax.Expr) syntax.Expr {
	for {
		p, ok := x.(*syntax.Paren)
		if !ok {
			return x
		}
		x = p.X
	}
}

// load returns the value of a node: what a place holds, or a pointer to an array's first element.
func (c *checker) load(n typed.Node) typed.Expr {
	p, isPlace := n.(typed.Place)
	if !isPlace {
		return n.(typed.Expr)
	}
	t := p.Type()
	switch {
	case t.Kind == types.Invalid:
		return invalid(p)
	case t.Kind == types.Array:
		return c.address(p, p, types.PointerTo(t.Elem))
	case !t.IsComplete():
		return c.refuse(p, "incomplete type '%s' where a complete type is required", t)
	case t.Is(types.Atomic):
		return c.refuse(p, "an object of type '%s' can only be accessed through the atomic functions", t)
	case !c.usableHalf(t) && !isComponent(p):
		return c.refuse(p, "loading directly from pointer to type '%s' requires %s. Use vector data load builtin functions instead", t, fp16)
	}
	switch p := p.(type) {
	case *typed.Components:
		return swizzleOf(p, c.load(p.X), p.Indices)
	case *typed.Temp:
		if !p.Init.Zero {
			c.dropLocal(p.Var)
			return p.Init.Parts[0].Value
		}
	}
	return c.values.Fold(&typed.Load{ExprOf: exprOf(p, t.Unqualified()), From: p})
}

func isComponent(p typed.Place) bool {
	_, ok := p.(*typed.Components)
	return ok
}

// dropLocal forgets a temporary that turned out not to be needed.
func (c *checker) dropLocal(v *typed.Var) {
	if c.body == nil {
		return
	}
	if n := len(c.body.Locals); n > 0 && c.body.Locals[n-1] == v {
		c.body.Locals = c.body.Locals[:n-1]
	}
}

// temp returns a new private variable that is set where the node is reached.
func (c *checker) temp(at positioned, name string, t *types.Type, init *typed.Init) *typed.Temp {
	t = t.With(types.Private, t.Qualifiers)
	v := &typed.Var{Name: name, Pos: at.Pos(), Type: t, Align: t.Align()}
	c.addLocal(v)
	return &typed.Temp{PlaceOf: placeOf(at, t), Var: v, Init: init}
}

// materialize returns a node as a place, so that a part of it can be named.
func (c *checker) materialize(n typed.Node) typed.Place {
	if p, ok := n.(typed.Place); ok && !isComponent(p) {
		return p
	}
	t := c.temp(n, "temporary", n.Type().Unqualified(), wholeInit(c.load(n)))
	c.rvalues[t] = true
	return t
}

// hold computes x once into a new variable. It returns the statement that does so, and a
// function that reads the variable.
func (c *checker) hold(x typed.Expr) (typed.Stmt, func() typed.Expr) {
	if !x.Type().IsComplete() || isOpaque(x.Type()) {
		x = c.refuse(x, "a value of type '%s' cannot be used here", x.Type())
	}
	t := c.temp(x, "temporary", x.Type(), wholeInit(x))
	read := func() typed.Expr {
		return &typed.Load{ExprOf: exprOf(x, x.Type()), From: &typed.VarRef{PlaceOf: t.PlaceOf, Var: t.Var}}
	}
	return &typed.Declare{StmtAt: stmtAt(x), Var: t.Var, Init: t.Init}, read
}

// sequence returns the expression that runs some statements and then yields value.
func sequence(value typed.Expr, first ...typed.Stmt) typed.Expr {
	return &typed.StmtExpr{ExprOf: exprOf(value, value.Type()), Body: &typed.Block{StmtAt: stmtAt(value), List: first}, Value: value}
}

func (c *checker) ident(x *syntax.Ident) typed.Node {
	sym := c.scope.lookup(x.Name)
	switch {
	case sym == nil:
		return c.undeclared(x)
	case sym.variable != nil:
		return &typed.VarRef{PlaceOf: placeOf(x, sym.variable.Type), Var: sym.variable}
	case sym.static != nil:
		ref := &typed.VarRef{PlaceOf: placeOf(x, sym.static.Type), Var: sym.static.Var}
		if c.unevaluated == 0 {
			sym.static.refs = append(sym.static.refs, ref)
		}
		return ref
	case sym.sampler != nil:
		s := *sym.sampler
		s.At = x.Pos()
		return &s
	case sym.enumerator != nil:
		return constOf(x, sym.enumerator.T, sym.enumerator.Bits)
	case sym.typedef != nil:
		return c.refuse(x, "unexpected type name '%s': expected expression", x.Name)
	}
	return c.refuse(x, "taking address of function is not allowed")
}

func (c *checker) undeclared(x *syntax.Ident) typed.Node {
	bits, isMemoryConstant := memoryConstants[x.Name]
	switch {
	case isMemoryConstant && c.Version >= 200:
		return constOf(x, intType, bits)
	case c.body != nil && (x.Name == "__func__" || x.Name == "__FUNCTION__" || x.Name == "__PRETTY_FUNCTION__"):
		return c.stringLit(x, c.body.Name)
	case signature.Lookup(x.Name) != nil:
		return c.refuse(x, "taking address of function is not allowed")
	case c.refuseByName(x, x.Name):
		return invalid(x)
	}
	return c.refuse(x, "use of undeclared identifier '%s'", x.Name)
}

const notIntegerConstant = "expression is not an integer constant expression"

// integerConstant returns the value of x, or nil after reporting the message.
func (c *checker) integerConstant(x syntax.Expr, message string) *typed.Const {
	return c.constantOf(c.value(x), message)
}

func (c *checker) constantOf(x typed.Expr, message string) *typed.Const {
	if n := c.knownInteger(x); n != nil || anyInvalid(x) {
		return n
	}
	c.errorf(x, "%s", message)
	return nil
}

// knownInteger returns the value of x if it is an integer constant, and else nil.
func (c *checker) knownInteger(x typed.Expr) *typed.Const {
	if !x.Type().Kind.IsInteger() {
		return nil
	}
	v, ok := c.values.Eval(x)
	if !ok {
		return nil
	}
	return constOf(x, x.Type(), v.Lanes[0])
}

func isNegative(n *typed.Const) bool { return n.T.Kind.IsSigned() && int64(n.Bits) < 0 }

// fits reports whether an integer of kind k can hold n.
func fits(n *typed.Const, k types.Kind) bool {
	return constant.Wrap(k, n.Bits) == n.Bits && isNegative(n) == (k.IsSigned() && int64(n.Bits) < 0)
}

func (c *checker) typeQuery(x *syntax.TypeQuery) typed.Expr {
	var t *types.Type
	var align int64
	if x.Type != nil {
		t = c.typeName(x.Type)
	} else {
		c.unevaluated++
		n := c.expr(x.X)
		c.unevaluated--
		t = n.Type()
		if ref, ok := n.(*typed.VarRef); ok {
			align = ref.Var.Align
		}
	}
	switch {
	case t.Kind == types.Invalid:
		return invalid(x)
	case x.Op == token.VecStep && !t.Scalar().IsArithmetic() && t.Kind != types.Void:
		return c.refuse(x, "'vec_step' requires built-in scalar or vector type, '%s' invalid", t)
	case x.Op == token.VecStep:
		return constOf(x, intType, uint64(t.Size()/t.Scalar().Size()))
	case !t.IsComplete():
		return c.refuse(x, "invalid application of '%s' to an incomplete type '%s'", x.Op, t)
	case x.Op == token.Sizeof:
		return constOf(x, sizeType, uint64(t.Size()))
	}
	return constOf(x, sizeType, uint64(max(align, t.Align())))
}

func (c *checker) offsetof(x *syntax.Offsetof) typed.Expr {
	t := c.typeName(x.Type)
	var offset int64
	for _, d := range x.Path {
		switch {
		case t.Kind == types.Invalid:
		case d.Field != "" && t.IsRecord():
			path := c.fieldPath(d, t, d.Field)
			t = invalidType
			for _, f := range path {
				offset += f.Offset
				t = f.Type
			}
		case d.Field == "" && t.Kind == types.Array:
			n := c.integerConstant(d.Index, notIntegerConstant)
			if n == nil {
				return invalid(x)
			}
			t = t.Elem
			offset += int64(n.Bits) * t.Size()
		default:
			return c.refuse(d, "offsetof requires struct, union, or array type, '%s' invalid", t)
		}
	}
	if t.Kind == types.Invalid {
		return invalid(x)
	}
	return constOf(x, sizeType, uint64(offset))
}

func (c *checker) genericSelection(x *syntax.GenericSelection) typed.Node {
	t := c.typeOf(x.X)
	if t.Kind == types.Array {
		t = types.PointerTo(t.Elem)
	}
	var chosen, fallback syntax.Expr
	for _, option := range x.Cases {
		match := &fallback
		if option.Type != nil {
			match = &chosen
			if !identical(c.typeName(option.Type), t.Unqualified()) {
				continue
			}
		}
		if *match != nil {
			return c.refuse(option.Value, "more than one generic association is compatible with type '%s'", t)
		}
		*match = option.Value
	}
	chosen = cmp.Or(chosen, fallback)
	for _, option := range x.Cases {
		if option.Value != chosen {
			c.typeOf(option.Value)
		}
	}
	switch {
	case t.Kind == types.Invalid:
		return invalid(x)
	case chosen == nil:
		return c.refuse(x, "controlling expression type '%s' not compatible with any generic association type", t)
	}
	return c.expr(chosen)
}
