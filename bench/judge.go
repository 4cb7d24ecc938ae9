package main

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// judgeWorkload judges the H100's results. They are seldom the reference's bits, so no comparison
// can spare the search.
func judgeWorkload() workload {
	return workload{"judge", "the H100's results for bilinear-rgba8 at half the size, under the default tolerance", "samples", func(size int) (contest, error) {
		c, err := recording(size / 2)
		if err != nil {
			return contest{}, err
		}
		var result judge.Result
		e := timed(engineDefault, len(c.Results), func() (err error) {
			result, err = judge.Case(c, judge.Default())
			return err
		}, func() error {
			if passed := result.Samples.Exact + result.Samples.Permitted; passed != len(c.Results) {
				return fmt.Errorf("%d of %d samples pass: %s", passed, len(c.Results), result.Rule)
			}
			return nil
		})
		return contest{own: []*entry{e, onOneCore(e)}}, nil
	}}
}

func recording(size int) (*cases.Case, error) {
	s := bilinear.sampler()
	img, err := noise(bilinear.descriptor(size))
	if err != nil {
		return nil, err
	}
	h100, err := sampler.H100().Bind(img, s)
	if err != nil {
		return nil, err
	}
	c := &cases.Case{ID: "bench", Op: cases.OpRead, Image: cases.Image{Descriptor: img.Descriptor(), Data: img.Bytes()}, Sampler: &s}
	c.Coords, c.Results = make([]sampler.Coord, size*size), make([]formats.Color, size*size)
	coords := bilinear.pattern.grid(size)
	for i := range c.Coords {
		c.Coords[i] = sampler.Coord{coords[2*i], coords[2*i+1]}
		c.Results[i] = h100.Read(c.Coords[i])
	}
	return c, nil
}
