package imagefile_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
)

func ExampleRead() {
	img, err := imagefile.Read("testdata/v1/bgra.png")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img)
	// Output: 1d BGRA/UNSIGNED_INT16 2
}

// A padded dump from a host program becomes a KTX2 file.
func Example() {
	dump := bytes.NewReader(make([]byte, 256*8))
	options := imagefile.Options{Raw: image.Descriptor{
		Format: formats.Format{Order: formats.RGBA, Type: formats.HalfFloat},
		Width:  20, Height: 8, RowPitch: 256,
	}}
	file, err := options.Decode(dump)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Image)

	var out bytes.Buffer
	fmt.Println(imagefile.Encoder{Kind: imagefile.KTX2, Compression: imagefile.Zstd}.Encode(&out, file.Image))
	fmt.Println(imagefile.Encoder{Kind: imagefile.PNG}.Encode(&out, file.Image))
	// Output:
	// 2d RGBA/HALF_FLOAT 20×8, row pitch 256
	// <nil>
	// png cannot hold 2d RGBA/HALF_FLOAT 20×8, row pitch 256, since its channels are unsigned 8- or 16-bit codes; ktx2 and raw can
}
