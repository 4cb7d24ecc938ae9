package imagefile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func decode(t *testing.T, o Options, content string) *File {
	t.Helper()
	f, err := o.Decode(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func encode(t testing.TB, e Encoder, img *image.Image) string {
	t.Helper()
	var b strings.Builder
	if err := e.Encode(&b, img); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("error %v, want one with %q", err, phrase)
		}
	}
}

// wantRefusal checks the error for a sound file that cannot be read. An update would replace a damaged one.
func wantRefusal(t *testing.T, content string, phrases ...string) {
	t.Helper()
	_, err := Options{}.Decode(strings.NewReader(content))
	wantError(t, err, phrases...)
	if errors.Is(err, ErrDamaged) || errors.Is(err, ErrUnknown) {
		t.Errorf("a sound file is called damaged or unknown: %v", err)
	}
}

func wantDamage(t *testing.T, content, phrase string) {
	t.Helper()
	_, err := Options{}.Decode(strings.NewReader(content))
	wantError(t, err, phrase)
	if !errors.Is(err, ErrDamaged) {
		t.Errorf("not called damaged: %v", err)
	}
}

func wantNotice(t *testing.T, f *File, phrase string) {
	t.Helper()
	if !strings.Contains(strings.Join(f.Notices, "\n"), phrase) {
		t.Errorf("the notices %q lack %q", f.Notices, phrase)
	}
}

func wantImage(t *testing.T, got *image.Image, description, texels string) {
	t.Helper()
	if got.String() != description || string(got.Clone().Bytes()) != texels {
		t.Errorf("got %v, % x\nwant %s, % x", got, got.Clone().Bytes(), description, texels)
	}
}

// save writes pairs of a name and a content into a new folder, and returns the first one's path.
func save(t *testing.T, pairs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(dir, pairs[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(pairs[i+1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, pairs[0])
}

func sameCodes(t *testing.T, want, got *image.Image) {
	t.Helper()
	if want.Size() != got.Size() || want.Layout().Levels() != got.Layout().Levels() {
		t.Fatalf("%v came back as %v", want, got)
	}
	for i := range want.Layout().Levels() {
		a, _ := want.Level(i)
		b, _ := got.Level(i)
		imagetest.Each(a, func(p image.Point) {
			if x, y := a.Layout().Codec().Codes(a.Row(p.Y, p.Z), p.X), b.Layout().Codec().Codes(b.Row(p.Y, p.Z), p.X); x != y || a.At(p) != b.At(p) {
				t.Fatalf("%v came back as %v, with %x for %x at %v of level %d", want, got, y, x, p, i)
			}
		})
	}
}

func shapes(f formats.Format) (all []image.Descriptor) {
	for _, imageType := range image.Types() {
		d := image.Descriptor{Type: imageType, Format: f, Width: 4, Height: 3, Depth: 2, ArraySize: 2}
		if imageType.IsCube() {
			d.Height = 4
		}
		padded, mipped := d, d
		padded.RowPitch, mipped.MipLevels = 5*f.ElementSize(), 3
		for _, d := range []image.Descriptor{padded, mipped} {
			if _, err := image.NewLayout(d); err == nil {
				all = append(all, d)
			}
		}
	}
	return all
}

// Whatever is not refused comes back with the same codes, and from raw, KTX2 and PNG as the same image.
func TestRoundTrip(t *testing.T) {
	written := map[Kind]int{}
	for i, format := range formats.All() {
		for j, d := range shapes(format) {
			img := imagetest.Noise(t, d, byte(i))
			encoders := []Encoder{{Kind: Raw}, {Kind: KTX2}, {Kind: NPY}, {Kind: PFM}, {Kind: PGM}, {Kind: PPM}}
			if (i+j)%29 == 0 || d.Type == image.Type2D && d.MipLevels == 0 {
				encoders = append(encoders, Encoder{Kind: PNG}, Encoder{Kind: KTX2, Compression: Zstd + Compression(i%2)})
			}
			for kind := TIFF; kind <= NRRD && (i+j)%3 == 0; kind++ {
				encoders = append(encoders, Encoder{Kind: kind})
				if (i+j)%17 == 0 && j < 4 {
					encoders = append(encoders, Encoder{Kind: kind, Compression: Zlib})
				}
			}
			for _, e := range encoders {
				if roundTrip(t, e, img) {
					written[e.Kind]++
				} else if e.Kind == Raw || e.Kind == KTX2 && (d.Type != image.Type3D || format.Order != formats.DepthStencil) {
					t.Errorf("%v refuses %v", e.Kind, img)
				}
			}
		}
	}
	for k := Raw; k.isWritten(); k++ {
		if written[k] < 10 {
			t.Errorf("only %d images were written as %v", written[k], k)
		}
	}
}

func roundTrip(t *testing.T, e Encoder, img *image.Image) bool {
	t.Helper()
	var b bytes.Buffer
	if err := e.Encode(&b, img); err != nil {
		if b.Len() > 0 {
			t.Errorf("%v was refused after %d bytes", img, b.Len())
		}
		return false
	}
	d := img.Descriptor().Tight()
	f, err := Options{Raw: d}.Decode(&b)
	if err == nil {
		f, err = f.Like(d)
	}
	if err != nil {
		t.Fatalf("%v as %v: %v", img, e.Kind, err)
	}
	if f.Kind != e.Kind || !f.GuessedFormat && f.Image.Descriptor() != d || f.Image.Descriptor().Type != d.Type {
		t.Fatalf("%v as %v came back as %v from %v", img, e.Kind, f.Image, f.Kind)
	}
	sameCodes(t, img, f.Image)
	if e.Kind == KTX2 && d.Format.Order == formats.DepthStencil && !bytes.Equal(f.Image.Bytes(), img.Clone().Bytes()) {
		t.Errorf("%v lost its stencil", img)
	}
	return true
}

func TestRefusalsGiveTheReason(t *testing.T) {
	cube := image.Descriptor{Type: image.TypeCube, Format: imagetest.Format(t, "R/UNORM_INT8"), Width: 2}
	mipped := imagetest.Flat(t, "R/FLOAT", 2, 2)
	mipped.MipLevels = 2
	for _, c := range []struct {
		name   string
		d      image.Descriptor
		reason string
	}{
		{"a.png", imagetest.Flat(t, "RGBA/FLOAT", 1, 1), "8- or 16-bit"},
		{"a.PNG", cube, "one slice"},
		{"a.npy", mipped, "mip levels"},
		{"a.npy", imagetest.Flat(t, "DEPTH_STENCIL/FLOAT", 1, 1), "stencil"},
		{"a.ppm", imagetest.Flat(t, "RGBA/UNORM_INT8", 1, 1), "no alpha"},
		{"a.pgm", imagetest.Flat(t, "RG/UNORM_INT8", 1, 1), "one channel"},
		{"a.pfm", imagetest.Flat(t, "RGB/UNORM_INT8", 1, 1), "FLOAT"},
		{"a.jpg", cube, "names no kind"},
		{"a.tif", imagetest.Flat(t, "RGB/UNORM_SHORT_565", 1, 1), "8, 16 or 32 bits"},
		{"a.exr", imagetest.Flat(t, "RGB/UNORM_INT8", 1, 1), "HALF_FLOAT, FLOAT"},
		{"a.mhd", imagetest.Flat(t, "R/HALF_FLOAT", 1, 1), "no half floats"},
		{"a.nrrd", mipped, "mip levels"},
	} {
		path := save(t, c.name, "old")
		wantError(t, Write(path, imagetest.Wrap(t, c.d)), c.name, c.reason)
		entries, _ := os.ReadDir(filepath.Dir(path))
		if content, _ := os.ReadFile(path); string(content) != "old" || len(entries) != 1 {
			t.Errorf("%s now holds %q, among %d files", c.name, content, len(entries))
		}
	}
	wantError(t, Write("a.png", nil), "no image")
}

func TestKnownByContent(t *testing.T) {
	img := imagetest.Wrap(t, imagetest.Flat(t, "R/UNORM_INT8", 2, 1), 1, 2)
	for _, kind := range []Kind{PNG, NPY, PGM, KTX2, TIFF, MetaImage, NRRD} {
		// Another tool's notes beside it are no description.
		f, err := Options{}.Open(save(t, "é x.raw", encode(t, Encoder{Kind: kind}, img), "é x.raw.json", `{"camera":3}`))
		if err != nil || f.Kind != kind {
			t.Errorf("%v: got %v, %v", kind, f, err)
		}
	}
	for content, phrase := range map[string]string{
		"": "empty", "version https://git-lfs.github.com/spec/v1": "Git LFS", "\xff\xd8\xff\xe0": "JPEG", "hello": "nothing describes",
	} {
		_, err := Read(save(t, "a.png", content))
		wantError(t, err, "a.png", phrase)
	}
	_, err := Read(t.TempDir())
	wantError(t, err, "is a folder")
}

func samples(t testing.TB) (all []string) {
	t.Helper()
	d := imagetest.Flat(t, "RGB/UNORM_INT16", 3, 2)
	img := imagetest.Noise(t, d, 1)
	d.MipLevels, d.Format.Order = 2, formats.ARGB
	mipped := imagetest.Noise(t, d, 2)
	halves := imagetest.Wrap(t, imagetest.Flat(t, "RG/HALF_FLOAT", 9, 17))
	for _, compression := range []Compression{Uncompressed, Zlib} {
		all = append(all, encode(t, Encoder{Kind: EXR, Compression: compression}, halves))
		for _, kind := range []Kind{TIFF, MetaImage, NRRD} {
			all = append(all, encode(t, Encoder{Kind: kind, Compression: compression}, img))
		}
	}
	return append(all,
		npzOf(t, "a.npy", encode(t, Encoder{Kind: NPY}, img)), bmpOf(1, 2, 24, "bgr.BGR."),
		encode(t, Encoder{Kind: PNG}, img), encode(t, Encoder{Kind: NPY}, img), encode(t, Encoder{Kind: PPM}, img),
		encode(t, Encoder{Kind: PFM}, imagetest.Noise(t, imagetest.Flat(t, "R/FLOAT", 3, 2), 3)),
		encode(t, Encoder{Kind: KTX2}, mipped), encode(t, Encoder{Kind: KTX2, Compression: Zstd}, mipped),
		encode(t, Encoder{Kind: KTX2, Compression: Zlib}, mipped),
	)
}

func TestCutFilesAreRefused(t *testing.T) {
	for _, whole := range samples(t) {
		for n := range len(whole) {
			f, err := Options{}.Decode(strings.NewReader(whole[:n]))
			if err == nil {
				t.Errorf("%d of %d bytes are read as %v %v", n, len(whole), f.Kind, f.Image)
			} else if n > 0 && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrUnknown) && !strings.Contains(err.Error(), `data file "L`) {
				t.Errorf("%d of %d bytes of %q are not called damaged: %v", n, len(whole), whole[:4], err)
			}
		}
	}
}

func TestLimit(t *testing.T) {
	for _, content := range samples(t) {
		size := int64(decode(t, Options{}, content).Image.Layout().ByteSize())
		decode(t, Options{MaxBytes: size}, content)
		if _, err := (Options{MaxBytes: size - 1}).Decode(strings.NewReader(content)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q: got %v under a limit of %d", content[:4], err, size-1)
		}
	}
	_, err := Options{MaxBytes: -1}.Decode(strings.NewReader(""))
	wantError(t, err, "negative")
	if DefaultMaxBytes < 16384*16384*16*4/3 {
		t.Error("the default refuses a 16384² RGBA float image with its levels")
	}
}

// Each file claims about 1 GiB, which is within the limit.
func TestClaimsAreCheckedBeforeAllocating(t *testing.T) {
	ktx := func(scheme Compression) string {
		b := []byte(encode(t, Encoder{Kind: KTX2, Compression: scheme}, imagetest.Wrap(t, imagetest.Flat(t, "R/UNORM_INT8", 1, 1))))
		le.PutUint32(b[20:], 1<<15)
		le.PutUint32(b[24:], 1<<15)
		le.PutUint64(b[96:], 1<<30)
		return string(b)
	}
	for _, content := range []string{
		"P5 32768 32768 255\n", "P2 32768 32768 255\n1", "Pf 16384 16384 -1\n",
		npyOf("<f4", false, "(16384, 16384)", ""), pngOf(32768, 32768, 8, 0, "\x00"),
		ktx(Uncompressed), ktx(Zstd), ktx(Zlib),
		tiffOf("x", 256, 1<<15, 257, 1<<15), tiffOf("x", 256, 1<<15, 257, 1<<15, 259, 5), tiffOf("x", 256, 1<<15, 257, 1<<15, 259, 50000),
		tiffOf("x", 256, 1<<15, 257, 1<<15, 278, 1), tiffOf("x", 322, 1<<15, 323, 1<<15), "II+\x00\x08\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00\x00",
		largeEXR(t, 0), largeEXR(t, 3), largeEXR(t, 4),
		metaOf("32768 32768", "MET_UCHAR", "", "x"), metaOf("32768 32768", "MET_UCHAR", "CompressedData = True\n", "x"),
		metaOf("32768 32768", "MET_UCHAR", "BinaryData = False\n", "1"),
		nrrdOf("32768 32768", "uint8", "gzip", "", "x"), nrrdOf("32768 32768", "uint8", "bzip2", "", "x"),
		npzOf(t, "a.npy", npyOf("<f4", false, "(16384, 16384)", "")), bmpOf(16384, 16384, 32, ""),
		"\xFF\xD8\xFF\xC0\x00\x0B\x08\x80\x00\x80\x00\x01\x01\x11\x00\xFF\xDA\x00\x08\x01\x01\x00\x00\x3F\x00",
		"RIFF\x16\x00\x00\x00WEBPVP8 \x0A\x00\x00\x00\x10\x00\x00\x9D\x01\x2A\xFF\x3F\xFF\x3F",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Options{}.Decode(strings.NewReader(content))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
			t.Errorf("%q: error %v after allocating %d bytes", content[:4], err, used)
		}
	}
}

type zeros struct{}

func (zeros) Read(b []byte) (int, error) { clear(b); return len(b), nil }

func TestStreams(t *testing.T) {
	img := imagetest.Noise(t, imagetest.Flat(t, "R/UNORM_INT8", 4096, spoolAbove/4096+1), 1)
	if got := decode(t, Options{}, encode(t, Encoder{Kind: NPY}, img)).Image; !bytes.Equal(got.Bytes(), img.Bytes()) {
		t.Error("a long stream came back changed")
	}
	if _, err := (Options{}).Decode(zeros{}); !errors.Is(err, ErrUnknown) {
		t.Errorf("endless zeros: %v", err)
	}
	if _, err := (Options{MaxBytes: 100}).Decode(io.MultiReader(strings.NewReader("P5 1 1 255\n"), zeros{})); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an endless PGM: %v", err)
	}
}

func TestVersionOneOpens(t *testing.T) {
	for _, name := range []string{"bgra.raw", "bgra.png", "bgra.ktx2"} {
		img, err := Read(filepath.Join("testdata", "v1", name))
		if err != nil {
			t.Fatal(err)
		}
		wantImage(t, img, "1d BGRA/UNSIGNED_INT16 2", "0123456789abcdef")
	}
}

func TestNewerTagIsRefused(t *testing.T) {
	content := encode(t, Encoder{Kind: KTX2}, imagetest.Wrap(t, imagetest.Flat(t, "R/UNORM_INT8", 1, 1)))
	_, err := Options{}.Decode(strings.NewReader(strings.Replace(content, "\x001 2d", "\x002 2d", 1)))
	wantError(t, err, "newer climage", "version 2")
}
