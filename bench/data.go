package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

var (
	rgba8   = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	srgba8  = formats.Format{Order: formats.SRGBA, Type: formats.UnormInt8}
	rgba16f = formats.Format{Order: formats.RGBA, Type: formats.HalfFloat}
	rgba32f = formats.Format{Order: formats.RGBA, Type: formats.Float}
	r32f    = formats.Format{Order: formats.R, Type: formats.Float}
)

func square(f formats.Format, size int) image.Descriptor {
	return image.Descriptor{Type: image.Type2D, Format: f, Width: size, Height: size}
}

// noise returns an image of random values in [0, 1), in which a wrong tap shows.
func noise(d image.Descriptor) (*image.Image, error) {
	img, err := image.New(d)
	if err != nil {
		return nil, err
	}
	rng, size := rand.New(rand.NewPCG(1, 2)), img.Size()
	for row := range size.Y * size.Z {
		for x := range size.X {
			bits := rng.Uint64()
			part := func(i int) float32 { return float32(uint16(bits>>(16*i))) / (1 << 16) }
			img.Set(image.Point{X: x, Y: row % size.Y, Z: row / size.Y}, formats.FloatColor([4]float32{part(0), part(1), part(2), part(3)}))
		}
	}
	return img, nil
}

// A pattern appends the coordinates of the read at (u, v) of a grid, each within ±0.5.
type pattern func(coords []float32, u, v float64) []float32

var sin10, cos10 = math.Sincos(10 * math.Pi / 180)

func rotated(coords []float32, u, v float64) []float32 {
	return append(coords, float32(0.5+u*cos10-v*sin10), float32(0.5+u*sin10+v*cos10))
}

// sloped lies on a plane that passes through half of the depth.
func sloped(coords []float32, u, v float64) []float32 {
	return append(rotated(coords, u, v), float32(0.5+(u+v)/4))
}

// panorama looks in every direction, by longitude and latitude.
func panorama(coords []float32, u, v float64) []float32 {
	x, z := math.Sincos(2 * math.Pi * u)
	y, radius := math.Sincos(math.Pi * v)
	return append(coords, float32(x*radius), float32(y), float32(z*radius))
}

func scattered(coords []float32, u, v float64) []float32 {
	var rng rand.PCG
	rng.Seed(math.Float64bits(u), math.Float64bits(v))
	bits := rng.Uint64()
	return append(coords, float32(bits>>40)/(1<<24), float32(bits&(1<<24-1))/(1<<24))
}

func (p pattern) grid(size int) []float32 {
	coords := make([]float32, 0, size*size*len(p(nil, 0, 0)))
	for y := range size {
		for x := range size {
			coords = p(coords, (float64(x)+0.5)/float64(size)-0.5, (float64(y)+0.5)/float64(size)-0.5)
		}
	}
	return coords
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// driverSlack admits a filter that works in 8 bits, as Rusticl's does. On noise, a wrong texel or
// weight is off by far more.
const driverSlack = 1.0 / 64

// near returns an error unless every component of result i is within slack.
func near(i int, got, want [4]float32, slack float64) error {
	for k := range got {
		if !(math.Abs(float64(got[k]-want[k])) <= slack) {
			return fmt.Errorf("result %d is %v, and should be %v", i, got, want)
		}
	}
	return nil
}

// nearImage is near for every texel of a 2D image.
func nearImage(got *image.Image, want func(p image.Point) formats.Color, slack float64) error {
	size := got.Size()
	for i := range size.X * size.Y {
		p := image.Point{X: i % size.X, Y: i / size.X}
		if err := near(i, got.At(p).Floats(), want(p).Floats(), slack); err != nil {
			return err
		}
	}
	return nil
}
