package conformance_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/climage/climage/conformance"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func ExampleKernel() {
	desc := image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}, Width: 2, Height: 1}
	src, err := image.Wrap(desc, []byte{10, 20, 30, 40, 50, 60, 70, 200})
	if err != nil {
		log.Fatal(err)
	}
	dst := src.Clone()

	brighten := conformance.Kernel{
		Device: "reference",
		Name:   "brighten",
		Global: []int{2, 1},
		Source: `kernel void brighten(read_only image2d_t src, write_only image2d_t dst, float gain) {
			int2 p = (int2)(get_global_id(0), get_global_id(1));
			write_imagef(dst, p, gain * read_imagef(src, p));
		}`,
	}
	err = brighten.Run(context.Background(), conformance.ReadOnly(src), conformance.WriteOnly(dst), conformance.Scalar(float32(2)))
	if refused, ok := errors.AsType[*conformance.BuildError](err); ok {
		log.Fatal(refused.Log)
	} else if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", dst.Bytes())
	// Output: [20 40 60 80 100 120 140 255]
}

func ExampleKernel_Judge() {
	third := conformance.Kernel{
		Name:   "third",
		Global: []int{2},
		Source: "kernel void third(global float *x) { x[get_global_id(0)] /= 3; }",
	}
	fromGPU := []float32{0.33333331, 2}
	judgements, err := third.Judge(context.Background(), conformance.Buffer([]float32{1, 6}).Got(fromGPU))
	if err != nil {
		log.Fatal(err) // A finding, a failed value, or too many that are undecided.
	}
	fmt.Println(judgements[0].Exact, "exact and", judgements[0].Permitted, "permitted")
	// Output: 1 exact and 1 permitted
}
