package conformance_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/climage/climage/conformance"
	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// rotatedOnH100 is the SHA-256 of the bytes that rotateSource left on an NVIDIA H100 80GB HBM3,
// driver 580.178.04.
const rotatedOnH100 = "ad3526a2023e987c6ef0f029269e0b4f8aac694c193b7f598e2a72b0cdd27d88"

const rotateSource = `
kernel void rotate_image(read_only image2d_t src, sampler_t bilinear, global const float2 *coords, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, read_imagef(src, bilinear, coords[p.y * get_global_size(0) + p.x]));
}`

var (
	photo    = image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}, Width: 640, Height: 480}
	bilinear = sampler.Sampler{Normalized: true, Addressing: sampler.Clamp, Filter: sampler.Linear}
)

// rotation returns the pixels of a picture with ramps, rings and sharp edges, and where each pixel
// comes from when it turns by atan(20/21), about 43.6°.
func rotation() (pixels []byte, coords [][2]float32) {
	w, h := photo.Width, photo.Height
	for y := range h {
		for x := range w {
			// In half pixels from the centre. Whole numbers and one division give the same floats everywhere.
			u, v := 2*x+1-w, 2*y+1-h
			pixels = append(pixels, byte(x^y), byte((u*u+v*v)>>7), byte(x*255/w), byte(255-y*255/h))
			coords = append(coords, [2]float32{float32(21*u-20*v+29*w) / float32(58*w), float32(20*u+21*v+29*h) / float32(58*h)})
		}
	}
	return pixels, coords
}

func digest(img *image.Image) string { return fmt.Sprintf("%x", sha256.Sum256(img.Bytes())) }

// rotate is rotateSource, in Go.
func rotate(profile device.Profile) (*image.Image, error) {
	pixels, coords := rotation()
	dev := device.New(device.WithProfile(profile))
	src, errSrc := dev.CreateImage(device.ReadOnly|device.CopyHostPtr, photo, pixels)
	dst, errDst := dev.CreateImage(device.WriteOnly, photo, nil)
	if err := errors.Join(errSrc, errDst); err != nil {
		return nil, err
	}
	err := dev.Run(context.Background(), device.Range(photo.Width, photo.Height), func(it *device.Item) {
		p := it.Pos()
		from := coords[p.Y*photo.Width+p.X]
		it.WriteF(dst, p, it.ReadF(src, bilinear, sampler.Coord{from[0], from[1]}))
	})
	if err != nil {
		return nil, err
	}
	return dst.Snapshot()
}

// A picture that is rotated under the profile has the very bytes that the GPU gives.
func Example_rotationAsOnAnH100() {
	for _, profile := range []device.Profile{device.H100(), device.Reference()} {
		rotated, err := rotate(profile)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(profile.Name, digest(rotated) == rotatedOnH100)
	}
	// Output:
	// nvidia-h100 true
	// reference false
}

func TestRotationOnARealH100(t *testing.T) {
	pixels, coords := rotation()
	src, errSrc := image.Wrap(photo, pixels)
	dst, errDst := image.New(photo)
	if err := errors.Join(errSrc, errDst); err != nil {
		t.Fatal(err)
	}
	kernel := conformance.Kernel{Device: "opencl:H100", Source: rotateSource, Name: "rotate_image", Global: []int{photo.Width, photo.Height}}
	err := kernel.Run(t.Context(), conformance.ReadOnly(src), conformance.SamplerArg(bilinear), conformance.Buffer(coords), conformance.WriteOnly(dst))
	if errors.Is(err, conformance.ErrNoDevice) {
		t.Skip("there is no H100")
	} else if err != nil {
		t.Fatal(err)
	}
	if got := digest(dst); got != rotatedOnH100 {
		t.Errorf("the GPU's bytes have the digest %s, want %s", got, rotatedOnH100)
	}
}
