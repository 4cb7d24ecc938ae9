// Package text makes words from outside safe to print, and helps to write messages.
package text

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Printable escapes whatever a terminal would obey rather than show, line breaks included.
func Printable(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if strconv.IsGraphic(r) && (r != utf8.RuneError || n > 1) {
			b.WriteString(s[:n])
		} else {
			quoted := strconv.Quote(s[:n])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[n:]
	}
	return b.String()
}

// PrintableLines is [Printable] for text whose line breaks are to stay.
func PrintableLines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Printer writes lines in which no text from outside can steer a terminal. Flush returns its first error.
type Printer struct{ out *bufio.Writer }

// NewPrinter returns a printer that buffers its lines.
func NewPrinter(w io.Writer) Printer { return Printer{bufio.NewWriter(w)} }

// Linef writes one line.
func (p Printer) Linef(format string, args ...any) {
	fmt.Fprintln(p.out, Printable(fmt.Sprintf(format, args...)))
}

// Flush writes what is buffered.
func (p Printer) Flush() error { return p.out.Flush() }

// quoteLimit keeps a message readable when the offending value is a whole image.
const quoteLimit = 200

// Quote quotes s for a message, and shortens it if it is very long.
func Quote(s string) string {
	if len(s) > quoteLimit {
		return strconv.Quote(strings.ToValidUTF8(s[:quoteLimit], "")) + "…"
	}
	return strconv.Quote(s)
}

// Count writes a number with its noun: "1 case", "3 cases".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}

// List joins words as prose does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Join formats each value, and puts commas between them.
func Join[T any](values []T, format func(T) string) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = format(v)
	}
	return strings.Join(words, ", ")
}

// NewerVersion is the refusal of a stored format's version that this release does not know.
func NewerVersion(found, known int) error {
	return fmt.Errorf("this file has version %d, and this climage reads up to version %d; a newer climage is needed", found, known)
}

// Decode returns r as UTF-8 with no byte order mark. Windows shells redirect output as UTF-16.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Nearest returns the first of the known words that is fewest edits from s, ignoring letter case.
func Nearest(s string, known []string) string {
	s = strings.ToLower(s[:min(len(s), quoteLimit)])
	best, fewest := "", -1
	for _, word := range known {
		if d := edits(s, strings.ToLower(word)); fewest < 0 || d < fewest {
			best, fewest = word, d
		}
	}
	return best
}

func edits(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
