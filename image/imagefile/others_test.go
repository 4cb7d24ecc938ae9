package imagefile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func read(t *testing.T, elements ...string) *image.Image {
	t.Helper()
	img, err := Read(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// Each LIST.tsv names files that other tools wrote, and the .npy file of their values.
func TestOtherToolsFilesEqualTheirTwins(t *testing.T) {
	for folder, count := range map[string]int{"testdata/written": 19, "testdata/small": 9} {
		list, err := os.ReadFile(filepath.Join(folder, "LIST.tsv"))
		rows := strings.Split(strings.TrimSpace(string(list)), "\n")[1:]
		if err != nil || len(rows) != count {
			t.Fatalf("%s lists %d files: %v", folder, len(rows), err)
		}
		for _, row := range rows {
			names := strings.Split(row, "\t")
			got, want := read(t, folder, names[0]), read(t, folder, names[1])
			if got.Size() != want.Size() || sampleOf(got.Format()) != sampleOf(want.Format()) || !bytes.Equal(got.Bytes(), want.Bytes()) {
				t.Errorf("%s, a %v, differs from %s, a %v", names[0], got, names[1], want)
			}
		}
	}
}

// The twin is what libjpeg decodes. The standard leaves the rounding open.
func TestJPEGIsCloseToLibjpeg(t *testing.T) {
	got, want := read(t, "testdata/small/photo.jpg"), read(t, "testdata/small/photo_u8.npy")
	if got.String() != "2d RGB/UNORM_INT8 13×11" {
		t.Fatal(got)
	}
	for i, code := range want.Bytes() {
		if d := int(got.Bytes()[i]) - int(code); d < -3 || d > 3 {
			t.Errorf("byte %d is off by %d", i, d)
		}
	}
}

func bmpOf(width, height, bits uint32, rows string) string {
	return "BM" + pack(le, 54+uint32(len(rows)), 0, 54, 40, width, height, 1|bits<<16, 0, 0, 0, 0, 0, 0) + rows
}

func TestBMPHasAlphaUnlessThatIsAllZero(t *testing.T) {
	wantImage(t, decode(t, Options{}, bmpOf(1, 2, 32, "bgr\x00BGRA")).Image, "2d RGBA/UNORM_INT8 1×2", "RGBArgb\x00")
	wantImage(t, decode(t, Options{}, bmpOf(1, 2, 32, "bgr\x00BGR\x00")).Image, "2d RGB/UNORM_INT8 1×2", "RGBrgb")
}

func TestKnownKindsAreRefusedByName(t *testing.T) {
	for content, phrases := range map[string][]string{
		"DDS |\x00\x00\x00":           {"DDS", "oiiotool"},
		"#?RADIANCE\n":                {"Radiance HDR", "oiiotool"},
		"\xABKTX 11\xBB":              {"KTX 1", "ktx2ktx2"},
		"GIF89a":                      {"GIF", "magick"},
		bmpOf(1, 1, 16, "\x00\x00.."): {"variant of BMP", "magick"},
		"RIFF\x16\x00\x00\x00WEBPVP8X\x0A\x00\x00\x00\x02.........": {"animated WebP"},
	} {
		wantRefusal(t, content, phrases...)
		// Flags that are meant for the other file bring no advice on pitches.
		_, err := Options{Raw: imagetest.Flat(t, "RGBA/FLOAT", 9, 9)}.Decode(strings.NewReader(content))
		wantError(t, err, phrases...)
	}
}

func TestRawTexelsMayStartLikeASignature(t *testing.T) {
	f := decode(t, Options{Raw: imagetest.Flat(t, "R/UNORM_INT8", 2, 2)}, "\xFF\xD8\xFF\xE0")
	wantImage(t, f.Image, "2d R/UNORM_INT8 2×2", "\xFF\xD8\xFF\xE0")
}

// largeEXR claims 16384² floats, under a scheme of compression.
func largeEXR(t *testing.T, compression byte) string {
	t.Helper()
	small := encode(t, Encoder{Kind: EXR}, imagetest.Wrap(t, imagetest.Flat(t, "R/FLOAT", 2, 3)))
	large := strings.ReplaceAll(small, pack[int32](le, 0, 0, 1, 2), pack[int32](le, 0, 0, 16383, 16383))
	return withCompression(large, compression)
}

func withCompression(exr string, compression byte) string {
	const attribute = "compression\x00\x01\x00\x00\x00"
	return strings.Replace(exr, attribute+"\x00", attribute+string([]byte{compression}), 1)
}

func TestEXRVariants(t *testing.T) {
	plain := encode(t, Encoder{Kind: EXR}, imagetest.Wrap(t, imagetest.Flat(t, "RG/HALF_FLOAT", 1, 1), []byte("rrgg")...))
	channel := func(name string, pixelType, sampling uint32) string {
		return name + "\x00" + pack(le, pixelType, 0, sampling, sampling)
	}
	wantRefusal(t, withCompression(plain, 8), "lossy DWAA", "oiiotool")
	wantRefusal(t, plain[:5]+"\x08"+plain[6:], "deep")
	wantRefusal(t, plain[:5]+"\x10"+plain[6:], "multi-part")
	wantRefusal(t, plain[:4]+"\x03"+plain[5:], "version")
	wantRefusal(t, strings.Replace(plain, channel("G", 1, 1), channel("G", 1, 2), 1), "subsampled")
	wantRefusal(t, strings.Replace(plain, channel("G", 1, 1), channel("G", 0, 1), 1), "integer and float")
	wantDamage(t, strings.Replace(plain, pack(le, uint64(len(plain)-12)), pack[uint64](le, 0), 1), "not finished")

	f := decode(t, Options{}, strings.NewReplacer(channel("G", 1, 1), channel("A", 1, 1), channel("R", 1, 1), channel("Y", 1, 1)).Replace(plain))
	wantImage(t, f.Image, "2d RG/HALF_FLOAT 1×1", "rrgg")
	wantNotice(t, f, `"Y, A"`)
}
