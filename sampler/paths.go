package sampler

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/simd"
	"github.com/climage/climage/internal/simd/planar"
)

// choosePaths decides what does the texture's reads. asked is the sampler that Bind was given.
func (t *Texture) choosePaths(asked Sampler) {
	t.path, t.surface = specified{t}, t.newSurface(simd.Best())
	t.blocks = planar.NewReader(planar.Best(), t.image, t.state())
	if !t.arithmetic.h100 {
		return
	}
	if unit := h100.Bind(t.image, t.state()); unit != nil {
		d := t.image.Descriptor()
		blendsIntegers := d.Format.Class() != formats.ClassFloat && (asked.Filter == Linear || asked.MipFilter == Linear)
		t.path = &h100Path{t, unit, h100.Measured(d) && !blendsIntegers}
	}
}

func (t *Texture) state() sampling.State {
	s, a := &t.sampler, &t.arithmetic
	return sampling.State{
		Mode: sampling.Mode(s.Addressing - None), Normalized: s.Normalized, Linear: s.Filter == Linear, MipLinear: s.MipFilter == Linear,
		ClampLOD: s.ClampLOD, MinLOD: s.MinLOD, MaxLOD: s.MaxLOD, Seamless: s.Seamless, LaterTies: a.CubeTies == PreferZ,
		H100: a.h100, CoarseWeights: a.WeightBits != 0, FlushDenormals: a.FlushDenormals,
	}
}

func (t *Texture) newSurface(stages *simd.Stages) simd.Surface {
	if t.sampler.Filter != Linear || t.imageType != image.Type2D || t.arithmetic.WeightBits != 0 || t.flush {
		return simd.Surface{}
	}
	level, mode := &t.levels[0], t.sampler.Addressing
	normalized := t.sampler.Normalized || mode == Repeat || mode == MirroredRepeat
	return simd.NewSurface(stages, t.codec, t.data, level.RowPitch, [2]int{level.Size.X, level.Size.Y}, normalized)
}
