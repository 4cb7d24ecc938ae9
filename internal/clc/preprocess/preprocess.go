// Package preprocess is the preprocessor of C99, with the extensions of clang's that kernels use.
package preprocess

import (
	"github.com/climage/climage/internal/clc/scan"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

// The limits of one translation unit.
const (
	// MaxSource bounds the bytes of the source and of each reading of a header, together.
	MaxSource = 32 << 20
	// MaxTokens bounds the result.
	MaxTokens = 1 << 22
	// MaxExpansion bounds the tokens that macros take as arguments or give.
	MaxExpansion = 1 << 23
	// MaxIncludeDepth bounds the files that are open at once.
	MaxIncludeDepth = 200
	// MaxNesting bounds macros in the arguments of macros, and operators in one another in an #if.
	MaxNesting = 1000
)

// File is a source file.
type File struct {
	Name string
	Text string
	// ID is the same for all names of one file, for #pragma once.
	ID string
}

// Config is what a translation unit sees besides its own text. Any field may be nil.
type Config struct {
	// Predefined returns what follows the name in the #define of a macro that needs none. It is
	// asked when a name is met, so a macro that is not used costs nothing.
	Predefined func(name string) (definition string, ok bool)
	// Directives are the lines that -D and -U stand for.
	Directives []string
	// Include finds a header for the file named from. If there is none, its error is [io/fs.ErrNotExist].
	Include func(name string, quoted bool, from string) (File, error)
	// Spent is told of each #include and #pragma once. The directive runs from its name to the start
	// of the next line. header is what it opened, or nil.
	Spent func(name, next source.Pos, header *source.File)
}

// Run returns the tokens of a translation unit, of which the last is EOF. They mean nothing if the
// log has an error.
func Run(main File, config Config, log *source.Log) []token.Token {
	p := &preprocessor{
		Config: config, log: log, mainName: main.Name,
		macros: map[string]*macro{}, once: map[string]bool{}, pushed: map[string][]*macro{},
	}
	var out []token.Token
	for _, line := range config.Directives {
		out = p.read(out, File{Name: "<command line>", Text: line})
	}
	return append(p.read(out, main), token.Token{Pos: p.end})
}

type preprocessor struct {
	Config
	log      *source.Log
	mainName string

	files    []*openFile
	contexts []context
	end      source.Pos // of the file that was closed last

	macros map[string]*macro // nil for a name that was undefined
	pushed map[string][]*macro
	once   map[string]bool

	sourceBytes, expansion, nesting int
	counter                         int  // __COUNTER__
	spaceOwed                       bool // a macro with a space before it came to nothing
}

// openFile is a file that is being read.
type openFile struct {
	*scan.Scanner
	file   *source.File
	id     string
	groups []group
}

// context is a list of tokens that is read before the rest of the file.
type context struct {
	tokens []token.Token
	macro  *macro // that gave the tokens, or nil
	closed bool   // EOF follows the tokens
}

func (p *preprocessor) file() *openFile { return p.files[len(p.files)-1] }

// read appends the tokens of a file, and of all that it includes.
func (p *preprocessor) read(out []token.Token, f File) []token.Token {
	p.open(f, source.NoPos)
	for len(p.files) > 0 && !p.log.Stopped() {
		t := p.expanded()
		switch {
		case t.Kind == token.EOF:
			p.close(t.Pos)
		case len(out) == MaxTokens:
			p.log.Fatalf(t.Pos, "the program has more than %d tokens after preprocessing", MaxTokens)
		default:
			out = append(out, t)
		}
	}
	return out
}

func (p *preprocessor) open(f File, includedAt source.Pos) {
	// An empty header counts too, or headers that include each other twice would never end.
	const leastCost = 256
	p.sourceBytes += max(len(f.Text), leastCost)
	if p.sourceBytes > MaxSource {
		p.log.Fatalf(includedAt, "the source is larger than %d MiB with '%s'", MaxSource>>20, f.Name)
		return
	}
	if file := p.addFile(f.Name, f.Text, includedAt); file != nil {
		p.files = append(p.files, &openFile{Scanner: scan.New(file, p.log), file: file, id: f.ID})
	}
}

func (p *preprocessor) addFile(name, text string, at source.Pos) *source.File {
	file := p.log.Set.AddFile(name, text, at)
	if file == nil {
		p.log.Fatalf(at, "the program is too large")
	}
	return file
}

func (p *preprocessor) close(end source.Pos) {
	for _, g := range p.file().groups {
		p.log.Errorf(g.pos, "unterminated conditional directive")
	}
	p.files, p.end = p.files[:len(p.files)-1], end
}

// scanText returns the tokens of a line that stands in no file of the user's.
func (p *preprocessor) scanText(name, text string) []token.Token {
	file := p.addFile(name, text, source.NoPos)
	if file == nil {
		return []token.Token{{}}
	}
	return restOfLine(scan.New(file, p.log))
}

// restOfLine returns the tokens that are left in a directive, and then EOF.
func restOfLine(s *scan.Scanner) []token.Token {
	var line []token.Token
	for {
		line = append(line, s.Next())
		if line[len(line)-1].Kind == token.EOF {
			return line
		}
	}
}

// raw returns the next token after directives, and the macro that it may be replaced by. Each file
// and each closed context ends in EOF.
func (p *preprocessor) raw() (token.Token, *macro) {
	t := p.next()
	if p.spaceOwed {
		t.Flags |= token.SpaceBefore
		p.spaceOwed = false
	}
	if t.Kind != token.Ident || t.Flags&token.NoExpand != 0 {
		return t, nil
	}
	m := p.lookup(t.Text)
	if m != nil && m.active {
		t.Flags |= token.NoExpand
		return t, nil
	}
	return t, m
}

func (p *preprocessor) next() token.Token {
	for !p.log.Stopped() {
		if len(p.contexts) == 0 {
			t := p.file().Next()
			if !startsDirective(t) {
				return t
			}
			p.directive()
			continue
		}
		c := &p.contexts[len(p.contexts)-1]
		if len(c.tokens) > 0 {
			t := c.tokens[0]
			c.tokens = c.tokens[1:]
			return t
		}
		if c.closed {
			break
		}
		p.pop()
	}
	return token.Token{}
}

func startsDirective(t token.Token) bool { return t.Kind == token.Hash && t.Flags&token.LineStart != 0 }

func (p *preprocessor) push(c context) {
	if c.macro != nil {
		c.macro.active = true
	}
	p.contexts = append(p.contexts, c)
}

func (p *preprocessor) pop() {
	last := len(p.contexts) - 1
	if m := p.contexts[last].macro; m != nil {
		m.active = false
	}
	p.contexts = p.contexts[:last]
}

// within has read see the tokens and nothing after them.
func (p *preprocessor) within(tokens []token.Token, read func()) {
	depth := len(p.contexts)
	p.push(context{tokens: tokens, closed: true})
	read()
	for len(p.contexts) > depth {
		p.pop()
	}
}

func (p *preprocessor) nextIsParen() bool {
	for len(p.contexts) > 0 {
		c := &p.contexts[len(p.contexts)-1]
		if len(c.tokens) > 0 || c.closed {
			return len(c.tokens) > 0 && c.tokens[0].Kind == token.LParen
		}
		p.pop()
	}
	return p.file().NextIsParen()
}

// nest counts one more level, and reports whether it is allowed. The caller counts it off again.
func (p *preprocessor) nest(pos source.Pos) bool {
	p.nesting++
	if p.nesting > MaxNesting {
		p.log.Fatalf(pos, "macros or conditions are nested more than %d deep", MaxNesting)
	}
	return !p.log.Stopped()
}

// spend counts work against MaxExpansion, and reports whether any is left.
func (p *preprocessor) spend(tokens int, pos source.Pos) bool {
	p.expansion += tokens
	if p.expansion > MaxExpansion {
		p.log.Fatalf(p.log.Set.Use(pos), "macros expand to more than %d tokens", MaxExpansion)
	}
	return !p.log.Stopped()
}
