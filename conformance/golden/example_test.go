package golden_test

import (
	"fmt"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/conformance/golden"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func ExampleDiff() {
	d := image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.R, Type: formats.UnsignedInt8}, Width: 2, Height: 2}
	want, _ := image.Wrap(d, []byte{10, 20, 30, 40})
	got, _ := image.Wrap(d, []byte{30, 40, 10, 21})
	fmt.Println(golden.Diff(want, got, golden.Codes(1)))
	// Output:
	// 4 of 4 texels differ by more than 1 code (100%)
	// both: 2d R/UNSIGNED_INT8 2×2
	// suspect flip: got is want flipped vertically, upside down
	// channel  differ  beyond  max codes  max abs  mean abs  bias
	// r        4       4       20         20       19.75     0.25
	// RMSE 19.75, PSNR 22.22 dB against a peak of 255
	// worst:
	//   (0, 0)  want (10)  got (30)
	//   (1, 0)  want (20)  got (40)
	//   (0, 1)  want (30)  got (10)
	//   (1, 1)  want (40)  got (21)
	// in 1 cluster:
	//   (0, 0) to (1, 1)  4 texels
}

func ExampleEquateTexels() {
	half := formats.Format{Order: formats.RGBA, Type: formats.HalfFloat}
	want, got := [][4]float32{{1, 0, 0, 1}}, [][4]float32{{1 + 1./1024, 0, 0, 1}}
	fmt.Println(cmp.Equal(want, got, golden.EquateTexels(half, golden.ULPs(1))))
	fmt.Println(cmp.Equal(want, got, golden.EquateTexels(half, golden.Bits())))
	// Output:
	// true
	// false
}
