package golden

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// A claim is a test's on a golden that it has matched or written during an update. If another test replaced that
// golden, both would pass now, and one would fail on the next run.
type claim struct {
	mu   sync.Mutex
	path string
	// test is the first to hold the golden, and file is what that was then.
	test string
	file fs.FileInfo
}

// claims has the *claim of each golden, by its real path.
var claims sync.Map

// lockClaim keeps parallel tests off a golden until unlock is called.
func lockClaim(path string) *claim {
	entry, _ := claims.LoadOrStore(realPath(path), &claim{})
	c := entry.(*claim)
	c.mu.Lock()
	c.path = path
	return c
}

func (c *claim) unlock() { c.mu.Unlock() }

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // Without a working directory, no golden opens either.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// isHeld reports whether the golden is still the file that a test has claimed.
func (c *claim) isHeld() bool {
	now, err := os.Stat(c.path)
	return c.file != nil && err == nil && now.Size() == c.file.Size() && now.ModTime().Equal(c.file.ModTime())
}

// hold claims the golden as it is now. Outside an update c is nil, and there is nothing to do.
func (c *claim) hold(t testing.TB) {
	if c != nil && !c.isHeld() {
		c.test = t.Name()
		c.file, _ = os.Stat(c.path) // What has gone is not held.
	}
}

// replace writes a golden that could not be read, if it is missing or damaged.
func (c *claim) replace(t testing.TB, got *image.Image, unread error) error {
	t.Helper()
	damage, refusal := filediff.Replaceable(c.path, unread)
	if refusal != nil {
		return refusal
	}
	if damage != nil {
		t.Logf("golden %s: replacing a damaged file: %v", c.path, damage)
	}
	return c.write(t, &imagefile.File{Image: got}, 0)
}

// renew writes a golden that does not match, unless a test needs it as it is.
func (c *claim) renew(t testing.TB, mismatch *texeldiff.Comparison, kind imagefile.Kind) error {
	t.Helper()
	if !c.isHeld() {
		return c.write(t, mismatch.Actual(), kind)
	}
	if err := (imagefile.Encoder{Kind: kind}).Encode(io.Discard, mismatch.Actual().Image); err != nil {
		return err
	}
	return fmt.Errorf("%s has given another image for this golden, so it is not updated: %s", c.test, describe(mismatch))
}

func (c *claim) write(t testing.TB, got *imagefile.File, kind imagefile.Kind) error {
	t.Helper()
	if err := filediff.WriteGolden(c.path, got, kind); err != nil {
		return err
	}
	c.file = nil
	c.hold(t)
	t.Logf("golden %s: updated", c.path)
	return nil
}
