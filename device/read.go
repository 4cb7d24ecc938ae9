package device

import (
	"github.com/x448/float16"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/sampler"
)

// ReadF is read_imagef with a sampler. c has a coordinate for each axis, or a direction for cubes,
// and then the layer. The centre of a texel is at its index plus 0.5.
//
//go:noinline
func (it *Item) ReadF(img *Image, s sampler.Sampler, c sampler.Coord) (color [4]float32) {
	it.sample(bitsOf(&color), &read[suffixF], img, &s, &c, nil)
	return color
}

// ReadI is [Item.ReadF] for read_imagei.
//
//go:noinline
func (it *Item) ReadI(img *Image, s sampler.Sampler, c sampler.Coord) (color [4]int32) {
	it.sample(bitsOf(&color), &read[suffixI], img, &s, &c, nil)
	return color
}

// ReadUI is [Item.ReadF] for read_imageui.
//
//go:noinline
func (it *Item) ReadUI(img *Image, s sampler.Sampler, c sampler.Coord) (color [4]uint32) {
	it.sample(bitsOf(&color), &read[suffixUI], img, &s, &c, nil)
	return color
}

// ReadH is [Item.ReadF] for read_imageh.
//
//go:noinline
func (it *Item) ReadH(img *Image, s sampler.Sampler, c sampler.Coord) [4]float16.Float16 {
	var color formats.Color
	it.sample(&color, &read[suffixH], img, &s, &c, nil)
	return toHalves(color)
}

// ReadPosF is read_imagef with a sampler and integer coordinates.
//
//go:noinline
func (it *Item) ReadPosF(img *Image, s sampler.Sampler, p Pos) [4]float32 {
	return recast[float32](it.sampleAt(&readPos[suffixF], img, &s, p))
}

// ReadPosI is [Item.ReadPosF] for read_imagei.
//
//go:noinline
func (it *Item) ReadPosI(img *Image, s sampler.Sampler, p Pos) [4]int32 {
	return recast[int32](it.sampleAt(&readPos[suffixI], img, &s, p))
}

// ReadPosUI is [Item.ReadPosF] for read_imageui.
//
//go:noinline
func (it *Item) ReadPosUI(img *Image, s sampler.Sampler, p Pos) [4]uint32 {
	return it.sampleAt(&readPos[suffixUI], img, &s, p)
}

// ReadPosH is [Item.ReadPosF] for read_imageh.
//
//go:noinline
func (it *Item) ReadPosH(img *Image, s sampler.Sampler, p Pos) [4]float16.Float16 {
	return toHalves(it.sampleAt(&readPos[suffixH], img, &s, p))
}

// FetchF is read_imagef with no sampler, the only read of an image that the kernel also writes.
//
//go:noinline
func (it *Item) FetchF(img *Image, p Pos) [4]float32 {
	return recast[float32](it.fetch(&fetch[suffixF], img, p))
}

// FetchI is [Item.FetchF] for read_imagei.
//
//go:noinline
func (it *Item) FetchI(img *Image, p Pos) [4]int32 {
	return recast[int32](it.fetch(&fetch[suffixI], img, p))
}

// FetchUI is [Item.FetchF] for read_imageui.
//
//go:noinline
func (it *Item) FetchUI(img *Image, p Pos) [4]uint32 {
	return it.fetch(&fetch[suffixUI], img, p)
}

// FetchH is [Item.FetchF] for read_imageh.
//
//go:noinline
func (it *Item) FetchH(img *Image, p Pos) [4]float16.Float16 {
	return toHalves(it.fetch(&fetch[suffixH], img, p))
}

// ReadLevelF is [Item.ReadF] at a level of detail, which may be fractional.
//
//go:noinline
func (it *Item) ReadLevelF(img *Image, s sampler.Sampler, c sampler.Coord, lod float32) (color [4]float32) {
	it.sample(bitsOf(&color), &readLevel[suffixF], img, &s, &c, new(sanitize.AtLevel(lod)))
	return color
}

// ReadLevelI is [Item.ReadLevelF] for read_imagei.
//
//go:noinline
func (it *Item) ReadLevelI(img *Image, s sampler.Sampler, c sampler.Coord, lod float32) (color [4]int32) {
	it.sample(bitsOf(&color), &readLevel[suffixI], img, &s, &c, new(sanitize.AtLevel(lod)))
	return color
}

// ReadLevelUI is [Item.ReadLevelF] for read_imageui.
//
//go:noinline
func (it *Item) ReadLevelUI(img *Image, s sampler.Sampler, c sampler.Coord, lod float32) (color [4]uint32) {
	it.sample(bitsOf(&color), &readLevel[suffixUI], img, &s, &c, new(sanitize.AtLevel(lod)))
	return color
}

// ReadGradF is [Item.ReadF] at the level of detail that two gradients give: see [sampler.Gradients].
//
//go:noinline
func (it *Item) ReadGradF(img *Image, s sampler.Sampler, c, dx, dy sampler.Coord) (color [4]float32) {
	it.sample(bitsOf(&color), &readGrad[suffixF], img, &s, &c, new(sanitize.ByGradients(dx, dy)))
	return color
}

// ReadGradI is [Item.ReadGradF] for read_imagei.
//
//go:noinline
func (it *Item) ReadGradI(img *Image, s sampler.Sampler, c, dx, dy sampler.Coord) (color [4]int32) {
	it.sample(bitsOf(&color), &readGrad[suffixI], img, &s, &c, new(sanitize.ByGradients(dx, dy)))
	return color
}

// ReadGradUI is [Item.ReadGradF] for read_imageui.
//
//go:noinline
func (it *Item) ReadGradUI(img *Image, s sampler.Sampler, c, dx, dy sampler.Coord) (color [4]uint32) {
	it.sample(bitsOf(&color), &readGrad[suffixUI], img, &s, &c, new(sanitize.ByGradients(dx, dy)))
	return color
}
