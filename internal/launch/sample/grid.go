// Package sample reads an image through one sampler at a grid of coordinates, and judges what a device made of that.
package sample

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/sampler"
)

// Grid is the reads that fill a destination, one for each of its texels.
type Grid struct {
	// Shape describes the destination, but for its format.
	Shape image.Descriptor
	// HasLevels is set if the reads name a level of detail.
	HasLevels bool
	read      func(p image.Point) read
}

type read struct {
	at  sampler.Coord
	lod float32
	// slack is how far each coordinate may be off, if the device had to work it out in float32.
	slack [3]float32
}

// AtLevel returns the grid with one level of detail for all its reads.
func (g Grid) AtLevel(lod float32) (Grid, error) {
	if g.HasLevels {
		return g, errors.New("the coordinates have their levels of detail already")
	}
	return Grid{g.Shape, true, func(p image.Point) read {
		r := g.read(p)
		r.lod = lod
		return r
	}}, nil
}

var typesByAxes = [...]image.Type{1: image.Type1D, 2: image.Type2D, 3: image.Type3D}

// Listed returns the grid of an array of float32s. Its last axis holds a read's coordinates, and
// then perhaps its level of detail. The other axes are the destination's, with x last.
func Listed(t image.Type, shape []int, data []byte) (Grid, error) {
	n := t.Coords()
	if len(shape) == 1 && n == 1 {
		shape = []int{shape[0], 1}
	}
	axes := len(shape) - 1
	if axes < 1 || axes > 3 || shape[axes] != n && shape[axes] != n+1 || slices.Contains(shape, 0) {
		return Grid{}, fmt.Errorf("the shape is %v, but reads of a %s image take one to three axes and then %d, or %d with a level of detail",
			shape, t.Short(), n, n+1)
	}
	size := []int{1, 1, 1}
	copy(size[3-axes:], shape[:axes])
	width, height, stride := size[2], size[1], shape[axes]
	return Grid{
		Shape: image.Descriptor{Type: typesByAxes[axes], Width: width, Height: height, Depth: size[0]}, HasLevels: stride > n,
		read: func(p image.Point) (r read) {
			var numbers [5]float32
			for i := range stride {
				numbers[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*(((p.Z*height+p.Y)*width+p.X)*stride+i):]))
			}
			copy(r.at[:n], numbers[:])
			r.lod = numbers[n]
			return r
		},
	}, nil
}

// Resized returns the grid that stretches an image to a size. Layers and faces stay what they are.
func Resized(src image.Descriptor, normalized bool, size []int) (Grid, error) {
	axes := src.Type.Axes()
	if src.Type.IsCube() {
		return Affine(src, normalized, size, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1})
	}
	matrix := make([]float64, axes*(axes+1))
	for i, n := range size[:min(len(size), axes)] {
		matrix[i*(axes+1)+i] = float64(extents(src)[i]) / float64(n)
	}
	return Affine(src, normalized, size, matrix)
}

func extents(d image.Descriptor) []int { return []int{d.Width, d.Height, d.Depth}[:d.Type.Axes()] }

// roundings is how many of float32's roundings a device may take to work out a coordinate.
const roundings = 4

// Affine returns the grid in which a matrix takes the centre of each texel of the destination to a
// place in the source. Both count texels from the corner, whatever the sampler. The matrix has a row
// for each axis, which ends in the shift; that of a cube is 3×3, and turns directions. A nil size is the source's.
func Affine(src image.Descriptor, normalized bool, size []int, matrix []float64) (Grid, error) {
	t := src.Type
	rows, columns := t.Axes(), t.Axes()+1
	if t.IsCube() {
		rows, columns = 3, 3
	}
	if size == nil {
		size = extents(src)
	}
	switch {
	case len(size) != t.Axes():
		return Grid{}, fmt.Errorf("the size of a %s image has %s, and not %d", t.Short(), text.Count(t.Axes(), "number"), len(size))
	case len(matrix) != rows*columns || slices.ContainsFunc(matrix, func(x float64) bool { return !num.Finite(x) }):
		return Grid{}, fmt.Errorf("a %s image takes %d finite numbers, in rows of %d", t.Short(), rows*columns, columns)
	}
	shape := image.Descriptor{Type: t, ArraySize: src.ArraySize}
	for i, extent := range []*int{&shape.Width, &shape.Height, &shape.Depth}[:len(size)] {
		*extent = size[i]
	}
	units := [3]float64{1, 1, 1}
	for i, n := range extents(src) {
		if normalized && !t.IsCube() {
			units[i] = float64(n)
		}
	}
	return Grid{Shape: shape, read: func(p image.Point) (r read) {
		centre, layer := centreOf(shape, p)
		for i := range rows {
			var sum, magnitude float64
			for k, factor := range matrix[i*columns:][:columns] {
				term := float64(factor * centre[k])
				sum += term
				magnitude += math.Abs(term)
			}
			r.at[i] = float32(sum / units[i])
			r.slack[i] = float32(roundings * 0x1p-24 * magnitude / units[i])
		}
		if t.IsArray() {
			r.at[rows] = float32(layer)
		}
		return r
	}}, nil
}

// centreOf returns the centre of a texel with a 1 after it, or in a cube its direction.
func centreOf(d image.Descriptor, p image.Point) (centre [4]float64, layer int) {
	centre = [4]float64{float64(p.X) + 0.5, float64(p.Y) + 0.5, float64(p.Z) + 0.5}
	if !d.Type.IsCube() {
		centre[d.Type.Axes()] = 1
		return centre, p.Z
	}
	width := float64(d.Width)
	v := sampler.Direction(image.Face(p.Z%image.Faces), float32(centre[0]/width), float32(centre[1]/width))
	return [4]float64{float64(v[0]), float64(v[1]), float64(v[2])}, p.Z / image.Faces
}
