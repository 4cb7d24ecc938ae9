package image

import (
	"fmt"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Type is an image's cl_mem_object_type.
type Type uint32

// The image types, with OpenCL's numbers. OpenCL has no cubes, so those take OpenGL's.
const (
	Type2D        Type = 0x10F1
	Type3D        Type = 0x10F2
	Type2DArray   Type = 0x10F3
	Type1D        Type = 0x10F4
	Type1DArray   Type = 0x10F5
	Type1DBuffer  Type = 0x10F6
	TypeCube      Type = 0x8513
	TypeCubeArray Type = 0x9009
)

type typeInfo struct {
	short, name string
	axes        int
	// layer is the type of one layer, if the type has layers.
	layer Type
	cube  bool
}

// typeTable is an array, since every kernel access looks in it. Its last row is for invalid types.
var typeTable = [...]typeInfo{
	Type1D - Type2D:       {short: "1d", name: "IMAGE1D", axes: 1},
	Type1DBuffer - Type2D: {short: "1d_buffer", name: "IMAGE1D_BUFFER", axes: 1},
	Type1DArray - Type2D:  {short: "1d_array", name: "IMAGE1D_ARRAY", axes: 1, layer: Type1D},
	0:                     {short: "2d", name: "IMAGE2D", axes: 2},
	Type2DArray - Type2D:  {short: "2d_array", name: "IMAGE2D_ARRAY", axes: 2, layer: Type2D},
	Type3D - Type2D:       {short: "3d", name: "IMAGE3D", axes: 3},
	cubeRow:               {short: "cube", name: "CUBE", axes: 2, cube: true},
	cubeRow + 1:           {short: "cube_array", name: "CUBE_ARRAY", axes: 2, layer: TypeCube, cube: true},
	cubeRow + 2:           {},
}

const cubeRow = Type1DBuffer - Type2D + 1

func (t Type) info() *typeInfo {
	switch {
	case t-Type2D < cubeRow:
		return &typeTable[t-Type2D]
	case t == TypeCube:
		return &typeTable[cubeRow]
	case t == TypeCubeArray:
		return &typeTable[cubeRow+1]
	}
	return &typeTable[cubeRow+2]
}

var typeNames = func() text.Enum[Type] {
	names := map[Type]string{}
	for _, t := range Types() {
		names[t] = t.info().name
	}
	return text.Enum[Type]{Kind: "image type", Prefixes: []string{"MEM_OBJECT_"}, Names: names}
}()

// Types lists every image type, from 1D to cube array.
func Types() []Type {
	return []Type{Type1D, Type1DBuffer, Type1DArray, Type2D, Type2DArray, Type3D, TypeCube, TypeCubeArray}
}

// ParseType reads a type's short name, its OpenCL name or its number, in any letter case.
func ParseType(s string) (Type, error) {
	var shorts []string
	for _, t := range Types() {
		if strings.EqualFold(strings.TrimSpace(s), t.Short()) {
			return t, nil
		}
		shorts = append(shorts, t.Short())
	}
	t, err := typeNames.Parse(s)
	if err != nil {
		return 0, fmt.Errorf("unknown image type %s; the types are %s", text.Quote(s), text.List(shorts))
	}
	return t, nil
}

// String returns OpenCL's name without its CL_MEM_OBJECT_ prefix, such as "IMAGE2D_ARRAY".
func (t Type) String() string { return typeNames.String(t) }

// Short returns the name that files, flags and case ids use, such as "2d_array".
func (t Type) Short() string {
	if short := t.info().short; short != "" {
		return short
	}
	return t.String()
}

// Axes returns how many axes a filter blends over: 1, 2 or 3. A cube's faces have 2.
func (t Type) Axes() int { return t.info().axes }

// IsArray reports whether the type has layers.
func (t Type) IsArray() bool { return t.info().layer != 0 }

// IsCube reports whether the type is a cube or a cube array.
func (t Type) IsCube() bool { return t.info().cube }

// Coords returns how many coordinates a read takes: one for each axis, or a direction's three
// for cubes, and then the layer.
func (t Type) Coords() int {
	n := t.Axes()
	if t.IsCube() {
		n++
	}
	if t.IsArray() {
		n++
	}
	return n
}

// Point converts a kernel's integer coordinates, where the layer follows the last axis, to a
// [Point]. Coordinates that the type lacks are ignored. Cubes take x, y and 6·layer + face.
func (t Type) Point(coord [3]int) Point {
	switch t {
	case Type1D, Type1DBuffer:
		return Point{X: coord[0]}
	case Type1DArray:
		return Point{X: coord[0], Z: coord[1]}
	case Type2D:
		return Point{X: coord[0], Y: coord[1]}
	}
	return Point{coord[0], coord[1], coord[2]}
}
