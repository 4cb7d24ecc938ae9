package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// ShellLine writes words as a POSIX shell takes them. Line breaks that end a word are lost.
func ShellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWord quotes a word with printable characters alone, since reports escape any other.
func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case Printable(word) == word:
		return singleQuoted(word)
	}
	var format strings.Builder
	for _, b := range []byte(word) {
		// A leading - would be printf's own option.
		if b < ' ' || b >= utf8.RuneSelf-1 || strings.IndexByte(`\%'-`, b) >= 0 {
			fmt.Fprintf(&format, `\%03o`, b)
		} else {
			format.WriteByte(b)
		}
	}
	return `"$(printf ` + singleQuoted(format.String()) + `)"`
}

func singleQuoted(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
