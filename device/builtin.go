package device

import (
	"unsafe"

	"github.com/x448/float16"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/sanitize"
)

// No built-in is inlined, so that the kernel's line is always as many frames up.

const (
	suffixF = iota
	suffixI
	suffixUI
	suffixH
)

func family(name string, coords sanitize.CoordKind, needs string) [4]sanitize.Call {
	return [...]sanitize.Call{
		suffixF:  {Name: name + "F", Class: formats.ClassFloat, Coords: coords, Needs: needs},
		suffixI:  {Name: name + "I", Class: formats.ClassInt, Coords: coords, Needs: needs},
		suffixUI: {Name: name + "UI", Class: formats.ClassUint, Coords: coords, Needs: needs},
		suffixH:  {Name: name + "H", Class: formats.ClassFloat, Half: true, Coords: coords, Needs: ExtHalf},
	}
}

var (
	read       = family("Read", sanitize.FloatCoordinates, "")
	readPos    = family("ReadPos", sanitize.IntegerCoordinates, "")
	fetch      = family("Fetch", sanitize.IntegerCoordinates, "")
	readLevel  = family("ReadLevel", sanitize.FloatCoordinates, ExtMipmaps)
	readGrad   = family("ReadGrad", sanitize.FloatCoordinates, ExtMipmaps)
	write      = family("Write", sanitize.IntegerCoordinates, "")
	writeLevel = family("WriteLevel", sanitize.IntegerCoordinates, ExtMipWrites)

	loadBuffer  = sanitize.Call{Name: "Load", Coords: sanitize.IntegerCoordinates}
	storeBuffer = sanitize.Call{Name: "Store", Coords: sanitize.IntegerCoordinates}
	imageQuery  = sanitize.Call{Name: "an image query"}
)

// recast and bitsOf move a color whole. Built up from its components, it would stall the CPU at
// the next copy.
func recast[T float32 | int32](c formats.Color) [4]T { return *(*[4]T)(unsafe.Pointer(&c)) }

func bitsOf[T float32 | int32 | uint32](c *[4]T) *formats.Color {
	return (*formats.Color)(unsafe.Pointer(c))
}

func toHalves(c formats.Color) (halves [4]float16.Float16) {
	for i, f := range c.Floats() {
		halves[i] = float16.Frombits(num.HalfNearest(f))
	}
	return halves
}

func fromHalves(halves [4]float16.Float16) formats.Color {
	return formats.FloatColor([4]float32{halves[0].Float32(), halves[1].Float32(), halves[2].Float32(), halves[3].Float32()})
}

// Load returns element i of a buffer that is taken as an array of T. Out of range it returns 0.
//
// A kernel may use Go's slices freely. Load and [Store] are for a buffer that images lie over or
// are copied to, and for access that the sanitizer is to check.
//
//go:noinline
func Load[T Number](it *Item, buf *Buffer, i int) T {
	var value T
	it.move(&loadBuffer, buf, sanitize.Read, i, bytesOf(&value))
	return value
}

// Store sets element i of a buffer that is taken as an array of T. Out of range it does nothing.
//
//go:noinline
func Store[T Number](it *Item, buf *Buffer, i int, value T) {
	it.move(&storeBuffer, buf, sanitize.Write, i, bytesOf(&value))
}

func bytesOf[T Number](p *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
}

// Width is get_image_width.
//
//go:noinline
func (it *Item) Width(img *Image) int { return it.query(img).Width }

// Height is get_image_height, or 0 for the 1D types.
//
//go:noinline
func (it *Item) Height(img *Image) int { return it.query(img).Height }

// Depth is get_image_depth, or 0 for any type but 3D.
//
//go:noinline
func (it *Item) Depth(img *Image) int { return it.query(img).Depth }

// Dim is get_image_dim: the width, the height and the depth, each 0 if the type lacks it.
//
//go:noinline
func (it *Item) Dim(img *Image) Pos {
	d := it.query(img)
	return Pos{d.Width, d.Height, d.Depth}
}

// ArraySize is get_image_array_size, or 0 for a type with no layers.
//
//go:noinline
func (it *Item) ArraySize(img *Image) int { return it.query(img).ArraySize }

// Format is get_image_channel_order and get_image_channel_data_type.
//
//go:noinline
func (it *Item) Format(img *Image) formats.Format { return it.query(img).Format }

// MipLevels is get_image_num_mip_levels, which is 1 for an ordinary image.
//
//go:noinline
func (it *Item) MipLevels(img *Image) int { return max(it.query(img).MipLevels, 1) }
