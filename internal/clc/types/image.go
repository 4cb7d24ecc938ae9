package types

// Shape tells the image types apart.
type Shape uint8

// The image types.
const (
	Image1D Shape = iota
	Image1DBuffer
	Image1DArray
	Image2D
	Image2DArray
	Image2DDepth
	Image2DArrayDepth
	Image3D
)

var shapes = [...]struct {
	name         string
	dimensions   int
	array, depth bool
}{
	Image1D:           {"image1d_t", 1, false, false},
	Image1DBuffer:     {"image1d_buffer_t", 1, false, false},
	Image1DArray:      {"image1d_array_t", 1, true, false},
	Image2D:           {"image2d_t", 2, false, false},
	Image2DArray:      {"image2d_array_t", 2, true, false},
	Image2DDepth:      {"image2d_depth_t", 2, false, true},
	Image2DArrayDepth: {"image2d_array_depth_t", 2, true, true},
	Image3D:           {"image3d_t", 3, false, false},
}

func (s Shape) String() string { return shapes[s].name }

// Dimensions returns the number of axes, not counting an array's layers.
func (s Shape) Dimensions() int { return shapes[s].dimensions }

// IsArray reports whether the image has layers.
func (s Shape) IsArray() bool { return shapes[s].array }

// IsDepth reports whether a texel is one depth value.
func (s Shape) IsDepth() bool { return shapes[s].depth }

// Access is an image's access qualifier.
type Access uint8

// The access qualifiers. An image that is declared without one is ReadOnly.
const (
	NoAccess Access = iota // of what is not an image
	ReadOnly
	WriteOnly
	ReadWrite
)

func (a Access) String() string {
	return [...]string{"", "__read_only", "__write_only", "__read_write"}[a]
}

// ImageOf returns an image type.
func ImageOf(s Shape, a Access) *Type { return &Type{Kind: Image, Shape: s, Access: a} }
