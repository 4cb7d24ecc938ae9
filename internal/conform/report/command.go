package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/climage/climage/internal/base/text"
)

// commandLine writes a command with an id after it, as a POSIX shell takes it. No command gives "".
func commandLine(command []string, id string) string {
	if len(command) == 0 {
		return ""
	}
	words := slices.Clone(command)
	takesValue := words[len(words)-1] == "--match"
	if strings.HasPrefix(id, "-") && !takesValue {
		words = append(words, "--")
	}
	// No argument can hold a zero byte, but the id is taken as a pattern.
	words = append(words, strings.ReplaceAll(id, "\x00", "*"))
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWord quotes a word with printable characters alone, since reports escape any other.
func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case text.Printable(word) == word:
		return singleQuoted(word)
	}
	var format strings.Builder
	// The shell drops the line breaks that end a command's output, so a wildcard stands for them.
	if trimmed := strings.TrimRight(word, "\n"); trimmed != word {
		word = trimmed + "*"
	}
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
