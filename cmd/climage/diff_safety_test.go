package main

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"
)

const pgmOne, pgmTwo = "P2 1 1 255 1", "P2 1 1 255 2"

func command(t *testing.T, line string) outcome {
	t.Helper()
	return climage(t, "", strings.Fields(line)...)
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got := contentOf(t, path); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func wantPhrases(t *testing.T, path string, phrases ...string) {
	t.Helper()
	outcome{stdout: contentOf(t, path)}.expect(t, exitOK, phrases...)
}

func TestOnlyAnImagesExtensionIsDroppedInPairing(t *testing.T) {
	for _, names := range [][2]string{{"frame.001", "frame.002"}, {"sigma_0.5", "sigma_0.7"}} {
		inFolder(t, "want/"+names[0], "\x01", "got/"+names[1], "\x02")
		command(t, "diff want got --format R/UNORM_INT8 --width 1 --update").expect(t, exitFindings, "1 updated, 1 missing-actual")
		wantContent(t, "want/"+names[0], "\x01")
	}
}

func TestFilesThatLookLikeTextAreNotSkippedIfTheyDiffer(t *testing.T) {
	const nrrd = "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: ascii\n\n"
	for name, c := range map[string]struct {
		want, got string
		code      int
	}{
		"a.nrrd": {nrrd + "1", nrrd + "2", exitFindings}, "nrrd.txt": {nrrd + "1", nrrd + "2", exitFindings},
		"a.pbm": {"P1 1 1 0", "P1 1 1 1", exitTrouble}, "a.csv": {"1,2", "1,3", exitTrouble},
		"gray.dat": {"dddd", "2222", exitTrouble}, "a.xml": {"<a>1</a>", "<a>2</a>", exitTrouble},
	} {
		inFolder(t, "want/ok.pgm", pgmOne, "got/ok.pgm", pgmOne, "want/"+name, c.want, "got/"+name, c.got)
		command(t, "diff want got --junit j.xml").expect(t, c.code, name)
		wantPhrases(t, "j.xml", name)
	}
}

func TestEveryReportListsWhatWasSkipped(t *testing.T) {
	inFolder(t, "want/ok.pgm", pgmOne, "got/ok.pgm", pgmOne, "want/same.csv", "1,2", "got/same.csv", "1,2", "got/run.log", "x",
		"want/.cache/hidden.pgm", pgmOne, "got/.cache/hidden.pgm", pgmTwo, "want/tmp/excluded.pgm", pgmOne)
	names := []string{"same.csv", "run.log", "hidden.pgm", "excluded.pgm"}
	// The second run finds the first one's reports among the images.
	for range 2 {
		command(t, "diff want got --exclude tmp --json got/r.json --junit got/r.xml --html got/r.html").expect(t, exitOK, names...)
	}
	for _, report := range []string{"got/r.json", "got/r.xml", "got/r.html"} {
		wantPhrases(t, report, names...)
	}
	command(t, "diff want got --exclude *.pgm --json -").expect(t, exitTrouble, `"incomplete": "nothing was compared`)
}

func doubles(values ...float64) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return npyOf("<f8", "(2,)", string(data))
}

func TestRoundingFloat64MakesNoPass(t *testing.T) {
	inFolder(t, "a.npy", doubles(1, 0.5), "b.npy", doubles(1+1e-8, 0.5), "huge.npy", doubles(1e300, 0), "huger.npy", doubles(2e300, 0))
	for line, code := range map[string]int{
		"diff a.npy b.npy": exitFindings, "diff a.npy b.npy --bits": exitFindings, "diff b.npy a.npy --abs 1e-12": exitFindings,
		"diff a.npy b.npy --abs 2e-8": exitOK, "diff b.npy b.npy --bits": exitOK, "diff huge.npy huger.npy --rel 0.1": exitFindings,
	} {
		command(t, line).expect(t, code)
	}
	for _, name := range []string{"c.npy", "c.tif", "c.mha", "c.nrrd"} {
		command(t, "convert b.npy "+name).expect(t, exitOK)
		command(t, "diff b.npy "+name).expect(t, exitOK)
	}
	command(t, "diff c.ktx2 b.npy --update").expect(t, exitOK, "ktx2 has no float64")
}

func TestAnUpdateReplacesOnlyWhatIsCutOrCorrupt(t *testing.T) {
	inFolder(t, "got.pgm", pgmTwo)
	for _, name := range []string{"a.png", "a.ktx2", "a.npy", "a.raw", "a.tif", "a.mha"} {
		command(t, "convert got.pgm "+name).expect(t, exitOK)
		whole := contentOf(t, name)
		if err := os.Truncate(name, int64(len(whole)-1)); err != nil {
			t.Fatal(err)
		}
		command(t, "diff --update "+name+" got.pgm").expect(t, exitOK, "replaced a damaged golden: "+name)
		command(t, "diff "+name+" got.pgm").expect(t, exitOK)
	}
	png := contentOf(t, "a.png")
	for line, files := range map[string][]string{
		"newer.npy":                           {"newer.npy", "\x93NUMPY\x04\x00"},
		"newer.raw":                           {"newer.raw", "x", "newer.raw.json", `{"climage_image":2}`},
		"moving.png":                          {"moving.png", png[:33] + "\x00\x00\x00\x00acTL...." + png[33:]},
		"pointer.png":                         {"pointer.png", "version https://git-lfs.github.com/spec/v1\n"},
		"a.npy --npy-format RGBA/FLOAT":       {"a.npy", npyOf("|u1", "(1, 1)", "a")},
		"a.raw --format R/FLOAT --width 1000": {"a.raw", "abcd"},
	} {
		inFolder(t, append(files, "got.pgm", pgmTwo)...)
		command(t, "diff --update "+line+" got.pgm").expect(t, exitTrouble, "an update replaces only")
		wantContent(t, files[0], files[1])
	}
	if os.Symlink("elsewhere.png", "link.png") == nil {
		command(t, "diff --update link.png got.pgm").expect(t, exitTrouble, "is a link to elsewhere.png")
	}
}

func TestAReportReplacesNothingOfWorth(t *testing.T) {
	files := []string{
		"a.pgm", pgmOne, "b.raw", "\x02", "b.raw.json", rawOf("R/UNORM_INT8", `"width":1,"height":1`), "photo.pgm", pgmTwo,
		"known.json", `{"climage_baseline":1}`, "broken", `{"op":"read",,`, "other.raw.json", rawOf("R/FLOAT", `"width":1`),
		"h.mhd", "NDims = 1\nDimSize = 1\nElementType = MET_UCHAR\nElementDataFile = h.dat\n", "h.dat", "a",
		"want/a.pgm", pgmOne, "got/a.pgm", pgmOne, "got/notes.json", "{}", "want/climage-tolerances.json", `{"climage_tolerances":1}`,
	}
	inFolder(t, files...)
	for _, line := range []string{
		"a.pgm b.raw --json known.json", "a.pgm b.raw --junit b.raw.json", "a.pgm b.raw --json other.raw.json", "a.pgm b.raw --html broken",
		"a.pgm b.raw --heatmap photo.pgm", "a.pgm h.mhd --json h.dat", "want got --json got/notes.json", "want got --json want/climage-tolerances.json",
	} {
		command(t, "diff "+line).expect(t, exitTrouble, "would replace")
	}
	for i := 0; i < len(files); i += 2 {
		wantContent(t, files[i], files[i+1])
	}
}

func TestNoStaleReportOrHeatMapStays(t *testing.T) {
	inFolder(t, "want/a.pgm", pgmOne, "got/a.pgm", pgmTwo, "heat/mine.txt", "mine")
	for _, line := range []string{"diff want/a.pgm want/a.pgm --html no/folder/r.html", "diff want/a.pgm want/a.pgm --no-such-flag", "conform --device no-such"} {
		command(t, "diff want/a.pgm want/a.pgm --junit r.xml").expect(t, exitOK)
		command(t, line+" --junit r.xml").expect(t, exitTrouble)
		wantPhrases(t, "r.xml", "<error")
	}
	run(t.Context(), strings.Fields("diff want want --junit closed.xml"), nil, fullDisk{}, &strings.Builder{})
	wantPhrases(t, "closed.xml", "<error")

	command(t, "diff want/a.pgm got/a.pgm --heatmap heat.png").expect(t, exitFindings)
	command(t, "diff want/a.pgm absent.pgm --heatmap heat.png").expect(t, exitTrouble)
	command(t, "diff want got --heatmap heat").expect(t, exitFindings)
	command(t, "diff want want --heatmap heat").expect(t, exitOK)
	if exists("heat.png") || exists("heat/a.pgm.heatmap.png") || !exists("heat/mine.txt") {
		t.Error("an earlier run's heat maps should be gone, and nothing else")
	}
}

func TestConvertKeepsAnArraysShape(t *testing.T) {
	for shape, size := range map[string]int{"(6, 5, 7)": 210, "(2, 3, 1)": 6, "(1, 2, 5, 1)": 10, "(4,)": 4} {
		inFolder(t, "a.npy", npyOf("|u1", shape, strings.Repeat("x", size)))
		command(t, "convert a.npy b.npy").expect(t, exitOK)
		wantPhrases(t, "b.npy", "'shape': "+shape)
	}
}

func TestChannelsFirstIsNamedAndRead(t *testing.T) {
	pixels, planes := strings.Repeat("aAbBcCdDeE", 5), strings.Repeat("abcde", 5)+strings.Repeat("ABCDE", 5)
	inFolder(t, "hwc.npy", npyOf("|u1", "(5, 5, 2)", pixels), "chw.npy", npyOf("|u1", "(2, 5, 5)", planes), "nchw.npy", npyOf("|u1", "(1, 2, 5, 5)", planes))
	command(t, "diff hwc.npy chw.npy").expect(t, exitFindings, "got has its channels first", "--npy-channels-first")
	command(t, "diff hwc.npy nchw.npy").expect(t, exitTrouble, "--npy-channels-first")
	command(t, "diff hwc.npy chw.npy --npy-channels-first").expect(t, exitOK)
	command(t, "diff hwc.npy nchw.npy --npy-channels-first").expect(t, exitOK)
}

func TestTolerancesByPattern(t *testing.T) {
	inFolder(t, "want/a.pgm", pgmOne, "got/a.npy", npyOf("|u1", "(1, 1)", "\x02"), "want/strict/b.pgm", pgmOne, "got/strict/b.pgm", pgmTwo,
		"want/climage-tolerances.json", `{"climage_tolerances":1,"rules":[{"match":"*.pgm","codes":1},{"match":"strict"},{"match":"*.pmg"}]}`,
		"loose.json", `{"climage_tolerances":1,"rules":[{"match":"**","psnr":48}]}`)
	command(t, "diff want got --codes 5 --json r.json").expect(t, exitFindings, "match a.pgm", `differ (100%), by the rule "strict"`, `"*.pmg" matches no file`)
	wantPhrases(t, "r.json", `"psnr": 48.13`, `"codes": 1`)
	command(t, "diff want got --tolerances loose.json").expect(t, exitOK, "PSNR 48.13 dB reaches 48")
	command(t, "diff want/a.pgm got/a.npy").expect(t, exitOK)
	command(t, "diff want/a.pgm got/a.npy --bits").expect(t, exitFindings)
	command(t, "diff want got --tolerances absent.json").expect(t, exitTrouble, "absent.json")
}

func TestAnExcludedFileCompetesForNoGolden(t *testing.T) {
	inFolder(t, "want/a.pgm", pgmOne, "got/a.npy", npyOf("|u1", "(1, 1)", "\x01"), "got/a.jpg", "a preview")
	command(t, "diff want got --exclude *.jpg").expect(t, exitOK, "1 file: 1 match; 1 skipped")
}

func TestAHeaderAndItsDataAreOneGolden(t *testing.T) {
	inFolder(t, "a.pgm", pgmOne, "b.pgm", pgmTwo, "got/.keep", "")
	command(t, "convert a.pgm got/v.mhd").expect(t, exitOK)
	command(t, "diff want got --update").expect(t, exitOK, "1 file: 1 updated")
	command(t, "convert b.pgm got/v.mhd").expect(t, exitOK)
	command(t, "diff want got --update").expect(t, exitOK, "1 file: 1 updated")
	command(t, "diff want got").expect(t, exitOK, "1 file: 1 match")
	wantContent(t, "want/v.raw", "\x02")
}
