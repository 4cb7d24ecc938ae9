package check

import (
	"slices"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// context is what surrounds a statement.
type context struct {
	canBreak, canContinue bool
	inSwitch              *switchState // the one that a case label here would belong to
	inExpr                *stmtExprScope
}

// stmtExprScope is a statement expression, which a goto may leave but not enter.
type stmtExprScope struct{ outer *stmtExprScope }

// label is a label that has been defined or named.
type label struct {
	node    *typed.Label
	defined bool
	inExpr  *stmtExprScope
}

// jump is a goto.
type jump struct {
	at     syntax.At
	to     *label
	inExpr *stmtExprScope
}

func stmtAt(at positioned) typed.StmtAt { return typed.StmtAt{At: at.Pos()} }

// stmts checks the statements of a block, to whose end a pragma among them holds.
func (c *checker) stmts(list []syntax.Stmt, out *[]typed.Stmt) {
	contract := c.contract
	for _, s := range list {
		c.stmt(s, out)
	}
	c.contract = contract
}

// block checks a statement in a scope of its own.
func (c *checker) block(s syntax.Stmt) *typed.Block {
	b := &typed.Block{StmtAt: stmtAt(s)}
	c.openScope()
	c.stmts(stmtList(s), &b.List)
	c.closeScope()
	return b
}

func stmtList(s syntax.Stmt) []syntax.Stmt {
	if b, ok := s.(*syntax.Block); ok {
		return b.Stmts
	}
	return []syntax.Stmt{s}
}

// stmt appends what s becomes to out, which is a Block's List or a Clause's Body.
func (c *checker) stmt(s syntax.Stmt, out *[]typed.Stmt) {
	if c.log.Stopped() {
		return
	}
	var result typed.Stmt
	switch s := s.(type) {
	case *syntax.Declaration:
		c.declaration(s, out)
	case *syntax.StaticAssert:
		c.staticAssert(s)
	case *syntax.Pragma:
		c.pragma(s)
	case *syntax.Labeled:
		c.defineLabel(s, out)
		c.stmt(s.Body, out)
	case *syntax.Case:
		c.nestedCase(s, out)
		c.stmt(s.Body, out)
	case *syntax.Block:
		result = c.block(s)
	case *syntax.ExprStmt:
		result = &typed.Eval{StmtAt: stmtAt(s), X: c.discarded(s.X)}
	case *syntax.If:
		result = c.ifStmt(s)
	case *syntax.Switch:
		result = c.switchStmt(s)
	case *syntax.While:
		result = &typed.Loop{StmtAt: stmtAt(s), Cond: c.loopHead(s.Cond, c.condition), Body: c.loopBody(s.Body)}
	case *syntax.DoWhile:
		result = &typed.Loop{StmtAt: stmtAt(s), Body: c.loopBody(s.Body), Cond: c.loopHead(s.Cond, c.condition), BodyFirst: true}
	case *syntax.For:
		result = c.forStmt(s, out)
	case *syntax.Goto:
		to := c.label(s.Label)
		c.body.gotos = append(c.body.gotos, jump{s.At, to, c.body.inExpr})
		result = &typed.Goto{StmtAt: stmtAt(s), Target: to.node}
	case *syntax.Break:
		if !c.body.canBreak {
			c.errorf(s, "'break' statement not in loop or switch statement")
		}
		result = &typed.Break{StmtAt: stmtAt(s)}
	case *syntax.Continue:
		if !c.body.canContinue {
			c.errorf(s, "'continue' statement not in loop statement")
		}
		result = &typed.Continue{StmtAt: stmtAt(s)}
	case *syntax.Return:
		result = c.returnStmt(s, out)
	}
	if result != nil {
		*out = append(*out, result)
	}
}

// condition checks what an if or a loop decides by.
func (c *checker) condition(x syntax.Expr) typed.Expr {
	v := c.value(x)
	if !anyInvalid(v) && !isScalar(v.Type()) {
		return c.refuse(x, "statement requires expression of scalar type ('%s' invalid)", v.Type())
	}
	return c.convert(v, boolType)
}

func (c *checker) ifStmt(s *syntax.If) typed.Stmt {
	c.openScope()
	defer c.closeScope()
	result := &typed.If{StmtAt: stmtAt(s), Cond: c.condition(s.Cond), Then: c.block(s.Then)}
	if s.Else != nil {
		result.Else = c.block(s.Else)
	}
	return result
}

// loopHead checks a loop's condition or step, which may be nil. Compilers disagree on which loop a
// break in a statement expression there would leave, so it may leave none.
func (c *checker) loopHead(x syntax.Expr, check func(syntax.Expr) typed.Expr) typed.Expr {
	if x == nil {
		return nil
	}
	outer := c.body.context
	defer func() { c.body.context = outer }()
	c.body.canBreak = false
	c.body.canContinue = false
	return check(x)
}

func (c *checker) loopBody(s syntax.Stmt) *typed.Block {
	outer := c.body.context
	defer func() { c.body.context = outer }()
	c.body.canBreak = true
	c.body.canContinue = true
	return c.block(s)
}

func (c *checker) forStmt(s *syntax.For, out *[]typed.Stmt) typed.Stmt {
	c.openScope()
	defer c.closeScope()
	if d, ok := s.Init.(*syntax.Declaration); ok && slices.Contains([]token.Kind{token.Static, token.Extern, token.Typedef}, d.Specs.Storage) {
		c.errorf(d, "declaration of non-local variable in 'for' loop")
	}
	if s.Init != nil {
		c.stmt(s.Init, out)
	}
	return &typed.Loop{
		StmtAt: stmtAt(s), Cond: c.loopHead(s.Cond, c.condition), Post: c.loopHead(s.Post, c.discarded), Body: c.loopBody(s.Body),
		Unroll: s.Unroll,
	}
}

func (c *checker) returnStmt(s *syntax.Return, out *[]typed.Stmt) typed.Stmt {
	f := c.body
	result := &typed.Return{StmtAt: stmtAt(s)}
	switch {
	case s.X == nil && f.Result.Kind != types.Void && f.Result.Kind != types.Invalid:
		c.errorf(s, "non-void function '%s' should return a value", f.Name)
	case s.X == nil:
	case f.Result.Kind == types.Void:
		v := c.value(s.X)
		if v.Type().Kind != types.Void && !anyInvalid(v) {
			c.errorf(s, "void function '%s' should not return a value", f.Name)
		}
		*out = append(*out, &typed.Eval{StmtAt: stmtAt(s), X: v})
	default:
		result.Value = c.assignable(c.value(s.X), f.Result, returning)
	}
	return result
}

func (c *checker) label(name string) *label {
	if c.body.labels[name] == nil {
		c.body.labels[name] = &label{node: &typed.Label{Name: name}}
	}
	return c.body.labels[name]
}

func (c *checker) defineLabel(s *syntax.Labeled, out *[]typed.Stmt) {
	l := c.label(s.Label)
	if l.defined {
		c.errorf(s, "redefinition of label '%s'", s.Label)
		c.log.Notef(l.node.At, "previous definition is here")
		return
	}
	l.node.At = s.Pos()
	l.defined = true
	l.inExpr = c.body.inExpr
	*out = append(*out, l.node)
	c.body.labelled[out] = true
}

// resolveLabels checks the gotos of a function whose body has ended.
func (c *checker) resolveLabels() {
	for _, j := range c.body.gotos {
		c.body.HasLabels = true
		from := j.inExpr
		for from != nil && from != j.to.inExpr {
			from = from.outer
		}
		if !j.to.defined {
			c.errorf(j.at, "use of undeclared label '%s'", j.to.node.Name)
		} else if from != j.to.inExpr {
			c.errorf(j.at, "cannot jump from this goto statement into a statement expression")
		}
	}
	if c.body.HasLabels {
		return
	}
	for list := range c.body.labelled {
		*list = slices.DeleteFunc(*list, func(s typed.Stmt) bool {
			_, isLabel := s.(*typed.Label)
			return isLabel
		})
	}
}

func (c *checker) stmtExpr(x *syntax.StmtExpr) typed.Expr {
	if c.body == nil {
		return c.refuse(x, "statement expression not allowed at file scope")
	}
	outer := c.body.context
	c.body.inSwitch = nil
	c.body.inExpr = &stmtExprScope{outer.inExpr}
	b := c.block(x.Body)
	c.body.context = outer

	result := &typed.StmtExpr{ExprOf: exprOf(x, voidType), Body: b}
	if !endsInExpression(x.Body.Stmts) || c.log.Stopped() {
		return result
	}
	last := b.List[len(b.List)-1].(*typed.Eval).X
	switch t := last.Type(); {
	case isOpaque(t):
		return c.refuse(last, "a statement expression cannot yield a value of type '%s'", t)
	case t.Kind != types.Void:
		b.List = b.List[:len(b.List)-1]
		result.T = t
		result.Value = last
	}
	return result
}

// endsInExpression reports whether the last statement that is not empty is an expression.
func endsInExpression(list []syntax.Stmt) bool {
	for _, s := range slices.Backward(list) {
		switch s := s.(type) {
		case *syntax.Empty:
			continue
		case *syntax.Labeled:
			return endsInExpression([]syntax.Stmt{s.Body})
		case *syntax.ExprStmt:
			return true
		}
		break
	}
	return false
}
