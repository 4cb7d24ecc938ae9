package parse

import (
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

func (p *parser) block() *syntax.Block {
	defer p.leave(p.enter())
	mark := p.scope.mark()
	opener := p.advance()
	b := &syntax.Block{At: syntax.At(opener.Pos)}
	for p.tok.Kind != token.RBrace && p.tok.Kind != token.EOF {
		p.recovering(func() {
			if s := p.blockItem(); s != nil {
				b.Stmts = append(b.Stmts, s)
			}
		})
	}
	b.End = p.tok.Pos
	p.close(opener)
	p.scope.restore(mark)
	return b
}

// blockItem returns nil for a pragma that means nothing.
func (p *parser) blockItem() syntax.Stmt {
	switch {
	case p.tok.Kind == token.PragmaStart:
		if pragma := p.pragma(); pragma != nil {
			return pragma
		}
		return nil
	case p.tok.Kind == token.StaticAssert:
		return p.staticAssert()
	case p.atDeclaration():
		return p.localDeclaration()
	}
	return p.statement()
}

// atDeclaration reports whether a declaration starts here, and not a statement.
func (p *parser) atDeclaration() bool {
	start := p.index
	defer p.seek(start)
	for p.tok.Kind == token.Extension || p.tok.Kind == token.Attribute {
		if p.advance().Kind == token.Attribute {
			p.skipParentheses()
		}
	}
	if p.tok.Kind == token.Ident && p.peek(1).Kind == token.Colon {
		return false
	}
	return p.startsSpecifiers(p.tok) || !p.atAssembly() && p.isUndeclared(p.tok) && p.beginsDeclarator(p.peek(1))
}

// beginsDeclarator reports whether t, after a name, shows that the name was meant as a type.
func (p *parser) beginsDeclarator(t token.Token) bool {
	return t.Flags&token.LineStart == 0 && (t.Kind == token.Ident || p.startsSpecifiers(t))
}

func (p *parser) atAssembly() bool {
	isPlainWord := p.tok.Text == "asm" && p.isUndeclared(p.tok)
	return p.tok.Kind == token.Asm || isPlainWord && (p.peek(1).Kind == token.Volatile || p.peek(2).Kind == token.StringLit)
}

func (p *parser) skipParentheses() {
	for depth := 0; p.tok.Kind != token.EOF; {
		switch p.advance().Kind {
		case token.LParen:
			depth++
		case token.RParen:
			depth--
		}
		if depth <= 0 {
			return
		}
	}
}

// substatement parses the body of a selection or a loop, which is a scope of its own.
func (p *parser) substatement() syntax.Stmt {
	mark := p.scope.mark()
	s := p.statement()
	p.scope.restore(mark)
	return s
}

func (p *parser) statement() syntax.Stmt {
	defer p.leave(p.enter())
	p.attributes()
	switch at := p.at(); p.tok.Kind {
	case token.PragmaStart:
		if pragma := p.pragma(); pragma != nil {
			return &syntax.Block{At: at, Stmts: []syntax.Stmt{pragma, p.statement()}, End: at.Pos()}
		}
		return p.statement()
	case token.LBrace:
		return p.block()
	case token.Semicolon:
		p.advance()
		return &syntax.Empty{At: at}
	case token.If:
		s := &syntax.If{At: at, Cond: p.condition()}
		s.Then = p.substatement()
		if p.accept(token.Else) {
			s.Else = p.substatement()
		}
		return s
	case token.Switch:
		return &syntax.Switch{At: at, Tag: p.condition(), Body: p.substatement()}
	case token.While:
		return &syntax.While{At: at, Cond: p.condition(), Body: p.substatement()}
	case token.Do:
		return p.doWhile()
	case token.For:
		return p.forLoop()
	case token.Case, token.Default:
		return p.caseLabel()
	case token.Goto, token.Break, token.Continue, token.Return:
		return p.jump()
	}
	if p.tok.Kind == token.Ident && p.peek(1).Kind == token.Colon {
		label := p.advance()
		p.advance()
		return &syntax.Labeled{At: syntax.At(label.Pos), Label: label.Text, Body: p.labeled()}
	}
	if p.atAssembly() {
		p.failf(p.tok.Pos, noAssembly)
	}
	return p.expressionStatement("after expression")
}

func (p *parser) expressionStatement(where string) syntax.Stmt {
	s := &syntax.ExprStmt{At: p.at()}
	s.X = p.expression()
	p.semicolon(where)
	return s
}

// condition parses a keyword and the expression in parentheses after it.
func (p *parser) condition() syntax.Expr {
	keyword := p.advance()
	opener := p.expect(token.LParen, "after '"+keyword.Text+"'")
	x := p.expression()
	p.close(opener)
	return x
}

func (p *parser) doWhile() syntax.Stmt {
	s := &syntax.DoWhile{At: syntax.At(p.advance().Pos), Body: p.substatement()}
	if p.tok.Kind != token.While {
		p.failf(p.tok.Pos, "expected 'while' in do/while loop")
	}
	s.Cond = p.condition()
	p.semicolon("after do/while statement")
	return s
}

func (p *parser) forLoop() syntax.Stmt {
	const inHeader = "in 'for' statement specifier"
	s := &syntax.For{At: syntax.At(p.advance().Pos), Unroll: p.unroll}
	p.unroll = 0
	opener := p.expect(token.LParen, "after 'for'")
	mark := p.scope.mark()
	switch {
	case p.accept(token.Semicolon):
	case p.atDeclaration():
		s.Init = p.localDeclaration()
	default:
		s.Init = p.expressionStatement(inHeader)
	}
	if p.tok.Kind != token.Semicolon {
		s.Cond = p.expression()
	}
	p.expect(token.Semicolon, inHeader)
	if p.tok.Kind != token.RParen {
		s.Post = p.expression()
	}
	p.close(opener)
	s.Body = p.statement()
	p.scope.restore(mark)
	return s
}

func (p *parser) caseLabel() syntax.Stmt {
	keyword := p.advance()
	s := &syntax.Case{At: syntax.At(keyword.Pos)}
	if keyword.Kind == token.Case {
		s.Value, s.Last = p.constantRange()
	}
	p.expect(token.Colon, "after '"+keyword.Text+"'")
	s.Body = p.labeled()
	return s
}

// labeled parses the statement after a label. Newer compilers need none there, and older ones refuse that.
func (p *parser) labeled() syntax.Stmt {
	switch {
	case p.tok.Kind == token.RBrace:
		p.log.Warnf(p.tok.Pos, "label at end of compound statement is a C23 extension")
	case p.atDeclaration():
		p.log.Warnf(p.tok.Pos, "label followed by a declaration is a C23 extension")
	default:
		return p.statement()
	}
	return &syntax.Empty{At: p.at()}
}

func (p *parser) jump() (s syntax.Stmt) {
	keyword := p.advance()
	switch at := syntax.At(keyword.Pos); keyword.Kind {
	case token.Goto:
		label := p.name()
		s = &syntax.Goto{At: syntax.At(label.Pos), Label: label.Text}
	case token.Break:
		s = &syntax.Break{At: at}
	case token.Continue:
		s = &syntax.Continue{At: at}
	default:
		r := &syntax.Return{At: at}
		if p.tok.Kind != token.Semicolon {
			r.X = p.expression()
		}
		s = r
	}
	p.semicolon("after " + keyword.Text + " statement")
	return s
}
