package device_test

import (
	"context"
	"fmt"
	"log"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func ExampleDevice_Launch() {
	d := device.New()
	program, err := d.Build("ramp.cl", `
		kernel void ramp(write_only image2d_t dst, float step) {
			int2 p = (int2)(get_global_id(0), get_global_id(1));
			write_imagef(dst, p, step * p.x);
		}`, "")
	if err != nil {
		log.Fatal(err)
	}
	format := formats.Format{Order: formats.R, Type: formats.UnormInt8}
	dst, err := d.CreateImage(device.WriteOnly, image.Descriptor{Type: image.Type2D, Format: format, Width: 4, Height: 1}, nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := d.Launch(context.Background(), program, "ramp", device.Range(4, 1).Group(2, 1), dst, 0.2); err != nil {
		log.Fatal(err) // A *device.Report, if the sanitizer has findings.
	}
	result, err := dst.Snapshot()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", result.Bytes())
	// Output: [0 51 102 153]
}
