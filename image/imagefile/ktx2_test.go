package imagefile

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/corpus"
	"github.com/climage/climage/internal/testkit/imagetest"
)

// ktxOf makes a file of one texel.
func ktxOf(format uint32, swizzle, texel string) string {
	kvd := ""
	if swizzle != "" {
		kvd = pack[uint32](le, 16) + "KTXswizzle\x00" + swizzle + "\x00"
	}
	n := uint64(len(texel))
	return ktxSignature + pack(le, format, 1, 1, 1, 0, 0, 1, 0, 0, 104, 0, 104, uint32(len(kvd))) + pack(le, 0, 0, uint64(104+len(kvd)), n, n) + kvd + texel
}

func ktxParts(content string) (h ktxHeader, index []ktxLevel, dfd string) {
	_, _ = binary.Decode([]byte(content), le, &h)
	index = make([]ktxLevel, max(h.Levels, 1))
	_, _ = binary.Decode([]byte(content[ktxHeaderSize:]), le, index)
	return h, index, content[h.DFDOffset:][:h.DFDLength]
}

func TestKTX2FromOtherTools(t *testing.T) {
	for _, c := range []struct{ content, format, texel string }{
		{ktxOf(9, "000r", "a"), "A/UNORM_INT8", "a"},
		{ktxOf(9, "rrr1", "l"), "LUMINANCE/UNORM_INT8", "l"},
		{ktxOf(16, "rrrg", "la"), "RGBA/UNORM_INT8", "llla"},
		{ktxOf(44, "rgba", "bgra"), "BGRA/UNORM_INT8", "bgra"},
		{ktxOf(44, "b0r1", "bgra"), "RGBA/UNORM_INT8", "b\x00r\xff"},
		{ktxOf(30, "", "bgr"), "RGB/UNORM_INT8", "rgb"},
		{ktxOf(5, "", "\x01\x00"), "RGB/UNORM_SHORT_565", "\x00\x08"},
		{ktxOf(58, "", pack[uint32](le, 1<<30|5)), "ABGR/UNORM_INT_2_101010_EXT", pack[uint32](le, 1<<30|5<<20)},
		{ktxOf(vkAlpha8, "", "a"), "A/UNORM_INT8", "a"},
		{ktxOf(101, "", "abcdefgh"), "RG/UNSIGNED_INT32", "abcdefgh"},
	} {
		wantImage(t, decode(t, Options{}, c.content).Image, "2d "+c.format+" 1×1", c.texel)
	}
	for content, phrase := range map[string]string{
		ktxOf(8, "", "ab"):        "VK_FORMAT_A1R5G5B5_UNORM_PACK16",
		ktxOf(15, "", "a"):        "VK_FORMAT_R8_SRGB",
		ktxOf(122, "", "abcd"):    "VK_FORMAT_B10G11R11_UFLOAT_PACK32",
		ktxOf(145, "", "abcd"):    "VK_FORMAT_BC7_UNORM_BLOCK",
		ktxOf(157, "", "abcd"):    "ASTC",
		ktxOf(43, "aaa1", "rgba"): "no OpenCL form",
		ktxOf(37, "rxba", "rgba"): "four of",
		ktxOf(37, "", "rgb"):      "level 0 has 3 bytes",
	} {
		_, err := Options{}.Decode(strings.NewReader(content))
		wantError(t, err, phrase)
	}
}

func TestKTX2DamageIsNoticed(t *testing.T) {
	img := imagetest.Noise(t, imagetest.Flat(t, "R/UNORM_INT8", 8, 8), 1)
	for _, scheme := range []Compression{Zstd, Zlib} {
		content := []byte(encode(t, Encoder{Kind: KTX2, Compression: scheme}, img))
		content[len(content)-20] ^= 1
		_, err := Options{}.Decode(strings.NewReader(string(content)))
		wantError(t, err, "level 0")
	}
}

func TestKTX2LevelsAreAligned(t *testing.T) {
	for _, format := range formats.All() {
		d := image.Descriptor{Type: image.Type2D, Format: format, Width: 7, Height: 3, MipLevels: 3}
		img, err := image.New(d)
		if err != nil {
			continue
		}
		content := encode(t, Encoder{Kind: KTX2}, img)
		h, index, dfd := ktxParts(content)
		end, block := int64(h.KVDOffset+h.KVDLength), int64(dfd[20])
		for i := len(index) - 1; i >= 0; i-- {
			if at := index[i].Offset; at%4 != 0 || at%block != 0 || at < end || at-end >= 4*block {
				t.Errorf("%v: level %d starts at %d, after %d", format, i, at, end)
			}
			end = index[i].Offset + index[i].Length
		}
		if end != int64(len(content)) || h.Format == 0 {
			t.Errorf("%v: vkFormat %d, and %d bytes of %d used", format, h.Format, end, len(content))
		}
	}
}

// Each of Khronos's files is what its name says, and is written again with the same header, descriptor and texels.
func TestKTX2Corpus(t *testing.T) {
	paths, _ := filepath.Glob(corpus.Path(t, "files", "ktx2", "*.ktx2"))
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	names := strings.NewReplacer("A2B10G10R10_UNORM_PACK32", "ABGR/UNORM_INT_2_101010_EXT", "B8G8R8A8_UNORM", "BGRA/UNORM_INT8",
		"D16_UNORM", "DEPTH/UNORM_INT16", "D32_SFLOAT", "DEPTH/FLOAT", "R16G16B16A16_SFLOAT", "RGBA/HALF_FLOAT",
		"R16G16B16A16_SINT", "RGBA/SIGNED_INT16", "R32G32B32A32_SFLOAT", "RGBA/FLOAT", "R5G6B5_UNORM_PACK16", "RGB/UNORM_SHORT_565",
		"R8G8B8A8_SRGB", "sRGBA/UNORM_INT8", "R8G8B8A8_UNORM", "RGBA/UNORM_INT8")
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		img := decode(t, Options{}, string(content)).Image
		name := names.Replace(filepath.Base(path))
		if !strings.Contains(name, img.Format().String()+"_"+strings.ToUpper(img.Descriptor().Type.Short())) ||
			strings.Contains(name, "MIP") != (img.Layout().Levels() > 1) {
			t.Errorf("%s is read as %v", name, img)
		}
		h, index, dfd := ktxParts(string(content))
		ours := encode(t, Encoder{Kind: KTX2, Compression: h.Scheme}, img)
		_, _, ourDFD := ktxParts(ours)
		if img.Format().Class() != formats.ClassFloat || isDepth(img.Format()) {
			dfd = dfd[:13] + "\x00\x00" + dfd[15:] // The specification now wants no primaries or transfer for these.
		}
		if ours[:48] != string(content[:48]) || ourDFD != dfd {
			t.Errorf("%s is written with header % x and descriptor % x", name, ours[:48], ourDFD)
		}
		for i, entry := range index {
			if level, _ := img.Level(i); h.Scheme == Uncompressed && string(level.Bytes()) != string(content[entry.Offset:][:entry.Length]) {
				t.Errorf("%s: level %d has other texels", name, i)
			}
		}
	}
}
