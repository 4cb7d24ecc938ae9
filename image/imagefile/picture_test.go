package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
)

// pngOf makes a PNG of filtered rows. More chunks come as pairs of a name and a content.
func pngOf(width, height uint32, depth, colorType byte, rows string, chunks ...string) string {
	var data bytes.Buffer
	w := zlib.NewWriter(&data)
	_, _ = w.Write([]byte(rows))
	_ = w.Close()
	chunks = append([]string{"IHDR", pack(binary.BigEndian, width, height) + string([]byte{depth, colorType, 0, 0, 0})}, chunks...)
	chunks = append(chunks, "IDAT", data.String(), "IEND", "")
	content := pngSignature
	for i := 0; i < len(chunks); i += 2 {
		content += string(pngChunk(chunks[i], chunks[i+1]))
	}
	return content
}

func TestPicturesKeepTheirCodes(t *testing.T) {
	be := binary.BigEndian
	for _, c := range []struct{ content, description, texels string }{
		{pngOf(1, 1, 8, 6, "\x00rgb\x00"), "RGBA/UNORM_INT8 1×1", "rgb\x00"},
		{pngOf(1, 1, 16, 6, "\x00RrGgBb\x00\x00"), "RGBA/UNORM_INT16 1×1", "rRgGbB\x00\x00"},
		{pngOf(2, 1, 16, 2, "\x00RrGgBbSsHhCc"), "RGB/UNORM_INT16 2×1", "rRgGbBsShHcC"},
		{pngOf(1, 1, 8, 4, "\x00l\x00"), "RGBA/UNORM_INT8 1×1", "lll\x00"},
		{pngOf(4, 1, 2, 0, "\x00\x1b"), "LUMINANCE/UNORM_INT8 4×1", "\x00\x55\xaa\xff"},
		{pngOf(2, 1, 4, 0, "\x00\x12", "tRNS", "\x00\x02"), "RGBA/UNORM_INT8 2×1", "\x11\x11\x11\xff\x22\x22\x22\x00"},
		{pngOf(2, 1, 8, 2, "\x00rgbRGB", "tRNS", "\x00r\x00g\x00b"), "RGBA/UNORM_INT8 2×1", "rgb\x00RGB\xff"},
		{pngOf(2, 1, 1, 3, "\x00\x80", "PLTE", "rgbRGB"), "RGB/UNORM_INT8 2×1", "RGBrgb"},
		{pngOf(2, 1, 8, 3, "\x00\x00\x01", "PLTE", "rgbRGB", "tRNS", "\x00"), "RGBA/UNORM_INT8 2×1", "rgb\x00RGB\xff"},
		// An editor drew in the blue that the tag says is not there.
		{pngOf(1, 1, 8, 2, "\x00rgb", "tEXt", "climage\x001 2d RG/UNORM_INT8"), "RGB/UNORM_INT8 1×1", "rgb"},

		{"P5\n# a comment 7\n2 # another\n1\n255\n\n#", "LUMINANCE/UNORM_INT8 2×1", "\n#"},
		{"P5\r\n1 1\r\n255\r\na", "LUMINANCE/UNORM_INT8 1×1", "a"},
		{"P6 1 1 65535\nRrGgBb\n", "RGB/UNORM_INT16 1×1", "rRgGbB"},
		{"\uFEFFP2\r\n3 1\r\n15\r\n0 1\r\n15", "LUMINANCE/UNORM_INT8 3×1", "\x00\x11\xff"},
		{"P3 1 1 100 25 50 100\n", "RGB/FLOAT 1×1", pack[float32](le, 0.25, 0.5, 1)},
		{"P5 1 1 4095\n\x0a\xbc", "R/UNORM_INT12X4_EXT 1×1", "\xc0\xab"},
		{"Pf\n1 2\n-1.0\n" + pack[float32](le, 1, 2), "R/FLOAT 1×2", pack[float32](le, 2, 1)},
		{"PF\n1 1\n1\n" + pack[float32](be, 1, 2, 3), "RGB/FLOAT 1×1", pack[float32](le, 1, 2, 3)},
	} {
		wantImage(t, decode(t, Options{}, c.content).Image, "2d "+c.description, c.texels)
	}
}

func TestBadPictures(t *testing.T) {
	for content, phrase := range map[string]string{
		pngOf(1, 1, 8, 3, "\x00\x02", "PLTE", "rgbRGB"): "index 2",
		pngOf(1, 1, 8, 0, "\x00\x02", "acTL", ""):       "animated",
		pngOf(1<<31, 1, 8, 0, "\x00\x02"):               "width",
		"P5 1 1 15\n\x10":                               "a sample is 16",
		"P2 1 1 255 1 2":                                "more than the 1 samples",
		"P5 1 1 255\naP5 1 1 255\nb":                    "12 bytes more",
		"P1 1 1 0":                                      "PBM",
		"P5 0 1 255\n":                                  "width",
		"Pf 1 1 0\nabcd":                                "scale",
	} {
		_, err := Options{}.Decode(strings.NewReader(content))
		wantError(t, err, phrase)
	}
}

func TestPicturesAsOthersReadThem(t *testing.T) {
	bgra := imagetest.Wrap(t, imagetest.Flat(t, "BGRA/UNORM_INT8", 1, 1), 3, 2, 1, 255)
	if m, err := png.Decode(strings.NewReader(encode(t, Encoder{Kind: PNG}, bgra))); err != nil || m.At(0, 0) != (color.NRGBA{1, 2, 3, 255}) {
		t.Errorf("package png reads %v, %v", m, err)
	}
	if f := decode(t, Options{}, encode(t, Encoder{Kind: PNG, Untagged: true}, bgra)); !f.GuessedFormat {
		t.Error("an untagged PNG states its format")
	}
	for want, got := range map[string]string{
		"P5\n1 1\n65535\nAa":                      encode(t, Encoder{Kind: PGM}, imagetest.Wrap(t, imagetest.Flat(t, "A/UNORM_INT16", 1, 1), 'a', 'A')),
		"P6\n1 1\n255\nrg\x00":                    encode(t, Encoder{Kind: PPM}, imagetest.Wrap(t, imagetest.Flat(t, "RG/UNORM_INT8", 1, 1), 'r', 'g')),
		"Pf\n1 2\n-1.0\nefghabcd":                 encode(t, Encoder{Kind: PFM}, imagetest.Wrap(t, imagetest.Flat(t, "R/FLOAT", 1, 2), []byte("abcdefgh")...)),
		"'shape': (1, 1, 4), }\n\x01\x02\x03\xff": strings.ReplaceAll(encode(t, Encoder{Kind: NPY}, bgra), "  ", ""),
	} {
		got = strings.Replace(got, "} \n", "}\n", 1)
		if !strings.HasSuffix(got, want) {
			t.Errorf("wrote %q, want %q", got, want)
		}
	}
}

// PngSuite ships with Go.
func TestPngSuite(t *testing.T) {
	root, _ := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src/image/png/testdata/pngsuite/*.png"))
	if len(paths) == 0 {
		t.Skip("Go's sources are not installed")
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		std, err := png.Decode(bytes.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		want, _ := image.FromStd(std)
		got := decode(t, Options{}, string(content)).Image
		if got.Format().Type != want.Format().Type {
			t.Errorf("%s is %v", path, got)
		}
		imagetest.Each(want, func(p image.Point) {
			if got.At(p) != want.At(p) {
				t.Fatalf("%s: %v is %v, want %v", path, p, got.At(p).Floats(), want.At(p).Floats())
			}
		})
	}
}

// NVIDIA's samples ship such files.
func TestBytesAfterThePixelsGetANote(t *testing.T) {
	f := decode(t, Options{}, "P5 2 1 255\nab\x00\x00\x00")
	wantImage(t, f.Image, "2d LUMINANCE/UNORM_INT8 2×1", "ab")
	wantNotice(t, f, "followed by 3 bytes")
}
