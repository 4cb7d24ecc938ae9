package main

import (
	"fmt"

	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// diffWorkload changes every texel, so that no row can be passed over as equal bytes.
func diffWorkload() workload {
	return workload{"diff-rgba32f", "two images that differ by one ulp in every texel, as climage diff compares them", "texels", func(size int) (contest, error) {
		want, err := noise(square(rgba32f, size))
		if err != nil {
			return contest{}, err
		}
		got, texels := want.Clone(), size*size
		for i := range texels {
			got.Bytes()[i*rgba32f.ElementSize()] ^= 1
		}
		c := new(texeldiff.Comparison)
		e := timed(engineDefault, texels, func() (err error) {
			c, err = texeldiff.Images(want, got, texeldiff.Tolerance{ULPs: 1})
			return err
		}, func() error {
			if c.Differing != int64(texels) || c.Beyond != 0 {
				return fmt.Errorf("of %d texels, %d differ and %d are beyond the tolerance", texels, c.Differing, c.Beyond)
			}
			return nil
		})
		return contest{own: []*entry{e, onOneCore(e)}}, nil
	}}
}
