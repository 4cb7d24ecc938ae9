package golden

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/testkit/imagetest"
)

// ownUpdate is the flag that many test packages have.
var ownUpdate = flag.Bool("update", false, "")

// spy keeps the errors of a test that is meant to fail.
type spy struct {
	testing.TB
	errors strings.Builder
}

func (s *spy) Errorf(format string, args ...any) { fmt.Fprintf(&s.errors, format, args...) }

func errorsOf(t *testing.T, test func(testing.TB)) string {
	t.Helper()
	s := &spy{TB: t}
	test(s)
	return s.errors.String()
}

func neverUpdate(t *testing.T) {
	t.Helper()
	given := updateGiven
	t.Cleanup(func() { updateGiven = given })
	updateGiven = false
	t.Setenv(updateVariable, "")
	t.Setenv("CLIMAGE_ARTIFACTS", "")
}

// Failure returns what a test reports, and keeps it from writing into the repository.
func Failure(t *testing.T, test func(testing.TB)) string {
	t.Helper()
	neverUpdate(t)
	t.Setenv("CLIMAGE_ARTIFACTS", t.TempDir())
	return errorsOf(t, test)
}

func gray(t *testing.T, codes ...byte) *image.Image {
	t.Helper()
	return imagetest.Wrap(t, imagetest.Flat(t, "R/UNORM_INT8", len(codes), 1), codes...)
}

func expect(t *testing.T, img *image.Image, path, phrase string, options ...Option) {
	t.Helper()
	var matched bool
	message := errorsOf(t, func(t testing.TB) { matched = Match(t, img, path, options...) })
	if matched != (phrase == "") || matched != (message == "") || !strings.Contains(message, phrase) {
		t.Errorf("Match gave %v and %q, want %q", matched, message, phrase)
	}
}

func TestLifeOfAGolden(t *testing.T) {
	neverUpdate(t)
	dir := t.TempDir()
	path, failed := filepath.Join(dir, "new folder", "é.png"), filepath.Join(dir, "new folder", "failed", t.Name())
	expect(t, gray(t, 1, 2), path, "does not exist")
	expect(t, gray(t, 1, 2), path, "does not exist")

	t.Setenv(updateVariable, "1")
	expect(t, gray(t, 1, 2), path, "")
	expect(t, gray(t, 1, 3), path, "", Codes(1))
	expect(t, imagetest.Wrap(t, imagetest.Flat(t, "R/FLOAT", 1, 1)), path, "png cannot hold")
	t.Setenv(updateVariable, "0")
	expect(t, gray(t, 1, 2), path, "")

	expect(t, gray(t, 1, 9), path, "(1, 0)  want (2)  got (9)")
	if actual, err := imagefile.Read(filepath.Join(failed, "é.png.actual.png")); err != nil || Diff(gray(t, 1, 9), actual) != "" {
		t.Errorf("the actual image was left as %v, %v", actual, err)
	}
	if left, _ := os.ReadDir(failed); len(left) != 3 {
		t.Errorf("a mismatch left %v", left)
	}
	expect(t, gray(t, 1, 9), path, "", Outliers(1))
	if left, _ := os.ReadDir(failed); len(left) != 0 {
		t.Errorf("a match left %v", left)
	}

	expect(t, gray(t, 1), path, "sizes differ", Outliers(5))
	expect(t, gray(t, 1, 2), path, "negative", Codes(-1))
	expect(t, gray(t, 1, 2), path, "finite", Abs(math.NaN()))
	expect(t, gray(t, 1, 2), path, "past the limit", Reading(imagefile.Options{MaxBytes: 1}))
	expect(t, nil, path, "nil")
	t.Setenv(updateVariable, "yes please")
	expect(t, gray(t, 1, 2), path, "must be 1 or 0")
}

type named struct {
	testing.TB
	name string
}

func (n named) Name() string { return n.name }

func TestArtifactsStayInTheirFolder(t *testing.T) {
	neverUpdate(t)
	root := t.TempDir()
	t.Setenv("CLIMAGE_ARTIFACTS", filepath.Join(root, "a", "b"))
	for _, name := range []string{"Test/../../x", "Test/..\\..\\x", "..", strings.Repeat("é", 300)} {
		errorsOf(t, func(spy testing.TB) { Match(named{spy, name}, gray(t, 1), "testdata/absent.ktx2") })
	}
	if left, _ := filepath.Glob(filepath.Join(root, "a", "b", "*", "*absent.ktx2.actual.ktx2")); len(left) != 4 {
		t.Errorf("four tests left %q", left)
	}
}

func TestUpdateFlag(t *testing.T) {
	if path := os.Getenv("GOLDEN_TEST_PATH"); path != "" {
		Match(t, gray(t, 7), path)
		if !*ownUpdate {
			t.Error("the package's own flag was not set")
		}
		return
	}
	path := filepath.Join(t.TempDir(), "a.ktx2")
	child := exec.CommandContext(t.Context(), os.Args[0], "-update", "-test.run=^TestUpdateFlag$")
	child.Env = append(os.Environ(), "GOLDEN_TEST_PATH="+path)
	if out, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	neverUpdate(t)
	expect(t, gray(t, 7), path, "")
}

func TestEquateImages(t *testing.T) {
	type frame struct {
		Color *image.Image
		Depth *device.Image
	}
	onDevice := func(code byte) *device.Image {
		img, err := device.New().CreateImage(device.CopyHostPtr, gray(t, 0).Descriptor(), []byte{code})
		if err != nil {
			t.Fatal(err)
		}
		return img
	}
	d := imagetest.Flat(t, "RGBA/UNORM_INT8", 64, 64)
	want, got := frame{imagetest.Wrap(t, d), onDevice(4)}, frame{imagetest.Wrap(t, d), onDevice(5)}
	got.Color.Set(image.Point{X: 3, Y: 9}, formats.FloatColor([4]float32{1}))
	diff := cmp.Diff(want, got, EquateImages(Codes(1)))
	if !strings.Contains(diff, "(3, 9) is (255, 0, 0, 0)") || !strings.Contains(diff, "(3, 9) is (0, 0, 0, 0)") || len(diff) > 800 {
		t.Errorf("the diff is\n%s", diff)
	}
	if !cmp.Equal(want, got, EquateImages(Codes(1), Outliers(1))) || cmp.Equal(want.Depth, got.Depth, EquateImages()) {
		t.Error("the tolerance is not applied")
	}
	if !cmp.Equal(frame{}, frame{}, EquateImages()) || cmp.Equal(frame{}, want, EquateImages()) {
		t.Error("nil should equal nil alone")
	}
}

func TestEquateTexels(t *testing.T) {
	float, snorm := imagetest.Format(t, "RGBA/FLOAT"), imagetest.Format(t, "RGBA/SNORM_INT8")
	next, nan, negativeZero := math.Nextafter32(1, 2), float32(math.NaN()), float32(math.Copysign(0, -1))
	for i, c := range []struct {
		a, b   any
		option cmp.Option
		equal  bool
	}{
		{[4]float32{1}, [4]float32{next}, EquateTexels(float), false},
		{[4]float32{1}, [4]float32{next}, EquateTexels(float, ULPs(1)), true},
		{[4]float32{nan}, [4]float32{nan}, EquateTexels(float), true},
		{[4]float32{nan}, [4]float32{1}, EquateTexels(float, Abs(1e30)), false},
		{[4]float32{0}, [4]float32{negativeZero}, EquateTexels(float, Bits()), false},
		{formats.FloatColor([4]float32{-1. / 127}), formats.FloatColor([4]float32{1. / 127}), EquateTexels(snorm, Codes(2)), true},
		{formats.FloatColor([4]float32{-1. / 127}), formats.FloatColor([4]float32{1. / 127}), EquateTexels(snorm, Codes(1)), false},
		{[][4]int32{{-1}}, [][4]int32{{0}}, EquateTexels(imagetest.Format(t, "R/SIGNED_INT8"), Codes(1)), true},
		{[4]uint32{0, 1}, [4]uint32{0, 0}, EquateTexels(imagetest.Format(t, "R/UNSIGNED_INT8"), Codes(1)), false},
		{[4]uint32{1}, [4]uint32{0}, EquateTexels(imagetest.Format(t, "R/UNSIGNED_INT8"), Codes(1)), true},
	} {
		if cmp.Equal(c.a, c.b, c.option) != c.equal {
			t.Errorf("%d: %v and %v should give %v", i, c.a, c.b, c.equal)
		}
	}
	if diff := cmp.Diff(formats.FloatColor([4]float32{0.25}), formats.Color{}, EquateTexels(float)); !strings.Contains(diff, "(0.25, 0, 0, 0)") {
		t.Errorf("the diff is\n%s", diff)
	}
}

func TestImagesThatPrintAlikeGiveAShortDiff(t *testing.T) {
	d := imagetest.Flat(t, "RGBA/FLOAT", 64, 64)
	blank, err := device.New().CreateImage(0, d, nil)
	if err != nil {
		t.Fatal(err)
	}
	nan := func(payload uint32) *image.Image {
		img := imagetest.Wrap(t, d)
		img.Fill(formats.Color{0x7FC00000 | payload})
		return img
	}
	for phrase, diff := range map[string]string{
		"never-written": cmp.Diff(blank, blank, EquateImages()),
		"texels differ": cmp.Diff(nan(1), nan(2), EquateImages(Bits())),
	} {
		if !strings.Contains(diff, phrase) || len(diff) > 2000 {
			t.Errorf("want a few lines with %q, got %d bytes: %.500s", phrase, len(diff), diff)
		}
	}
}
