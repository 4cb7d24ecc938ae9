package image_test

import (
	"fmt"
	"log"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func Example() {
	// Two rows of two pixels, each row padded to four bytes.
	pixels := []byte{0, 51, 0xEE, 0xEE, 102, 255, 0xEE, 0xEE}
	img, err := image.Wrap(image.Descriptor{
		Type:   image.Type2D,
		Format: formats.Format{Order: formats.R, Type: formats.UnormInt8},
		Width:  2, Height: 2, RowPitch: 4,
	}, pixels)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img)
	fmt.Println(img.At(image.Point{X: 0, Y: 1}).Floats())
	fmt.Printf("%d\n", img.Clone().Bytes())
	// Output:
	// 2d R/UNORM_INT8 2×2, row pitch 4
	// [0.4 0 0 1]
	// [0 51 102 255]
}

func ExampleNewLayout() {
	_, err := image.NewLayout(image.Descriptor{
		Type:   image.Type2D,
		Format: formats.Format{Order: formats.RGBA, Type: formats.UnormInt8},
		Width:  8, Height: 8, RowPitch: 30,
	})
	fmt.Println(err)
	// Output: row pitch 30 is less than width 8 × 4 bytes = 32 (CL_INVALID_IMAGE_DESCRIPTOR)
}
