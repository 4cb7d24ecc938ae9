package imagefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func TestDescriptions(t *testing.T) {
	const plain = `{"type":"2d","order":"R","channel_type":"UNORM_INT8","width":2,"height":2,"row_pitch":3}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, description := range []string{
		plain, utf16,
		"\uFEFF{\r\n \"climage_image\": 1, \"type\": \"2D\", \"order\": \"cl_r\", \"channel_type\": 4306,\r\n \"width\": 2, \"height\": 2, \"row_pitch\": 3\r\n}\r\n",
	} {
		// The texels look like the start of a PGM, and the last row's padding is optional.
		for _, data := range []string{"P5 1 .", "P5 1 "} {
			img, err := Read(save(t, "a.RAW", data, "a.RAW.json", description))
			if err != nil {
				t.Fatal(err)
			}
			wantImage(t, img, "2d R/UNORM_INT8 2×2, row pitch 3", "P51 ")
		}
	}
	for description, phrase := range map[string]string{
		"":                          "empty",
		plain + plain:               "one object",
		`{"climage_image":2,"x":1}`: "newer climage",
		strings.Replace(plain, "row_pitch", "rowpitch", 1): "row_pitch",
		strings.Replace(plain, ":3}", ":-3}", 1):           "row pitch -3",
	} {
		_, err := Read(save(t, "a.raw", "abcdef", "a.raw.json", description))
		wantError(t, err, "a.raw", phrase)
	}
}

func TestPitchesThatNoImageHas(t *testing.T) {
	d := image.Descriptor{Format: imagetest.Format(t, "RGB/UNORM_INT8"), Width: 1, Height: 2, Depth: 2, RowPitch: 4, SlicePitch: 9}
	wantImage(t, decode(t, Options{Raw: d}, "abc.def..ghi.jkl..").Image, "3d RGB/UNORM_INT8 1×2×2", "abcdefghijkl")
}

func TestMisfitsSuggestTheFix(t *testing.T) {
	flat, volume := imagetest.Flat(t, "RGBA/UNORM_INT8", 10, 7), imagetest.Flat(t, "R/UNORM_INT8", 4, 3)
	volume.Type, volume.Depth = image.Type3D, 2
	padded, inTexels := flat, flat
	padded.RowPitch, inTexels.RowPitch = 64, 16
	for _, c := range []struct {
		d      image.Descriptor
		size   int
		phrase string
	}{
		{flat, 64 * 7, "row pitch 64"},
		{flat, 64*6 + 40, "row pitch 64 with the last row unpadded"},
		{flat, 160 * 7, "format RGBA/FLOAT"},
		{flat, 30 * 7, "format RGB/UNORM_INT8"},
		{flat, 40 * 5, "height 5"},
		{flat, 40*7 + 60, "mip level count of 2"},
		{flat, 279, "cut short"},
		{padded, 280, "tight rows"},
		{inTexels, 64 * 7, "16 texels are 64"},
		{volume, 32, "slice pitch 16"},
	} {
		_, err := Options{Raw: c.d}.Decode(strings.NewReader(strings.Repeat("\x00", c.size)))
		wantError(t, err, c.phrase)
	}
}

func TestRawIsWrittenWithItsDescription(t *testing.T) {
	d := imagetest.Flat(t, "R/UNORM_INT8", 2, 2)
	d.RowPitch = 3
	path := filepath.Join(t.TempDir(), "a.bin")
	if err := Write(path, imagetest.Wrap(t, d, []byte("ab.cd.")...)); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	description, _ := os.ReadFile(path + ".json")
	const want = `{"climage_image":1,"type":"2d","order":"R","channel_type":"UNORM_INT8","width":2,"height":2}` + "\n"
	if string(data) != "abcd" || string(description) != want {
		t.Errorf("wrote %q and %s", data, description)
	}
}

func TestRawStaysIfItsDescriptionCannotBeWritten(t *testing.T) {
	path := save(t, "a.raw", "old", "a.raw.json/in the way", "")
	wantError(t, Write(path, imagetest.Wrap(t, imagetest.Flat(t, "R/FLOAT", 1, 1))), "a.raw.json")
	if data, _ := os.ReadFile(path); string(data) != "old" {
		t.Errorf("the file now holds %q", data)
	}
}

func TestInterceptDumps(t *testing.T) {
	const (
		name     = "Enqueue_0007_Kernel_my_Arg_9_blur_Arg_1_Image_0003_2x1x2_16bpp.raw"
		metadata = "2\r\n1\r\n2\r\n2\r\n64\r\n64\r\n4306\r\n4274\r\n4339"
	)
	for _, path := range []string{name, "Post/" + name, "Test/Enqueue_0007_Kernel_blur_Arg_1_Image.raw"} {
		img, err := Read(save(t, path, "abcdefgh", "Image_MetaData_1.txt", metadata))
		if err != nil {
			t.Fatal(err)
		}
		wantImage(t, img, "2d_array RG/UNORM_INT8 2×1, 2 layers", "abcdefgh")
	}

	alone := save(t, name, "abcdefgh")
	_, err := Read(alone)
	wantError(t, err, "Image_MetaData_1.txt", "give its format")
	f, err := Options{Raw: image.Descriptor{Format: imagetest.Format(t, "R/HALF_FLOAT")}}.Open(alone)
	if err != nil {
		t.Fatal(err)
	}
	wantImage(t, f.Image, "3d R/HALF_FLOAT 2×1×2", "abcdefgh")
	_, err = Options{Raw: image.Descriptor{Format: imagetest.Format(t, "R/FLOAT")}}.Open(alone)
	wantError(t, err, "16 bits a texel")
	_, err = Read(save(t, name, "abcdefgh", "Image_MetaData_1.txt", "4"+metadata[1:]))
	wantError(t, err, "not what the dump's name says")
}
