package text

import (
	"strings"
	"testing"
)

func TestPrintable(t *testing.T) {
	for in, want := range map[string]string{
		`café "×" a\b`: `café "×" a\b`, "a\x1b[2Jb": `a\x1b[2Jb`, "a\r\nb": `a\r\nb`, "\xff": `\xff`, "\u202eab": `\u202eab`, "\u009b": `\u009b`,
	} {
		if got := Printable(in); got != want {
			t.Errorf("%q prints as %s, want %s", in, got, want)
		}
	}
}

func TestQuoteShortensOnACharacter(t *testing.T) {
	if got, want := Quote("a"+strings.Repeat("é", 1000)), `"a`+strings.Repeat("é", 99)+`"…`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestNearest(t *testing.T) {
	for in, want := range map[string]string{"WIDHT": "width", "heigth": "height", "rowpitch": "row_pitch"} {
		if got := Nearest(in, []string{"row_pitch", "width", "height"}); got != want {
			t.Errorf("%s is nearest to %s, want %s", in, got, want)
		}
	}
}
