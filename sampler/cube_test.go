package sampler_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// Each direction has sc = 1 and tc = 2 in CUDA's table, and a major part of 4.
func TestProjectFollowsCUDAsTable(t *testing.T) {
	for want, direction := range [image.Faces][3]float32{{4, -2, -1}, {-4, -2, 1}, {1, 4, 2}, {1, -4, -2}, {1, -2, 4}, {-1, -2, -4}} {
		face, s, u := sampler.PreferZ.Project(direction)
		if face != image.Face(want) || s != 0.625 || u != 0.75 {
			t.Errorf("%v points at %v (%g, %g), want %v (0.625, 0.75)", direction, face, s, u, image.Face(want))
		}
		if back := sampler.Direction(face, s, u); back != [3]float32{direction[0] / 4, direction[1] / 4, direction[2] / 4} {
			t.Errorf("%v comes back as %v", direction, back)
		}
	}
}

func TestTies(t *testing.T) {
	for direction, want := range map[[3]float32][2]image.Face{
		{1, 1, 1}: {image.PositiveZ, image.PositiveX}, {-1, 1, 0}: {image.PositiveY, image.NegativeX}, {0, -2, -2}: {image.NegativeZ, image.NegativeY},
	} {
		for i, ties := range []sampler.Ties{sampler.PreferZ, sampler.PreferX} {
			if got, _, _ := ties.Project(direction); got != want[i] {
				t.Errorf("%v under %v: got %v, want %v", direction, ties, got, want[i])
			}
		}
	}
}

func TestEdgesAndCorners(t *testing.T) {
	faces := floatImage(image.Descriptor{Type: image.TypeCube, Width: 1}, 12, 0, 24, 0, 48, 0)
	for _, c := range []struct {
		s         sampler.Sampler
		direction sampler.Coord
		want      float32
	}{
		{sampler.Sampler{Filter: sampler.Linear, Seamless: true}, sampler.Coord{1, 0, 1}, 30},
		{sampler.Sampler{Filter: sampler.Linear, Seamless: true}, sampler.Coord{1, 1, 1}, 28},
		{sampler.Sampler{Filter: sampler.Nearest, Seamless: true}, sampler.Coord{1, -1, 1}, 48},
		{sampler.Sampler{Filter: sampler.Linear, Addressing: sampler.Repeat}, sampler.Coord{1, 0, 1}, 48},
		{sampler.Sampler{Filter: sampler.Linear, Addressing: sampler.Clamp}, sampler.Coord{1, 0, 1}, 24},
	} {
		if got := red(must(sampler.Bind(faces, c.s)).Read(c.direction)); got != c.want {
			t.Errorf("%v at %v: got %g, want %g", c.s, c.direction, got, c.want)
		}
	}
}

// A wrong neighbour on any of the 24 edges would make the two faces disagree on it.
func TestSeamlessReadsAgreeFromBothSidesOfEveryEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	img := must(image.New(image.Descriptor{Type: image.TypeCubeArray, Format: row(0).Format(), Width: 5, ArraySize: 2}))
	for i := range 25 * 12 {
		img.Set(image.Point{X: i % 5, Y: i / 5 % 5, Z: i / 25}, formats.FloatColor([4]float32{rng.Float32()}))
	}
	s := sampler.Sampler{Filter: sampler.Linear, Seamless: true}
	one, other := must(sampler.Bind(img, s)), must(sampler.Arithmetic{CubeTies: sampler.PreferX}.Bind(img, s))
	for range 2000 {
		c := sampler.Coord{float32(2*rng.IntN(2) - 1), float32(2*rng.IntN(2) - 1), float32(2*rng.IntN(2) - 1), float32(rng.IntN(2))}
		c[rng.IntN(3)] *= rng.Float32()
		if a, b := red(one.Read(c)), red(other.Read(c)); math.Abs(float64(a-b)) > 1e-5 {
			t.Fatalf("at %v one face gives %g and the other %g", c, a, b)
		}
	}
}
