package seeded

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// permutations lists every order of four channels but the right one.
func permutations() [][4]int {
	var all [][4]int
	for n := range 256 {
		p := [4]int{n >> 6, n >> 4 & 3, n >> 2 & 3, n & 3}
		if 1<<p[0]|1<<p[1]|1<<p[2]|1<<p[3] == 15 && p != [4]int{0, 1, 2, 3} {
			all = append(all, p)
		}
	}
	return all
}

func permute[T any](c [4]T, p [4]int) [4]T { return [4]T{c[p[0]], c[p[1]], c[p[2]], c[p[3]]} }

func (l *faults) channels() {
	for _, p := range permutations() {
		l.add("channel-order", fmt.Sprint("results in the order ", p), reads, toy{result: func(_ *reader, c color) color { return permute(c, p) }})
	}
	swapRB := func(_ *reader, c color) color { return permute(c, [4]int{2, 1, 0, 3}) }
	l.add("channel-order", "BGRA read as RGBA", reads.of(formats.BGRA), toy{texel: swapRB})
	l.add("channel-order", "ARGB read as RGBA", reads.of(formats.ARGB), toy{texel: func(_ *reader, c color) color { return permute(c, [4]int{3, 0, 1, 2}) }})
	l.add("channel-order", "RG texels swapped", reads.of(formats.RG), toy{texel: func(_ *reader, c color) color { return permute(c, [4]int{1, 0, 2, 3}) }})

	for _, m := range []struct {
		name   string
		k      int
		value  float64
		orders []formats.Order
	}{
		{"alpha 0", 3, 0, []formats.Order{formats.R, formats.RG, formats.Luminance}},
		{"alpha 255", 3, 255, []formats.Order{formats.R, formats.RG}},
		{"blue 1", 2, 1, []formats.Order{formats.R, formats.RG, formats.A}},
		{"red 1", 0, 1, []formats.Order{formats.A}},
	} {
		set := func(_ *reader, c color) color { c[m.k] = m.value; return c }
		l.add("missing-channel", m.name+" in every result", reads.of(m.orders...), toy{result: set})
		l.add("missing-channel", m.name+" in texels alone", reads.of(m.orders...), toy{texel: set})
	}
	l.add("missing-channel", "R spread over green and blue", reads.of(formats.R), toy{texel: func(_ *reader, c color) color { return color{c[0], c[0], c[0], 1} }})
	l.add("missing-channel", "LUMINANCE read as INTENSITY", reads.of(formats.Luminance), toy{texel: func(_ *reader, c color) color { c[3] = c[0]; return c }})
	l.add("missing-channel", "integer alpha has a float's bits", reads.of(formats.R, formats.RG).and(integer),
		toy{result: func(_ *reader, c color) color { c[3] = 0x3F800000; return c }})
}

func (l *faults) borders() {
	clamped := reads.mode(sampler.Clamp)
	for _, b := range []color{{}, {3: 1}, {1, 1, 1, 1}, {1, 0, 1, 1}} {
		l.add("border-color", fmt.Sprint("border ", b), clamped, toy{border: func(*reader, color) color { return b }})
	}
	l.add("border-color", "border alpha inverted", clamped, toy{border: func(_ *reader, c color) color { c[3] = 1 - c[3]; return c }})
	l.add("border-color", "a stale border", clamped.and(not(integer)), toy{border: func(*reader, color) color { return color{0.3, 0.6, 0.125, 0.9} }})
}

func shift(by float64, axes ...int) toy {
	return toy{position: func(_ *reader, axis int, u, _ float64) float64 {
		if slices.Contains(axes, axis) {
			u += by
		}
		return u
	}}
}

func (l *faults) positions() {
	for _, by := range []float64{0.5, -0.5} {
		for _, axes := range [][]int{{0}, {1}, {2}, {0, 1}, {0, 1, 2}} {
			l.add("half-texel-shift", fmt.Sprint("shift ", by, " on ", axes), sampled, shift(by, axes...))
		}
	}
	l.add("half-texel-shift", "the filter forgets its half", linear, shift(0.5, 0, 1, 2))
	l.add("half-texel-shift", "nearest rounds", sampled.and(not(linear)), shift(0.5, 0, 1, 2))
	l.add("half-texel-shift", "opposite shifts on x and y", sampled, toy{position: func(_ *reader, axis int, u, _ float64) float64 { return u + []float64{0.5, -0.5, 0}[axis] }})
	for _, by := range []float64{1. / 16, -1. / 16, 0.25, 1, -1} {
		l.add("coordinates", fmt.Sprint("shift ", by), sampled, shift(by, 0, 1, 2))
	}
	l.add("coordinates", "shift 0.1 on y", linear, shift(0.1, 1))
	l.add("coordinates", "scaled by the size less one", normalized, toy{position: func(_ *reader, _ int, u, n float64) float64 { return u / n * (n - 1) }})
	l.add("coordinates", "corners aligned", normalized, toy{position: func(_ *reader, _ int, u, n float64) float64 { return u/n*(n-1) + 0.5 }})
	l.add("coordinates", "never normalized", normalized.and(not(cube)), toy{state: func(s *sampler.Sampler) { s.Normalized = false }})
	l.add("coordinates", "y runs upwards", sampled.and(not(cube)), toy{position: func(_ *reader, axis int, u, n float64) float64 { return []float64{u, n - u, u}[axis] }})
}

func (l *faults) addressing() {
	modes := []sampler.Addressing{sampler.ClampToEdge, sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat}
	for _, asked := range modes {
		for _, used := range modes {
			if used != asked {
				l.add("wrong-addressing", fmt.Sprint(asked, " as ", used), reads.mode(asked), toy{state: func(s *sampler.Sampler) { s.Addressing = used }})
			}
		}
	}
	for _, only := range []int{1, 2} {
		l.add("wrong-addressing", fmt.Sprint("axis ", only, " always clamps to the edge"), sampled, toy{mode: func(axis int, m sampler.Addressing) sampler.Addressing {
			return map[bool]sampler.Addressing{false: m, true: sampler.ClampToEdge}[axis == only]
		}})
	}
	l.add("wrong-addressing", "the mirror skips the edge texel", reads.mode(sampler.MirroredRepeat), toy{index: func(_ sampler.Addressing, i, n, _ int) int {
		i = address(sampler.Repeat, i, max(2*n-2, 1))
		return min(i, 2*n-2-i)
	}})
	l.add("wrong-addressing", "repeat takes the remainder's size", reads.mode(sampler.Repeat), toy{index: func(_ sampler.Addressing, i, n, _ int) int { return max(i, -i) % n }})
	l.add("wrong-addressing", "the edge clamp is one too wide", reads.mode(sampler.ClampToEdge), toy{index: func(_ sampler.Addressing, i, n, _ int) int { return max(0, min(i, n)) }})
	l.add("cube-seam", "seams ignored", cube, toy{state: func(s *sampler.Sampler) { s.Seamless = false }})
}

func (l *faults) filters() {
	l.add("wrong-filter", "always nearest", linear, toy{state: func(s *sampler.Sampler) { s.Filter = sampler.Nearest }})
	l.add("wrong-filter", "always linear", sampled.and(not(integer)), toy{state: func(s *sampler.Sampler) { s.Filter = sampler.Linear }})
	l.add("mip-level", "levels never blended", mipmapped, toy{state: func(s *sampler.Sampler) { s.MipFilter = sampler.Nearest }})
	l.add("filter-weights", "4-bit weights", linear, toy{weight: func(a float64) float64 { return math.Round(a*16) / 16 }})
	l.add("filter-weights", "4-bit weights, cut", linear, toy{weight: func(a float64) float64 { return math.Floor(a*16) / 16 }})
	l.add("filter-weights", "2-bit weights", linear, toy{weight: func(a float64) float64 { return math.Round(a*4) / 4 }})
	l.add("filter-weights", "weights swapped", linear, toy{weight: func(a float64) float64 { return 1 - a }})
	l.add("mip-level", "level 0 always", mipmapped, toy{lod: func(float64) float64 { return 0 }})
	l.add("mip-level", "one level too coarse", mipmapped, toy{lod: func(lod float64) float64 { return lod + 1 }})
	l.add("mip-level", "the clamps ignored", mipmapped, toy{state: func(s *sampler.Sampler) { s.ClampLOD = false }})
}

func (l *faults) layers() {
	layered := reads.and(func(c *cases.Case) bool { return c.Image.Type.IsArray() })
	for name, pick := range map[string]func(r *reader, v float64) float64{
		"truncated":          func(_ *reader, v float64) float64 { return math.Trunc(v) },
		"rounded up":         func(_ *reader, v float64) float64 { return math.Ceil(v) },
		"ties rounded up":    func(_ *reader, v float64) float64 { return math.Floor(v + 0.5) },
		"ties rounded down":  func(_ *reader, v float64) float64 { return math.Ceil(v - 0.5) },
		"always 0":           func(*reader, float64) float64 { return 0 },
		"one too high":       func(_ *reader, v float64) float64 { return math.RoundToEven(v) + 1 },
		"normalized":         func(r *reader, v float64) float64 { return math.RoundToEven(v * r.scale(0)) },
		"normalized and cut": func(r *reader, v float64) float64 { return math.Floor(v * r.scale(0)) },
		"normalized to last": func(r *reader, v float64) float64 { return math.RoundToEven(v * r.scale(-1)) },
		"wrapped": func(r *reader, v float64) float64 {
			return float64(address(sampler.Repeat, whole(math.RoundToEven(v)), r.c.Image.ArraySize))
		},
		"negative taken huge": func(_ *reader, v float64) float64 { return float64(uint32(int32(whole(math.RoundToEven(v))))) },
	} {
		l.add("layer-index", "layer "+name, layered, toy{layer: func(r *reader, v float64) float64 { return r.clampLayer(pick(r, v)) }})
	}
	l.add("layer-index", "layer unclamped", layered, toy{layer: func(_ *reader, v float64) float64 { return max(-1e3, min(math.RoundToEven(v), 1e3)) }})
}

// scale is what a driver that takes layers for an axis would multiply by.
func (r *reader) scale(less float64) float64 {
	if !r.Normalized {
		return 1
	}
	return float64(r.c.Image.ArraySize) + less
}

func (l *faults) cubes() {
	type turn = func(f image.Face, s, t float64) (image.Face, float64, float64)
	for name, wrong := range map[string]turn{
		"every t flipped":  func(f image.Face, s, t float64) (image.Face, float64, float64) { return f, s, 1 - t },
		"every s flipped":  func(f image.Face, s, t float64) (image.Face, float64, float64) { return f, 1 - s, t },
		"s and t swapped":  func(f image.Face, s, t float64) (image.Face, float64, float64) { return f, t, s },
		"signs swapped":    func(f image.Face, s, t float64) (image.Face, float64, float64) { return f ^ 1, s, t },
		"positives first":  func(f image.Face, s, t float64) (image.Face, float64, float64) { return f/2 + f%2*3, s, t },
		"always the first": func(_ image.Face, s, t float64) (image.Face, float64, float64) { return 0, s, t },
	} {
		l.add("cube-face", name, cube, toy{face: wrong})
	}
	for axis := range image.Face(3) {
		only := func(wrong turn) toy {
			return toy{face: func(f image.Face, s, t float64) (image.Face, float64, float64) {
				if f/2 == axis {
					return wrong(f, s, t)
				}
				return f, s, t
			}}
		}
		l.add("cube-face", fmt.Sprint(2*axis, " swapped with its opposite"), cube, only(func(f image.Face, s, t float64) (image.Face, float64, float64) { return f ^ 1, s, t }))
		l.add("cube-face", fmt.Sprint(2*axis, " and its opposite turned"), cube, only(func(f image.Face, s, t float64) (image.Face, float64, float64) { return f, t, 1 - s }))
	}
}

func decodeSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// decoding spoils the decoding of one encoding's codes, which it gets sign-extended.
func decoding(e formats.Encoding, wrong func(code, top, right float64) float64) func(formats.Channel, uint32, float64) float64 {
	return func(ch formats.Channel, code uint32, right float64) float64 {
		if ch.Encoding != e {
			return right
		}
		return wrong(float64(ch.Integer(code)), float64(ch.Max()), right)
	}
}

func (l *faults) conversions() {
	srgb := reads.of(formats.SRGBA, formats.SBGRA)
	undecoded := decoding(formats.EncodingSRGB, func(code, _, _ float64) float64 { return code / 255 })
	l.add("srgb-decode", "sRGB left undecoded", srgb, toy{decode: undecoded})
	l.add("srgb-decode", "sRGB decoded after filtering", srgb, toy{decode: undecoded, result: func(_ *reader, c color) color {
		return color{decodeSRGB(c[0]), decodeSRGB(c[1]), decodeSRGB(c[2]), c[3]}
	}})
	l.add("srgb-decode", "alpha decoded too", srgb, toy{texel: func(_ *reader, c color) color { c[3] = decodeSRGB(c[3]); return c }})
	l.add("srgb-decode", "gamma 2.2", srgb, toy{decode: decoding(formats.EncodingSRGB, func(code, _, _ float64) float64 { return math.Pow(code/255, 2.2) })})
	l.add("srgb-decode", "sRGB decoded twice", srgb, toy{decode: decoding(formats.EncodingSRGB, func(_, _, right float64) float64 { return decodeSRGB(right) })})

	l.add("rounding", "UNORM over 256", reads, toy{decode: decoding(formats.EncodingUnorm, func(code, top, _ float64) float64 { return code / (top + 1) })})
	l.add("rounding", "SNORM over 128", reads, toy{decode: decoding(formats.EncodingSnorm, func(code, top, _ float64) float64 { return code / (top + 1) })})
	l.add("rounding", "SNORM with no zero", reads, toy{decode: decoding(formats.EncodingSnorm, func(code, top, _ float64) float64 { return (2*code + 1) / (2*top + 1) })})
	l.add("rounding", "UNORM through a half", reads, toy{decode: decoding(formats.EncodingUnorm, func(_, _, right float64) float64 {
		return float64(math.Float32frombits(math.Float32bits(float32(right)) &^ (1<<13 - 1)))
	})})
	for _, ulps := range []int32{4, -4} {
		l.add("rounding", fmt.Sprint("nearest reads ", ulps, " ulp off"), reads.and(not(linear)), toy{decode: decoding(formats.EncodingUnorm, func(code, _, right float64) float64 {
			return float64(math.Float32frombits(math.Float32bits(float32(right)) + uint32(ulps)*uint32(min(code, 1))))
		})})
	}
	l.add("saturation", "the lowest SNORM below -1", reads, toy{decode: decoding(formats.EncodingSnorm, func(code, top, _ float64) float64 { return code / top })})
	l.add("channel-type", "no sign extension", reads.and(integer), toy{decode: decoding(formats.EncodingSigned, func(code, top, _ float64) float64 { return math.Mod(code+2*top+2, 2*top+2) })})
}
