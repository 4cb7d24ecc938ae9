package parse

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

// externalDeclaration returns nil for a lone semicolon, and for a pragma that means nothing.
func (p *parser) externalDeclaration() syntax.Decl {
	switch {
	case p.accept(token.Semicolon):
		return nil
	case p.tok.Kind == token.PragmaStart:
		if pragma := p.pragma(); pragma != nil {
			return pragma
		}
		return nil
	case p.tok.Kind == token.StaticAssert:
		return p.staticAssert()
	case p.atAssembly():
		p.failf(p.tok.Pos, noAssembly)
	}
	specs := p.specifiers()
	if p.accept(token.Semicolon) {
		return &syntax.Declaration{At: specs.At, Specs: specs}
	}
	first := p.declarator(named)
	function := functionOf(first)
	if function != nil && p.tok.Kind == token.LBrace {
		return p.definition(specs, first, function)
	}
	if function != nil && !slices.Contains([]token.Kind{token.Semicolon, token.Comma, token.Assign}, p.tok.Kind) {
		p.failf(p.previousEnd(), "expected function body after function declarator")
	}
	return p.declaration(specs, first, "after top level declarator")
}

// functionOf returns the parameter list of a declarator that declares a function, or nil.
func functionOf(d *syntax.Declarator) *syntax.Function {
	if len(d.Derived) == 0 {
		return nil
	}
	f, _ := d.Derived[len(d.Derived)-1].(*syntax.Function)
	return f
}

func (p *parser) definition(specs *syntax.Specifiers, d *syntax.Declarator, f *syntax.Function) syntax.Decl {
	if specs.Storage == token.Typedef {
		p.log.Errorf(d.Pos(), "function definition declared 'typedef'")
	}
	p.scope.declare(d.Name, object)
	mark := p.scope.mark()
	for _, param := range f.Params {
		p.scope.declareName(param.Specs, param.Declarator)
	}
	body := p.block()
	p.scope.restore(mark)
	return &syntax.FuncDef{At: d.At, Specs: specs, Declarator: d, Body: body}
}

func (p *parser) localDeclaration() *syntax.Declaration {
	specs := p.specifiers()
	if p.accept(token.Semicolon) {
		return &syntax.Declaration{At: specs.At, Specs: specs}
	}
	first := p.declarator(named)
	if functionOf(first) != nil && p.tok.Kind == token.LBrace {
		p.failf(p.tok.Pos, "function definition is not allowed here")
	}
	return p.declaration(specs, first, "at end of declaration")
}

// declaration parses what follows a declaration's first declarator.
func (p *parser) declaration(specs *syntax.Specifiers, d *syntax.Declarator, where string) *syntax.Declaration {
	decl := &syntax.Declaration{At: specs.At, Specs: specs}
	for {
		p.scope.declareName(specs, d)
		if p.accept(token.Assign) {
			d.Init = p.initializer()
		}
		decl.Declarators = append(decl.Declarators, d)
		if !p.accept(token.Comma) {
			p.semicolon(where)
			return decl
		}
		d = p.declarator(named)
	}
}

func (p *parser) staticAssert() *syntax.StaticAssert {
	s := &syntax.StaticAssert{At: syntax.At(p.advance().Pos)}
	opener := p.expect(token.LParen, "")
	s.Cond = p.conditional()
	if p.accept(token.Comma) {
		s.Message = p.strings()
	}
	p.close(opener)
	p.semicolon("after static_assert")
	return s
}

// naming says whether a declarator has a name.
type naming uint8

const (
	named naming = iota
	abstract
	eitherWay
)

func (p *parser) typeName() *syntax.TypeName {
	if !p.startsSpecifiers(p.tok) {
		p.failf(p.tok.Pos, "expected a type")
	}
	specs := p.specifiers()
	p.onlyType(specs)
	return &syntax.TypeName{At: specs.At, Specs: specs, Declarator: p.declarator(abstract)}
}

func (p *parser) onlyType(specs *syntax.Specifiers) {
	if specs.Storage != 0 {
		p.log.Errorf(specs.Pos(), "type name does not allow storage class to be specified")
	}
	if specs.Inline || specs.Kernel {
		p.log.Errorf(specs.Pos(), "type name does not allow function specifier to be specified")
	}
}

func (p *parser) declarator(n naming) *syntax.Declarator {
	d := &syntax.Declarator{}
	d.Derived = p.derivations(d, n)
	d.Attributes = append(d.Attributes, p.attributes()...)
	if p.tok.Kind == token.Asm {
		p.failf(p.tok.Pos, noAssembly)
	}
	return d
}

// derivations parses a declarator, or the part of one that is in parentheses. It sets d's name.
func (p *parser) derivations(d *syntax.Declarator, n naming) []syntax.Derivation {
	defer p.leave(p.enter())
	var pointers, suffixes, inner []syntax.Derivation
	d.Attributes = append(d.Attributes, p.attributes()...)
	for p.tok.Kind == token.Mul {
		p.wrap()
		pointers = append(pointers, &syntax.Pointer{At: syntax.At(p.advance().Pos), Qualifiers: p.qualifiers(d)})
	}
	d.At = p.at()
	switch {
	case p.tok.Kind == token.Xor:
		p.failf(p.tok.Pos, noBlocks)
	case p.tok.Kind == token.Ident && n != abstract:
		d.Name = p.advance().Text
	case p.tok.Kind == token.LParen && (n == named || !p.atParameters()):
		opener := p.advance()
		inner = p.derivations(d, n)
		p.close(opener)
	case n == named:
		p.failf(p.tok.Pos, "expected identifier or '('")
	}
	for p.tok.Kind == token.LBracket || p.tok.Kind == token.LParen {
		p.wrap()
		if p.tok.Kind == token.LBracket {
			suffixes = append(suffixes, p.array(d))
		} else {
			suffixes = append(suffixes, p.parameters())
		}
	}
	slices.Reverse(suffixes)
	return slices.Concat(pointers, suffixes, inner)
}

// atParameters tells the parameters of a declarator with no name from parentheses that group.
func (p *parser) atParameters() bool {
	next := p.peek(1)
	return next.Kind == token.RParen || next.Kind != token.Attribute && p.startsSpecifiers(next)
}

// qualifiers parses those of a pointer or an array. Attributes among them go to d.
func (p *parser) qualifiers(d *syntax.Declarator) (list []syntax.Keyword) {
	for {
		d.Attributes = append(d.Attributes, p.attributes()...)
		if classOf(p.tok.Kind) != qualifier {
			return list
		}
		list = append(list, p.keyword())
	}
}

func (p *parser) keyword() syntax.Keyword {
	t := p.advance()
	return syntax.Keyword{At: syntax.At(t.Pos), Kind: t.Kind}
}

func (p *parser) array(d *syntax.Declarator) *syntax.Array {
	opener := p.advance()
	a := &syntax.Array{At: syntax.At(opener.Pos), Qualifiers: p.qualifiers(d)}
	if p.accept(token.Static) {
		a.Qualifiers = append(a.Qualifiers, p.qualifiers(d)...)
	}
	if p.tok.Kind != token.RBracket {
		a.Len = p.element()
	}
	p.close(opener)
	return a
}

func (p *parser) parameters() *syntax.Function {
	opener := p.advance()
	f := &syntax.Function{At: syntax.At(opener.Pos)}
	mark := p.scope.mark()
	for more := p.tok.Kind != token.RParen; more; more = p.accept(token.Comma) {
		if len(f.Params) > 0 && p.accept(token.Ellipsis) {
			f.Variadic = true
			break
		}
		f.Params = append(f.Params, p.parameter())
	}
	p.scope.restore(mark)
	p.close(opener)
	if len(f.Params) == 1 && !f.Variadic && isPlainVoid(f.Params[0]) {
		f.Params = nil
	}
	return f
}

func (p *parser) parameter() *syntax.TypeName {
	if !p.startsSpecifiers(p.tok) {
		if p.tok.Kind != token.Ident {
			p.failf(p.tok.Pos, "expected parameter declarator")
		}
		if next := p.peek(1).Kind; next == token.Comma || next == token.RParen {
			p.failf(p.tok.Pos, "unknown type name '%s'", p.tok.Text)
		}
	}
	specs := p.specifiers()
	if specs.Storage != 0 && specs.Storage != token.Register {
		p.log.Errorf(specs.Pos(), "invalid storage class specifier in function declarator")
	}
	d := p.declarator(eitherWay)
	p.scope.declareName(specs, d)
	return &syntax.TypeName{At: specs.At, Specs: specs, Declarator: d}
}

func isPlainVoid(t *syntax.TypeName) bool {
	basic, ok := t.Specs.Type.(*syntax.BasicType)
	return ok && basic.Kind == token.Void && t.Specs.Qualifiers == nil && t.Declarator.Name == "" && len(t.Declarator.Derived) == 0
}

// attributes parses any number of __attribute__((...)).
func (p *parser) attributes() (list []*syntax.Attribute) {
	for p.accept(token.Attribute) {
		outer := p.expect(token.LParen, "after 'attribute'")
		inner := p.expect(token.LParen, "after '('")
		for more := true; more; more = p.accept(token.Comma) {
			if p.tok.Kind == token.Ident || p.tok.Kind.IsKeyword() {
				list = append(list, p.attribute())
			}
		}
		p.close(inner)
		p.close(outer)
	}
	return list
}

func (p *parser) attribute() *syntax.Attribute {
	name := p.advance()
	a := &syntax.Attribute{At: syntax.At(name.Pos), Name: name.Text}
	if len(a.Name) > len("____") && strings.HasPrefix(a.Name, "__") && strings.HasSuffix(a.Name, "__") {
		a.Name = a.Name[2 : len(a.Name)-2]
	}
	p.attributeOperands(a)
	return a
}

func (p *parser) attributeOperands(a *syntax.Attribute) {
	switch {
	case p.atParenthesizedType():
		a.Type = p.parenthesizedType()
	case p.tok.Kind == token.LParen:
		a.Args = p.arguments()
	}
}
