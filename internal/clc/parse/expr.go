package parse

import (
	"strings"

	"github.com/climage/climage/internal/clc/scan"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

const (
	noBlocks   = "blocks, which enqueue kernels on the device, are not supported"
	noAssembly = "inline assembly is not supported"
)

func (p *parser) expression() syntax.Expr {
	defer p.leave(p.enter())
	x := p.assignment()
	for p.tok.Kind == token.Comma {
		p.wrap()
		x = &syntax.Binary{At: syntax.At(p.advance().Pos), Op: token.Comma, X: x, Y: p.assignment()}
	}
	return x
}

func (p *parser) assignment() syntax.Expr {
	x := p.conditional()
	if !p.tok.Kind.IsAssignment() {
		return x
	}
	p.wrap()
	defer p.leave(p.enter())
	op := p.advance()
	return &syntax.Assign{At: syntax.At(op.Pos), Op: op.Kind, X: x, Y: p.assignment()}
}

func (p *parser) conditional() syntax.Expr {
	x := p.binary(1)
	if p.tok.Kind != token.Question {
		return x
	}
	p.wrap()
	defer p.leave(p.enter())
	c := &syntax.Conditional{At: syntax.At(p.advance().Pos), Cond: x}
	if p.tok.Kind != token.Colon {
		c.Then = p.expression()
	}
	p.expect(token.Colon, "")
	c.Else = p.conditional()
	return c
}

// binary parses operators of the given precedence and above.
func (p *parser) binary(least int) syntax.Expr {
	defer p.leave(p.enter())
	x := p.unary()
	for p.tok.Kind.Precedence() >= least {
		p.wrap()
		op := p.advance()
		x = &syntax.Binary{At: syntax.At(op.Pos), Op: op.Kind, X: x, Y: p.binary(op.Kind.Precedence() + 1)}
	}
	return x
}

// unary parses a cast expression.
func (p *parser) unary() syntax.Expr {
	defer p.leave(p.enter())
	switch at := p.at(); p.tok.Kind {
	case token.Add, token.Sub, token.Not, token.Tilde, token.Mul, token.And, token.Inc, token.Dec:
		op := p.advance().Kind
		return &syntax.Unary{At: at, Op: op, X: p.unary()}
	case token.Extension:
		p.advance()
		return p.unary()
	case token.Sizeof, token.Alignof, token.VecStep:
		return p.typeQuery()
	}
	if p.atParenthesizedType() {
		return p.cast()
	}
	return p.postfix(p.primary())
}

func (p *parser) atParenthesizedType() bool {
	return p.tok.Kind == token.LParen && p.startsSpecifiers(p.peek(1))
}

func (p *parser) parenthesizedType() *syntax.TypeName {
	opener := p.advance()
	t := p.typeName()
	p.close(opener)
	return t
}

func (p *parser) typeQuery() syntax.Expr {
	q := &syntax.TypeQuery{At: p.at(), Op: p.tok.Kind}
	p.advance()
	if !p.atParenthesizedType() {
		q.X = p.unary()
		return q
	}
	at := p.at()
	t := p.parenthesizedType()
	if p.tok.Kind == token.LBrace || p.atVectorElements(t) {
		q.X = p.afterType(at, t)
	} else {
		q.Type = t
	}
	return q
}

func (p *parser) cast() syntax.Expr {
	at := p.at()
	return p.afterType(at, p.parenthesizedType())
}

// atVectorElements reports whether the parentheses of a vector literal may follow (t).
func (p *parser) atVectorElements(t *syntax.TypeName) bool {
	opensList := p.tok.Kind == token.LParen && p.peek(1).Kind != token.LBrace && !p.atParenthesizedType()
	return opensList && p.scope.typeMeaning(t.Specs, t.Declarator) != otherType
}

// afterType parses the rest of a cast, a compound literal or a vector literal.
func (p *parser) afterType(at syntax.At, t *syntax.TypeName) syntax.Expr {
	if p.tok.Kind == token.LBrace {
		return p.postfix(&syntax.CompoundLit{At: at, Type: t, Init: p.initList()})
	}
	if !p.atVectorElements(t) {
		return &syntax.Cast{At: at, Type: t, X: p.unary()}
	}
	opener := p.advance()
	elems := p.expressions()
	p.close(opener)
	if len(elems) > 1 {
		return p.postfix(&syntax.VectorLit{At: at, Type: t, Elems: elems})
	}
	operand := &syntax.Paren{At: syntax.At(opener.Pos), X: elems[0]}
	if p.scope.typeMeaning(t.Specs, t.Declarator) == unknownType {
		return &syntax.Cast{At: at, Type: t, X: p.postfix(operand)}
	}
	// In (float4)(x).y the swizzle is the literal's, as clang has it.
	return p.postfix(&syntax.Cast{At: at, Type: t, X: operand})
}

// expressions parses one or more, with commas between them.
func (p *parser) expressions() []syntax.Expr {
	var list []syntax.Expr
	for more := true; more; more = p.accept(token.Comma) {
		list = append(list, p.element())
	}
	return list
}

// element parses one expression of a list, whose depth has no bearing on that of the next.
func (p *parser) element() syntax.Expr {
	defer p.leave(p.enter())
	return p.assignment()
}

func (p *parser) postfix(x syntax.Expr) syntax.Expr {
	for {
		switch t := p.tok; t.Kind {
		case token.LBracket:
			p.advance()
			x = &syntax.Index{At: syntax.At(t.Pos), X: x, Index: p.expression()}
			p.close(t)
		case token.LParen:
			x = &syntax.Call{At: syntax.At(x.Pos()), Func: x, Args: p.arguments()}
		case token.Dot, token.Arrow:
			p.advance()
			name := p.name()
			x = &syntax.Member{At: syntax.At(name.Pos), X: x, Name: name.Text, Arrow: t.Kind == token.Arrow}
		case token.Inc, token.Dec:
			p.advance()
			x = &syntax.Postfix{At: syntax.At(t.Pos), Op: t.Kind, X: x}
		default:
			return x
		}
		p.wrap()
	}
}

func (p *parser) arguments() (args []syntax.Expr) {
	opener := p.advance()
	if p.tok.Kind != token.RParen {
		args = p.expressions()
	}
	p.close(opener)
	return args
}

func (p *parser) primary() syntax.Expr {
	switch t, at := p.tok, p.at(); t.Kind {
	case token.Ident:
		if p.scope.lookup(t.Text).isType() {
			p.failf(t.Pos, "unexpected type name '%s': expected expression", t.Text)
		}
		return &syntax.Ident{At: at, Name: p.advance().Text}
	case token.Number:
		c := scan.Number(p.advance(), p.log)
		if c.IsFloat {
			return &syntax.FloatLit{At: at, Text: c.Text, Suffix: c.Suffix}
		}
		return &syntax.IntLit{At: at, Value: c.Value, Decimal: c.Decimal, Unsigned: c.Unsigned, Longs: c.Longs}
	case token.CharLit:
		return &syntax.CharLit{At: at, Value: scan.Char(p.advance(), p.log)}
	case token.StringLit:
		return &syntax.StringLit{At: at, Value: p.strings()}
	case token.True, token.False:
		return &syntax.BoolLit{At: at, Value: p.advance().Kind == token.True}
	case token.LParen:
		return p.parenthesized()
	case token.GenericSelection:
		return p.genericSelection()
	case token.Offsetof:
		return p.offsetof()
	case token.Xor:
		p.failf(t.Pos, noBlocks)
	}
	p.failf(p.tok.Pos, "expected expression")
	return nil
}

// maxStrings bounds the bytes of all string literals, since a macro can repeat a long one at little cost.
const maxStrings = 32 << 20

func (p *parser) strings() string {
	if p.tok.Kind != token.StringLit {
		p.failf(p.tok.Pos, "expected string literal")
	}
	var b strings.Builder
	for p.tok.Kind == token.StringLit {
		p.stringBytes += len(p.tok.Text)
		if p.stringBytes > maxStrings {
			p.log.Fatalf(p.tok.Pos, "the program's strings are longer than %d MiB together", maxStrings>>20)
			panic(bailout{})
		}
		b.WriteString(scan.String(p.advance(), p.log))
	}
	return b.String()
}

func (p *parser) parenthesized() syntax.Expr {
	opener := p.advance()
	if p.atCastToUnknownType() {
		p.failf(p.tok.Pos, "unknown type name '%s'", p.tok.Text)
	}
	var x syntax.Expr
	if at := syntax.At(opener.Pos); p.tok.Kind == token.LBrace {
		x = &syntax.StmtExpr{At: at, Body: p.block()}
	} else {
		x = &syntax.Paren{At: at, X: p.expression()}
	}
	p.close(opener)
	return x
}

// atCastToUnknownType recognizes "name) operand" and "name *)" after an opening parenthesis.
func (p *parser) atCastToUnknownType() bool {
	if !p.isUndeclared(p.tok) {
		return false
	}
	switch second, third := p.peek(1).Kind, p.peek(2).Kind; second {
	case token.Mul:
		return third == token.RParen
	case token.RParen:
		return third == token.Ident || third == token.Number || third == token.LBrace
	}
	return false
}

func (p *parser) isUndeclared(t token.Token) bool {
	return t.Kind == token.Ident && p.scope.lookup(t.Text) == undeclared
}

func (p *parser) genericSelection() syntax.Expr {
	g := &syntax.GenericSelection{At: syntax.At(p.advance().Pos)}
	opener := p.expect(token.LParen, "")
	g.X = p.element()
	p.expect(token.Comma, "")
	for more := true; more; more = p.accept(token.Comma) {
		var c syntax.GenericCase
		if !p.accept(token.Default) {
			c.Type = p.typeName()
		}
		p.expect(token.Colon, "")
		c.Value = p.element()
		g.Cases = append(g.Cases, c)
	}
	p.close(opener)
	return g
}

func (p *parser) offsetof() syntax.Expr {
	o := &syntax.Offsetof{At: syntax.At(p.advance().Pos)}
	opener := p.expect(token.LParen, "")
	o.Type = p.typeName()
	p.expect(token.Comma, "")
	first := p.name()
	o.Path = append([]syntax.Designator{{At: syntax.At(first.Pos), Field: first.Text}}, p.designators()...)
	p.close(opener)
	return o
}

func (p *parser) initializer() syntax.Expr {
	if p.tok.Kind == token.LBrace {
		return p.initList()
	}
	return p.element()
}

func (p *parser) initList() *syntax.InitList {
	defer p.leave(p.enter())
	opener := p.advance()
	list := &syntax.InitList{At: syntax.At(opener.Pos)}
	for more := true; more && p.tok.Kind != token.RBrace; more = p.accept(token.Comma) {
		item := syntax.InitItem{Designators: p.designators()}
		if item.Designators != nil {
			p.expect(token.Assign, "or another designator")
		}
		item.Value = p.initializer()
		list.Items = append(list.Items, item)
	}
	p.close(opener)
	return list
}

func (p *parser) designators() (path []syntax.Designator) {
	defer p.leave(p.enter())
	for p.tok.Kind == token.Dot || p.tok.Kind == token.LBracket {
		p.wrap()
		opener := p.advance()
		d := syntax.Designator{At: syntax.At(opener.Pos)}
		if opener.Kind == token.Dot {
			d.At = p.at()
			d.Field = p.name().Text
		} else {
			d.Index, d.Last = p.constantRange()
			p.close(opener)
		}
		path = append(path, d)
	}
	return path
}

// constantRange parses a constant, or GNU's first ... last.
func (p *parser) constantRange() (first, last syntax.Expr) {
	first = p.conditional()
	if p.accept(token.Ellipsis) {
		last = p.conditional()
	}
	return first, last
}
