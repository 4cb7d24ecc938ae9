package judge

import (
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// AllowedReads spells out the judge's decision for a program that has no judge. For each read of a valid case it
// lists the candidates: a result must lie within one of them. An undefined read has none.
func AllowedReads(c *cases.Case, tolerance Tolerance) ([][][4]Range, error) {
	j, err := newReadJudge(c, tolerance)
	if err != nil {
		return nil, err
	}
	all := make([][][4]Range, c.Accesses())
	for i := range all {
		s := search{readJudge: j, visit: func(allowed, hull ranges, blended bool) {
			all[i] = j.appendCandidate(all[i], allowed, hull, blended)
		}}
		// The model's result stands in for the device's, on which no candidate depends.
		s.run(i, j.model(i))
		if s.undefined != "" {
			all[i] = nil
		}
	}
	return all, nil
}

func (j *readJudge) appendCandidate(list [][4]Range, allowed, hull ranges, blended bool) [][4]Range {
	for k, r := range allowed {
		switch {
		case j.class != formats.ClassFloat:
		case blended && !hull[k].finite():
			allowed[k] = Range{math.Inf(-1), math.Inf(1)}
		case !blended && j.texels.channels[k].Encoding == formats.EncodingFloat && math.Abs(r.Lo) < num.MinNormal:
			allowed[k] = r.join(Range{})
		default:
			allowed[k] = r.inFloat32()
		}
	}
	if slices.Contains(list, [4]Range(allowed)) {
		return list
	}
	return append(list, allowed)
}

// AllowedStores lists what a write or a fill of a component's bits may leave in a channel: ranges of codes or,
// in a float channel, of values.
func AllowedStores(ch formats.Channel, value uint32) []Range {
	f := math.Float32frombits(value)
	values := []float32{f, math.Float32frombits(num.FlushDenormal(value))}
	switch ch.Encoding {
	case formats.EncodingFloat:
	case formats.EncodingHalf:
		values = nil
		for _, h := range halfChoices(f) {
			values = append(values, num.FromHalf(h))
		}
	default:
		return []Range{codeRange(ch, value)}
	}
	var all []Range
	for _, v := range slices.CompactFunc(values, sameFloat) {
		all = append(all, Range{float64(v), float64(v)})
	}
	return all
}
