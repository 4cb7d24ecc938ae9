// Package golden matches images against golden files in Go tests, and gives go-cmp options for images and texels.
//
//	golden.Match(t, dst, "testdata/rotated.png", golden.Codes(1))
//
// A golden that is missing fails the test. To write or renew goldens, run go test -update, or for several
// packages CLIMAGE_UPDATE=1 go test ./... A test package may define an -update flag of its own too.
//
// A mismatch leaves the actual image, a heat map and a page that shows both images in a folder named after the
// test. That lies in $CLIMAGE_ARTIFACTS, or in the test's artifact folder under go test -artifacts, or else in a
// folder "failed" beside the golden.
package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// Image is an image in host memory or on a device.
type Image interface{ *image.Image | *device.Image }

// hostImage returns an image's texels as they are now.
func hostImage[I Image](img I) (*image.Image, error) {
	if img == nil {
		return nil, errors.New("the image is nil")
	}
	if onDevice, ok := any(img).(*device.Image); ok {
		return onDevice.Snapshot()
	}
	host := any(img).(*image.Image)
	if host.Layout().Codec() == nil {
		return nil, errors.New("the image is the zero Image")
	}
	return host, nil
}

// Match fails the test unless img has the values of the golden file at path, and reports whether it has.
// The file may be of any kind that package imagefile reads. A new one gets the kind that its extension names:
// .ktx2 holds any image that is not a volume with a stencil, and .png one of 8- or 16-bit codes.
//
// An update writes only a golden that is missing, damaged or does not match, and replaces it as a whole or not at all.
// If two tests of a package give different images for one golden, the second fails.
func Match[I Image](t testing.TB, img I, path string, options ...Option) bool {
	t.Helper()
	got, err := hostImage(img)
	if err == nil {
		err = match(t, got, path, settingsOf(options))
	}
	if err != nil {
		t.Errorf("golden %s: %v", path, err)
	}
	return err == nil
}

func match(t testing.TB, got *image.Image, path string, s settings) error {
	t.Helper()
	update, err := updating()
	if err := errors.Join(err, s.tolerance.Validate()); err != nil {
		return err
	}
	rule, err := s.takeRule(path)
	if err != nil {
		return err
	}
	var claim *claim
	if update {
		claim = lockClaim(path)
		defer claim.unlock()
	}
	pair := filediff.Pair{Name: filepath.Base(path), Want: path, Got: t.Name()}
	want, err := s.reading.Open(path)
	switch {
	case err != nil && update:
		return claim.replace(t, got, err)
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("it does not exist; go test -update writes it\n" + artifactsOf(t, pair).save(got, nil))
	case err != nil:
		return err
	}
	c, err := texeldiff.Files(want, &imagefile.File{Image: got}, s.tolerance)
	if err != nil {
		return err
	}
	if rule != "" {
		t.Logf("golden %s: the tolerance is that of %s", path, rule)
	}
	for _, notice := range c.Notices {
		t.Logf("golden %s: %s", path, notice)
	}
	switch {
	case c.Pass():
		claim.hold(t)
		artifactsOf(t, pair).remove()
		return nil
	case update:
		return claim.renew(t, c, want.Kind)
	}
	return fmt.Errorf("%s%s\nif got is right, go test -update accepts it", describe(c), artifactsOf(t, pair).save(got, c))
}

// takeRule gives settings that have no tolerance the golden's own, and names the rule that it comes from.
func (s *settings) takeRule(path string) (rule string, err error) {
	if s.tolerance != (texeldiff.Tolerance{}) {
		return "", nil
	}
	tolerances, err := filediff.FindTolerances(filepath.Dir(path))
	if err == nil {
		s.tolerance, rule = tolerances.For(filepath.Base(path), s.tolerance)
	}
	return rule, err
}

func describe(c *texeldiff.Comparison) string {
	images := fmt.Sprintf("want: %v\ngot:  %v\n", c.Want, c.Got)
	if c.Want == c.Got {
		images = fmt.Sprintf("both: %v\n", c.Want)
	}
	return c.Summary() + "\n" + images + c.DetailsWith(texeldiff.Tolerance.Options)
}

// Diff compares two images as [Match] does. It returns "" if they match, and otherwise says in a few lines
// where they differ and what may be the cause.
func Diff[W, G Image](want W, got G, options ...Option) string {
	a, wantErr := hostImage(want)
	b, gotErr := hostImage(got)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return err.Error()
	}
	c, err := texeldiff.Images(a, b, settingsOf(options).tolerance)
	switch {
	case err != nil:
		return err.Error()
	case c.Pass():
		return ""
	}
	return strings.TrimSuffix(describe(c), "\n")
}
