package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/doctest"
)

const repository = "../.."

var (
	invocation = regexp.MustCompile(`(?:^|[\s|&;(])(?:go run \./cmd/)?climage( [^|&;<>#\n]*)`)
	shellWord  = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\$\{\{.*?\}\}|[^\s'"])+`)
)

// invocations returns the arguments of each call of the command in lines of shell.
func invocations(shell string) (calls [][]string) {
	for _, m := range invocation.FindAllStringSubmatch(strings.ReplaceAll(shell, "\\\n", " "), -1) {
		args := shellWord.FindAllString(m[1], -1)
		for i := range args {
			args[i] = strings.NewReplacer("'", "", `"`, "").Replace(args[i])
		}
		calls = append(calls, args)
	}
	return calls
}

// Each page's commands run in one copy of docs/examples, and must print what the page shows.
func TestTheDocsCommandsPrintWhatIsShown(t *testing.T) {
	examples, err := filepath.Abs(filepath.Join(repository, "docs", "examples"))
	if err != nil {
		t.Fatal(err)
	}
	page := ""
	for _, block := range doctest.Blocks(t, repository, "console") {
		if block.Page != page {
			page = block.Page
			t.Chdir(t.TempDir())
			if err := os.CopyFS(".", os.DirFS(examples)); err != nil {
				t.Fatal(err)
			}
		}
		for _, step := range strings.Split("\n"+strings.ReplaceAll(block.Text, "\\\n", " "), "\n$ ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			calls := invocations(command)
			if len(calls) == 0 {
				t.Errorf("%s: cannot run %q", block.Place, command)
			}
			var got outcome
			for _, args := range calls { // A pipeline.
				got = climage(t, got.stdout, args...)
			}
			if line := missingLine(got.stdout+got.stderr, shown); line != "" {
				t.Errorf("%s: %s does not print %q:\n%s%s", block.Place, command, line, got.stdout, got.stderr)
			} else if got.code == exitTrouble && !strings.Contains(shown, "climage: ") {
				t.Errorf("%s: %s fails: %s", block.Place, command, got.stderr)
			}
		}
	}
}

// missingLine returns the first line shown that the output lacks. "..." stands for anything.
func missingLine(output, shown string) string {
	lines := strings.Split(output, "\n")
	for want := range strings.Lines(shown) {
		want = strings.TrimSpace(want)
		if want == "" || want == "..." {
			continue
		}
		pattern := regexp.MustCompile(`^\s*` + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, ".*") + `\s*$`)
		i := slices.IndexFunc(lines, pattern.MatchString)
		if i < 0 {
			return want
		}
		lines = lines[i+1:]
	}
	return ""
}

// Commands that need a driver, or the user's files, are at least spelled right.
func TestTheDocsAndTheHelpUseRealFlags(t *testing.T) {
	blocks := append(doctest.Blocks(t, repository, "sh"), doctest.Blocks(t, repository, "yaml")...)
	for _, cmd := range newRoot().Commands() {
		if len(invocations(cmd.Example)) == 0 {
			t.Errorf("%s --help has no example", cmd.Name())
		}
		blocks = append(blocks, doctest.Block{Place: cmd.Name() + " --help", Text: cmd.Example})
	}
	for _, block := range blocks {
		for _, args := range invocations(block.Text) {
			if program := slices.Index(args, "--"); program >= 0 {
				args = args[:program]
			}
			if got := climage(t, "", append(args, "--help")...); got.code != exitOK {
				t.Errorf("%s: climage %s: %s", block.Place, strings.Join(args, " "), got.stderr)
			}
		}
	}
}
