package imagefile

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/corpus"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func npyOf(descr string, fortran bool, shape, data string) string {
	order := map[bool]string{true: "True", false: "False"}[fortran]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape)
	return "\x93NUMPY\x01\x00" + string(le.AppendUint16(nil, uint16(len(header)))) + header + data
}

func pack[T any](order binary.ByteOrder, values ...T) string {
	b, _ := binary.Append(nil, order, values)
	return string(b)
}

func TestNPYValues(t *testing.T) {
	be, inf := binary.BigEndian, float32(math.Inf(1))
	for _, c := range []struct{ content, description, texels, notice string }{
		{npyOf(">u2", false, "(1, 2)", "abcd"), "2d R/UNSIGNED_INT16 2×1", "badc", ""},
		{npyOf("|u1", true, "(2, 3)", "adbecf"), "2d R/UNSIGNED_INT8 3×2", "abcdef", ""},
		{npyOf("|i1", true, "(2, 3, 2)", "agciekbhdjfl"), "2d RG/SIGNED_INT8 3×2", "abcdefghijkl", ""},
		{npyOf(">f2", true, "(2L, 2L)", "AaCcBbDd"), "2d R/HALF_FLOAT 2×2", "aAbBcCdD", ""},
		{npyOf("|b1", false, "(2,)", "\x00\x01"), "1d R/UNSIGNED_INT8 2", "\x00\x01", ""},
		{npyOf("<i8", false, "(2,)", pack[int64](le, -1, 7)), "1d R/SIGNED_INT32 2", pack[int32](le, -1, 7), ""},
		{npyOf(">i8", false, "(1,)", pack[int64](be, 1<<31)), "1d R/UNSIGNED_INT32 1", pack[uint32](le, 1<<31), ""},
		{npyOf(">f8", false, "(3,)", pack(be, 0.5, 0.1, 1e300)), "1d R/FLOAT 3", pack(le, 0.5, 0.1, inf), "changed 2 of its values and made 1 infinite"},
	} {
		f := decode(t, Options{}, c.content)
		wantImage(t, f.Image, c.description, c.texels)
		if !strings.Contains(strings.Join(f.Notices, ""), c.notice) {
			t.Errorf("notices %q lack %q", f.Notices, c.notice)
		}
	}
}

func TestNPYShapes(t *testing.T) {
	rgba, gray := imagetest.Format(t, "RGBA/UNORM_INT8"), imagetest.Format(t, "R/UNORM_INT8")
	for _, c := range []struct {
		shape string
		size  int
		o     Options
		want  string
	}{
		{"(5, 7, 4)", 140, Options{}, "2d RGBA/UNSIGNED_INT8 7×5"},
		{"(5, 4)", 20, Options{}, "2d R/UNSIGNED_INT8 4×5"},
		{"(2, 3, 5)", 30, Options{}, "3d R/UNSIGNED_INT8 5×3×2"},
		{"(2, 3, 5, 3)", 90, Options{}, "3d RGB/UNSIGNED_INT8 5×3×2"},
		{"(2, 6, 1, 1, 2)", 24, Options{}, "cube_array RG/UNSIGNED_INT8 1×1, 2 layers"},
		{"(5, 7, 4)", 140, Options{NPYType: image.Type3D}, "3d R/UNSIGNED_INT8 4×7×5"},
		{"(5, 7, 4)", 140, Options{NPYFormat: gray}, "3d R/UNORM_INT8 4×7×5"},
		{"(5, 7, 4)", 140, Options{NPYType: image.Type1DArray}, "1d_array RGBA/UNSIGNED_INT8 7, 5 layers"},
		{"(5, 4)", 20, Options{NPYFormat: rgba}, "1d RGBA/UNORM_INT8 5"},
		{"(6, 2, 2)", 24, Options{NPYType: image.TypeCube}, "cube R/UNSIGNED_INT8 2×2"},
	} {
		if got := decode(t, c.o, npyOf("|u1", false, c.shape, strings.Repeat("x", c.size))).Image.String(); got != c.want {
			t.Errorf("%s with %+v is %s, want %s", c.shape, c.o, got, c.want)
		}
	}
	f := decode(t, Options{NPYFormat: imagetest.Format(t, "BGRA/UNORM_INT8")}, npyOf("|u1", false, "(1, 1, 4)", "bgra"))
	wantImage(t, f.Image, "2d BGRA/UNORM_INT8 1×1", "bgra")
}

func TestNPYRefusals(t *testing.T) {
	for content, phrase := range map[string]string{
		npyOf("<f4", false, "()", "abcd"):                       "scalar",
		npyOf("<c8", false, "(1,)", "abcdefgh"):                 "complex",
		npyOf("|O", false, "(1,)", "abcdefgh"):                  "Python objects",
		npyOf("|u1", false, "(0, 3)", ""):                       "(0, 3)",
		npyOf("|u1", false, "(-1,)", ""):                        "-1",
		npyOf("|u1", false, "(1, 1, 1, 5)", "abcde"):            "(1, 1, 1, 5)",
		npyOf("|u1", false, "(1,)", "ab"):                       "follow the array",
		npyOf("<i8", false, "(2,)", pack[int64](le, -1, 1<<31)): "do not fit 32 bits",
		npyOf("<u8", false, "(1,)", pack[uint64](le, 1<<63)):    "do not fit 32 bits",
	} {
		_, err := Options{}.Decode(strings.NewReader(content))
		wantError(t, err, phrase)
	}
}

func TestLike(t *testing.T) {
	for _, c := range []struct{ content, other, want, texels string }{
		{npyOf("|u1", false, "(1, 1, 4)", "rgba"), "sBGRA/UNORM_INT8", "sRGBA/UNORM_INT8", "rgba"},
		{npyOf("|u1", false, "(1, 1)", "a"), "A/UNORM_INT16", "A/UNORM_INT16", "a\x00"},
		{npyOf("|i1", false, "(1, 1)", "\xfe"), "R/SNORM_INT16", "R/SNORM_INT16", "\xfe\xff"},
		{npyOf("<i4", false, "(1, 1, 3)", pack[int32](le, 31, 0, 1)), "RGB/UNORM_SHORT_565", "RGB/UNORM_SHORT_565", "\x01\xf8"},
		{npyOf("|u1", false, "(1, 1)", "a"), "R/FLOAT", "R/UNSIGNED_INT8", "a"},
		{npyOf("<i2", false, "(1, 1)", "\xff\xff"), "R/UNSIGNED_INT8", "R/SIGNED_INT16", "\xff\xff"},
		{"P5 1 1 255\na", "R/UNSIGNED_INT32", "R/UNSIGNED_INT8", "a"},
		{"P5 1 1 255\na", "RGBA/FLOAT", "LUMINANCE/UNORM_INT8", "a"},
		{"P5 1 1 255\na", "sRGBA/UNORM_INT8", "sRGB/UNORM_INT8", "aaa"},
	} {
		f, err := decode(t, Options{}, c.content).Like(imagetest.Flat(t, c.other, 1, 1))
		if err != nil {
			t.Fatal(err)
		}
		wantImage(t, f.Image, "2d "+c.want+" 1×1", c.texels)
	}
	_, err := decode(t, Options{}, npyOf("<u2", false, "(1, 2)", pack[uint16](le, 0, 256))).Like(imagetest.Flat(t, "R/UNORM_INT8", 2, 1))
	wantError(t, err, "(1, 0, 0) holds 256")
}

// The files count up in the order in which they are stored.
func TestNPYCorpus(t *testing.T) {
	for name, want := range map[string]string{
		"data_float32_2x3_corder":   "2d R/FLOAT 3×2 [0 1 2 3 4 5]",
		"data_float32_2x3_forder":   "2d R/FLOAT 3×2 [0 2 4 1 3 5]",
		"data_int16_2x3_forder":     "2d R/SIGNED_INT16 3×2 [0 2 4 1 3 5]",
		"data_uint16_2x3_forder":    "2d R/UNSIGNED_INT16 3×2 [0 2 4 1 3 5]",
		"data_uint8_2x3_corder":     "2d R/UNSIGNED_INT8 3×2 [0 1 2 3 4 5]",
		"data_float64_2x3x4_corder": "2d RGBA/FLOAT 3×2 [0 4 8 12 16 20]",
		"nans_inf":                  "1d R/FLOAT 4 [NaN -Inf 0 +Inf]",
	} {
		img, err := Read(corpus.Path(t, "files", "npy", name+".npy"))
		if err != nil {
			t.Fatal(err)
		}
		var reds []float32
		imagetest.Each(img, func(p image.Point) {
			red := img.At(p).Floats()[0]
			if !strings.Contains(want, "FLOAT") {
				red = float32(img.At(p)[0])
			}
			reds = append(reds, red)
		})
		if got := fmt.Sprint(img, reds); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	_, err := Read(corpus.Path(t, "files", "npy", "data_float32_scalar_corder.npy"))
	wantError(t, err, "scalar")
}

func TestChannelsFirst(t *testing.T) {
	for _, c := range []struct{ shape, stored, want, texels string }{
		{"(3, 1, 2)", "rRgGbB", "2d RGB/UNSIGNED_INT8 2×1", "rgbRGB"},
		{"(1, 3, 1, 2)", "rRgGbB", "2d RGB/UNSIGNED_INT8 2×1", "rgbRGB"},
		{"(2, 2, 1, 2)", "rRgGsShH", "3d RG/UNSIGNED_INT8 2×1×2", "rgRGshSH"},
		{"(5, 1, 2)", "rgRGshSHti", "2d RG/UNSIGNED_INT8 1×5", "rgRGshSHti"},
	} {
		wantImage(t, decode(t, Options{NPYChannelsFirst: true}, npyOf("|u1", false, c.shape, c.stored)).Image, c.want, c.texels)
	}
	_, err := Options{}.Decode(strings.NewReader(npyOf("|u1", false, "(1, 3, 1, 5)", strings.Repeat("x", 15))))
	wantError(t, err, "channels first")
}

func npzOf(t testing.TB, pairs ...string) string {
	t.Helper()
	var b strings.Builder
	archive := zip.NewWriter(&b)
	for pair := range slices.Chunk(pairs, 2) {
		w, _ := archive.Create(pair[0])
		_, _ = io.WriteString(w, pair[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestNPZ(t *testing.T) {
	a, b := npyOf("|u1", false, "(2,)", "ab"), npyOf("|u1", true, "(2, 2)", "acbd")
	wantImage(t, decode(t, Options{}, npzOf(t, "arr_0.npy", a)).Image, "1d R/UNSIGNED_INT8 2", "ab")
	both := npzOf(t, "first.npy", a, "second.npy", b)
	f := decode(t, Options{NPZArray: "second"}, both)
	wantImage(t, f.Image, "2d R/UNSIGNED_INT8 2×2", "abcd")
	wantNotice(t, f, `only "second"`)
	wantRefusal(t, both, "2 arrays", "first, second")
	wantRefusal(t, npzOf(t, "notes.txt", "x"), "zip archive")
	_, err := Options{NPZArray: "third"}.Decode(strings.NewReader(both))
	wantError(t, err, `no array "third"`)
}
