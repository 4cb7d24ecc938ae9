package repotest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/doctest"
)

// words returns a text's lines that are not empty, with the space in them evened out.
func words(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 0 {
			lines = append(lines, strings.Join(fields, " "))
		}
	}
	return lines
}

// isExcerpt reports whether the parts stand in the file in order, each as a run of lines.
func isExcerpt(parts [][]string, file []string) bool {
	for _, part := range parts {
		for len(file) >= len(part) && !slices.Equal(file[:len(part)], part) {
			file = file[1:]
		}
		if len(file) < len(part) {
			return false
		}
		file = file[len(part):]
	}
	return true
}

// Go code in the docs is cut from tests and examples, so it compiles and runs. "// ..." skips lines.
func TestCodeInTheDocsIsRealCode(t *testing.T) {
	var files [][]string
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		files = append(files, words(string(source)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range doctest.Blocks(t, root, "go") {
		var parts [][]string
		for part := range strings.SplitSeq(block.Text, "// ...\n") {
			parts = append(parts, words(part))
		}
		if !slices.ContainsFunc(files, func(file []string) bool { return isExcerpt(parts, file) }) {
			t.Errorf("%s: no Go file holds this code", block.Place)
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link, notAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for path, page := range doctest.Pages(t, root) {
		for _, m := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if data, _ := os.ReadFile(target); m[2] != "" && !slices.ContainsFunc(words(string(data)), func(line string) bool {
				return line[0] == '#' && strings.ReplaceAll(strings.TrimSpace(notAnchor.ReplaceAllString(strings.ToLower(line), "")), " ", "-") == m[2]
			}) {
				t.Errorf("%s: %s has no heading %s", path, target, m[2])
			}
		}
	}
}
