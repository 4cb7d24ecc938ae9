package preprocess

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/clc/scan"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

// directive obeys the line whose # has been read.
func (p *preprocessor) directive() {
	f := p.file()
	f.InDirective = true
	name := f.Next()
	switch name.Text {
	case "":
	case "define":
		p.define(restOfLine(f.Scanner))
	case "undef":
		if t, ok := p.loneName(name); ok {
			p.macros[t.Text] = nil
		}
	case "include", "import":
		p.include(name)
		p.spent(f, name)
	case "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif":
		if !p.conditional(name) {
			p.skipGroups()
		}
	case "error":
		p.log.Errorf(name.Pos, "%s", f.RestOfLine())
	case "warning":
		p.log.Warnf(name.Pos, "%s", f.RestOfLine())
	case "pragma":
		f.Quiet = true
		line := p.line()
		f.Quiet = false
		p.push(context{tokens: p.pragma(name.Pos, line)})
		if len(line) > 0 && line[0].Text == "once" {
			p.spent(f, name)
		}
	case "line":
		p.renumber(name, p.expandAll(p.line()))
	case "ident", "sccs":
		p.line()
	default:
		if line := p.line(); name.Kind == token.Number {
			p.renumber(name, append([]token.Token{name}, line[:min(len(line), 1)]...))
		} else {
			p.log.Errorf(name.Pos, "invalid preprocessing directive")
		}
	}
	f.InDirective = false
}

// spent tells of a directive in f that would have no place in a source without headers.
func (p *preprocessor) spent(f *openFile, name token.Token) {
	var header *source.File
	if p.file() != f {
		header = p.file().file
	}
	if p.Spent != nil {
		p.Spent(name.Pos, f.file.Base+source.Pos(f.NextLine()), header)
	}
}

// line returns the rest of a directive.
func (p *preprocessor) line() []token.Token {
	line := restOfLine(p.file().Scanner)
	return line[:len(line)-1]
}

func (p *preprocessor) noMore(directive token.Token, extra []token.Token) {
	if len(extra) > 0 {
		p.log.Warnf(extra[0].Pos, "extra tokens at end of #%s directive", directive.Text)
	}
}

// loneName reads the macro's name that is all of a directive.
func (p *preprocessor) loneName(directive token.Token) (token.Token, bool) {
	t := p.file().Next()
	ok := p.macroName(t)
	p.noMore(directive, p.line())
	return t, ok
}

func (p *preprocessor) include(directive token.Token) {
	header, ok := p.file().HeaderName()
	if ok {
		p.noMore(directive, p.line())
	} else {
		header, ok = p.headerName(p.expandAll(p.line()), directive.Pos)
	}
	if !ok {
		return
	}
	name := header.Text[1 : len(header.Text)-1]
	f, err := p.findHeader(header)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.log.Fatalf(header.Pos, "'%s' file not found", name)
	case err != nil:
		p.log.Fatalf(header.Pos, "cannot include '%s': %v", name, err)
	case len(p.files) > MaxIncludeDepth:
		p.log.Fatalf(header.Pos, "#include nested more than %d deep", MaxIncludeDepth)
	case !p.once[f.ID]:
		p.once[f.ID] = directive.Text == "import"
		p.open(f, directive.Pos)
	}
}

// headerName makes one token of the "name" or <name> that tokens spell.
func (p *preprocessor) headerName(tokens []token.Token, directive source.Pos) (token.Token, bool) {
	if len(tokens) > 0 {
		first, last := tokens[0], tokens[len(tokens)-1]
		isQuoted := len(tokens) == 1 && first.Kind == token.StringLit
		if isQuoted || first.Kind == token.Lt && last.Kind == token.Gt {
			return token.Token{Text: spell(tokens, asWritten), Pos: first.Pos}, true
		}
		directive = first.Pos
	}
	p.log.Errorf(directive, `expected "FILENAME" or <FILENAME>`)
	return token.Token{}, false
}

func (p *preprocessor) findHeader(header token.Token) (File, error) {
	name := header.Text[1 : len(header.Text)-1]
	if p.Include == nil || name == "" {
		return File{}, fs.ErrNotExist
	}
	return p.Include(name, strings.HasPrefix(header.Text, `"`), p.file().file.Name)
}

// renumber obeys #line, and the line markers in the output of another preprocessor.
func (p *preprocessor) renumber(directive token.Token, line []token.Token) {
	if len(line) == 0 {
		line = []token.Token{directive}
	}
	number, err := strconv.ParseUint(line[0].Text, 10, 30)
	if err != nil {
		p.log.Errorf(line[0].Pos, "#line directive requires a positive integer argument")
		return
	}
	name := p.log.Set.Position(directive.Pos).File
	if len(line) > 1 {
		if line[1].Kind != token.StringLit {
			p.log.Errorf(line[1].Pos, "invalid filename for #line directive")
			return
		}
		name = scan.String(line[1], p.log)
		p.noMore(directive, line[2:])
	}
	f := p.file()
	f.file.Renumber(f.NextLine(), name, int(number))
}

// group is an #if with the branches that follow it.
type group struct {
	pos     source.Pos
	taken   bool // one of its branches has been read
	sawElse bool
}

// conditional obeys a directive of the #if family, and reports whether the lines after it are to be read.
func (p *preprocessor) conditional(name token.Token) bool {
	f := p.file()
	if strings.HasPrefix(name.Text, "if") {
		f.groups = append(f.groups, group{pos: name.Pos})
	}
	if len(f.groups) == 0 {
		p.log.Errorf(name.Pos, "#%s without #if", name.Text)
		p.line()
		return true
	}
	g := &f.groups[len(f.groups)-1]
	if name.Text == "endif" {
		p.noMore(name, p.line())
		f.groups = f.groups[:len(f.groups)-1]
		return true
	}
	if g.sawElse {
		p.log.Errorf(name.Pos, "#%s after #else", name.Text)
	}
	g.sawElse = name.Text == "else"
	if g.taken {
		return false
	}
	g.taken = p.holds(name)
	return g.taken
}

// holds reads the condition of a branch.
func (p *preprocessor) holds(directive token.Token) bool {
	switch directive.Text {
	case "else":
		p.noMore(directive, p.line())
		return true
	case "if", "elif":
		return p.evaluate(restOfLine(p.file().Scanner))
	}
	t, ok := p.loneName(directive)
	negated := strings.HasSuffix(directive.Text, "ndef")
	return ok && (p.lookup(t.Text) == nil) == negated
}

// skipGroups passes lines up to the branch that is to be read, or the #endif.
func (p *preprocessor) skipGroups() {
	f := p.file()
	for depth := 0; !p.log.Stopped(); {
		f.InDirective, f.Quiet = false, true
		t := f.Next()
		for !startsDirective(t) && t.Kind != token.EOF {
			t = f.Next()
		}
		if t.Kind == token.EOF {
			break
		}
		f.InDirective = true
		name := f.Next()
		switch name.Text {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			f.Quiet = depth > 0
			if depth == 0 && p.conditional(name) {
				return
			}
			if name.Text == "endif" {
				depth--
			}
		}
	}
	f.Quiet = false
}
