package main

import (
	"math"
	"slices"

	"github.com/climage/climage/image"
)

// This file has what each filter should give, in float64, with no sampler and no compiler.

// A vector is a color or a place.
type vector [4]float64

func (v vector) plus(weight float64, w vector) vector {
	for i := range v {
		v[i] += weight * w[i]
	}
	return v
}

func (v vector) dot3(w vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// A scenery is a filter's source, and the size of its target.
type scenery struct {
	src  *image.Image
	size image.Point
}

// texel clamps to the edge, or gives zeros outside if there is a border.
func (s *scenery) texel(p image.Point, border bool) (v vector) {
	size := s.src.Size()
	inside := image.Point{X: min(max(p.X, 0), size.X-1), Y: min(max(p.Y, 0), size.Y-1), Z: min(max(p.Z, 0), size.Z-1)}
	if border && inside != p {
		return v
	}
	for i, c := range s.src.At(inside).Floats() {
		v[i] = float64(c)
	}
	return v
}

func (s *scenery) at(x, y int) vector { return s.texel(image.Point{X: x, Y: y}, false) }

// linear blends the texels around a place, which is in texels.
func (s *scenery) linear(at vector, border bool) (sum vector) {
	for corner := range 8 {
		var p [3]int
		weight := 1.0
		for axis := range p {
			p[axis] = int(math.Floor(at[axis]-0.5)) + corner>>axis&1
			weight *= 1 - math.Abs(at[axis]-0.5-float64(p[axis]))
		}
		sum = sum.plus(weight, s.texel(image.Point{X: p[0], Y: p[1], Z: p[2]}, border))
	}
	return sum
}

// inSource returns the place in the source of a texel's center.
func (s *scenery) inSource(x, y int) vector {
	from := s.src.Size()
	return vector{(float64(x) + 0.5) * float64(from.X) / float64(s.size.X), (float64(y) + 0.5) * float64(from.Y) / float64(s.size.Y), 0.5}
}

func (s *scenery) fromCenter(x, y int) (dx, dy float64) {
	return float64(2*x+1-s.size.X) / 2, float64(2*y+1-s.size.Y) / 2
}

// convolve sums the texels within a radius.
func (s *scenery) convolve(x, y, radius int, weight func(i, j int) float64) (sum vector) {
	for j := -radius; j <= radius; j++ {
		for i := -radius; i <= radius; i++ {
			sum = sum.plus(weight(i, j), s.at(x+i, y+j))
		}
	}
	return sum
}

func (s *scenery) resize(x, y int) vector { return s.linear(s.inSource(x, y), false) }

func (s *scenery) rotation(x, y int) vector {
	dx, dy := s.fromCenter(x, y)
	sin, cos := math.Sincos(turn)
	return s.linear(vector{float64(s.size.X)/2 + dx*cos - dy*sin, float64(s.size.Y)/2 + dx*sin + dy*cos, 0.5}, true)
}

func (s *scenery) bicubic(x, y int) vector {
	keys := func(d float64) float64 {
		d = math.Abs(d)
		switch {
		case d < 1:
			return 1.5*d*d*d - 2.5*d*d + 1
		case d < 2:
			return -0.5 * (d - 1) * (d - 2) * (d - 2)
		}
		return 0
	}
	at := s.inSource(x, y)
	x, y = int(at[0]), int(at[1])
	return s.convolve(x, y, 2, func(i, j int) float64 { return keys(float64(x+i)+0.5-at[0]) * keys(float64(y+j)+0.5-at[1]) })
}

func (s *scenery) gaussian(x, y int) vector {
	return s.convolve(x, y, blurRadius, func(i, j int) float64 { return float64(bell[blurRadius+i] * bell[blurRadius+j]) })
}

var lumaWeights = vector{0.2126, 0.7152, 0.0722}

func (s *scenery) sobel(x, y int) vector {
	gx := s.convolve(x, y, 1, func(i, j int) float64 { return float64(i * (2 - j*j)) })
	gy := s.convolve(x, y, 1, func(i, j int) float64 { return float64(j * (2 - i*i)) })
	gray := math.Hypot(gx.dot3(lumaWeights), gy.dot3(lumaWeights)) / 4
	return vector{gray, gray, gray, 1}
}

func (s *scenery) color(x, y int) vector {
	rgb := s.at(x, y)
	for i, c := range rgb[:3] {
		rgb[i] = c / 12.92
		if c > 0.04045 {
			rgb[i] = math.Pow((c+0.055)/1.055, 2.4)
		}
	}
	f := func(row vector) float64 {
		const delta = 6.0 / 29
		t := rgb.dot3(row) / row.dot3(vector{1, 1, 1})
		if t > delta*delta*delta {
			return math.Cbrt(t)
		}
		return t/(3*delta*delta) + 4.0/29
	}
	fx, fy, fz := f(vector{0.4124, 0.3576, 0.1805}), f(lumaWeights), f(vector{0.0193, 0.1192, 0.9505})
	return vector{(116*fy - 16) / 100, 500 * (fx - fy) / 100, 200 * (fy - fz) / 100, rgb[3]}
}

func (s *scenery) tiled(x, y int) vector {
	return s.convolve(x, y, maskSide/2, func(i, j int) float64 { return float64(ramp[len(ramp)/2+j*maskSide+i]) })
}

func (s *scenery) median(x, y int) (v vector) {
	for c := range v {
		var all [9]float64
		for i := range all {
			all[i] = s.at(x+i%3-1, y+i/3-1)[c]
		}
		slices.Sort(all[:])
		v[c] = all[len(all)/2]
	}
	return v
}

func (s *scenery) bilateral(x, y int) vector {
	total := 0.0
	sum := s.convolve(x, y, blurRadius, func(i, j int) float64 {
		d := s.at(x+i, y+j).plus(-1, s.at(x, y))
		weight := math.Exp(-float64(i*i+j*j)/(2*sigmaSpace*sigmaSpace) - d.dot3(d)/(2*sigmaColor*sigmaColor))
		total += weight
		return weight
	})
	return vector{}.plus(1/total, sum)
}

func (s *scenery) raycast(x, y int) (sum vector) {
	dx, dy := s.fromCenter(x, y)
	eye := vector{1.5, 0.75, -3}
	ray := vector{3 * dx / float64(s.size.X), 3 * dy / float64(s.size.Y)}.plus(-1, eye)
	ray = vector{}.plus(1/math.Sqrt(ray.dot3(ray)), ray)
	near, far := math.Inf(-1), math.Inf(1)
	for axis := range 3 {
		a, b := (-1-eye[axis])/ray[axis], (1-eye[axis])/ray[axis]
		near, far = max(near, min(a, b)), min(far, max(a, b))
	}
	for t := near; t < far && sum[3] <= 0.998; t += rayStep {
		at := vector{}.plus(float64(s.src.Size().X)/2, eye.plus(t, ray).plus(1, vector{1, 1, 1}))
		density := s.linear(at, false)[0]
		u := max(density-0.4, 0) / 0.6
		sum = sum.plus((1-sum[3])*u*u*(3-2*u)*12*min(rayStep, far-t), vector{density, 0.5, 1 - density, 1})
	}
	return sum
}

func (s *scenery) backproject(x, y int) vector {
	dx, dy := s.fromCenter(x, y)
	sum := 0.0
	for i := range angles {
		sin, cos := math.Sincos(math.Pi * float64(i) / angles)
		sum += s.linear(vector{float64(s.src.Size().X)/2 + dx*cos + dy*sin, float64(i) + 0.5, 0.5}, true)[0]
	}
	return vector{sum * math.Pi / angles, 0, 0, 1}
}
