package parse

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

// contractions are the pragmas that allow or forbid fusing a product with a sum.
var contractions = map[string]bool{
	"OPENCL FP_CONTRACT ON": true, "OPENCL FP_CONTRACT DEFAULT": true, "OPENCL FP_CONTRACT OFF": false,
	"STDC FP_CONTRACT ON": true, "STDC FP_CONTRACT DEFAULT": true, "STDC FP_CONTRACT OFF": false,
	"clang fp contract ( on )": true, "clang fp contract ( fast )": true, "clang fp contract ( off )": false,
}

// pragma parses a pragma. It returns nil for one that the checker need not see.
func (p *parser) pragma() *syntax.Pragma {
	at := syntax.At(p.advance().Pos)
	start := p.index
	var words []string
	for p.tok.Kind != token.PragmaEnd && p.tok.Kind != token.EOF {
		words = append(words, p.advance().Text)
	}
	p.advance()
	line := strings.Join(words, " ")
	if on, ok := contractions[line]; ok {
		return &syntax.Pragma{At: at, On: on}
	}
	switch first, _, _ := strings.Cut(line, " "); {
	case strings.HasPrefix(line, "OPENCL EXTENSION"):
		return p.extension(p.tokens[start+1 : start+len(words)])
	case strings.HasPrefix(line, "OPENCL FP_CONTRACT"):
		p.log.Warnf(at.Pos(), "expected 'ON' or 'OFF' or 'DEFAULT' in pragma")
	case first == "pack":
		p.pack(at.Pos(), words[1:])
	case first == "unroll" || first == "nounroll":
		if !slices.Contains([]token.Kind{token.For, token.While, token.Do, token.PragmaStart, token.Attribute}, p.tok.Kind) {
			p.log.Errorf(p.tok.Pos, "expected a for, while, or do-while loop to follow '#pragma %s'", first)
		}
		if p.tok.Kind == token.For {
			p.unroll = turnsToUnroll(words)
		}
	}
	return nil
}

// turnsToUnroll reads "nounroll", "unroll", "unroll 4" or "unroll(4)". It gives 0 for a count that is no plain number.
func turnsToUnroll(words []string) int {
	switch {
	case words[0] == "nounroll":
		return 1
	case len(words) == 1:
		return math.MaxInt32
	}
	turns, _ := strconv.ParseUint(strings.Trim(strings.Join(words[1:], ""), "()"), 10, 31)
	return int(turns)
}

// extension reads EXTENSION name : enable or disable.
func (p *parser) extension(line []token.Token) *syntax.Pragma {
	wellFormed := len(line) >= 4 && line[1].Kind == token.Ident && line[2].Kind == token.Colon
	if !wellFormed || line[3].Text != "enable" && line[3].Text != "disable" {
		p.log.Warnf(line[0].Pos, "expected 'name : enable' or 'name : disable' in '#pragma OPENCL EXTENSION' - ignored")
		return nil
	}
	return &syntax.Pragma{At: syntax.At(line[1].Pos), Extension: line[1].Text, On: line[3].Text == "enable"}
}

// packStack is the state of #pragma pack.
type packStack struct {
	current int64
	pushed  []int64
}

// pack obeys pack(), pack(n), pack(push), pack(push, n) and pack(pop). Any other form is an error,
// since to ignore it could move a struct's fields.
func (p *parser) pack(pos source.Pos, words []string) {
	s := &p.packs
	operands, opened := strings.CutPrefix(strings.Join(words, ""), "(")
	operands, closed := strings.CutSuffix(operands, ")")
	size, pushes := strings.CutPrefix(operands, "push,")
	n, err := strconv.ParseInt(size, 10, 8)
	switch {
	case !opened || !closed:
		p.log.Warnf(pos, "missing parentheses in '#pragma pack' - ignored")
	case operands == "":
		s.current = 0
	case operands == "push":
		s.pushed = append(s.pushed, s.current)
	case operands == "pop" && len(s.pushed) == 0:
		p.log.Warnf(pos, "#pragma pack(pop) failed: stack empty")
	case operands == "pop":
		s.current, s.pushed = s.pushed[len(s.pushed)-1], s.pushed[:len(s.pushed)-1]
	case err != nil || !slices.Contains([]int64{0, 1, 2, 4, 8, 16}, n):
		p.log.Errorf(pos, "'#pragma pack' takes 1, 2, 4, 8 or 16, push with or without one of those, or pop")
	default:
		if pushes {
			s.pushed = append(s.pushed, s.current)
		}
		s.current = n
	}
}
