package preprocess

import (
	"slices"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

const (
	variadicName = "__VA_ARGS__"
	optionalName = "__VA_OPT__"
	// maxParameters is eight times what C asks for.
	maxParameters = 1024
)

type macro struct {
	name       string
	pos        source.Pos
	isFunction bool
	variadic   bool // the last parameter takes all the rest
	params     []string
	body       []piece
	// compute stands in for the body of a macro such as __LINE__.
	compute func(p *preprocessor, name token.Token) []token.Token

	active bool // its expansion is being read
}

// piece is a token of a macro's body.
type piece struct {
	token.Token
	param int // one more than the index of the parameter that it names, or 0
	span  int // of __VA_OPT__: how many pieces follow up to its closing parenthesis, or 0
}

// lookup returns the macro of that name, or nil.
func (p *preprocessor) lookup(name string) *macro {
	m, known := p.macros[name]
	if known {
		return m
	}
	if compute := computed(name); compute != nil {
		m = &macro{name: name, compute: compute}
	} else if p.Predefined != nil {
		if definition, ok := p.Predefined(name); ok {
			m = p.predefined(name, definition)
		}
	}
	p.macros[name] = m
	return m
}

func (p *preprocessor) predefined(name, definition string) *macro {
	line := p.scanText("<built-in>", "#define "+name+definition)
	if p.log.Stopped() {
		return nil
	}
	return p.parseMacro(line[len([]string{"#", "define"}):])
}

// macroName reports whether t can name a macro, and complains if not.
func (p *preprocessor) macroName(t token.Token) bool {
	switch t.Kind {
	case token.Ident:
		return true
	case token.EOF:
		p.log.Errorf(t.Pos, "macro name missing")
	default:
		p.log.Errorf(t.Pos, "macro name must be an identifier")
	}
	return false
}

func (p *preprocessor) define(line []token.Token) {
	m := p.parseMacro(line)
	if m == nil {
		return
	}
	if old := p.lookup(m.name); old != nil && !old.same(m) {
		p.log.Warnf(m.pos, "'%s' macro redefined", m.name)
		if old.pos != source.NoPos {
			p.log.Notef(old.pos, "previous definition is here")
		}
	}
	p.macros[m.name] = m
}

func (m *macro) same(n *macro) bool {
	samePiece := func(a, b piece) bool { return a.Text == b.Text && a.Flags == b.Flags }
	return m.isFunction == n.isFunction && m.variadic == n.variadic && m.compute == nil &&
		slices.Equal(m.params, n.params) && slices.EqualFunc(m.body, n.body, samePiece)
}

// parseMacro reads what follows #define, up to EOF. It returns nil after an error.
func (p *preprocessor) parseMacro(line []token.Token) *macro {
	name, rest := line[0], line[1:]
	if !p.macroName(name) {
		return nil
	}
	if name.Text == "defined" {
		p.log.Errorf(name.Pos, "'defined' cannot be used as a macro name")
		return nil
	}
	m := &macro{name: name.Text, pos: name.Pos}
	adjoins := rest[0].Kind != token.EOF && rest[0].Flags&token.SpaceBefore == 0
	if adjoins && rest[0].Kind == token.LParen {
		m.isFunction = true
		rest = p.parameters(m, rest[1:])
		if rest == nil {
			return nil
		}
	} else if adjoins {
		p.log.Warnf(rest[0].Pos, "ISO C99 requires whitespace after the macro name")
	}
	m.body = make([]piece, len(rest)-1)
	for i := range m.body {
		m.body[i] = piece{Token: rest[i], param: slices.Index(m.params, rest[i].Text) + 1}
	}
	if len(m.body) > 0 {
		m.body[0].Flags = 0
	}
	if !p.checkBody(m, m.body) {
		return nil
	}
	return m
}

// parameters reads a parameter list from after its opening parenthesis, and returns the tokens
// that follow it, or nil after an error.
func (p *preprocessor) parameters(m *macro, rest []token.Token) []token.Token {
	if rest[0].Kind == token.RParen {
		return rest[1:]
	}
	fail := func(format string, args ...any) []token.Token {
		p.log.Errorf(rest[0].Pos, format, args...)
		return nil
	}
	for {
		switch t := rest[0]; {
		case t.Kind == token.Ellipsis:
			m.params = append(m.params, variadicName)
		case t.Kind == token.EOF:
			return fail("missing ')' in macro parameter list")
		case t.Kind != token.Ident:
			return fail("invalid token in macro parameter list")
		case slices.Contains(m.params, t.Text):
			return fail("duplicate macro parameter name '%s'", t.Text)
		case len(m.params) == maxParameters:
			return fail("a macro has at most %d parameters", maxParameters)
		default:
			m.params = append(m.params, t.Text)
			rest = rest[1:]
		}
		if rest[0].Kind == token.Ellipsis {
			m.variadic = true
			rest = rest[1:]
		}
		switch kind := rest[0].Kind; {
		case kind == token.RParen:
			return rest[1:]
		case kind == token.EOF || m.variadic:
			return fail("missing ')' in macro parameter list")
		case kind != token.Comma:
			return fail("expected comma in macro parameter list")
		}
		rest = rest[1:]
	}
}

// checkBody makes sure that each operator has its operands, and finds where each __VA_OPT__ ends.
func (p *preprocessor) checkBody(m *macro, body []piece) bool {
	isOptional := func(i int) bool { return m.variadic && body[i].Text == optionalName }
	for i := 0; i < len(body); i++ {
		last := i == len(body)-1
		fault := ""
		switch kind := body[i].Kind; {
		case kind == token.HashHash && i == 0:
			fault = "'##' cannot appear at start of macro expansion"
		case kind == token.HashHash && last:
			fault = "'##' cannot appear at end of macro expansion"
		case kind == token.Hash && m.isFunction && (last || body[i+1].param == 0 && !isOptional(i+1)):
			fault = "'#' is not followed by a macro parameter"
		case isOptional(i):
			body[i].span = parenthesized(body[i+1:])
			if body[i].span == 0 {
				fault = "__VA_OPT__ needs parentheses, and no other __VA_OPT__ inside them"
			} else if !p.checkBody(m, body[i+2:i+body[i].span]) {
				return false
			}
		}
		if fault != "" {
			p.log.Errorf(body[i].Pos, "%s", fault)
			return false
		}
		i += body[i].span
	}
	return true
}

// parenthesized returns the length of the operand of __VA_OPT__ that body starts with, or 0.
func parenthesized(body []piece) int {
	depth := 0
	for i, t := range body {
		depth += nestingChange(t.Kind)
		switch {
		case t.Text == optionalName || i == 0 && depth != 1:
			return 0
		case depth == 0:
			return i + 1
		}
	}
	return 0
}

func nestingChange(k token.Kind) int {
	switch k {
	case token.LParen:
		return 1
	case token.RParen:
		return -1
	}
	return 0
}
