package parse

import (
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

// class is the part that a keyword plays among specifiers.
type class uint8

const (
	notSpecifier class = iota
	typeWord           // one of those that make a BasicType
	wholeType
	storage
	qualifier
	otherSpecifier
)

func classOf(k token.Kind) class {
	switch k {
	case token.Void, token.Bool, token.Char, token.Short, token.Int, token.Long, token.Half, token.Float,
		token.Double, token.Signed, token.Unsigned:
		return typeWord
	case token.Struct, token.Union, token.Enum, token.Typeof, token.AutoType:
		return wholeType
	case token.Typedef, token.Extern, token.Static, token.Auto, token.Register:
		return storage
	case token.Const, token.Volatile, token.Restrict, token.Global, token.Local, token.Constant, token.Private,
		token.Generic, token.ReadOnly, token.WriteOnly, token.ReadWrite:
		return qualifier
	case token.Kernel, token.Inline, token.Noreturn, token.Attribute, token.Alignas:
		return otherSpecifier
	}
	return notSpecifier
}

// refusedWords are keywords elsewhere, and here names that stand where a type should.
var refusedWords = map[string]string{
	"pipe":     "pipes are not supported",
	"_Complex": "OpenCL C has no complex numbers",
	"_Atomic":  "'_Atomic' is not supported; use a type such as atomic_int",
}

func (p *parser) startsSpecifiers(t token.Token) bool {
	if t.Kind == token.Ident {
		return p.scope.lookup(t.Text).isType()
	}
	return classOf(t.Kind) != notSpecifier
}

// specifiers parses a list of them, which may be empty.
func (p *parser) specifiers() *syntax.Specifiers {
	defer p.leave(p.enter())
	s := &syntax.Specifiers{At: p.at()}
	var words basicWords
	for {
		t, hasType := p.tok, s.Type != nil || words.last != ""
		switch class := classOf(t.Kind); {
		case t.Kind == token.Extension:
			p.advance()
		case class == qualifier:
			s.Qualifiers = append(s.Qualifiers, p.keyword())
		case class == storage:
			p.storageClass(s)
		case class == otherSpecifier:
			p.otherSpecifier(s)
		case s.Type != nil && class != notSpecifier:
			p.secondType(s.Type)
		case class == typeWord && words.add(t):
			p.advance()
		case class != notSpecifier && hasType:
			p.failf(t.Pos, "cannot combine with previous '%s' declaration specifier", words.last)
		case class == wholeType:
			s.Type = p.wholeType()
		case t.Kind == token.Ident && !hasType && p.namesType():
			s.Type = &syntax.NamedType{At: syntax.At(p.advance().Pos), Name: t.Text}
		default:
			if s.Type == nil {
				s.Type = p.basicType(s, words)
			}
			return s
		}
	}
}

// secondType complains of a type that follows another. After braces, a semicolon is the likely lack.
func (p *parser) secondType(first syntax.TypeSpec) {
	if p.tokens[p.index-1].Kind == token.RBrace {
		p.failf(p.previousEnd(), "expected ';' after %s", tagWord(first))
	}
	p.failf(p.tok.Pos, "cannot combine with previous 'type-name' declaration specifier")
}

func tagWord(t syntax.TypeSpec) token.Kind {
	switch record, _ := t.(*syntax.RecordType); {
	case record == nil:
		return token.Enum
	case record.Union:
		return token.Union
	}
	return token.Struct
}

// namesType reports whether the current name is a type's, or stands where only a type could.
func (p *parser) namesType() bool {
	if p.scope.lookup(p.tok.Text).isType() {
		return true
	}
	next := p.peek(1)
	if next.Kind != token.Ident && next.Kind != token.Mul && (classOf(next.Kind) == notSpecifier || next.Kind == token.Attribute) {
		return false
	}
	if reason, refused := refusedWords[p.tok.Text]; refused {
		p.failf(p.tok.Pos, "%s", reason)
	}
	if class := classOf(next.Kind); class != notSpecifier && class != qualifier {
		p.failf(p.tok.Pos, "unknown type name '%s'", p.tok.Text)
	}
	p.log.Errorf(p.tok.Pos, "unknown type name '%s'", p.tok.Text)
	return true
}

func (p *parser) storageClass(s *syntax.Specifiers) {
	switch t := p.advance(); s.Storage {
	case 0:
		s.Storage = t.Kind
	case t.Kind:
		p.log.Warnf(t.Pos, "duplicate '%v' declaration specifier", t.Kind)
	default:
		p.log.Errorf(t.Pos, "cannot combine with previous '%v' declaration specifier", s.Storage)
	}
}

func (p *parser) otherSpecifier(s *syntax.Specifiers) {
	if p.tok.Kind == token.Attribute {
		s.Attributes = append(s.Attributes, p.attributes()...)
		return
	}
	switch t := p.advance(); t.Kind {
	case token.Kernel:
		s.Kernel = true
	case token.Inline:
		s.Inline = true
	case token.Alignas:
		if p.tok.Kind != token.LParen {
			p.expect(token.LParen, "")
		}
		a := &syntax.Attribute{At: syntax.At(t.Pos), Name: "aligned"}
		p.attributeOperands(a)
		s.Attributes = append(s.Attributes, a)
	}
}

// basicWords collects the keywords of a type, which may come in any order.
type basicWords struct {
	base, sign   token.Kind
	shorts, long int
	last         string
	at           syntax.At
}

// add reports whether the word can stand with those before it.
func (w *basicWords) add(t token.Token) bool {
	next := *w
	switch t.Kind {
	case token.Short:
		next.shorts++
	case token.Long:
		next.long++
	case token.Signed, token.Unsigned:
		next.sign = t.Kind
	default:
		next.base = t.Kind
	}
	twoBases := w.base != 0 && t.Kind == next.base
	twoSigns := w.sign != 0 && w.sign != next.sign
	if twoBases || twoSigns || !next.possible() {
		return false
	}
	if w.last == "" {
		next.at = syntax.At(t.Pos)
	}
	next.last = t.Text
	*w = next
	return true
}

func (w *basicWords) possible() bool {
	sizes := w.shorts + w.long
	switch w.base {
	case 0, token.Int:
		return sizes <= 1 || w.shorts == 0 && w.long == 2
	case token.Char:
		return sizes == 0
	case token.Double:
		return w.sign == 0 && w.shorts == 0 && w.long <= 1
	}
	return w.sign == 0 && sizes == 0
}

func (p *parser) basicType(s *syntax.Specifiers, w basicWords) *syntax.BasicType {
	t := &syntax.BasicType{At: w.at, Kind: w.base, Unsigned: w.sign == token.Unsigned}
	switch {
	case w.last == "":
		t.At, t.Kind = s.At, token.Int
		if p.tok.Kind == token.Ident || p.tok.Kind == token.Mul || p.tok.Pos != s.Pos() {
			p.log.Warnf(p.tok.Pos, "type specifier missing, defaults to 'int'")
		}
	case w.base == token.Double:
		t.Long = w.long == 1
	case w.shorts > 0:
		t.Kind = token.Short
	case w.long > 0:
		t.Kind, t.Long = token.Long, w.long == 2
	case w.base == 0:
		t.Kind = token.Int
	}
	return t
}

func (p *parser) wholeType() syntax.TypeSpec {
	keyword := p.advance()
	switch at := syntax.At(keyword.Pos); keyword.Kind {
	case token.AutoType:
		return &syntax.AutoType{At: at}
	case token.Typeof:
		if p.atParenthesizedType() {
			return &syntax.TypeofType{At: at, Type: p.parenthesizedType()}
		}
		opener := p.expect(token.LParen, "after 'typeof'")
		t := &syntax.TypeofType{At: at, X: p.expression()}
		p.close(opener)
		return t
	case token.Enum:
		t := &syntax.EnumType{At: at, Attributes: p.attributes()}
		t.Tag, t.Defined = p.tag(keyword)
		if t.Defined {
			t.Enumerators = p.enumerators()
			t.Attributes = append(t.Attributes, p.attributes()...)
		}
		return t
	default:
		t := &syntax.RecordType{At: at, Union: keyword.Kind == token.Union, Attributes: p.attributes()}
		t.Tag, t.Defined = p.tag(keyword)
		if t.Defined {
			t.Pack = p.packs.current
			t.Members = p.members()
			t.Attributes = append(t.Attributes, p.attributes()...)
		}
		return t
	}
}

// tag parses the name after struct, union or enum, and reports whether braces follow.
func (p *parser) tag(keyword token.Token) (name string, defined bool) {
	if p.tok.Kind == token.Ident {
		name = p.advance().Text
	}
	defined = p.tok.Kind == token.LBrace
	if name == "" && !defined {
		p.failf(keyword.Pos, "declaration of anonymous %s must be a definition", keyword.Text)
	}
	return name, defined
}

func (p *parser) enumerators() (list []*syntax.Enumerator) {
	opener := p.advance()
	if p.tok.Kind == token.RBrace {
		p.failf(p.tok.Pos, "use of empty enum")
	}
	for more := true; more && p.tok.Kind != token.RBrace; more = p.accept(token.Comma) {
		name := p.name()
		e := &syntax.Enumerator{At: syntax.At(name.Pos), Name: name.Text}
		p.attributes()
		if p.accept(token.Assign) {
			e.Value = p.conditional()
		}
		p.scope.declare(e.Name, object)
		list = append(list, e)
	}
	p.close(opener)
	return list
}

func (p *parser) members() (list []syntax.Decl) {
	opener := p.advance()
	for p.tok.Kind != token.RBrace && p.tok.Kind != token.EOF {
		p.recovering(func() {
			switch {
			case p.accept(token.Semicolon):
			case p.tok.Kind == token.PragmaStart:
				p.pragma()
			case p.tok.Kind == token.StaticAssert:
				list = append(list, p.staticAssert())
			default:
				list = append(list, p.fields())
			}
		})
	}
	p.close(opener)
	return list
}

func (p *parser) fields() *syntax.Declaration {
	if !p.startsSpecifiers(p.tok) && p.tok.Kind != token.Extension && (p.tok.Kind != token.Ident || p.peek(1).Kind == token.Semicolon) {
		p.failf(p.tok.Pos, "type name requires a specifier or qualifier")
	}
	specs := p.specifiers()
	p.onlyType(specs)
	decl := &syntax.Declaration{At: specs.At, Specs: specs}
	for more := p.tok.Kind != token.Semicolon; more; more = p.accept(token.Comma) {
		d := &syntax.Declarator{At: p.at()}
		if p.tok.Kind != token.Colon {
			d = p.declarator(named)
		}
		if p.accept(token.Colon) {
			d.BitWidth = p.conditional()
		}
		decl.Declarators = append(decl.Declarators, d)
	}
	if p.tok.Kind == token.RBrace {
		p.log.Warnf(p.previousEnd(), "expected ';' at end of declaration list")
	} else {
		p.semicolon("at end of declaration list")
	}
	return decl
}
