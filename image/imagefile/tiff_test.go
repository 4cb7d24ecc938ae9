package imagefile

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// tiffOf makes a file of one strip. It is one 8-bit gray pixel, but for the pairs of a tag and a value that follow.
func tiffOf(strip string, pairs ...uint32) string {
	return "II*\x00" + pack(le, uint32(8+len(strip))) + strip + directoryOf(len(strip), 0, pairs...)
}

func directoryOf(stripSize, next int, pairs ...uint32) string {
	fields := map[uint32]uint32{256: 1, 257: 1, 258: 8, 262: 1, 273: 8, 279: uint32(stripSize)}
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0]] = pair[1]
	}
	directory := pack(le, uint16(len(fields)))
	for _, tag := range slices.Sorted(maps.Keys(fields)) {
		directory += pack(le, tag|4<<16, 1, fields[tag])
	}
	return directory + pack(le, uint32(next))
}

// twoPages has a page of 2×1, and then one with other fields.
func twoPages(pairs ...uint32) string {
	second := 10 + len(directoryOf(0, 0))
	return "II*\x00\x0A\x00\x00\x00ab" + directoryOf(2, second, 256, 2) + directoryOf(2, 0, pairs...)
}

func TestTIFFValues(t *testing.T) {
	for _, c := range []struct{ content, description, texels, notice string }{
		{tiffOf("\x1B", 256, 4, 258, 2), "2d LUMINANCE/UNORM_INT8 4×1", "\x00\x55\xAA\xFF", ""},
		{tiffOf("\x80\x40", 256, 2, 257, 2, 258, 1, 262, 0), "2d LUMINANCE/UNORM_INT8 2×2", "\x00\xFF\xFF\x00", ""},
		{tiffOf("\x01", 256, 2, 258, 1, 266, 2), "2d LUMINANCE/UNORM_INT8 2×1", "\xFF\x00", ""},
		{tiffOf("\xFEa\x80\x01bc", 256, 5, 259, 32773), "2d LUMINANCE/UNORM_INT8 5×1", "aaabc", ""},
		{tiffOf("\xFF\xFF", 258, 16, 339, 2), "2d R/SIGNED_INT16 1×1", "\xFF\xFF", ""},
		{tiffOf("la", 277, 2, 274, 3), "2d RG/UNORM_INT8 1×1", "la", "orientation, 3"},
		{tiffOf(pack(le, 0.1), 258, 64, 339, 3), "2d R/FLOAT 1×1", pack[float32](le, 0.1), "changed 1"},
		{twoPages(256, 2), "3d LUMINANCE/UNORM_INT8 2×1×2", "abab", ""},
		{twoPages(254, 1), "2d LUMINANCE/UNORM_INT8 2×1", "ab", "reduced size"},
	} {
		f := decode(t, Options{}, c.content)
		wantImage(t, f.Image, c.description, c.texels)
		wantNotice(t, f, c.notice)
	}
}

func TestTIFFRefusals(t *testing.T) {
	for content, phrase := range map[string]string{
		tiffOf("x", 259, 7):             "JPEG compression",
		tiffOf("\x00\x01", 259, 5):      "old-style LZW",
		tiffOf("cmyk", 262, 5, 277, 4):  "CMYK",
		tiffOf("xx", 258, 12):           "12-bit",
		tiffOf("12345", 277, 5):         "5 samples",
		tiffOf("12345678", 339, 6):      "complex",
		tiffOf("xx", 32997, 2):          "ImageDepth",
		tiffOf("", 273, 0):              "sparse",
		tiffOf("x", 262, 0, 339, 2):     "white is zero",
		twoPages():                      "page 1: it is 1×1",
		twoPages(256, 2, 339, 2):        "one volume",
		tiffOf("x", 322, 1<<20, 323, 1): "out of proportion",
	} {
		wantRefusal(t, content, phrase)
	}
	wantDamage(t, "II*\x00\x09\x00\x00\x00x"+directoryOf(1, 9), "loop")
	wantDamage(t, tiffOf("x", 257, 2, 278, 1), "needs 2 strips")
	wantDamage(t, tiffOf("\x01a", 256, 2, 259, 32773), "row 0")

	whole := encode(t, Encoder{Kind: TIFF, Compression: Zlib}, decode(t, Options{}, tiffOf("some pixels", 256, 11)).Image)
	wantDamage(t, strings.Replace(whole, "some", "same", 1), "checksum")
}
