package device_test

import (
	"context"
	"errors"
	"fmt"
	stdimage "image"
	"image/color"
	"log"
	"math"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

func orDie(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A kernel in OpenCL C doubles an image.
func ExampleDevice_Launch_image() {
	dev := device.New()
	program, err := dev.Build("double.cl", `
		kernel void twice(read_only image2d_t src, write_only image2d_t dst) {
			int2 p = (int2)(get_global_id(0), get_global_id(1));
			write_imagef(dst, p, 2 * read_imagef(src, p));
		}`, "")
	orDie(err)

	format := formats.Format{Order: formats.R, Type: formats.Float}
	desc := image.Descriptor{Type: image.Type2D, Format: format, Width: 2, Height: 2}
	src, err := dev.CreateImage(device.ReadOnly|device.CopyHostPtr, desc, []float32{1, 2, 3, 4})
	orDie(err)
	dst, err := dev.CreateImage(device.WriteOnly, desc, nil)
	orDie(err)
	orDie(dev.Launch(context.Background(), program, "twice", device.Range(2, 2), src, dst))

	result := make([]float32, 4)
	orDie(dev.ReadImage(dst, dst.Region(0), 0, 0, result))
	fmt.Println(result)
	// Output: [2 4 6 8]
}

// A kernel stretches a row of two texels over four.
func Example() {
	dev := device.New()
	format := formats.Format{Order: formats.R, Type: formats.Float}
	desc := image.Descriptor{Type: image.Type2D, Format: format, Width: 2, Height: 1}
	src, err := dev.CreateImage(device.ReadOnly|device.CopyHostPtr, desc, []float32{0, 100})
	orDie(err)
	desc.Width = 4
	dst, err := dev.CreateImage(device.WriteOnly, desc, nil)
	orDie(err)

	bilinear := sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: sampler.Linear}
	err = dev.Run(context.Background(), device.Range(4, 1), func(it *device.Item) {
		centre := sampler.Coord{(float32(it.Pos().X) + 0.5) / 4, 0.5}
		it.WriteF(dst, it.Pos(), it.ReadF(src, bilinear, centre))
	})
	orDie(err) // The error names any undefined use, with its work-item and coordinates.

	result := make([]float32, 4)
	orDie(dev.ReadImage(dst, dst.Region(0), 0, 0, result))
	fmt.Println(result)
	// Output: [0 25 75 100]
}

// A volume lives in the caller's slice, with padded rows and slices.
func Example_pitchedVolume() {
	dev := device.New()
	voxels := make([]uint16, 2*3*4) // 2 slices of 3 rows of 4, of which the image takes 2 rows of 3
	volume, err := dev.CreateImage(device.UseHostPtr, image.Descriptor{
		Type: image.Type3D, Format: formats.Format{Order: formats.R, Type: formats.UnsignedInt16},
		Width: 3, Height: 2, Depth: 2, RowPitch: 8, SlicePitch: 24,
	}, voxels)
	orDie(err)

	orDie(dev.Run(context.Background(), device.Range(3, 2, 2), func(it *device.Item) {
		p := it.Pos()
		it.WriteUI(volume, p, [4]uint32{uint32(111 + p.X + 10*p.Y + 100*p.Z)})
	}))

	info, err := volume.Info()
	orDie(err)
	fmt.Println(volume)
	fmt.Println(voxels[:info.SlicePitch/2])
	fmt.Println(voxels[info.SlicePitch/2:])
	// Output:
	// image 3d R/UNSIGNED_INT16 3×2×2, row pitch 8, slice pitch 24, READ_WRITE|USE_HOST_PTR
	// [111 112 113 0 121 122 123 0 0 0 0 0]
	// [211 212 213 0 221 222 223 0 0 0 0 0]
}

// A standard image is turned a quarter clockwise.
func Example_rotate() {
	picture := stdimage.NewNRGBA(stdimage.Rect(0, 0, 3, 2))
	for i := range 6 {
		picture.Set(i%3, i/3, color.NRGBA{R: uint8(10 * (i + 1)), A: 255})
	}
	loaded, err := image.FromStd(picture) // RGBA/UNORM_INT8
	orDie(err)

	dev := device.New()
	desc := loaded.Descriptor()
	src, err := dev.CreateImage(device.ReadOnly|device.CopyHostPtr, desc, loaded.Bytes())
	orDie(err)
	desc.Width, desc.Height = desc.Height, desc.Width
	dst, err := dev.CreateImage(device.WriteOnly, desc, nil)
	orDie(err)

	bilinear := sampler.Sampler{Addressing: sampler.Clamp, Filter: sampler.Linear}
	sin, cos := math.Sincos(math.Pi / 2)
	orDie(dev.Run(context.Background(), device.Range(desc.Width, desc.Height), func(it *device.Item) {
		p, to, from := it.Pos(), it.Dim(dst), it.Dim(src)
		x, y := float64(p.X)+0.5-float64(to.X)/2, float64(p.Y)+0.5-float64(to.Y)/2
		at := sampler.Coord{float32(cos*x + sin*y + float64(from.X)/2), float32(cos*y - sin*x + float64(from.Y)/2)}
		it.WriteF(dst, p, it.ReadF(src, bilinear, at))
	}))

	snapshot, err := dst.Snapshot()
	orDie(err)
	rotated, err := snapshot.Std()
	orDie(err)
	for y := range 3 {
		fmt.Println(rotated.At(0, y), rotated.At(1, y))
	}
	// Output:
	// {40 0 0 255} {10 0 0 255}
	// {50 0 0 255} {20 0 0 255}
	// {60 0 0 255} {30 0 0 255}
}

// One kernel blurs images of two formats, since its reads and writes convert.
func Example_twoFormats() {
	dev := device.New()
	blur := func(format formats.Format, pixels any) {
		desc := image.Descriptor{Type: image.Type1D, Format: format, Width: 3}
		src, err := dev.CreateImage(device.ReadOnly|device.CopyHostPtr, desc, pixels)
		orDie(err)
		dst, err := dev.CreateImage(device.WriteOnly, desc, nil)
		orDie(err)
		edge := sampler.Sampler{Addressing: sampler.ClampToEdge}
		orDie(dev.Run(context.Background(), device.Range(3), func(it *device.Item) {
			var sum [4]float32
			for i, weight := range [...]float32{0.25, 0.5, 0.25} {
				for k, v := range it.ReadPosF(src, edge, device.Pos{X: it.Pos().X + i - 1}) {
					sum[k] += weight * v
				}
			}
			it.WriteF(dst, it.Pos(), sum)
		}))
		orDie(dev.ReadImage(dst, dst.Region(0), 0, 0, pixels))
		fmt.Println(format, pixels)
	}
	blur(formats.Format{Order: formats.RGBA, Type: formats.SnormInt16}, [][4]int16{{}, {4000, -8000, 400, 32000}, {}})
	blur(formats.Format{Order: formats.Luminance, Type: formats.Float}, []float32{0, 8, 4})
	// Output:
	// RGBA/SNORM_INT16 [[1000 -2000 100 8000] [2000 -4000 200 16000] [1000 -2000 100 8000]]
	// LUMINANCE/FLOAT [2 5 5]
}

// A cube whose faces hold their own numbers is unrolled into longitude and latitude.
func Example_panorama() {
	dev := device.New()
	format := formats.Format{Order: formats.R, Type: formats.UnsignedInt8}
	cube, err := dev.CreateImage(device.ReadOnly|device.CopyHostPtr,
		image.Descriptor{Type: image.TypeCube, Format: format, Width: 1}, []uint8{0, 1, 2, 3, 4, 5})
	orDie(err)
	const width, height = 8, 4
	var pixels [height][width]uint8
	panorama, err := dev.CreateImage(device.WriteOnly|device.UseHostPtr,
		image.Descriptor{Type: image.Type2D, Format: format, Width: width, Height: height}, pixels[:])
	orDie(err)

	orDie(dev.Run(context.Background(), device.Range(width, height), func(it *device.Item) {
		east, north := math.Sincos((float64(it.Pos().X) + 0.5) / width * 2 * math.Pi)
		out, up := math.Sincos((float64(it.Pos().Y) + 0.5) / height * math.Pi)
		direction := sampler.Coord{float32(out * east), float32(up), float32(out * north)}
		it.WriteUI(panorama, it.Pos(), it.ReadUI(cube, sampler.Sampler{Seamless: true}, direction))
	}))
	for _, row := range pixels {
		fmt.Println(row)
	}
	// Output:
	// [2 2 2 2 2 2 2 2]
	// [4 0 0 5 5 1 1 4]
	// [4 0 0 5 5 1 1 4]
	// [3 3 3 3 3 3 3 3]
}

// Each level of a mip chain is the mean of the one before, and a read then blends two levels.
func Example_mipChain() {
	dev, ctx := device.New(), context.Background()
	format := formats.Format{Order: formats.R, Type: formats.Float}
	chain, err := dev.CreateImage(device.ReadWrite, image.Descriptor{Type: image.Type2D, Format: format, Width: 4, Height: 4, MipLevels: 3}, nil)
	orDie(err)
	orDie(dev.WriteImage(chain, chain.Region(0), 0, 0, []float32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}))

	trilinear := sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: sampler.Linear, MipFilter: sampler.Linear}
	for level := 1; level < 3; level++ {
		// A kernel may not sample the image that it writes, so each level goes through another.
		n := chain.Region(level).Size.X
		half, err := dev.CreateImage(device.WriteOnly, image.Descriptor{Type: image.Type2D, Format: format, Width: n, Height: n}, nil)
		orDie(err)
		orDie(dev.Run(ctx, device.Range(n, n), func(it *device.Item) {
			centre := sampler.Coord{(float32(it.Pos().X) + 0.5) / float32(n), (float32(it.Pos().Y) + 0.5) / float32(n)}
			it.WriteF(half, it.Pos(), it.ReadLevelF(chain, trilinear, centre, float32(level-1)))
		}))
		orDie(dev.CopyImage(half, half.Region(0), chain, device.Pos{}, level))

		texels := make([]float32, n*n)
		orDie(dev.ReadImage(chain, chain.Region(level), 0, 0, texels))
		fmt.Println("level", level, texels)
	}
	orDie(dev.Run(ctx, device.Range(1), func(it *device.Item) {
		fmt.Println("level 1.5", it.ReadLevelF(chain, trilinear, sampler.Coord{0.25, 0.25}, 1.5)[0])
	}))
	// Output:
	// level 1 [2.5 4.5 10.5 12.5]
	// level 2 [7.5]
	// level 1.5 5
}

// A range is rounded up to whole work-groups, and the kernel forgets to check its position. Most
// GPUs drop the writes without a word.
func Example_sanitizer() {
	dev := device.New()
	format := formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	dst, err := dev.CreateImage(device.WriteOnly, image.Descriptor{Type: image.Type2D, Format: format, Width: 30, Height: 16}, nil)
	orDie(err)

	err = dev.Run(context.Background(), device.Range(32, 16), func(it *device.Item) {
		it.WriteF(dst, it.Pos(), [4]float32{1, 0, 0, 1})
	})
	fmt.Println(errors.Is(err, device.RuleWriteOutside))
	if report, ok := errors.AsType[*device.Report](err); ok {
		f := report.Findings[0]
		fmt.Printf("%v, %d times\n%s at %v by work-item %v: %s\n%v\n", f.Rule, f.Count, f.Call, f.Coords, f.Item, f.Detail, f.Object)
	}
	// Output:
	// true
	// U9: write out of range, 32 times
	// WriteF at [30 0] by work-item (30, 0, 0): the image's size is (30, 16)
	// image 2d RGBA/UNORM_INT8 30×16, WRITE_ONLY
}

// Row finds each row of a mapping at the mapping's own pitch.
func ExampleDevice_MapImage() {
	dev := device.New(device.WithPaddedMaps())
	img, err := dev.CreateImage2D(device.CopyHostPtr, formats.Format{Order: formats.R, Type: formats.Float}, 3, 2, 0, []float32{1, 2, 3, 4, 5, 6})
	orDie(err)
	mapping, err := dev.MapImage(img, device.MapRead, img.Region(0))
	orDie(err)
	fmt.Println(mapping.RowPitch, device.Row[float32](mapping, 1, 0))
	orDie(dev.Unmap(mapping))
	// Output: 32 [4 5 6]
}

// What the minimum profile refuses is not portable.
func ExampleMinimum() {
	dev := device.New(device.WithProfile(device.Minimum()))
	_, err := dev.CreateImage2D(device.WriteOnly, formats.Format{Order: formats.RG, Type: formats.Float}, 8, 8, 0, nil)
	fmt.Println(errors.Is(err, device.ErrImageFormatNotSupported))
	fmt.Println(err)
	// Output:
	// true
	// profile "minimum" does not list RG/FLOAT for WRITE_ONLY 2d images; it has FLOAT in RGBA (CL_IMAGE_FORMAT_NOT_SUPPORTED)
}

// A profile for another GPU starts from a built-in one.
func ExampleProfile() {
	gpu := device.Reference()
	gpu.Name = "8-bit weights"
	gpu.Reads = sampler.Arithmetic{WeightBits: 8}
	gpu.Writes = formats.Arithmetic{HalfTowardZero: true}
	gpu.Limits.PitchAlignment = 32
	dev := device.New(device.WithProfile(gpu))

	ramp, err := dev.CreateImage2D(device.CopyHostPtr, formats.Format{Order: formats.R, Type: formats.Float}, 4, 1, 0, []float32{0, 10, 20, 30})
	orDie(err)
	orDie(dev.Run(context.Background(), device.Range(1), func(it *device.Item) {
		fmt.Println(it.ReadF(ramp, sampler.Sampler{Filter: sampler.Linear}, sampler.Coord{1.6, 0.5})[0])
	}))
	// Output: 11.015625
}
