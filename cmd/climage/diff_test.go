package main

import (
	"encoding/json"
	"encoding/xml"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// inFolder runs the rest of a test in a new folder that holds pairs of a name and a content.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func npyOf(dtype, shape, data string) string {
	header := "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': " + shape + ", }\n"
	return "\x93NUMPY\x01\x00" + string(rune(len(header))) + "\x00" + header + data
}

func rawOf(format, rest string) string {
	order, channelType, _ := strings.Cut(format, "/")
	return `{"type":"2d","order":"` + order + `","channel_type":"` + channelType + `",` + rest + `}`
}

func TestDiffFiles(t *testing.T) {
	const size = `"width":1,"height":2`
	inFolder(t,
		"a.ppm", "P3 1 2 255 1 2 3 4 5 6", "b.ppm", "P3 1 2 255 1 2 3 4 5 8", "wide.ppm", "P3 2 1 255 1 2 3 4 5 6",
		"bgra", "\x03\x02\x01\xff....\x06\x05\x04\xff", "bgra.json", rawOf("BGRA/UNORM_INT8", size+`,"row_pitch":8`),
		"bare", "\x01\x02\x03\x04\x05\x06", "srgb", "\x01\x02\x03\x04\x05\x06", "srgb.json", rawOf("sRGB/UNORM_INT8", size),
		"a.npy", npyOf("|u1", "(2, 1, 3)", "\x01\x02\x03\x04\x05\x06"),
		"snorm", "\x81\x00", "snorm.json", rawOf("R/SNORM_INT8", size), "lowest.npy", npyOf("|i1", "(2, 1)", "\x80\x00"),
		"zeros.npy", npyOf("<f8", "(2, 1)", strings.Repeat("\x00", 16)), "big.npy", npyOf("<u2", "(2, 1)", "\x00\x01\x00\x00"),
		"huge.pgm", "P5 100000 100000 255\n")
	for _, c := range []struct {
		args   string
		code   int
		phrase string
	}{
		{"a.ppm bgra", exitOK, "none differs"},
		{"a.npy bgra", exitOK, ""},
		{"srgb a.npy", exitOK, ""},
		{"a.ppm a.npy", exitOK, ""},
		{"a.ppm srgb", exitOK, "read as sRGB"},
		{"bgra srgb", exitFindings, "suspect srgb"},
		{"snorm lowest.npy", exitFindings, "want (-127)  got (-128)"},
		{"snorm big.npy", exitFindings, "holds 256"},
		{"zeros.npy big.npy", exitFindings, "cannot be compared"},
		{"zeros.npy zeros.npy", exitOK, "float64 is rounded"},
		{"a.ppm ./a.ppm", exitOK, "same file"},
		{"a.ppm b.ppm", exitFindings, "(0, 1)  want (4, 5, 6)  got (4, 5, 8)"},
		{"--codes 1 a.ppm b.ppm", exitFindings, "more than 1 code"},
		{"a.ppm b.ppm --codes 2", exitOK, "none by more than 2 codes"},
		{"a.ppm b.ppm --abs 0.008", exitOK, ""},
		{"a.ppm b.ppm --ulp 99999999", exitFindings, "does not apply to UNORM_INT8"},
		{"a.ppm b.ppm --outliers 1", exitOK, "1 may"},
		{"a.ppm wide.ppm --outliers 9", exitFindings, "width and height are swapped"},
		{"a.ppm bare --format rgb/cl_unorm_int8 --width 1 --height 2", exitOK, ""},
		{"a.ppm bare --format RGBA/UNORM_INT8 --width 1 --height 2", exitTrouble, "format RGB/UNORM_INT8"},
		{"a.ppm bgra --row-pitch 4", exitOK, "were not used"},
		{"a.ppm bare", exitTrouble, "--format"},
		{"a.ppm absent", exitTrouble, "absent"},
		{"absent a.ppm", exitTrouble, "absent"},
		{"a.ppm .", exitTrouble, "not a folder"},
		{"a.ppm huge.pgm", exitTrouble, "--max-image-mib"},
		{"a.ppm a.ppm --max-image-mib 0", exitTrouble, "must be from 1"},
		{"a.ppm b.ppm --abs NaN", exitTrouble, "finite"},
		{"a.ppm b.ppm --abs inf", exitTrouble, "finite"},
		{"a.ppm b.ppm --codes -1", exitTrouble, "negative"},
		{"a.ppm b.ppm --heatmap a.ppm", exitTrouble, "would replace"},
		{"a.ppm bgra --json bgra.json", exitTrouble, "would replace"},
		{"a.ppm a.ppm --json no/such/folder", exitTrouble, "cannot write"},
		{"a.ppm -", exitOK, ""},
		{"- -", exitTrouble, "only one"},
	} {
		t.Run(c.args, func(t *testing.T) {
			climage(t, "P3 1 2 255 1 2 3 4 5 6", strings.Fields("diff "+c.args)...).expect(t, c.code, c.phrase)
		})
	}
}

func TestDiffReports(t *testing.T) {
	v1 := contentOf(t, "testdata/v1/diff.json")
	inFolder(t, "want.npy", npyOf("<f2", "(1, 3)", "\x00\x3c\x00\x3c\x00\x3c"), "got.npy", npyOf("<f2", "(1, 3)", "\x01\x3c\x00\x7e\x00\x40"))
	o := climage(t, "", strings.Fields("diff want.npy got.npy --ulp 1 --json - --heatmap heat.png")...)
	o.expect(t, exitFindings)
	var want, got map[string]any
	added := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "rmse" || key == "psnr" || key == "peak" })
	if json.Unmarshal([]byte(v1), &want) != nil || json.Unmarshal([]byte(o.stdout), &got) != nil || !cmp.Equal(want, got, added) {
		t.Errorf("the report is\n%s\n%s", o.stdout, cmp.Diff(want, got, added))
	}
	heat, err := png.Decode(strings.NewReader(contentOf(t, "heat.png")))
	if err != nil || heat.Bounds().Dx() != 3 || heat.At(0, 0) == heat.At(1, 0) || heat.At(1, 0) == heat.At(2, 0) {
		t.Errorf("the heat map is %v, %v", heat, err)
	}
}

// A JSON report may gain keys. Those of the sample must stay as they are.
func TestDiffReportsTolerancesAndSkips(t *testing.T) {
	sample := contentOf(t, "testdata/v1/diff-tolerances.json")
	inFolder(t, "want/a.pgm", "P2 2 1 255 100 200", "got/a.pgm", "P2 2 1 255 101 199", "got/run.log", "",
		"want/climage-tolerances.json", `{"climage_tolerances":1,"rules":[{"match":"a.*","rel":0.006,"psnr":40}]}`)
	o := command(t, "diff want got --json -")
	rounded := cmpopts.EquateApprox(1e-12, 0)
	slashes := cmp.Comparer(func(a, b string) bool { return filepath.ToSlash(a) == filepath.ToSlash(b) })
	var want, got map[string]any
	if json.Unmarshal([]byte(sample), &want) != nil || json.Unmarshal([]byte(o.stdout), &got) != nil || !cmp.Equal(want, got, rounded, slashes) {
		t.Errorf("the report is\n%s", o.stdout)
	}
}

func TestDiffFolders(t *testing.T) {
	const one, two, odd = "P2 1 1 255 1", "P2 1 1 255 2", "é & 'x' $(y).pgm"
	inFolder(t,
		"want/same.pgm", one, "got/same.npy", npyOf("|u1", "(1, 1)", "\x01"),
		"want/sub/"+odd, one, "got/sub/"+odd, two,
		"want/gone.pgm", one, "got/new.raw", "\x07", "got/new.raw.json", rawOf("R/UNORM_INT8", `"width":1,"height":1`),
		"want/README.md", "notes", "got/.gitkeep", "", "empty/a/.keep", "", "empty/b/log.txt", "")
	climage(t, "", strings.Fields("diff want got --junit j.xml --html p.html --heatmap heat")...).expect(t, exitFindings,
		"4 files: 1 match, 1 mismatch, 1 missing-actual, 1 missing-golden", "README.md: skipped")
	var suites struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
	}
	if err := xml.Unmarshal([]byte(contentOf(t, "j.xml")), &suites); err != nil || suites.Tests != 6 || suites.Failures != 3 {
		t.Errorf("JUnit has %+v, %v", suites, err)
	}
	if page := contentOf(t, "p.html"); strings.Contains(page, odd) || !strings.Contains(page, "é &amp; &#39;x") || strings.Count(page, "<img") != 3 {
		t.Errorf("the page is\n%s", page)
	}
	contentOf(t, "heat/sub/"+odd+".heatmap.png")
	climage(t, "", "diff", "want", "got", "--heatmap", "got/heat").expect(t, exitTrouble, "outside")
	climage(t, "", "diff", "empty/a", "empty/b").expect(t, exitTrouble, "nothing was compared")
	climage(t, "", "diff", "empty/a", "got").expect(t, exitFindings, "3 missing-golden")
	climage(t, "", "diff", "absent", "got").expect(t, exitTrouble, "absent")

	// An update never deletes a golden.
	climage(t, "", "diff", "want", "got", "--update").expect(t, exitFindings, "1 match, 2 updated, 1 missing-actual")
	if err := os.Remove("want/gone.pgm"); err != nil || contentOf(t, "want/same.pgm") != one || contentOf(t, "want/sub/"+odd) != two {
		t.Errorf("the goldens are not as they should be: %v", err)
	}
	climage(t, "", "diff", "want", "got").expect(t, exitOK, "3 files: 3 match")
	climage(t, "", "diff", "fresh", "got", "--update").expect(t, exitOK, "3 updated")
	climage(t, "", "diff", "fresh", "got").expect(t, exitOK, "3 match")
}

func TestDiffNeverSkipsADamagedImage(t *testing.T) {
	for name, content := range map[string]string{"a.png": "", "b.png": "not one", "c.dat": "\x00\x01", "d": "version https://git-lfs.github.com/spec/v1\n"} {
		inFolder(t, "want/ok.pgm", "P2 1 1 255 1", "got/ok.pgm", "P2 1 1 255 1", "want/"+name, content, "got/"+name, content)
		climage(t, "", "diff", "want", "got").expect(t, exitTrouble, "1 match, 1 error")
	}
}

func TestTexelsThatLookLikeTextAreCompared(t *testing.T) {
	inFolder(t, "want/a.dat", "abcd", "got/a.dat", "abce", "got/notes.txt", "abcd")
	climage(t, "", strings.Fields("diff want got --format R/UNORM_INT8 --width 4")...).expect(t, exitFindings, "1 file: 1 mismatch")
}

func TestUpdateKeepsTheGoldensKind(t *testing.T) {
	inFolder(t, "old.pgm", "P2 1 1 255 1", "new.npy", npyOf("|u1", "(1, 1)", "\x09"), "float.npy", npyOf("<f2", "(1, 1)", "\x00\x38"), "notes", "mine")
	climage(t, "", "convert", "old.pgm", "golden.ktx2").expect(t, exitOK)
	climage(t, "", "diff", "golden.ktx2", "new.npy", "--update").expect(t, exitOK, "updated")
	climage(t, "", "info", "golden.ktx2").expect(t, exitOK, "ktx2, 2d LUMINANCE/UNORM_INT8", "0.03529412")
	climage(t, "", "diff", "old.pgm", "float.npy", "--update").expect(t, exitTrouble, "pgm cannot hold")
	climage(t, "", "diff", "old.pgm", "notes", "--update").expect(t, exitTrouble)
	climage(t, "", "diff", "notes", "old.pgm", "--update").expect(t, exitTrouble)
	if contentOf(t, "old.pgm") != "P2 1 1 255 1" || contentOf(t, "notes") != "mine" {
		t.Error("a refused update changed a file")
	}
}

func TestConvertAndInfo(t *testing.T) {
	v1 := contentOf(t, "testdata/v1/info.json")
	inFolder(t, "half.npy", npyOf("<f2", "(2, 1, 2, 1)", "\x00\x00\x00\x3c\x00\x38\x00\x7e"), "codes.npy", npyOf("|u1", "(1, 1, 4)", "rgba"))
	for _, c := range []struct {
		args   string
		code   int
		phrase string
	}{
		{"convert half.npy a.ktx2 --compress ZSTD --to-format R/FLOAT", exitOK, ""},
		{"diff half.npy a.ktx2", exitOK, ""},
		{"convert a.ktx2 a.pfm", exitTrouble, "one slice"},
		{"convert a.ktx2 a.pfm --slice 2", exitTrouble, "layer 2"},
		{"convert a.ktx2 a.png --slice 1 --to-format R/UNORM_INT8", exitTrouble, "--lossy"},
		{"convert a.ktx2 - --to pgm --slice 1 --to-format R/UNORM_INT8 --lossy", exitOK, "P5\n2 1\n255\n\x80\x00"},
		{"convert a.ktx2 a.jpg", exitTrouble, "--to"},
		{"convert a.ktx2 a.npy --compress zlib", exitTrouble, "only ktx2"},
		{"convert codes.npy - --to raw --to-format BGRA/UNORM_INT8", exitOK, "bgra"},
		{"convert codes.npy a.raw", exitOK, "written as UNSIGNED_INT8"},
		{"info a.raw absent", exitTrouble, "raw, 2d RGBA/UNSIGNED_INT8 1×1, 4 bytes"},
		{"info half.npy --json -", exitOK, v1},
	} {
		climage(t, "", strings.Fields(c.args)...).expect(t, c.code, c.phrase)
	}
}
