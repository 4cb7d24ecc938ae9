package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/climage/climage/internal/base/text"
)

const (
	tabWidth      = 8
	excerptReach  = 120  // bytes of a source line shown on either side of the caret
	messageLimit  = 1000 // bytes of a message, which may quote a token of any length
	shownMacros   = 6    // of a longer chain, both ends are shown
	shownIncludes = 10
)

// String writes the log as clang would. No text of the user's can steer a terminal.
func (l *Log) String() string {
	p := printer{set: l.Set}
	for _, d := range l.Diagnostics {
		p.diagnostic(d)
	}
	var counts []string
	if l.warnings > 0 {
		counts = append(counts, text.Count(l.warnings, "warning"))
	}
	if l.errors > 0 {
		counts = append(counts, text.Count(l.errors, "error"))
	}
	if counts != nil {
		p.line(text.List(counts) + " generated.")
	}
	return p.out.String()
}

type printer struct {
	set        *Set
	out        strings.Builder
	includedAt Pos // of the last diagnostic: a chain of includes is not repeated
}

func (p *printer) line(s string) {
	p.out.WriteString(text.Printable(s))
	p.out.WriteByte('\n')
}

func (p *printer) diagnostic(d Diagnostic) {
	if d.Severity != Note {
		p.includes(d.Pos)
	}
	p.message(d)
	chain := p.set.Expansions(d.Pos)
	slices.Reverse(chain)
	for i, e := range chain {
		switch {
		case i < shownMacros/2 || i >= len(chain)-shownMacros/2:
			p.message(Diagnostic{Note, e.Spelling, fmt.Sprintf("expanded from macro '%s'", e.Macro)})
		case i == shownMacros/2:
			p.line("note: (skipping " + text.Count(len(chain)-shownMacros, "expansion") + " in backtrace)")
		}
	}
}

func (p *printer) includes(pos Pos) {
	f := p.set.File(pos)
	if f == nil || f.IncludedAt == p.includedAt {
		return
	}
	p.includedAt = f.IncludedAt
	var chain []Position
	for ; f.IncludedAt != NoPos && len(chain) < shownIncludes; f = p.set.File(f.IncludedAt) {
		chain = append(chain, p.set.Position(f.IncludedAt))
	}
	for _, at := range slices.Backward(chain) {
		p.line(fmt.Sprintf("In file included from %s:%d:", at.File, at.Line))
	}
}

func (p *printer) message(d Diagnostic) {
	message := d.Severity.String() + ": " + d.Message
	if len(message) > messageLimit {
		message = message[:runeStart(message, messageLimit)] + "…"
	}
	at := p.set.Position(d.Pos)
	if at == (Position{}) {
		p.line(message)
		return
	}
	p.line(at.String() + ": " + message)
	shown, column := excerpt(p.set.Line(d.Pos))
	p.line(shown)
	p.line(strings.Repeat(" ", column) + "^")
}

// excerpt returns a line as it is shown, and the column of the byte at offset.
func excerpt(line string, offset int) (shown string, column int) {
	before, after := line[:offset], line[offset:]
	if len(before) > excerptReach {
		before = "..." + before[runeStart(before, len(before)-excerptReach):]
	}
	if len(after) > excerptReach {
		after = after[:runeStart(after, excerptReach)] + "..."
	}
	return visible(before + after), utf8.RuneCountInString(visible(before))
}

// visible expands tabs and escapes what cannot be shown.
func visible(s string) string {
	var b strings.Builder
	for i, part := range strings.Split(s, "\t") {
		if i > 0 {
			b.WriteString(strings.Repeat(" ", tabWidth-utf8.RuneCountInString(b.String())%tabWidth))
		}
		b.WriteString(text.Printable(part))
	}
	return b.String()
}

// runeStart moves i back to the start of the character that holds s[i].
func runeStart(s string, i int) int {
	for range utf8.UTFMax - 1 {
		if i > 0 && !utf8.RuneStart(s[i]) {
			i--
		}
	}
	return i
}
