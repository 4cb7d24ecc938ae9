package source

import "sort"

// LineNamed returns the text of the first line that a [Position] calls so, or "" if there is none.
func (s *Set) LineNamed(file string, line int) string {
	for _, sp := range s.spans {
		f := sp.file
		if f == nil || f.Name != file && f.renumbered == nil {
			continue
		}
		f.lineOf(0) // This makes the index.
		for _, start := range f.lineStarts {
			if at := f.position(start); at.Line == line && at.File == file && !f.renumbersAt(start) {
				text, _ := s.Line(f.Base + Pos(start))
				return text
			}
		}
	}
	return ""
}

// renumbersAt reports whether the line at an offset is a #line directive, which may share its number with another.
func (f *File) renumbersAt(offset int) bool {
	next := sort.Search(len(f.renumbered), func(i int) bool { return f.renumbered[i].offset > offset })
	return next < len(f.renumbered) && f.lineOf(f.renumbered[next].offset) == f.lineOf(offset)+1
}
