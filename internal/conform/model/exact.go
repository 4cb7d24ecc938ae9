package model

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// KnownExact returns a function that tells whether access i of a valid case, or its fill, is in a
// class where an arithmetic was measured to give a real device's bits.
func KnownExact(c *cases.Case, reads sampler.Arithmetic, writes formats.Arithmetic) (func(i int) bool, error) {
	if c.Half {
		return func(int) bool { return false }, nil
	}
	if c.Op != cases.OpRead {
		known := writes.KnownExact(c.Image.Format)
		if order := c.Image.Format.Order; c.Op == cases.OpWrite && (order == formats.SRGBA || order == formats.Depth) {
			known = false // These are only ever filled.
		}
		return func(int) bool { return known }, nil
	}
	img, err := c.Image.View()
	if err != nil {
		return nil, err
	}
	var s sampler.Sampler
	if c.Sampler != nil {
		s = c.Sampler.WithDefaults()
	}
	texture, err := reads.Bind(img, s)
	if err != nil {
		return nil, err
	}
	if c.IntCoords == nil {
		return func(i int) bool { return texture.KnownExact(c.LOD(i)) }, nil
	}
	// Only these samplers are defined for integers, and no sampler only inside the image.
	known := !s.Normalized && s.Filter != sampler.Linear && texture.KnownExact(sampler.LOD{})
	bounded := s.Addressing == sampler.Clamp || s.Addressing == sampler.ClampToEdge
	level := img.Layout().Level(0)
	return func(i int) bool { return known && (bounded || level.Contains(c.Image.Type.Point(c.IntCoords[i]))) }, nil
}
