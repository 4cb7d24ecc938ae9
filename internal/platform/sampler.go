package platform

import (
	"math"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/sampler"
)

type clSampler struct {
	named
	context    *clContext
	state      sampler.Sampler
	properties properties
}

func (*clSampler) kind() kind { return samplerKind }

// The names of a sampler's properties and of its queries.
const (
	samplerNormalized = 0x1152 + iota
	samplerAddressing
	samplerFilter
	samplerMipFilter
	samplerMinLOD
	samplerMaxLOD
)

func (p *Platform) hasMipmaps() bool {
	return slices.Contains(p.options.Profile.Extensions, device.ExtMipmaps)
}

func (c *call) createSampler(x *clContext, normalized uint32, addressing sampler.Addressing, filter sampler.Filter) (*clSampler, error) {
	return c.newSampler(x, uint64(normalized), sampler.Sampler{Addressing: addressing, Filter: filter, MipFilter: sampler.Nearest}, nil)
}

func (c *call) createSamplerWithProperties(x *clContext, list address) (*clSampler, error) {
	known := []uint64{samplerNormalized, samplerAddressing, samplerFilter}
	if c.hasMipmaps() {
		known = append(known, samplerMipFilter, samplerMinLOD, samplerMaxLOD)
	}
	given, err := c.loadProperties(list, clerr.InvalidValue, known...)
	if err != nil {
		return nil, err
	}
	state := sampler.Sampler{
		Addressing: sampler.Addressing(given.or(samplerAddressing, uint64(sampler.Clamp))),
		Filter:     sampler.Filter(given.or(samplerFilter, uint64(sampler.Nearest))),
		MipFilter:  sampler.Filter(given.or(samplerMipFilter, uint64(sampler.Nearest))),
	}
	least, hasLeast := given.get(samplerMinLOD)
	greatest, hasGreatest := given.get(samplerMaxLOD)
	if hasLeast || hasGreatest {
		state.ClampLOD, state.MinLOD, state.MaxLOD = true, math.Float32frombits(uint32(least)), math.MaxFloat32
	}
	if hasGreatest {
		state.MaxLOD = math.Float32frombits(uint32(greatest))
	}
	return c.newSampler(x, given.or(samplerNormalized, 1), state, given)
}

func (c *call) newSampler(x *clContext, normalized uint64, state sampler.Sampler, given properties) (*clSampler, error) {
	state.Normalized = normalized != 0
	switch {
	case normalized > 1:
		return nil, clerr.Errorf(clerr.InvalidValue, "normalized_coords is %d, which is no cl_bool", normalized)
	case state != state.WithDefaults():
		// To package sampler, 0 stands for the default.
		return nil, clerr.Errorf(clerr.InvalidValue, "0 is no addressing mode or filter")
	}
	if err := state.Validate(); err != nil {
		return nil, err
	}
	s := &clSampler{context: x, state: state, properties: given}
	c.register(s, x)
	return s, nil
}

func (c *call) getSamplerInfo(s *clSampler, q query) error {
	table := answers{
		0x1150:            c.references(s),         // REFERENCE_COUNT
		0x1151:            words(s.context.handle), // CONTEXT
		0x1158:            words(s.properties...),  // PROPERTIES
		samplerNormalized: boolean(s.state.Normalized),
		samplerAddressing: uints(s.state.Addressing),
		samplerFilter:     uints(s.state.Filter),
	}
	if c.hasMipmaps() {
		table[samplerMipFilter] = uints(s.state.MipFilter)
		table[samplerMinLOD] = uints(s.properties.or(samplerMinLOD, 0))
		table[samplerMaxLOD] = uints(s.properties.or(samplerMaxLOD, uint64(math.Float32bits(math.MaxFloat32))))
	}
	return c.answer(q, table)
}
