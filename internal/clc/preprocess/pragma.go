package preprocess

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

// pragma obeys a pragma, or returns it as tokens if it is for the parser. An unknown one is ignored.
func (p *preprocessor) pragma(pos source.Pos, line []token.Token) []token.Token {
	if len(line) == 0 {
		return nil
	}
	name, rest := line[0], line[1:]
	switch name.Text {
	case "once":
		p.once[p.file().id] = true
	case "push_macro", "pop_macro":
		p.stackMacro(name, rest)
	case "message":
		p.log.Warnf(name.Pos, "%s", spell(p.expandAll(rest), asWritten))
	case "unroll", "nounroll", "pack":
		return forParser(pos, slices.Concat(line[:1], p.expandAll(rest)))
	case "OPENCL", "STDC", "clang":
		return forParser(pos, line)
	}
	return nil
}

func forParser(pos source.Pos, line []token.Token) []token.Token {
	out := []token.Token{{Pos: pos, Kind: token.PragmaStart}}
	for _, t := range line {
		t.Flags |= token.NoExpand
		out = append(out, t)
	}
	return append(out, token.Token{Pos: line[len(line)-1].Pos, Kind: token.PragmaEnd})
}

func (p *preprocessor) stackMacro(pragma token.Token, rest []token.Token) {
	if len(rest) != 3 || rest[0].Kind != token.LParen || rest[1].Kind != token.StringLit || rest[2].Kind != token.RParen {
		p.log.Errorf(pragma.Pos, "pragma %s requires a parenthesized string", pragma.Text)
		return
	}
	name := strings.Trim(rest[1].Text, `"`)
	stack := p.pushed[name]
	switch {
	case pragma.Text == "push_macro":
		p.pushed[name] = append(stack, p.lookup(name))
	case len(stack) == 0:
		p.log.Warnf(pragma.Pos, "pragma pop_macro could not pop '%s', no matching push_macro", name)
	default:
		p.macros[name], p.pushed[name] = stack[len(stack)-1], stack[:len(stack)-1]
	}
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// pragmaOperator obeys _Pragma("...").
func (p *preprocessor) pragmaOperator(name token.Token) []token.Token {
	operand, ok := p.operandOf(name)
	if !ok {
		return nil
	}
	operand = p.expandAll(operand)
	if len(operand) != 1 || operand[0].Kind != token.StringLit {
		p.log.Errorf(name.Pos, "_Pragma takes a parenthesized string literal")
		return nil
	}
	text := strings.TrimPrefix(operand[0].Text, "L")
	if !p.spend(useCost+len(text), name.Pos) {
		return nil
	}
	line := p.scanText("<_Pragma>", unescaper.Replace(text[1:len(text)-1]))
	line = line[:len(line)-1]
	for i := range line {
		line[i].Pos = name.Pos
	}
	return p.pragma(name.Pos, line)
}
