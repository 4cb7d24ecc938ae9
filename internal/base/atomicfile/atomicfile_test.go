package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writing(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gölden file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect(t *testing.T, path, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || err != nil || len(entries) != files {
		t.Errorf("the file holds %.20q (%v) among %v, want %q among %d", got, err, entries, want, files)
	}
}

func TestTheOldFileStaysUntilTheNewOneIsWhole(t *testing.T) {
	path, full := oldFile(t), errors.New("no space left")
	err := Write(path, func(w io.Writer) error {
		_ = writing(strings.Repeat("x", 1<<20))(w)
		expect(t, path, "old", 2) // A kill would leave this.
		return full
	})
	if !errors.Is(err, full) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "old", 1)

	if err := Write(path, writing("new")); err != nil {
		t.Fatal(err)
	}
	expect(t, path, "new", 1)
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestAFailedFlushIsNotCommitted(t *testing.T) {
	path := oldFile(t)
	f, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = f.WriteString("new")
	_ = f.file.Close()
	if f.Commit() == nil {
		t.Error("the commit succeeded")
	}
	expect(t, path, "old", 1)
}

func TestALinkKeepsPointingAtItsFile(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := Write(link, writing("new")); err != nil {
		t.Fatal(err)
	}
	expect(t, path, "new", 1)
}

func TestAnErrorNamesTheUsersPath(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "missing", "out"), t.TempDir()} {
		if message := fmt.Sprint(Write(path, writing("x"))); !strings.HasPrefix(message, "cannot write "+path+": ") || strings.Contains(message, ".tmp") {
			t.Errorf("got %s", message)
		}
	}
}
