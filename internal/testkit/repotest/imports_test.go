package repotest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	root   = "../../.."
	module = "github.com/climage/climage/"
)

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir, Export, Doc string
	Imports, Deps                      []string
	TestGoFiles, XTestGoFiles          []string
}

// path returns the package's path in the module, and whether it is in it.
func (p listed) path() (string, bool) { return strings.CutPrefix(p.ImportPath, module) }

func (p listed) public() bool {
	path, ours := p.path()
	return ours && p.Name != "main" && !strings.Contains(path, "internal/")
}

var listOnce = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "list", "-json", "-deps", "-export", "./...")
	cmd.Dir, cmd.Stderr = root, os.Stderr
	return cmd.Output()
})

// packages lists the module's packages and all that they import.
func packages(t *testing.T) []listed {
	t.Helper()
	out, err := listOnce()
	if err != nil {
		t.Fatal(err)
	}
	var all []listed
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listed
		if err := d.Decode(&p); err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

// rows is the order of docs/architecture.md. Every other internal package is in the row "internal".
var rows = [][]string{
	{"internal/base", "internal/testkit/guard", "internal/sanitize/callsite"},
	{"formats"},
	{"internal/simd"},
	{"image"},
	{"internal/imagejson", "internal/grid"},
	{"image/imagefile"},
	{"internal/h100"},
	{"internal/simd/planar"},
	{"sampler"},
	{"internal/clc", "internal/sanitize", "internal/kernel"},
	{"device"},
	{"internal"},
	{"conformance"},
	{"conformance/golden"},
	{"cmd", "bench"},
}

// rowOf returns the row of the longest entry that is the path or a folder above it.
func rowOf(path string) int {
	row, longest := -1, 0
	for i, entries := range rows {
		for _, entry := range entries {
			if strings.HasPrefix(path+"/", entry+"/") && len(entry) > longest {
				row, longest = i, len(entry)
			}
		}
	}
	return row
}

func TestAPackageImportsNoRowBelowIt(t *testing.T) {
	for _, p := range packages(t) {
		path, ours := p.path()
		if !ours {
			continue
		}
		if rowOf(path) < 0 {
			t.Errorf("%s is in no row", path)
		}
		for _, imported := range p.Imports {
			if other, ours := strings.CutPrefix(imported, module); ours && rowOf(other) > rowOf(path) {
				t.Errorf("%s imports %s", path, other)
			}
		}
	}
}

func TestTheCoreLinksNothingHeavy(t *testing.T) {
	for _, p := range packages(t) {
		if path, _ := p.path(); !p.public() || rowOf(path) > rowOf("device") {
			continue
		}
		for _, heavy := range []string{"github.com/ebitengine/purego", "github.com/spf13/cobra", "github.com/google/go-cmp/cmp", "runtime/cgo", "net", "testing"} {
			if slices.Contains(p.Deps, heavy) {
				t.Errorf("%s links %s", p.ImportPath, heavy)
			}
		}
	}
}
