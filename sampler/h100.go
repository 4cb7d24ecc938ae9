package sampler

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/h100"
)

// H100 returns the arithmetic of an NVIDIA H100's texture unit, which gives the very bits that
// the GPU does. [Texture.KnownExact] says for which reads that was measured. Its fields only
// describe it, and must not be changed.
//
// Formats that the GPU lacks are read as the reference reads them, but with 8-bit weights.
func H100() Arithmetic { return Arithmetic{WeightBits: h100.WeightBits, h100: true} }

// KnownExact reports whether reads at a level of detail, or with the zero LOD those at none, are of
// a class in which the texture's arithmetic was measured to give a real device's bits, whatever
// the coordinates and texels. That is never so for the reference, or for plain choices.
//
// For [H100] it is so for every format and size that the GPU offers, but for cubes wider than
// 16384 and for these, which OpenCL leaves undefined: integer formats through a linear filter,
// and levels of detail through an unnormalized sampler.
func (t *Texture) KnownExact(lod LOD) bool {
	p, ok := t.path.(*h100Path)
	return ok && p.measured && (lod.kind == lodBase || t.sampler.Normalized)
}

// h100Path is the datapath of package h100.
type h100Path struct {
	texture *Texture
	unit    *h100.Unit
	// measured is set if reads of the image through the sampler were checked on the GPU.
	measured bool
}

func (p *h100Path) sample(c Coord, lod *LOD, trace *h100.Trace) formats.Color {
	at := (*h100.Coord)(&c)
	switch lod.kind {
	case lodBase:
		return p.unit.Read(at, nil, trace)
	case lodGradients:
		lod.level = p.unit.Lambda(at, (*h100.Coord)(&lod.dx), (*h100.Coord)(&lod.dy))
	}
	return p.unit.Read(at, &lod.level, trace)
}

func (p *h100Path) read(c Coord, lod LOD) formats.Color { return p.sample(c, &lod, nil) }

func (p *h100Path) trace(taps []Tap, c Coord, lod LOD) (formats.Color, []Tap) {
	var trace h100.Trace
	color := p.sample(c, &lod, &trace)
	for _, traced := range trace.Taps[:trace.Count] {
		tap := p.texture.note(&taps, traced.Level, traced.Point, float4Of(&traced.Color))
		tap.Weight = traced.Weight
		if traced.Corner {
			tap.Kind = TapCorner
		}
	}
	return color, taps
}

// decoder returns what reads a format's texels unfiltered.
func (a Arithmetic) decoder(codec *formats.Codec) decoder {
	if a.h100 {
		if format := h100.FormatOf(codec.Format()); format != nil {
			return format
		}
	}
	return codec
}
