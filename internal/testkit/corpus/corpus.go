// Package corpus finds the recordings and third-party image files that tests read but that are
// not part of the project.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a path under $CLIMAGE_CORPUS. Without that it skips the test.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv("CLIMAGE_CORPUS")
	if root == "" {
		t.Skip("CLIMAGE_CORPUS is not set")
	}
	return filepath.Join(append([]string{root}, elements...)...)
}
