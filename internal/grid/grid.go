// Package grid walks the texels of a box, and turns points into what OpenCL takes.
package grid

import (
	"iter"

	"github.com/climage/climage/image"
)

// At returns texel i of a box, counted row by row.
func At(i int, size image.Point) image.Point {
	return image.Point{X: i % size.X, Y: i / size.X % size.Y, Z: i / size.X / size.Y}
}

// Points yields the texels of a box, row by row.
func Points(size image.Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range size.X * size.Y * size.Z {
			if !yield(At(i, size)) {
				return
			}
		}
	}
}

// Coord is the inverse of [image.Type.Point].
func Coord(t image.Type, p image.Point) [3]int {
	if t == image.Type1DArray {
		return [3]int{p.X, p.Z}
	}
	return [3]int{p.X, p.Y, p.Z}
}

// Axis returns the place of X, Y or Z, for an axis of 0, 1 or 2.
func Axis(p *image.Point, axis int) *int { return [...]*int{&p.X, &p.Y, &p.Z}[axis] }
