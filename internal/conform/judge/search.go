package judge

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// search looks for a candidate that holds a read's result. It keeps one goroutine's scratch space.
type search struct {
	*readJudge
	got [4]float64
	// undefined is the rule that the read breaks, if any.
	undefined string
	// unbounded is the rule under which the tolerance lets a tap of any value join the blend, if any.
	unbounded string
	// best is the nearest match so far. Its parts are kept only if explaining is set.
	best       match
	explaining bool
	// visit, unless nil, is shown what each candidate allows.
	visit func(allowed, hull ranges, blended bool)

	intervalsOn   [3][]interval
	taps          [8]ranges
	choices       []levelChoice
	first, second []candidate
}

// match is a candidate, or two on neighbouring levels, and how well it fits the result.
type match struct {
	miss    float64
	allowed ranges
	// altBorder is set if it took the disputed border color.
	altBorder bool
	nominal   bool
	parts     []candidate
	// nextLevel is the weight of the second part.
	nextLevel float64
}

// run searches for read i, and leaves what it found in s.
func (s *search) run(i int, got formats.Color) {
	s.got, s.unbounded = Numbers(got, s.class), ""
	s.best = match{miss: math.NaN()}
	s.undefined = s.undefinedInput(i)
	if s.undefined != "" {
		return
	}
	var coord [4]float64
	if s.c.IntCoords != nil {
		coord = s.centre(s.c.IntCoords[i])
	} else {
		for k, v := range s.c.Coords[i] {
			coord[k] = float64(v)
		}
	}
	at := place{coord: vector(coord[:3])}
	if s.layers > 0 {
		at.slice = layerOf(coord[s.layerCoord], s.layers)
	}
	for b := range s.borders {
		at.border = &s.borders[b]
		if s.cube {
			s.onFaces(i, at)
		} else {
			s.onLevels(i, &at)
		}
		if s.tolerance.cts && s.axes == 3 && s.linear && s.normalized {
			s.onLevels(i, &place{coord: at.coord, zOffset: ctsLinear3DOffset, border: at.border})
		}
	}
}

// centre returns the coordinates at which an exact nearest read selects the given indices.
func (s *search) centre(indices [3]int) (coord [4]float64) {
	for k, index := range indices {
		coord[k] = float64(index)
		if k < s.axes {
			coord[k] += 0.5
		}
	}
	return coord
}

// onFaces tries every face that ties for the direction, or would within the tolerance.
func (s *search) onFaces(i int, at place) {
	n := float64(s.texels.levels[0].Size.X)
	margin := s.tolerance.reach(n, true, true)/n + epsilon
	cube := at.slice
	at.direction = at.coord
	for face := range image.Face(image.Faces) {
		if u, v, ok := at.direction.project(face, margin); ok {
			at.coord, at.face, at.slice = vector{u, v}, face, cube*image.Faces+int(face)
			s.onLevels(i, &at)
		}
	}
}

func (s *search) onLevels(i int, at *place) {
	s.choices = s.levelChoices(s.choices[:0], i, at)
	for _, choice := range s.choices {
		s.first = s.candidates(s.first[:0], at, choice.level)
		if choice.weight.Hi == 0 {
			for k := range s.first {
				s.try(at, &s.first[k], nil, choice)
			}
			continue
		}
		s.second = s.candidates(s.second[:0], at, choice.level+1)
		for k := range s.first {
			for l := range s.second {
				s.try(at, &s.first[k], &s.second[l], choice)
			}
		}
	}
}

// try holds the result against one candidate, blended with next if there is one. All four
// components must fit the same candidate: red or green does not admit yellow.
func (s *search) try(at *place, c, next *candidate, choice levelChoice) {
	allowed, hull, count := c.blend, c.hull, 1<<s.blended
	nominal, border, weighted := c.nominal, c.border, c.weighted
	if next != nil {
		blendBetween(&allowed, &c.blend, &next.blend, choice.weight)
		for k := range hull {
			hull[k] = hull[k].join(next.hull[k])
		}
		count *= 2
		nominal = nominal && next.nominal
		border = border || next.border
		weighted = weighted || next.weighted
	}
	nominal = nominal && at.zOffset == 0
	if border && s.mode == sampler.None {
		s.unbounded = s.outsideRule
		if nominal && weighted {
			s.undefined = s.outsideRule
		}
	}
	// A texel that has all the weight still passes through the mip filter.
	filtered := count > 1 || s.mipLinear

	miss, unbounded := 0.0, false
	for k := range allowed {
		switch {
		case filtered && !hull[k].finite():
			unbounded = true
			continue
		case s.tolerance.cts:
			allowed[k] = s.ctsRange(allowed[k], hull[k], k)
		case filtered:
			allowed[k] = s.tolerance.widen(allowed[k], hull[k], count, s.texels.channels[k])
		case s.got[k] == 0 && s.texels.channels[k].Encoding == formats.EncodingFloat && math.Abs(allowed[k].Lo) < num.MinNormal:
			continue // A denormal may flush.
		}
		if s.c.Half && s.texels.channels[k].Encoding != 0 {
			allowed[k] = inHalf(allowed[k], max(hull[k].Hi, -hull[k].Lo), s.texels.channels[k], filtered)
		}
		miss += allowed[k].miss(s.got[k])
	}
	if s.visit != nil {
		s.visit(allowed, hull, filtered)
	}
	if unbounded {
		if nominal {
			s.undefined = ruleNonFiniteTap
		}
		if miss == 0 {
			s.unbounded = ruleNonFiniteTap
		}
		return
	}

	nearer := math.IsNaN(s.best.miss) || miss < s.best.miss
	winsTie := miss == s.best.miss && nominal && !s.best.nominal
	if nearer || winsTie {
		s.best.miss, s.best.nominal = miss, nominal
		s.best.altBorder = border && at.border != &s.borders[0]
		if s.explaining {
			s.best.allowed, s.best.parts, s.best.nextLevel = allowed, []candidate{*c}, choice.at
			if next != nil {
				s.best.parts = append(s.best.parts, *next)
			}
		}
	}
}
