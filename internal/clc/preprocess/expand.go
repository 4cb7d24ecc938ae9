package preprocess

import (
	"strings"

	"github.com/climage/climage/internal/clc/scan"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

// What a use of a macro counts against MaxExpansion besides its tokens, and the bytes of new text
// that count as one token.
const (
	useCost       = 4
	bytesPerToken = 8
)

// expanded returns the next token that no macro replaces.
func (p *preprocessor) expanded() token.Token {
	for {
		t, m := p.raw()
		switch {
		case m == nil || m.isFunction && !p.nextIsParen():
			return t
		case m.compute != nil:
			p.replace(t, nil, m.compute(p, t))
		default:
			p.replace(t, m, p.call(m, t))
		}
	}
}

// replace has tokens read in place of a macro's name.
func (p *preprocessor) replace(name token.Token, m *macro, tokens []token.Token) {
	if len(tokens) == 0 {
		p.spaceOwed = name.Flags&token.SpaceBefore != 0
		return
	}
	tokens[0].Flags = tokens[0].Flags&^token.SpaceBefore | name.Flags&token.SpaceBefore
	p.push(context{tokens: tokens, macro: m})
}

// expandAll expands a list of tokens as if nothing followed it.
func (p *preprocessor) expandAll(tokens []token.Token) (out []token.Token) {
	if len(tokens) == 0 {
		return nil
	}
	if p.nest(tokens[0].Pos) {
		out = make([]token.Token, 0, len(tokens))
		p.within(tokens, func() {
			for t := p.expanded(); t.Kind != token.EOF; t = p.expanded() {
				out = append(out, t)
			}
		})
	}
	p.nesting--
	return out
}

// use is one use of a macro.
type use struct {
	*preprocessor
	macro *macro
	name  token.Token
	args  []argument
	shift source.Pos // from a position in the #define to that in this use
}

type argument struct {
	written, expanded []token.Token
	omitted           bool // there was not even a comma for the variable arguments
}

// call reads a macro's arguments, and returns its body with them in place.
func (p *preprocessor) call(m *macro, name token.Token) []token.Token {
	u := use{preprocessor: p, macro: m, name: name}
	if m.isFunction && !u.readArguments() {
		return nil
	}
	if !p.spend(useCost, name.Pos) || len(m.body) == 0 {
		return nil
	}
	first, last := m.body[0].Pos, m.body[len(m.body)-1].Pos
	base := p.log.Set.AddExpansion(m.name, first, last, name.Pos)
	if base == source.NoPos {
		p.log.Fatalf(p.log.Set.Use(name.Pos), "macros expand to more than 4 GiB of text")
		return nil
	}
	u.shift = base - first
	return u.substitute(m.body)
}

func (u *use) readArguments() bool {
	m := u.macro
	u.raw() // the opening parenthesis
	u.args = make([]argument, 1, max(len(m.params), 1))
	for depth := 0; u.spend(1, u.name.Pos); {
		t, _ := u.raw()
		inVariadic := m.variadic && len(u.args) == len(m.params)
		switch {
		case t.Kind == token.EOF:
			return u.misuse("unterminated function-like macro invocation")
		case depth == 0 && t.Kind == token.RParen:
			return u.countArguments()
		case depth == 0 && t.Kind == token.Comma && !inVariadic:
			u.args = append(u.args, argument{})
		default:
			depth += nestingChange(t.Kind)
			last := &u.args[len(u.args)-1]
			last.written = append(last.written, t)
		}
	}
	return false
}

func (u *use) countArguments() bool {
	m := u.macro
	none := len(u.args) == 1 && u.args[0].written == nil
	switch {
	case len(u.args) == len(m.params), none && len(m.params) == 0:
	case m.variadic && len(u.args) == len(m.params)-1:
		u.args = append(u.args, argument{omitted: true})
	case len(u.args) < len(m.params):
		return u.misuse("too few arguments provided to function-like macro invocation")
	default:
		return u.misuse("too many arguments provided to function-like macro invocation")
	}
	return true
}

func (u *use) misuse(message string) bool {
	u.log.Errorf(u.name.Pos, "%s", message)
	u.log.Notef(u.macro.pos, "macro '%s' defined here", u.macro.name)
	return false
}

func (u *use) expandedArgument(i int) []token.Token {
	a := &u.args[i]
	if a.expanded == nil {
		a.expanded = u.expandAll(a.written)
	}
	return a.expanded
}

// substitute returns a body with its parameters replaced and its operators applied (C99 6.10.3.1 to 6.10.3.3).
func (u *use) substitute(body []piece) []token.Token {
	out := make([]token.Token, 0, len(body))
	var space token.Flags // of operands that were empty
	leftIsEmpty := false
	for len(body) > 0 {
		pasted := body[0].Kind == token.HashHash
		if pasted {
			body = body[1:]
		} else {
			space |= body[0].Flags & token.SpaceBefore
		}
		head := body[0]
		var one [1]token.Token
		operand, rest := u.operand(body, pasted, &one)
		body = rest
		if !u.spend(max(len(operand), 1), u.name.Pos) {
			return nil
		}
		joins := pasted && !leftIsEmpty && len(out) > 0
		leftIsEmpty = len(operand) == 0 && !joins
		switch {
		case joins && u.isCommaBeforeRest(out[len(out)-1], head):
			if u.args[head.param-1].omitted {
				out = out[:len(out)-1]
				leftIsEmpty = true
			}
			out = append(out, operand...)
		case len(operand) == 0:
		case joins:
			out[len(out)-1] = u.paste(out[len(out)-1], operand[0])
			out = append(out, operand[1:]...)
		default:
			out = append(out, operand...)
			first := &out[len(out)-len(operand)]
			first.Flags = first.Flags&^token.SpaceBefore | space
			space = 0
		}
	}
	return out
}

// isCommaBeforeRest recognizes GNU's ", ## __VA_ARGS__", which drops the comma if nothing follows it.
func (u *use) isCommaBeforeRest(left token.Token, right piece) bool {
	return left.Kind == token.Comma && u.macro.variadic && right.param == len(u.args)
}

// operand returns the tokens that the start of body stands for, and the rest of body. A single
// token is kept in one.
func (u *use) operand(body []piece, pasted bool, one *[1]token.Token) ([]token.Token, []piece) {
	head, rest := body[0], body[1:]
	switch {
	case head.span > 0:
		if len(u.expandedArgument(len(u.args)-1)) == 0 {
			return nil, rest[head.span:]
		}
		return u.substitute(rest[1 : head.span-1]), rest[head.span:]
	case head.param > 0 && (pasted || len(rest) > 0 && rest[0].Kind == token.HashHash):
		return u.args[head.param-1].written, rest
	case head.param > 0:
		return u.expandedArgument(head.param - 1), rest
	case head.Kind == token.Hash && u.macro.isFunction:
		var tokens []token.Token
		tokens, rest = u.operand(rest, true, one)
		head.Kind, head.Text = token.StringLit, stringize(tokens)
		u.spend(len(head.Text)/bytesPerToken, u.name.Pos)
	}
	head.Pos += u.shift
	one[0] = head.Token
	return one[:], rest
}

func (u *use) paste(left, right token.Token) token.Token {
	if !u.spend((len(left.Text)+len(right.Text))/bytesPerToken, u.name.Pos) {
		return left
	}
	text := left.Text + right.Text
	kind, ok := scan.Single(text)
	if !ok {
		u.log.Errorf(left.Pos, "pasting formed '%s', an invalid preprocessing token", text)
		return left
	}
	return token.Token{Text: text, Pos: left.Pos, Kind: kind, Flags: left.Flags &^ token.NoExpand}
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func stringize(tokens []token.Token) string {
	text := spell(tokens, func(t token.Token) string {
		if t.Kind == token.Other && t.Text == `\` {
			return t.Text
		}
		return escaper.Replace(t.Text)
	})
	// A last backslash of its own would escape the closing quote.
	if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
		text = text[:len(text)-1]
	}
	return `"` + text + `"`
}

// spell joins the texts of tokens, with one space where they had any. It gives up where MaxExpansion is sure to be passed.
func spell(tokens []token.Token, text func(token.Token) string) string {
	var b strings.Builder
	for i, t := range tokens {
		if b.Len() > bytesPerToken*MaxExpansion {
			break
		}
		if i > 0 && t.Flags&token.SpaceBefore != 0 {
			b.WriteByte(' ')
		}
		b.WriteString(text(t))
	}
	return b.String()
}

func asWritten(t token.Token) string { return t.Text }
