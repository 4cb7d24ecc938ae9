// Package doctest finds the README's and the docs' code blocks, for the tests that run them.
package doctest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Block is one fenced code block.
type Block struct {
	// Page is the path of its file, and Place that with the line.
	Page, Place string
	Text        string
}

// Pages returns the text of each page under the repository's root, by its path.
func Pages(t *testing.T, root string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md")) // The pattern is well formed.
	references, _ := filepath.Glob(filepath.Join(root, "docs", "reference", "*.md"))
	pages := map[string]string{}
	for _, path := range slices.Concat(paths, references, []string{filepath.Join(root, "README.md")}) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return pages
}

// Blocks returns the blocks in a language, in the order of their pages. There must be one at least.
func Blocks(t *testing.T, root, language string) []Block {
	t.Helper()
	pages := Pages(t, root)
	var blocks []Block
	for _, path := range slices.Sorted(maps.Keys(pages)) {
		inside := false
		for i, line := range strings.Split(pages[path], "\n") {
			switch fence := strings.TrimSpace(line); {
			case fence == "```"+language:
				inside, blocks = true, append(blocks, Block{Page: path, Place: fmt.Sprintf("%s:%d", filepath.Base(path), i+1)})
			case fence == "```":
				inside = false
			case inside:
				blocks[len(blocks)-1].Text += line + "\n"
			}
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the docs have no %s block", language)
	}
	return blocks
}
