package driver_test

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/testkit/drivertest"
)

//go:embed testdata/icd2.c
var icd2Source []byte

func icd2Driver(t *testing.T) string {
	t.Helper()
	drivertest.Info(t) // Where that finds no driver, a library that cc builds may not load either.
	return drivertest.Compile(t, icd2Source, "-shared", "-fPIC")
}

func isTagged(d driver.Info) bool { return d.Name == "Tagged" }

func TestADriverOfICD2AloneLoads(t *testing.T) {
	found, err := driver.List(t.Context(), driver.Options{ICDs: []string{icd2Driver(t)}})
	if err != nil || !slices.ContainsFunc(found.Devices, isTagged) {
		t.Errorf("got %+v, %v", found, err)
	}
}

// A loader without cl_khr_icd 2.0 passes over all three of these in silence.
func TestEveryRegisteredDriverIsListedOrNoted(t *testing.T) {
	folder := t.TempDir()
	for name, library := range map[string]string{"tagged.icd": icd2Driver(t), "blank.icd": "\n", "gone.icd": "libgone.so.1"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(library), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("OCL_ICD_VENDORS", folder)
	found, err := driver.List(t.Context(), driver.Options{})
	notes := strings.Join(found.Problems, "\n")
	if err != nil || !slices.ContainsFunc(found.Devices, isTagged) || !strings.Contains(notes, "blank.icd") || !strings.Contains(notes, "libgone.so.1") {
		t.Errorf("got %+v, %v", found, err)
	}
}
