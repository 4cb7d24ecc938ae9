package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestTwoTestsCannotUpdateOneGoldenToDifferentImages(t *testing.T) {
	neverUpdate(t)
	t.Setenv(updateVariable, "1")
	t.Chdir(t.TempDir())
	write(t, "old.pgm", "P2 1 1 255 1")
	for _, path := range []string{"new/a.png", "old.pgm"} {
		as := func(name, path string, code byte, options ...Option) string {
			return errorsOf(t, func(spy testing.TB) { Match(named{spy, name}, gray(t, code), path, options...) })
		}
		absolute, _ := filepath.Abs(path)
		if message := as("TestFirst", path, 1) + as("TestClose", path, 2, Codes(1)); message != "" {
			t.Error(message)
		}
		if message := as("TestSecond", absolute, 9); !strings.Contains(message, "TestFirst has given another image") {
			t.Errorf("the second test reports %q", message)
		}
		expect(t, gray(t, 1), path, "")
	}
}

func TestAnUpdateReplacesOnlyWhatIsDamaged(t *testing.T) {
	neverUpdate(t)
	t.Setenv(updateVariable, "1")
	t.Chdir(t.TempDir())
	write(t, "cut.pgm", "P5 2 2 255\na")
	expect(t, gray(t, 1), "cut.pgm", "")
	write(t, "newer.npy", "\x93NUMPY\x09\x00")
	expect(t, gray(t, 1), "newer.npy", "version 9")
}

func TestTolerancesComeFromOptionsOrElseTheFile(t *testing.T) {
	neverUpdate(t)
	t.Chdir(t.TempDir())
	write(t, "a.pgm", "P2 4 1 255 100 100 100 100")
	got := gray(t, 100, 100, 101, 110)
	expect(t, got, "a.pgm", "", Rel(0.11))
	expect(t, got, "a.pgm", "", Codes(1), OutlierPercent(25), Hard(0.04))
	expect(t, got, "a.pgm", "hard bound", Codes(1), OutlierPercent(25), Hard(0.03))
	expect(t, got, "a.pgm", "", RMSE(0.02), PSNR(34))
	expect(t, got, "a.pgm", "is below 35", PSNR(35))
	expect(t, gray(t, 100, 100, 101, 99), "a.pgm", "golden.Codes(1) admits it")

	write(t, "climage-tolerances.json", `{"climage_tolerances":1,"rules":[{"match":"*.pgm","codes":10}]}`)
	expect(t, got, "a.pgm", "")
	expect(t, got, "a.pgm", "more than 9 codes", Codes(9))
}

// go-cmp panics if a comparer depends on which value comes first.
func TestComparersAreSymmetric(t *testing.T) {
	flat := func(v float32) *image.Image {
		return imagetest.Paint(t, imagetest.Flat(t, "R/FLOAT", 1, 1), func(image.Point) [4]float32 { return [4]float32{v} })
	}
	for _, option := range []Option{Rel(0.5), PSNR(6)} {
		if a, b := flat(1), flat(2); cmp.Equal(a, b, EquateImages(option)) || cmp.Equal(b, a, EquateImages(option)) {
			t.Error("1 and 2 are equal")
		}
	}
}
