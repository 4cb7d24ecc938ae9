package model

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/sampler"
)

// Kernel returns what a device with the given arithmetic makes of a valid read or write case.
func Kernel(c *cases.Case, reads sampler.Arithmetic, writes formats.Arithmetic) (cases.Outcome, error) {
	a := builtin.Arithmetic{Reads: reads, Writes: writes}
	if c.Op == cases.OpWrite {
		return write(c, a)
	}
	img, err := c.Image.View()
	if err != nil {
		return cases.Outcome{}, err
	}
	bound, results := builtin.NewImage(img, a, nil, nil), make([]formats.Color, c.Accesses())
	for i := range results {
		if err := read(&results[i], bound, c, i); err != nil {
			return cases.Outcome{}, err
		}
		if c.Half {
			results[i] = cases.ToHalves(results[i])
		}
	}
	return cases.Outcome{Results: results}, nil
}

// read does access i.
func read(color *formats.Color, img *builtin.Image, c *cases.Case, i int) (err error) {
	if len(c.Coords) > 0 {
		return img.Read(color, c.Sampler, &c.Coords[i], &sanitize.Detail{LOD: c.LOD(i)})
	}
	p := c.IntCoords[i]
	if c.Sampler == nil {
		*color = img.Fetch(p[0], p[1], p[2])
		return nil
	}
	*color, err = img.ReadPos(c.Sampler, p[0], p[1], p[2])
	return err
}

func write(c *cases.Case, a builtin.Arithmetic) (cases.Outcome, error) {
	img, err := c.Image.Copy()
	if err != nil {
		return cases.Outcome{}, err
	}
	bound := builtin.NewImage(img, a, nil, nil)
	for i, p := range c.IntCoords {
		bound.Write(p[0], p[1], p[2], c.WriteLevel(i), &c.Values[i])
	}
	return cases.Outcome{Bytes: img.Bytes()}, nil
}
