package imagefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/imagetest"
)

func metaOf(sizes, sample, more, data string) string {
	return fmt.Sprintf("ObjectType = Image\nNDims = %d\nDimSize = %s\nElementType = %s\n%sElementDataFile = LOCAL\n%s",
		len(strings.Fields(sizes)), sizes, sample, more, data)
}

// mhdOf describes 2×2 bytes in other files.
func mhdOf(files string) string {
	return strings.Replace(metaOf("2 2", "MET_UCHAR", "", ""), "LOCAL", files, 1)
}

func nrrdOf(sizes, sample, encoding, more, data string) string {
	return fmt.Sprintf("NRRD0004\n# a comment\ntype: %s\ndimension: %d\nsizes: %s\nendian: big\nencoding: %s\n%s\n%s",
		sample, len(strings.Fields(sizes)), sizes, encoding, more, data)
}

func TestTextHeaderValues(t *testing.T) {
	// What bzip2 makes of "ab".
	const bzipped = "BZh91AY&SY\xE9\x93\xFD\xCD\x00\x00\x00\x01\x000\x00 \x00!\x00\x82\xB1w$S\x85\t\x0E\x99?\xDC\xD0"
	windows := strings.NewReplacer("\n", "\r\n", " = ", "=").Replace
	for _, c := range []struct{ content, description, texels, notice string }{
		{metaOf("2", "MET_SHORT", "ElementByteOrderMSB = True\n", "AaBb"), "1d R/SIGNED_INT16 2", "aAbB", ""},
		{"\uFEFF" + windows(metaOf("1 1", "MET_LONG", "\n", "abcd")), "2d R/SIGNED_INT32 1×1", "abcd", ""},
		{metaOf("1 1 2 1", "MET_UCHAR_ARRAY", "ElementNumberOfChannels = 2\n", "rgRG"), "3d RG/UNSIGNED_INT8 1×1×2", "rgRG", ""},
		{metaOf("2 1", "MET_FLOAT", "BinaryData = False\n", "0.5\n-2e1\n"), "2d R/FLOAT 2×1", pack[float32](le, 0.5, -20), ""},
		{metaOf("2 1", "MET_UCHAR", "HeaderSize = -1\n", "...ab"), "2d R/UNSIGNED_INT8 2×1", "ab", ""},
		{metaOf("2 1", "MET_UCHAR", "", "ab..."), "2d R/UNSIGNED_INT8 2×1", "ab", "followed by 3 bytes"},
		{windows(nrrdOf("2", "unsigned short", "raw", "", "AaBb")), "1d R/UNSIGNED_INT16 2", "aAbB", ""},
		{nrrdOf("2 1", "int8", "ascii", "key:=value\n", "-1, 2\n"), "2d R/SIGNED_INT8 2×1", "\xFF\x02", ""},
		{nrrdOf("2 1", "uchar", "hex", "line skip: 1\nbyte skip: 1\n", "x\ny61\n62\n"), "2d R/UNSIGNED_INT8 2×1", "ab", ""},
		{nrrdOf("1", "uchar", "bz2", "byte skip: 1\n", bzipped), "1d R/UNSIGNED_INT8 1", "b", ""},
		{nrrdOf("2 2 1", "uchar", "raw", "", "rgRG"), "2d RG/UNSIGNED_INT8 2×1", "rgRG", ""},
		{nrrdOf("2 2 1", "uchar", "raw", "kinds: domain domain domain\n", "abcd"), "3d R/UNSIGNED_INT8 2×2×1", "abcd", ""},
		{nrrdOf("2 1 3", "uchar", "raw", "kinds: space space RGB-color\n", "rRgGbB"), "2d RGB/UNSIGNED_INT8 2×1", "rgbRGB", ""},
		{nrrdOf("2 2 1", "uchar", "raw", "space directions: (1, 0) none (0,1)\n", "rRgG"), "2d RG/UNSIGNED_INT8 2×1", "rgRG", ""},
	} {
		f := decode(t, Options{}, c.content)
		wantImage(t, f.Image, c.description, c.texels)
		wantNotice(t, f, c.notice)
	}
}

func TestTextHeaderRefusals(t *testing.T) {
	for content, phrase := range map[string]string{
		metaOf("1 1 1 2", "MET_UCHAR", "", "ab"):                           "4 dimensions",
		metaOf("1", "MET_UCHAR", "ElementNumberOfChannels = 5\n", "abcde"): "5 channels",
		metaOf("1", "MET_STRING", "", "a"):                                 `line 4: ElementType is "MET_STRING"`,
		metaOf("1 x", "MET_UCHAR", "", "a"):                                `line 3: DimSize is "x"`,
		metaOf("1", "MET_UCHAR", "DimSize = 2\n", "a"):                     "line 3 has another value",
		metaOf("1", "MET_UCHAR", "CompressedData = maybe\n", "a"):          "True or False",
		"ObjectType = Tube\nNDims = 3\n":                                   "no image",
		mhdOf("a.raw"):                                                     "from a stream",
		"NRRD0006\ntype: uchar\n\n":                                        "NRRD0005 can be read",
		nrrdOf("1", "uchar", "zrl", "", "a"):                               `encoding is "zrl"`,
		nrrdOf("1", "uchar", "raw", "byte skp: 1\n", "ab"):                 "line 8",
		nrrdOf("1", "uchar", "ascii", "", "256"):                           "out of range",
		nrrdOf("1", "uchar", "ascii", "", "1 2"):                           "more than the 1 samples",
	} {
		wantRefusal(t, content, phrase)
	}
}

func TestDataFiles(t *testing.T) {
	for _, files := range []string{"sub/a b.raw", `sub\a b.raw`, "LIST 1D\n01.raw\n02.raw", "%02d.raw 1 2 1"} {
		path := save(t, "a.mhd", mhdOf(files), "sub/a b.raw", "abcd", "01.raw", "ab", "02.raw", "cd")
		wantImage(t, read(t, path), "2d R/UNSIGNED_INT8 2×2", "abcd")
	}
	path := save(t, "a.nhdr", "NRRD0005\ntype: uchar\ndimension: 1\nsizes: 2\nencoding: raw\ndata file: ./a.raw", "a.raw", "ab")
	wantImage(t, read(t, path), "1d R/UNSIGNED_INT8 2", "ab")
	if got := Companions(path); !slices.Equal(got, []string{filepath.Join(filepath.Dir(path), "a.raw")}) {
		t.Errorf("the companions are %q", got)
	}
	_, err := Read(save(t, "a.mhd", mhdOf("absent.raw")))
	wantError(t, err, "absent.raw")
	if errors.Is(err, fs.ErrNotExist) {
		t.Error("a header without its data passes for a missing file")
	}
}

func TestAHeaderNamesOnlyDataInItsFolder(t *testing.T) {
	outside := save(t, "outside.raw", "abcd", "sub/a.mhd", "")
	header := filepath.Join(filepath.Dir(outside), "sub", "a.mhd")
	names := []string{"../outside.raw", `..\outside.raw`, "x/../../outside.raw", outside, "C:/outside.raw", "LIST\n../outside.raw"}
	if os.Symlink(outside, filepath.Join(filepath.Dir(header), "link.raw")) == nil {
		names = append(names, "link.raw")
	}
	for _, name := range names {
		if err := os.WriteFile(header, []byte(mhdOf(name)), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Read(header)
		wantError(t, err, "in or below its own folder")
	}
}

func TestRewritingAHeaderKeepsWhatIsNotItsOwn(t *testing.T) {
	img := imagetest.Wrap(t, imagetest.Flat(t, "R/UNSIGNED_INT8", 2, 2), []byte("WXYZ")...)
	const spacing = "ElementSpacing = 0.5 2\n"
	for _, c := range []struct{ old, data, spared string }{
		{spacing + mhdOf("a.raw"), "a.raw", "b.raw"},
		{spacing + mhdOf("b.raw"), "a.mhd.raw", "b.raw"},
		{"", "a.mhd.raw", "a.raw"},
	} {
		path := save(t, "a.mhd", c.old, "a.raw", "abcd", "b.raw", "abcd")
		if err := Write(path, img); err != nil {
			t.Fatal(err)
		}
		wantImage(t, read(t, path), "2d R/UNSIGNED_INT8 2×2", "WXYZ")
		header, _ := os.ReadFile(path)
		spared, _ := os.ReadFile(filepath.Join(filepath.Dir(path), c.spared))
		if !strings.HasSuffix(string(header), "= "+c.data+"\n") || strings.Contains(string(header), spacing) != (c.old != "") || string(spared) != "abcd" {
			t.Errorf("over %q, the header is %q, and %s holds %q", c.old, header, c.spared, spared)
		}
	}
}
