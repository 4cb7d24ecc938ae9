package preprocess

import (
	"path/filepath"
	"strconv"

	"github.com/climage/climage/internal/clc/token"
)

// computed returns the function behind a macro that has no body, or nil.
func computed(name string) func(*preprocessor, token.Token) []token.Token {
	switch name {
	case "__LINE__":
		return number(func(p *preprocessor, t token.Token) int { return p.log.Set.Position(t.Pos).Line })
	case "__COUNTER__":
		return number((*preprocessor).count)
	case "__INCLUDE_LEVEL__":
		return number(func(p *preprocessor, _ token.Token) int { return len(p.files) - 1 })
	case "__has_include":
		return number((*preprocessor).hasInclude)
	case "__has_attribute", "__has_builtin", "__has_extension", "__has_feature":
		return number((*preprocessor).hasNothing)
	case "__FILE__":
		return quoted(func(p *preprocessor, t token.Token) string { return p.log.Set.Position(t.Pos).File })
	case "__FILE_NAME__":
		return quoted(func(p *preprocessor, t token.Token) string { return filepath.Base(p.log.Set.Position(t.Pos).File) })
	case "__BASE_FILE__":
		return quoted(func(p *preprocessor, _ token.Token) string { return p.mainName })
	case "_Pragma":
		return (*preprocessor).pragmaOperator
	}
	return nil
}

func number(value func(*preprocessor, token.Token) int) func(*preprocessor, token.Token) []token.Token {
	return func(p *preprocessor, t token.Token) []token.Token {
		return []token.Token{{Text: strconv.Itoa(value(p, t)), Pos: t.Pos, Kind: token.Number}}
	}
}

func quoted(value func(*preprocessor, token.Token) string) func(*preprocessor, token.Token) []token.Token {
	return func(p *preprocessor, t token.Token) []token.Token {
		text := `"` + escaper.Replace(value(p, t)) + `"`
		p.spend(len(text)/bytesPerToken, t.Pos)
		return []token.Token{{Text: text, Pos: t.Pos, Kind: token.StringLit}}
	}
}

func (p *preprocessor) count(token.Token) int {
	p.counter++
	return p.counter - 1
}

// operandOf reads what stands in parentheses after an operator such as _Pragma.
func (p *preprocessor) operandOf(name token.Token) ([]token.Token, bool) {
	if !p.nextIsParen() {
		p.log.Errorf(name.Pos, "missing '(' after '%s'", name.Text)
		return nil, false
	}
	u := use{preprocessor: p, name: name, macro: &macro{name: name.Text, variadic: true, params: []string{variadicName}}}
	if !u.readArguments() {
		return nil, false
	}
	return u.args[0].written, true
}

func (p *preprocessor) hasInclude(name token.Token) int {
	operand, ok := p.operandOf(name)
	if !ok {
		return 0
	}
	if len(operand) > 0 && operand[0].Kind == token.Ident {
		operand = p.expandAll(operand)
	}
	header, ok := p.headerName(operand, name.Pos)
	if !ok {
		return 0
	}
	if _, err := p.findHeader(header); err != nil {
		return 0
	}
	return 1
}

// hasNothing answers a question about a compiler's own features, which sends code down its portable path.
func (p *preprocessor) hasNothing(name token.Token) int {
	p.operandOf(name)
	return 0
}
