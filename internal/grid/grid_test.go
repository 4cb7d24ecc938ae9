package grid

import (
	"slices"
	"testing"

	"github.com/climage/climage/image"
)

func TestPointsGoRowByRow(t *testing.T) {
	want := []image.Point{{}, {X: 1}, {Y: 1}, {X: 1, Y: 1}, {Z: 1}, {X: 1, Z: 1}, {Y: 1, Z: 1}, {X: 1, Y: 1, Z: 1}}
	if got := slices.Collect(Points(image.Point{X: 2, Y: 2, Z: 2})); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCoordUndoesPoint(t *testing.T) {
	for _, kind := range image.Types() {
		coord := [3]int{3, 5, 7}
		clear(coord[min(kind.Coords(), 3):])
		if got := Coord(kind, kind.Point(coord)); got != coord {
			t.Errorf("%v: got %v, want %v", kind, got, coord)
		}
	}
}
