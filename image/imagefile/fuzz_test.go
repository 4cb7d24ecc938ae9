package imagefile

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// FuzzDecode starts from a small file of each kind. Whatever is read must survive being written.
func FuzzDecode(f *testing.F) {
	for _, content := range append(samples(f), "P2 2 1 7 # c\n1 7", npyOf(">f8", true, "(1, 2)", "0123456789abcdef"), ktxOf(16, "rrrg", "la")) {
		f.Add([]byte(content), uint16(0))
	}
	all := formats.All()
	f.Fuzz(func(t *testing.T, content []byte, choice uint16) {
		o, format := Options{MaxBytes: 1 << 16, NPYChannelsFirst: choice&9 == 1}, all[int(choice>>4)%len(all)]
		if choice&8 != 0 {
			o.NPYType, o.NPYFormat = image.Types()[choice&7], format
		}
		file, err := o.Decode(bytes.NewReader(content))
		if err != nil {
			return
		}
		roundTrip(t, Encoder{Kind: KTX2}, file.Image)
		if like, err := file.Like(image.Descriptor{Type: image.Type2D, Format: format, Width: 4, Height: 1}); err == nil {
			_ = Encoder{Kind: Raw}.Encode(io.Discard, like.Image)
		}
	})
}

// fuzzFrom starts from other tools' files with some extensions, and from more seeds.
func fuzzFrom(f *testing.F, extensions []string, seeds ...string) {
	for _, extension := range extensions {
		paths, _ := filepath.Glob(filepath.Join("testdata", "*", "*."+extension))
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			f.Add(content)
		}
	}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := Options{MaxBytes: 1 << 16}.Decode(bytes.NewReader(content))
		if err == nil && file.Kind.isWritten() {
			roundTrip(t, Encoder{Kind: file.Kind}, file.Image)
		}
	})
}

func FuzzTIFF(f *testing.F) {
	fuzzFrom(f, []string{"tif"}, tiffOf("\x1B", 256, 4, 258, 2, 262, 0), tiffOf("\xFEa", 256, 3, 259, 32773, 266, 2))
}

func FuzzEXR(f *testing.F) { fuzzFrom(f, []string{"exr"}) }

func FuzzTextHeaders(f *testing.F) {
	fuzzFrom(f, []string{"mhd"}, metaOf("2 1", "MET_FLOAT", "BinaryData = False\nHeaderSize = 0\n", "1 2"), metaOf("1 1 2", "MET_SHORT", "", "abcd"),
		nrrdOf("1 2 2", "short", "hex", "kinds: domain vector domain\nline skip: 1\n", "\n0001 0203 0405 0607"),
		nrrdOf("2", "double", "gz", "data file: a%02d 1 2 1\n", ""), nrrdOf("2", "uchar", "raw", "byte skip: -1\n", "abc"))
}

func FuzzLibraries(f *testing.F) {
	fuzzFrom(f, []string{"jpg", "webp", "bmp", "npz"}, bmpOf(1, 2, 32, "bgraBGRA"), npzOf(f, "a.npy", npyOf(">i8", true, "(1, 1)", "01234567")))
}

// survivesAsRaw reads size bytes under a description. If that gives an image, it must survive being written.
func survivesAsRaw(t *testing.T, d image.Descriptor, size int) {
	t.Helper()
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i + 1)
	}
	if file, err := (Options{Raw: d}).Decode(bytes.NewReader(data)); err == nil {
		roundTrip(t, Encoder{Kind: KTX2}, file.Image)
	}
}

func FuzzDescription(f *testing.F) {
	f.Add(`{"type":"3d","order":"RGB","channel_type":"UNORM_INT8","width":1,"height":2,"depth":2,"row_pitch":4,"slice_pitch":9}`, uint8(18))
	f.Fuzz(func(t *testing.T, description string, size uint8) {
		if d, err := parseDescription(strings.NewReader(description)); err == nil {
			survivesAsRaw(t, d.Descriptor, int(size))
		}
	})
}

func FuzzDump(f *testing.F) {
	f.Add("Enqueue_1_Kernel_k_Arg_1_Image_3_2x1x2_16bpp.raw", "2 1 2 2 64 64 4306 4274 4339")
	f.Fuzz(func(t *testing.T, name, metadata string) {
		dump, _ := parseDumpName(name)
		if d, err := dump.readMetadata(strings.NewReader(metadata)); err == nil {
			survivesAsRaw(t, d, 8)
		}
	})
}
