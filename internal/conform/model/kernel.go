package model

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// Kernel returns what a device with the given arithmetic makes of a valid read or write case.
func Kernel(c *cases.Case, reads sampler.Arithmetic, writes formats.Arithmetic) (cases.Outcome, error) {
	if c.Op == cases.OpWrite {
		return write(c, writes)
	}
	outcome, err := read(c, reads)
	if c.Half {
		for i, color := range outcome.Results {
			outcome.Results[i] = cases.ToHalves(color)
		}
	}
	return outcome, err
}

func read(c *cases.Case, reads sampler.Arithmetic) (cases.Outcome, error) {
	img, err := c.Image.View()
	if err != nil {
		return cases.Outcome{}, err
	}
	results := make([]formats.Color, c.Accesses())
	if c.Sampler == nil {
		for i, coord := range c.IntCoords {
			results[i], _ = reads.Fetch(img, coord)
		}
		return cases.Outcome{Results: results}, nil
	}
	texture, err := reads.Bind(img, *c.Sampler)
	if err != nil {
		return cases.Outcome{}, err
	}
	for i, coord := range c.IntCoords {
		results[i] = texture.ReadInt(coord)
	}
	for i, coord := range c.Coords {
		results[i] = texture.ReadLOD(coord, c.LOD(i))
	}
	return cases.Outcome{Results: results}, nil
}

// write stores the values in order, and drops those outside the image, which are undefined.
func write(c *cases.Case, a formats.Arithmetic) (cases.Outcome, error) {
	img, err := c.Image.Copy()
	if err != nil {
		return cases.Outcome{}, err
	}
	layout := img.Layout()
	for i, coord := range c.IntCoords {
		level, p := layout.Level(c.WriteLevel(i)), c.Image.Type.Point(coord)
		if level.Contains(p) {
			layout.Codec().Encode(img.Bytes()[level.Row(p.Y, p.Z):], p.X, c.Values[i], a)
		}
	}
	return cases.Outcome{Bytes: img.Bytes()}, nil
}
