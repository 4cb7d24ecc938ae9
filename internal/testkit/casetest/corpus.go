// Package casetest gives tests their cases: random ones, written ones and real drivers' recordings.
package casetest

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/testkit/corpus"
)

// Recording returns the cases of a recording in the corpus, such as "pocl-3.1".
func Recording(t testing.TB, name string) []*cases.Case {
	t.Helper()
	return File(t, corpus.Path(t, "recordings", name+".jsonl.gz"))
}

// File returns the cases of a case file.
func File(t testing.TB, path string) []*cases.Case {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	return read(t, f, path)
}

// Parse returns the cases in the text of a case file.
func Parse(t testing.TB, text string) []*cases.Case {
	t.Helper()
	return read(t, strings.NewReader(text), "text")
}

func read(t testing.TB, in io.Reader, name string) []*cases.Case {
	t.Helper()
	r, err := cases.NewReader(in, name, 0)
	if err != nil {
		t.Fatal(err)
	}
	var all []*cases.Case
	for c, err := range r.All() {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, c)
	}
	return all
}
