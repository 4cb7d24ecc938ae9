package kerneltest

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
)

// An input gives a texel's component from its place, as a share of each axis, and from noise in [0, 1).
// They use no function of package math that differs between CPUs, so recordings of results hold on all.
type input struct {
	image.Descriptor
	value func(p [3]float64, component int, noise float64) float64
}

func picture(order formats.Order, t formats.ChannelType) image.Descriptor {
	return image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: order, Type: t}, Width: 64, Height: 48}
}

var (
	floats = formats.Format{Order: formats.R, Type: formats.Float}
	cube   = image.Descriptor{Type: image.Type3D, Format: floats, Width: 24, Height: 24, Depth: 24}
)

var inputs = map[string]*input{
	"photo":   {picture(formats.RGBA, formats.Float), photo},
	"photo8":  {picture(formats.RGBA, formats.UnormInt8), photo},
	"photo16": {picture(formats.RGBA, formats.HalfFloat), photo},
	"gray":    {picture(formats.R, formats.Float), photo},
	"gray8":   {picture(formats.R, formats.UnormInt8), photo},
	"sparse":  {picture(formats.R, formats.Float), func(_ [3]float64, _ int, noise float64) float64 { return math.Floor(noise * 1.1) }},
	"volume":  {cube, photo},
	"ct":      {cube, body},
	"palette": {image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.RGBA, Type: formats.Float}, Width: 64}, ramps},
	// numbers is a buffer of 3,072 floats.
	"numbers": {image.Descriptor{Type: image.Type1DBuffer, Format: floats, Width: 3072}, func(_ [3]float64, _ int, noise float64) float64 { return noise }},
}

// wave is a smooth wave from 0 to 1, with period 1.
func wave(x float64) float64 {
	t := math.Abs(float64(2*(x-math.Floor(x))) - 1)
	return float64(t*t) * (3 - float64(2*t))
}

// photo has soft shapes, a hard edge and grain.
func photo(p [3]float64, component int, noise float64) float64 {
	k := float64(component + 1)
	v := float64(0.6 * wave(float64(p[0]*k)+float64(p[1]*p[1]*3)+p[2]) * wave(float64(p[1]*1.3)+k/7))
	if p[0]+float64(p[1]/k) > 0.8 {
		v += 0.3
	}
	return v + float64(0.1*noise)
}

// body has soft tissue around a bone, in air, in Hounsfield units.
func body(p [3]float64, _ int, noise float64) float64 {
	x, y := p[0]-0.5, p[1]-0.5
	switch squared := float64(x*x) + float64(y*y); {
	case squared < 0.01:
		return 1500 + float64(100*noise)
	case squared < 0.16:
		return 40 + float64(10*noise)
	}
	return -1000
}

func ramps(p [3]float64, component int, _ float64) float64 {
	return wave(float64(p[0]*0.7) + float64(component)/5)
}

// saveInput writes an input to a file, and returns its path.
func saveInput(t testing.TB, name string) string {
	t.Helper()
	in, random := inputs[name], rand.New(rand.NewPCG(15, uint64(len(name))))
	img, err := image.New(in.Descriptor)
	if err != nil {
		t.Fatal(err)
	}
	size := img.Size()
	for i := range size.X * size.Y * size.Z {
		p := image.Point{X: i % size.X, Y: i / size.X % size.Y, Z: i / size.X / size.Y}
		share := [3]float64{float64(p.X) / float64(size.X), float64(p.Y) / float64(size.Y), float64(p.Z) / float64(size.Z)}
		var color [4]float32
		for component := range color {
			color[component] = float32(in.value(share, component, random.Float64()))
		}
		img.Set(p, formats.FloatColor(color))
	}
	path := filepath.Join(t.TempDir(), name+".ktx2")
	if in.Type == image.Type1DBuffer {
		path += ".bin"
		err = os.WriteFile(path, img.Bytes(), 0o600)
	} else {
		err = imagefile.Write(path, img)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
