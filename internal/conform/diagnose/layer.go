package diagnose

import (
	"math"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// This file suspects the choice of layer.

func (t trial) withLayers(choose func(layer float64) float64) trial {
	at := t.Image.Type.Coords() - 1
	return t.with(func(c *cases.Case) {
		c.Coords = mapped(c.Coords, func(_ int, coord sampler.Coord) sampler.Coord {
			coord[at] = float32(choose(float64(coord[at])))
			return coord
		})
		c.IntCoords = mapped(c.IntCoords, func(_ int, coord [3]int) [3]int {
			coord[min(at, 2)] = int(choose(float64(coord[min(at, 2)])))
			return coord
		})
	})
}

func otherLayerRule(t trial, offer offer) {
	if !t.Image.Type.IsArray() {
		return
	}
	n := float64(t.Image.ArraySize)
	try := func(summary string, choose func(float64) float64) { offer(LayerIndex, summary, t.withLayers(choose)) }
	try("a layer halfway between two is rounded up, not to even", func(l float64) float64 { return math.Floor(l + 0.5) })
	// A kernel's float32 sum rounds the number just below a half up to the tie.
	try("a layer halfway between two is rounded up, not to even", func(l float64) float64 { return math.Floor(float64(float32(l) + 0.5)) })
	try("a layer halfway between two is rounded down, not to even", func(l float64) float64 { return math.Ceil(l - 0.5) })
	try("the layer is truncated, not rounded", math.Floor)
	if s, _ := t.sampled(); s.Normalized {
		const scaled = "the layer is scaled as if it were normalized"
		try(scaled, func(l float64) float64 { return l * n })
		try(scaled, func(l float64) float64 { return math.Floor(l*n + 0.5) })
		try(scaled, func(l float64) float64 { return math.Floor(l * n) })
		try(scaled, func(l float64) float64 { return l * (n - 1) })
	}
	try("the layer is rounded up", math.Ceil)
	try("the layer wraps around, and is not clamped", func(l float64) float64 { return wrap(math.RoundToEven(l), n) })
	try("the layer is ignored", func(float64) float64 { return 0 })
}

// unclampedLayer needs no model of what lies outside the array.
func unclampedLayer(t trial, offer offer) {
	if !t.Image.Type.IsArray() || t.Image.Type.IsCube() && t.Coords == nil {
		return
	}
	floats := t.withFloatCoords()
	offerWrongOnly(t, offer, LayerIndex, "a layer outside the array is not clamped", func(i int) bool {
		layer := math.RoundToEven(float64(floats.Coords[i][t.Image.Type.Coords()-1]))
		return layer < 0 || layer >= float64(t.Image.ArraySize)
	})
}

func anyLayer(t trial, offer offer) {
	if !t.Image.Type.IsArray() {
		return
	}
	var rewrites []trial
	for layer := range min(t.Image.ArraySize, 32) {
		rewrites = append(rewrites, t.withLayers(func(float64) float64 { return float64(layer) }))
	}
	anyOf(t, offer, LayerIndex, "another layer is read", rewrites)
}
