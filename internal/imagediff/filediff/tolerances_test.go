package filediff

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/imagediff/texeldiff"
)

var versionOne = filepath.Join("testdata", "v1")

func TestVersionOneOpens(t *testing.T) {
	tolerances, err := FindTolerances(versionOne)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]texeldiff.Tolerance{
		"a.png":             {Codes: 1, ULPs: 4},
		"deep/down/a.exr":   {Rel: 0.001, Abs: 1e-6, Outliers: 3, OutlierPercent: 0.5, Hard: 0.02},
		"x/denoise/a.exr":   {RMSE: 0.01, PSNR: 45},
		"masks/a.tif":       {Bits: true},
		"other/masks/a.tif": {Codes: 1, ULPs: 4},
	} {
		if got, rule := tolerances.For(name, texeldiff.Tolerance{Abs: 9}); got != want || rule == "" {
			t.Errorf("%s gets %+v, by %q", name, got, rule)
		}
	}
	if tolerances.exclusion("scratch/a.png") != "scratch" || tolerances.exclusion("scratched.png") != "" {
		t.Error("a folder's name should exclude what it holds, and nothing else")
	}
	if unused := tolerances.Unused(); !slices.Equal(unused, []string{"*.csv"}) {
		t.Errorf("the unused patterns are %q", unused)
	}
}

func TestAFolderTakesTheTolerancesAboveItWithinTheWorkingDirectory(t *testing.T) {
	tolerances, err := FindTolerances(filepath.Join(versionOne, "masks", "new"))
	if got, _ := tolerances.For("a.png", texeldiff.Tolerance{}); err != nil || !got.Bits {
		t.Errorf("got %+v, %v", got, err)
	}
	above := t.TempDir()
	if os.WriteFile(filepath.Join(above, TolerancesName), []byte("unread"), 0o666) != nil || os.Mkdir(filepath.Join(above, "work"), 0o777) != nil {
		t.Fatal("cannot write the files")
	}
	t.Chdir(filepath.Join(above, "work"))
	if tolerances, err := FindTolerances("."); err != nil || tolerances.Path != "" {
		t.Errorf("got %+v, %v", tolerances, err)
	}
}

func TestBadTolerancesNameTheirLine(t *testing.T) {
	rule := func(text string) string { return "{\"climage_tolerances\":1,\n\"rules\":[\n" + text + "]}" }
	for content, phrase := range map[string]string{
		``:                                   "empty",
		`{"rules":[]}`:                       `"climage_tolerances" is missing`,
		`{"climage_tolerances":2,"other":1}`: "newer climage",
		`{"climage_tolerances":1} {}`:        "one object",
		rule(`{"codes":1}`):                  `line 3: rules: the key "match" is missing`,
		rule(`{"match":"*","ulps":1}`):       `nearest known key is "ulp"`,
		rule(`{"match":"*","abs":"1%"}`):     "line 3: abs: expected a number",
		rule(`{"match":"*","rel":5}`):        "0.01 is one percent",
		rule(`{"match":"[a"}`):               "not a pattern",
		rule(`{"match":"a\\b"}`):             "backslash",
	} {
		if _, err := parseTolerances(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got %v, want %q", content, err, phrase)
		}
	}
}

func FuzzTolerances(f *testing.F) {
	content, _ := os.ReadFile(filepath.Join(versionOne, TolerancesName))
	f.Add(string(content), "masks/a.png")
	f.Fuzz(func(t *testing.T, content, name string) {
		tolerances, err := parseTolerances(strings.NewReader(content))
		if err != nil || len(name) > 255 {
			return
		}
		if got, _ := tolerances.For(name, texeldiff.Tolerance{}); got.Validate() != nil {
			t.Errorf("%+v was accepted", got)
		}
	})
}
