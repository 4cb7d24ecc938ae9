package diagnose

import (
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// This file suspects the faces of cubes.

func otherSeams(t trial, offer offer) {
	if s, ok := t.sampled(); ok && t.Image.Type.IsCube() {
		summary := "the filter crosses to the next face, though the sampler is not seamless"
		if s.Seamless {
			summary = "the filter stays on one face, though the sampler is seamless"
		}
		offer(CubeSeam, summary, t.withSampler(func(s *sampler.Sampler) { s.Seamless = !s.Seamless }))
		offer(CubeSeam, summary, t.withSampler(func(s *sampler.Sampler) { s.Seamless, s.Addressing = !s.Seamless, sampler.ClampToEdge }))
	}
}

// anyFace tries the cube's 48 symmetries, which give every face in every orientation.
func anyFace(t trial, offer offer) {
	if !t.Image.Type.IsCube() || t.Coords == nil {
		return
	}
	var rewrites []trial
	for _, axes := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for signs := range 8 {
			rewrites = append(rewrites, t.with(func(c *cases.Case) {
				c.Coords = mapped(c.Coords, func(_ int, v sampler.Coord) sampler.Coord {
					turned := v
					for k, from := range axes {
						turned[k] = v[from] * float32(1-2*(signs>>k&1))
					}
					return turned
				})
			}))
		}
	}
	// Where the faces are stored wrongly, taps across a seam fit no single symmetry.
	if s, _ := t.sampled(); s.Seamless && s.Filter == sampler.Linear {
		t = t.unsureOf(t.pastAnEdge())
	}
	anyOf(t, offer, CubeFace, "another face is read, or the face is turned or mirrored", rewrites)
}
