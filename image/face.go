package image

import "github.com/climage/climage/internal/base/text"

// Face is one face of a cube, with the numbers of CUDA's cudaGraphicsCubeFace.
type Face int

// The faces, in the order in which they are stored.
const (
	PositiveX Face = iota
	NegativeX
	PositiveY
	NegativeY
	PositiveZ
	NegativeZ
)

// Faces is the number of faces of a cube.
const Faces = 6

var faceNames = text.Enum[Face]{Kind: "cube face", Prefixes: []string{"CUDAGRAPHICSCUBEFACE"}, Names: map[Face]string{
	PositiveX: "PositiveX", NegativeX: "NegativeX",
	PositiveY: "PositiveY", NegativeY: "NegativeY",
	PositiveZ: "PositiveZ", NegativeZ: "NegativeZ",
}}

// String returns CUDA's name without its cudaGraphicsCubeFace prefix.
func (f Face) String() string { return faceNames.String(f) }

// ParseFace reads a face's name, in any letter case and with or without CUDA's prefix, or its number.
func ParseFace(s string) (Face, error) { return faceNames.Parse(s) }
