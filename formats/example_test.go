package formats_test

import (
	"fmt"
	"log"

	"github.com/climage/climage/formats"
)

func Example() {
	codec, err := formats.Format{Order: formats.SBGRA, Type: formats.UnormInt8}.Codec()
	if err != nil {
		log.Fatal(err)
	}
	row := make([]byte, codec.Format().ElementSize())
	codec.Encode(row, 0, formats.FloatColor([4]float32{1, 0.5, 0, 0.5}), formats.Arithmetic{})
	fmt.Printf("%d\n", row)
	fmt.Printf("%.4f\n", codec.Decode(row, 0).Floats())
	// Output:
	// [0 188 255 128]
	// [1.0000 0.5029 0.0000 0.5020]
}

func ExampleParse() {
	_, err := formats.Parse("cl_rgba/cl_unorm_short_565")
	fmt.Println(err)
	// Output: RGBA/UNORM_SHORT_565 is not a legal format: UNORM_SHORT_565 goes only with RGB and RGBx (CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
}
