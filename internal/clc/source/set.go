// Package source keeps the text of an OpenCL C program, tells where a position lies in it, and
// writes diagnostics as clang does.
package source

import (
	"math"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// Pos is a byte of a file, or of one expansion of a macro. It has a meaning only in its Set.
type Pos uint32

// NoPos is the position of what the source does not hold.
const NoPos Pos = 0

// Position is a place as people name it. It follows #line.
type Position struct {
	File   string
	Line   int // from 1; 0 for NoPos
	Column int // in bytes, from 1
}

// String returns "file:line:column".
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line) + ":" + strconv.Itoa(p.Column)
}

// File is one reading of a file. A header that is included twice is two Files.
type File struct {
	Name       string
	Text       string
	Base       Pos // the position of Text[0]
	IncludedAt Pos // the #include that read it, or NoPos

	renumbered []renumbering
	index      sync.Once
	lineStarts []int
}

// renumbering is a #line directive.
type renumbering struct {
	offset int // of the first line that it names
	name   string
	line   int
}

// Renumber gives the line at offset a number and a file name, as #line does. Offsets must not fall.
func (f *File) Renumber(offset int, name string, line int) {
	f.renumbered = append(f.renumbered, renumbering{offset, name, line})
}

// lineOf returns the index of the physical line that holds offset.
func (f *File) lineOf(offset int) int {
	f.index.Do(func() {
		f.lineStarts = []int{0}
		for i := range len(f.Text) {
			if endsLine(f.Text, i) {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return sort.SearchInts(f.lineStarts, offset+1) - 1
}

// endsLine reports whether s[i] is the last byte of LF, CR LF or a lone CR.
func endsLine(s string, i int) bool {
	return s[i] == '\n' || s[i] == '\r' && !strings.HasPrefix(s[i+1:], "\n")
}

func (f *File) position(offset int) Position {
	line := f.lineOf(offset)
	p := Position{File: f.Name, Line: line + 1, Column: offset - f.lineStarts[line] + 1}
	n := sort.Search(len(f.renumbered), func(i int) bool { return f.renumbered[i].offset > offset })
	if n > 0 {
		r := f.renumbered[n-1]
		p.File = r.name
		p.Line = r.line + line - f.lineOf(r.offset)
	}
	return p
}

// span is a run of positions: a file, or one expansion of a macro's body.
type span struct {
	base     Pos
	spelling Pos // of an expansion: where the body starts in the #define
	use      Pos // of an expansion: the macro's name where it was used
	file     *File
	macro    string
}

// Set gives out positions. Once nothing more is added, any number of goroutines may read it.
// The zero Set is empty and ready.
type Set struct {
	spans []span
	used  Pos
}

// reserve takes size positions and one for the end. It returns NoPos when none are left.
func (s *Set) reserve(size int) Pos {
	if uint64(s.used)+uint64(size)+2 > math.MaxUint32 {
		return NoPos
	}
	base := s.used + 1
	s.used = base + Pos(size)
	return base
}

// AddFile adds a file. It returns nil when the positions have run out.
func (s *Set) AddFile(name, text string, includedAt Pos) *File {
	base := s.reserve(len(text))
	if base == NoPos {
		return nil
	}
	f := &File{Name: name, Text: text, Base: base, IncludedAt: includedAt}
	s.spans = append(s.spans, span{base: base, file: f})
	return f
}

// AddExpansion records a use of the macro whose body lies from first to last, and returns the
// position that first has in this expansion, or NoPos when the positions have run out.
// A macro's arguments keep the positions at which they were written.
func (s *Set) AddExpansion(macro string, first, last, use Pos) Pos {
	base := s.reserve(int(last - first))
	if base != NoPos {
		s.spans = append(s.spans, span{base: base, spelling: first, use: use, macro: macro})
	}
	return base
}

func (s *Set) spanOf(p Pos) *span {
	if p == NoPos || p > s.used {
		return nil
	}
	return &s.spans[sort.Search(len(s.spans), func(i int) bool { return s.spans[i].base > p })-1]
}

// Use leads out of all macros, to the place in a file at which the outermost one was used.
func (s *Set) Use(p Pos) Pos {
	for sp := s.spanOf(p); sp != nil && sp.file == nil; sp = s.spanOf(p) {
		p = sp.use
	}
	return p
}

// File returns the file that holds the use of p, or nil for NoPos.
func (s *Set) File(p Pos) *File {
	if sp := s.spanOf(s.Use(p)); sp != nil {
		return sp.file
	}
	return nil
}

// Position returns where p is in the user's code: for a token of a macro's body, the macro's use.
func (s *Set) Position(p Pos) Position {
	p = s.Use(p)
	f := s.File(p)
	if f == nil {
		return Position{}
	}
	return f.position(int(p - f.Base))
}

// Spelling returns where the characters of p stand: for a token of a macro's body, in the #define.
func (s *Set) Spelling(p Pos) Position { return s.Position(s.spelled(p)) }

func (s *Set) spelled(p Pos) Pos {
	if sp := s.spanOf(p); sp != nil && sp.file == nil {
		return sp.spelling + (p - sp.base)
	}
	return p
}

// Expansion is one step of the way by which a token came out of macros.
type Expansion struct {
	Macro    string
	Spelling Pos // in the macro's #define
}

// Expansions lists the macros that p came from, the innermost first. It is empty for plain text.
func (s *Set) Expansions(p Pos) []Expansion {
	var chain []Expansion
	for sp := s.spanOf(p); sp != nil && sp.file == nil; sp = s.spanOf(p) {
		chain = append(chain, Expansion{sp.macro, sp.spelling + (p - sp.base)})
		p = sp.use
	}
	return chain
}

// Line returns the text of the line that holds the use of p, without its ending, and p's offset in it.
func (s *Set) Line(p Pos) (line string, offset int) {
	p = s.Use(p)
	f := s.File(p)
	if f == nil {
		return "", 0
	}
	index := f.lineOf(int(p - f.Base))
	start := f.lineStarts[index]
	line = f.Text[start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return line, min(int(p-f.Base)-start, len(line))
}
