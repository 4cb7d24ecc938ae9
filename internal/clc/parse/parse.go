// Package parse turns preprocessed tokens into a syntax tree.
package parse

import (
	"strings"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

// File parses a translation unit, whose last token is EOF. It takes over the tokens. isTypeName
// tells the types that need no declaration, such as uint and float4.
func File(tokens []token.Token, isTypeName func(string) bool, log *source.Log) *syntax.File {
	for i, t := range tokens {
		if t.Kind == token.Ident {
			tokens[i].Kind = token.Lookup(t.Text)
		}
	}
	p := &parser{tokens: tokens, tok: tokens[0], log: log, scope: newScope(isTypeName)}
	file := &syntax.File{}
	for p.tok.Kind != token.EOF && !log.Stopped() {
		if p.tok.Kind == token.RBrace {
			log.Errorf(p.tok.Pos, "extraneous closing brace ('}')")
			p.advance()
			continue
		}
		p.recovering(func() {
			if d := p.externalDeclaration(); d != nil {
				file.Decls = append(file.Decls, d)
			}
		})
	}
	return file
}

type parser struct {
	tokens []token.Token
	index  int
	tok    token.Token // tokens[index]
	log    *source.Log
	scope  *scope
	packs  packStack

	// depth is that of the node being parsed, and deepest that of the deepest node inside it so far.
	depth, deepest int
	stringBytes    int
	// unroll is what a pragma asks of the for that follows it.
	unroll int
}

func (p *parser) at() syntax.At { return syntax.At(p.tok.Pos) }

// peek returns the token n after the current one.
func (p *parser) peek(n int) token.Token { return p.tokens[min(p.index+n, len(p.tokens)-1)] }

// advance passes the current token, and returns it.
func (p *parser) advance() token.Token {
	t := p.tok
	p.seek(p.index + 1)
	return t
}

func (p *parser) seek(index int) {
	p.index = min(index, len(p.tokens)-1)
	p.tok = p.tokens[p.index]
}

// accept passes the current token if it is of kind k.
func (p *parser) accept(k token.Kind) bool {
	if p.tok.Kind != k {
		return false
	}
	p.advance()
	return true
}

// expect passes a token of kind k. The message for any other ends in the words of where.
func (p *parser) expect(k token.Kind, where string) token.Token {
	if p.tok.Kind != k {
		p.failf(p.tok.Pos, "%s", strings.TrimSpace("expected '"+k.String()+"' "+where))
	}
	return p.advance()
}

func (p *parser) name() token.Token {
	if p.tok.Kind != token.Ident {
		p.failf(p.tok.Pos, "expected identifier")
	}
	return p.advance()
}

// close passes the bracket that matches opener.
func (p *parser) close(opener token.Token) {
	closer := opener.Kind + 1
	if !p.accept(closer) {
		p.errorf(p.tok.Pos, "expected '%v'", closer)
		p.log.Notef(opener.Pos, "to match this '%v'", opener.Kind)
		panic(bailout{})
	}
}

// semicolon ends a statement or a declaration. If one is missing at the end of a line, parsing goes on.
func (p *parser) semicolon(where string) {
	if p.accept(token.Semicolon) {
		return
	}
	p.errorf(p.previousEnd(), "expected ';' %s", where)
	if p.tok.Flags&token.LineStart == 0 {
		panic(bailout{})
	}
}

// previousEnd returns the position after the previous token, unless that came from a macro.
func (p *parser) previousEnd() source.Pos {
	previous := p.tokens[max(p.index-1, 0)]
	f := p.log.Set.File(previous.Pos)
	if f == nil || p.log.Set.Use(previous.Pos) != previous.Pos || !strings.HasPrefix(f.Text[previous.Pos-f.Base:], previous.Text) {
		return previous.Pos
	}
	return previous.Pos + source.Pos(len(previous.Text))
}

// errorf reports that the current token does not fit. A stray character is named instead, being the true cause.
func (p *parser) errorf(pos source.Pos, format string, args ...any) {
	if p.tok.Kind == token.Other && !strings.ContainsAny(p.tok.Text, `"'`) {
		p.log.Errorf(p.tok.Pos, "unexpected character '%s'", p.tok.Text)
		return
	}
	p.log.Errorf(pos, format, args...)
}

// bailout is the panic that leaves a statement or a declaration after an error.
type bailout struct{}

func (p *parser) failf(pos source.Pos, format string, args ...any) {
	p.errorf(pos, format, args...)
	panic(bailout{})
}

// recovering parses a statement or a declaration. After an error it passes the rest of it.
func (p *parser) recovering(parse func()) {
	start, depth, scope := p.index, p.depth, p.scope.mark()
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if _, ok := r.(bailout); !ok {
			panic(r)
		}
		p.depth = depth
		p.scope.restore(scope)
		p.skipFrom(start)
	}()
	parse()
}

// skipFrom passes the statement or declaration that starts at an index, and at least the tokens read so far.
func (p *parser) skipFrom(start int) {
	if p.log.Stopped() {
		p.seek(len(p.tokens))
		return
	}
	failedAt := p.index
	p.seek(start)
	inHeader := p.tok.Kind == token.For
	for braces := 0; p.tok.Kind != token.EOF; {
		if p.tok.Kind == token.RBrace && braces == 0 && p.index > start {
			return
		}
		kind := p.advance().Kind
		switch kind {
		case token.LBrace:
			braces++
		case token.RBrace:
			braces--
		}
		startsLine := p.tok.Flags&token.LineStart != 0
		ends := kind == token.Semicolon && (!inHeader || startsLine) || kind == token.RBrace && startsLine
		if ends && braces <= 0 && p.index > failedAt && p.tok.Kind != token.Else {
			return
		}
	}
}

// enter starts a node that may hold others of its kind. Its result is for leave.
func (p *parser) enter() (outer int) {
	outer = p.deepest
	p.deepest = p.depth
	p.depth++
	p.wrap()
	return outer
}

func (p *parser) leave(outer int) {
	p.depth--
	p.deepest = max(p.deepest, outer)
}

// wrap counts a node that is put above all that has been parsed since enter, as in a+b+c.
func (p *parser) wrap() {
	p.deepest++
	if p.deepest > syntax.MaxDepth {
		p.log.Fatalf(p.tok.Pos, "expressions or statements are nested more than %d deep", syntax.MaxDepth)
		panic(bailout{})
	}
}
