package clc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/climage/climage/internal/clc/source"
)

// spentDirective is an #include or a #pragma once, as [preprocess.Config.Spent] tells of it.
type spentDirective struct {
	name, next source.Pos
	header     *source.File
}

// Standalone returns the program's source with its headers in it, for a compiler that has no access
// to them. Macros and conditions stay as they are, and each line keeps its number and its file's name.
func (p *Program) Standalone() (string, error) {
	if len(p.sources) != 1 {
		return "", fmt.Errorf("the program is linked from %d sources, and cannot be written as one", len(p.sources))
	}
	if len(p.spent) == 0 {
		return p.sources[0].Text, nil
	}
	w := inliner{set: p.set, spent: p.spent}
	w.out.WriteString("#")
	w.file(p.set.File(p.spent[0].name))
	return w.out.String(), nil
}

type inliner struct {
	set   *source.Set
	spent []spentDirective // those still to come
	out   strings.Builder
}

// file writes a file after a # that is there already.
func (w *inliner) file(f *source.File) {
	w.line(f.Base)
	done := len(f.Text) - len(strings.TrimPrefix(f.Text, "\uFEFF"))
	for len(w.spent) > 0 && w.set.File(w.spent[0].name) == f {
		d := w.spent[0]
		w.spent = w.spent[1:]
		w.out.WriteString(f.Text[done : d.name-f.Base])
		if d.header != nil {
			w.file(d.header)
			// The header may end in a backslash.
			w.out.WriteString("\n\n#")
		}
		w.line(d.next)
		done = int(d.next - f.Base)
	}
	w.out.WriteString(f.Text[done:])
}

// line writes what follows the # of a directive that gives the next line the place of pos.
func (w *inliner) line(pos source.Pos) {
	at := w.set.Position(pos)
	var name strings.Builder
	for _, c := range []byte(at.File) {
		if c < ' ' || c > '~' || strings.IndexByte(`"\?`, c) >= 0 {
			fmt.Fprintf(&name, `\%03o`, c)
		} else {
			name.WriteByte(c)
		}
	}
	fmt.Fprintf(&w.out, "line %d \"%s\"\n", cmp.Or(at.Line, 1), &name)
}
