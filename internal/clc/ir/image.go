package ir

// ImageCall describes a ReadImage, a WriteImage or a QueryImage. OpenCL C can neither assign nor
// select an image or a sampler, so each call knows its own.
type ImageCall struct {
	// Image is the index of the kernel's parameter.
	Image int
	// Sampler is nil if the call has none.
	Sampler *Sampler
	Class   Class
	// Coords counts the coordinates, with the layer and without the padding of a vector of four.
	// They are all I32 or all F32.
	Coords int
	Detail Detail
}

// Sampler is a kernel's parameter or a constant.
type Sampler struct {
	// Param is one more than the parameter's index, or 0 for a constant.
	Param int
	// Bits are a constant's CLK_ fields, as the source gives them.
	Bits uint32
	// Site is where a constant is declared.
	Site *Site
}

// The fields of a sampler constant. The specification gives them no numbers; these are clang's.
const (
	NormalizedCoords = 1

	AddressField          = 0xE
	AddressNone           = 0
	AddressClampToEdge    = 2
	AddressClamp          = 4
	AddressRepeat         = 6
	AddressMirroredRepeat = 8

	FilterField   = 0x30
	FilterNearest = 0x10
	FilterLinear  = 0x20
)

// Class is the suffix of a read or a write. A color of ClassH is F32s that hold halves.
type Class uint8

// The classes.
const (
	ClassF Class = iota + 1
	ClassH
	ClassI
	ClassUI
)

// Detail says what follows the coordinates.
type Detail uint8

// The levels of detail.
const (
	BaseLevel Detail = iota
	// AtLevel is one argument: an F32 in a read, and an I32 in a write.
	AtLevel
	// ByGradients is a gradient along x and then one along y, each with an F32 for each axis.
	ByGradients
)

// ImageQuery is the Imm of a QueryImage.
type ImageQuery = uint64

// The queries. The order and the channel type have the host's numbers, such as 0x10B5 for RGBA.
const (
	ImageWidth ImageQuery = iota
	ImageHeight
	ImageDepth
	ImageArraySize
	ImageOrder
	ImageChannelType
	ImageMipLevels
)
