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

// rows is the order of docs/architecture.md. An entry stands for a package and for those under it that
// have no entry of their own. The word "internal/" is left out.
var rows = [][]string{
	{"base", "testkit/guard", "sanitize/callsite", "driver/native", "driver/child"},
	{"formats"},
	{"simd"},
	{"image"},
	{"imagejson", "grid", "h100"},
	{"image/imagefile", "simd/planar"},
	{"sampler", "imagediff"},

	{"clc/source", "clc/types", "clc/ir"},
	{"clc/token", "clc/typed", "clc/expand", "clc/opt"},
	{"clc/scan", "clc/syntax", "clc/constant", "clc/signature"},
	{"clc/preprocess", "clc/parse", "clc/check", "clc/lower"},
	{"clc"},

	{"sanitize", "kernel/mathlib", "kernel/imageio"},
	{"kernel/scalar", "kernel/builtin", "kernel/bound"},
	{"kernel/lanes", "h100/compiler"},
	{"device"},

	{"conform/cases"},
	{"driver", "conform/judge", "conform/model", "conform/suite", "conform/measure"},
	{"conform/diagnose", "launch"},
	{"conform/kerneljudge", "conform/report", "conform/explain", "conform/repro"},
	{"launch/summary", "conform/baseline"},
	{"launch/sample", "conform/verify", "conform/recorded"},
	{"platform", "conform/compare"},
	{"conformance"},
	{"cmd", "bench", "testkit"},
	{"tools"},
}

// entryOf returns the longest entry that is the path or a folder above it, and its row or else −1.
func entryOf(path string) (entry string, row int) {
	path, row = strings.TrimPrefix(path, "internal/"), -1
	for i, entries := range rows {
		for _, e := range entries {
			if strings.HasPrefix(path+"/", e+"/") && len(e) > len(entry) {
				entry, row = e, i
			}
		}
	}
	return entry, row
}

func rowOf(path string) int {
	_, row := entryOf(path)
	return row
}

func TestAPackageImportsOnlyFromEarlierRows(t *testing.T) {
	for _, p := range packages(t) {
		path, ours := p.path()
		if !ours {
			continue
		}
		entry, row := entryOf(path)
		if row < 0 {
			t.Errorf("%s is in no row", path)
		}
		for _, imported := range p.Imports {
			other, ours := strings.CutPrefix(imported, module)
			if otherEntry, otherRow := entryOf(other); ours && otherRow >= row && otherEntry != entry {
				t.Errorf("%s imports %s", path, other)
			}
		}
	}
}

func TestInternalShowsTheDesignAtAGlance(t *testing.T) {
	const most = 15
	if names, err := os.ReadDir(root + "/internal"); err != nil || len(names) > most {
		t.Errorf("internal has %d names, and may have %d: %v", len(names), most, err)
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
