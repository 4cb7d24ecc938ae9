package cases

import "github.com/climage/climage/sampler"

// KnownExact returns a function that tells whether read i of a valid case is in a class where an
// arithmetic was measured to give a real device's bits.
func (c *Case) KnownExact(reads sampler.Arithmetic) (func(i int) bool, error) {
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
	if c.IntCoords != nil {
		// Only this kind of sampler is defined for integers, and then they pick one texel.
		known := !s.Normalized && s.Filter != sampler.Linear && texture.KnownExact(sampler.Coord{}, sampler.LOD{})
		return func(int) bool { return known }, nil
	}
	return func(i int) bool { return texture.KnownExact(c.Coords[i], c.LOD(i)) }, nil
}
