// Package measure finds, with a few cases of its own, which plain choices of arithmetic a device makes.
package measure

import (
	"context"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// Choices holds what was measured, by the keys and values that a profile's name takes. Two more
// values name no profile: "other" and "flush-in-linear-filter". What a device cannot run is absent.
type Choices map[string]string

// Values that no plain choice has.
const (
	other      = "other"
	linearOnly = "flush-in-linear-filter"
)

// String lists the choices as a profile's name does.
func (c Choices) String() string {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(c)) {
		words = append(words, key+"="+c[key])
	}
	return strings.Join(words, ", ")
}

// probe runs cases until the device first fails to. A driver that hangs would cost a timeout each.
type probe struct {
	run     func(*cases.Case) (cases.Outcome, error)
	stopped bool
	found   Choices
}

// Device measures a device. Its faults are left for the suite to find and report.
func Device(ctx context.Context, device cases.Runner) Choices {
	p := &probe{found: Choices{}, run: func(c *cases.Case) (cases.Outcome, error) { return device.Run(ctx, c) }}
	p.weights()
	p.readDenormals()
	p.stores()
	p.cubeTies()
	return p.found
}

func (p *probe) try(c *cases.Case) cases.Outcome {
	if p.stopped {
		return cases.Outcome{}
	}
	c.ID = "the measuring of arithmetic"
	outcome, err := p.run(c)
	p.stopped = err != nil || outcome.Status == cases.Crashed || outcome.Status == cases.Timeout
	return outcome
}

// read returns the red of each read from an RGBA float image of gray texels, or nil.
func (p *probe) read(t image.Type, filter sampler.Filter, texels []float32, coords []sampler.Coord) (reds []float32) {
	m := cases.Image{Descriptor: image.Descriptor{Type: t, Format: formats.Format{Order: formats.RGBA, Type: formats.Float}, Width: len(texels), Height: 1}}
	if t.IsCube() {
		m.Width = 1
	}
	for _, v := range texels {
		m.Data = append(m.Data, slices.Repeat(binary.LittleEndian.AppendUint32(nil, math.Float32bits(v)), 4)...)
	}
	s := &sampler.Sampler{Normalized: t.IsCube(), Addressing: sampler.ClampToEdge, Filter: filter}
	for _, color := range p.try(&cases.Case{Op: cases.OpRead, Image: m, Sampler: s, Coords: coords}).Results {
		reds = append(reds, color.Floats()[0])
	}
	return reds
}

// store returns the codes that a write of one RGBA color leaves.
func (p *probe) store(t formats.ChannelType, color [4]float32) (codes formats.Codes, ok bool) {
	d := image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: t}, Width: 1, Height: 1}
	c := &cases.Case{Op: cases.OpWrite, Image: cases.Image{Descriptor: d}, IntCoords: [][3]int{{}}, Values: []formats.Color{formats.FloatColor(color)}}
	img, err := image.Wrap(d, p.try(c).Bytes)
	if err != nil {
		return codes, false
	}
	return img.Layout().Codec().Codes(img.Bytes(), 0), true
}

// name returns what a value stands for, or other.
func name[T comparable](value T, names map[T]string) string {
	if s, ok := names[value]; ok {
		return s
	}
	return other
}

// weights reads between a 0 and a 1, where the result is the weight itself.
func (p *probe) weights() {
	const count, fractionBits = 256, 23
	coords, exact := make([]sampler.Coord, count), make([]float64, count)
	for i := range coords {
		// An odd step near the golden ratio spreads the fractions, and their last bits, evenly.
		exact[i] = math.Ldexp(float64((i+1)*0x4F1BBD%(1<<fractionBits)), -fractionBits)
		coords[i] = sampler.Coord{float32(0.5 + exact[i]), 0.5}
	}
	got := p.read(image.Type2D, sampler.Linear, []float32{0, 1}, coords)
	if got == nil {
		return
	}
	bits, below, above := 0, 0.0, 0.0
	for i, w := range got {
		for bits < fractionBits && math.Mod(math.Ldexp(float64(w), bits), 1) != 0 {
			bits++
		}
		below, above = max(below, exact[i]-float64(w)), max(above, float64(w)-exact[i])
	}
	switch step := math.Ldexp(1, -bits); {
	case bits == fractionBits && max(below, above) <= step:
		p.found["weight-bits"] = "float"
	case bits > 0 && above == 0 && below < step:
		p.found["weight-bits"], p.found["weight-rounding"] = strconv.Itoa(bits), "truncate"
	case bits > 0 && max(below, above) <= step/2:
		p.found["weight-bits"], p.found["weight-rounding"] = strconv.Itoa(bits), "nearest"
	default:
		p.found["weight-bits"] = other
	}
}

// denormal is a float32 denormal that survives being halved.
const denormal = 0x1p-130

func (p *probe) readDenormals() {
	texels, at := []float32{denormal, denormal}, []sampler.Coord{{1, 0.5}}
	nearest, linear := p.read(image.Type2D, sampler.Nearest, texels, at), p.read(image.Type2D, sampler.Linear, texels, at)
	if nearest != nil && linear != nil {
		p.found["read-denormals"] = name([2]float32{nearest[0], linear[0]},
			map[[2]float32]string{{denormal, denormal}: "keep", {0, 0}: "flush", {denormal, 0}: linearOnly})
	}
}

func (p *probe) stores() {
	// Three quarters of a step above ±1, a tie above an odd half, and a denormal half.
	if codes, ok := p.store(formats.HalfFloat, [4]float32{1 + 0x3p-12, -1 - 0x3p-12, 1 + 0x3p-11, 0x1p-20}); ok {
		p.found["half-rounding"] = name([3]uint32(codes[:3]), map[[3]uint32]string{{0x3C01, 0xBC01, 0x3C02}: "nearest", {0x3C00, 0xBC00, 0x3C01}: "toward-zero"})
		p.found["half-denormals"] = name(codes[3], map[uint32]string{0x0010: "keep", 0: "flush"})
	}
	if codes, ok := p.store(formats.Float, [4]float32{denormal}); ok {
		p.found["write-denormals"] = name(codes[0], map[uint32]string{math.Float32bits(denormal): "keep", 0: "flush"})
	}
}

// cubeTies reads, where two and three faces meet, a cube whose faces hold the name of their axis.
func (p *probe) cubeTies() {
	const x, y, z = 1, 2, 3
	got := p.read(image.TypeCube, sampler.Nearest, []float32{x, x, y, y, z, z}, []sampler.Coord{{1, 1, 0}, {1, 0, -1}, {0, -1, 1}, {-1, 1, 1}})
	if got != nil {
		p.found["cube-ties"] = name([4]float32(got), map[[4]float32]string{{y, z, z, z}: sampler.PreferZ.String(), {x, x, y, x}: sampler.PreferX.String()})
	}
}
