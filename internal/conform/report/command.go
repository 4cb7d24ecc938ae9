package report

import (
	"slices"
	"strings"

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
		// The shell drops the line breaks that end a command's output, so a wildcard stands for them.
		if trimmed := strings.TrimRight(word, "\n"); trimmed != word {
			words[i] = trimmed + "*"
		}
	}
	return text.ShellLine(words)
}
