package sampler

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
)

// specified is the datapath of the specification's formulas.
type specified struct{ *Texture }

func (p specified) read(c Coord, lod LOD) formats.Color { return p.sample(c, lod, nil) }

func (p specified) trace(taps []Tap, c Coord, lod LOD) (formats.Color, []Tap) {
	color := p.sample(c, lod, &taps)
	return color, taps
}

// sample is the definition of a sampled read. Every faster path returns its bits.
func (t *Texture) sample(c Coord, lod LOD, trace *[]Tap) formats.Color {
	level, weight := t.selectLevel(c, lod)
	slice := t.layer(c)
	if t.cube {
		var face image.Face
		face, c[0], c[1] = t.arithmetic.CubeTies.Project([3]float32(c[:3]))
		slice = slice*image.Faces + int(face)
	}
	if weight == 0 {
		return t.readLevel(c, level, slice, 1, trace)
	}
	return t.blend(t.readLevel(c, level, slice, 1-weight, trace), t.readLevel(c, level+1, slice, weight, trace), weight)
}

// readLevel filters one level (OpenCL C 8.2): one tap if nearest, and if linear two on each axis.
// Its share of the whole read matters only to the trace.
func (t *Texture) readLevel(c Coord, level, slice int, share float32, trace *[]Tap) formats.Color {
	size := t.levels[level].Size
	extents := [3]int{size.X, size.Y, size.Z}
	spans := [3]span{2: {index: [2]int{slice, slice}}}
	for axis := range t.axes {
		spans[axis] = t.address(c[axis], extents[axis])
	}

	// Bit k of a tap's number picks its index on axis k.
	blended := 0
	if t.sampler.Filter == Linear {
		blended = t.axes
	}
	var taps [8]formats.Color
	corner := -1
	for i := range 1 << blended {
		p := image.Point{X: spans[0].index[i&1], Y: spans[1].index[i>>1&1], Z: spans[2].index[i>>2]}
		var weight float32
		if trace != nil {
			weight = share * tapWeight(spans[:blended], i)
		}
		if t.sampler.Seamless {
			var onFace bool
			p, onFace = sampling.CrossSeam(p, size.X)
			if !onFace {
				corner = i
			}
		}
		taps[i] = t.texel(level, p, weight, trace)
	}
	if corner >= 0 {
		taps[corner] = mean(taps[corner^1], taps[corner^2], taps[corner^3])
		if trace != nil {
			tap := &(*trace)[len(*trace)-4+corner]
			tap.Kind, tap.Color = TapCorner, taps[corner]
		}
	}

	for axis := range blended {
		for i := range 1 << (blended - axis - 1) {
			taps[i] = t.blend(taps[2*i], taps[2*i+1], spans[axis].weight)
		}
	}
	return taps[0]
}

// blend returns (1−a)·c0 + a·c1. In this form a channel that is 1 in both stays exactly 1.
func (t *Texture) blend(c0, c1 formats.Color, a float32) formats.Color {
	for i := range c0 {
		// The conversions stop the compiler from fusing a product into the sum.
		v := float32((1-a)*math.Float32frombits(c0[i])) + float32(a*math.Float32frombits(c1[i]))
		c0[i] = num.Quiet(v)
		if t.flush {
			c0[i] = num.FlushDenormal(c0[i])
		}
	}
	return c0
}
