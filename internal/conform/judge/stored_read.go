package judge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// StoredReads judges reads that are known only by the codes which a write of their results left. It
// serves one goroutine.
type StoredReads struct {
	search
	channels []formats.Channel
	shortcut bool
	allowed  [][4]Range
}

// NewStoredReads returns the judge of a sampler's reads that were written to a format of the image's
// class. With withLevels each read names a level of detail.
func NewStoredReads(img *image.Image, s sampler.Sampler, withLevels bool, to *formats.Codec, tolerance Tolerance) (*StoredReads, error) {
	c := &cases.Case{Op: cases.OpRead, Image: cases.Image{Descriptor: img.Descriptor(), Data: img.Bytes()}, Sampler: &s, Coords: make([]sampler.Coord, 1)}
	if withLevels {
		c.LODs = make([]float32, 1)
	}
	j, err := newReadJudge(c, tolerance)
	if err != nil {
		return nil, err
	}
	r := &StoredReads{search: search{readJudge: j}, channels: byComponent(to.Channels()), shortcut: j.hasShortcut()}
	r.visit = func(allowed, hull ranges, blended bool) {
		r.allowed = j.appendCandidate(r.allowed, allowed, hull, blended)
	}
	return r, nil
}

// Judge returns Permitted if a correct device may store got for a read, and else OutsideTolerance, or
// Undefined with the rule. model is the reference's result.
func (r *StoredReads) Judge(at sampler.Coord, lod float32, model formats.Color, got formats.Codes) (v Verdict, rule string) {
	r.c.Coords[0] = at
	if r.c.LODs != nil {
		r.c.LODs[0] = lod
	}
	// Of all results that may be stored so, that nearest to the model's is the likeliest to be allowed.
	var stored ranges
	likeliest := model
	for _, ch := range r.channels {
		k := ch.Component
		stored[k] = storedAs(ch, got[k])
		if r.class == formats.ClassFloat {
			likeliest[k] = math.Float32bits(stored[k].nearest(math.Float32frombits(model[k])))
		}
	}
	if r.shortcut && r.plainlyAdmits(0, likeliest) {
		return Permitted, ""
	}
	r.allowed = r.allowed[:0]
	r.run(0, likeliest)
	switch {
	case r.undefined != "":
		return Undefined, r.undefined
	case slices.ContainsFunc(r.allowed, func(allowed [4]Range) bool { return r.gap(allowed, stored) == 0 }):
		return Permitted, ""
	case r.unbounded != "":
		return Undefined, r.unbounded
	}
	return OutsideTolerance, ""
}

// gap returns how far the results that a candidate allows lie from those that may be stored as the codes.
func (r *StoredReads) gap(allowed [4]Range, stored ranges) (gap float64) {
	for _, ch := range r.channels {
		a, s := allowed[ch.Component], stored[ch.Component]
		switch {
		case !holdsFloats(ch) && !a.finite(), math.IsInf(a.Lo, -1) && math.IsInf(a.Hi, 1), math.IsNaN(a.Lo) && math.IsNaN(s.Lo):
		case math.IsNaN(a.Lo) || math.IsNaN(s.Lo):
			return math.Inf(1)
		case a.Hi < s.Lo:
			gap += s.Lo - a.Hi
		case s.Hi < a.Lo:
			gap += a.Lo - s.Hi
		}
	}
	return gap
}

// Explain tells of the read that Judge has just failed: what it was, what was stored, and what the
// nearest candidate allows.
func (r *StoredReads) Explain(got formats.Codes) Sample {
	var stored ranges
	for _, ch := range r.channels {
		stored[ch.Component] = storedAs(ch, got[ch.Component])
	}
	nearest := r.allowed[0]
	for _, allowed := range r.allowed {
		if r.gap(allowed, stored) < r.gap(nearest, stored) {
			nearest = allowed
		}
	}
	var gotWords, allowedWords []string
	for _, ch := range r.channels {
		code := got[ch.Component]
		value := strconv.FormatInt(ch.Integer(code), 10)
		if holdsFloats(ch) {
			value = formatFloat(float64(math.Float32frombits(ch.Decode(code))))
		}
		gotWords = append(gotWords, value)
		allowedWords = append(allowedWords, formatStorable(ch, nearest[ch.Component], r.class))
	}
	return Sample{
		Verdict: OutsideTolerance, What: r.describe(0), Rule: r.rule(), Ranges: nearest,
		Got: "(" + strings.Join(gotWords, ", ") + ")", Allowed: "(" + strings.Join(allowedWords, ", ") + ")",
	}
}

func holdsFloats(ch formats.Channel) bool {
	return ch.Encoding == formats.EncodingFloat || ch.Encoding == formats.EncodingHalf
}

// formatStorable writes what a channel may hold once a result in a range has been stored.
func formatStorable(ch formats.Channel, r Range, class formats.Class) string {
	bits := func(v float64) uint32 {
		if class == formats.ClassFloat {
			return math.Float32bits(float32(v))
		}
		return uint32(int64(v))
	}
	stored := Range{Stored(ch, bits(r.Lo)).Lo, Stored(ch, bits(r.Hi)).Hi}
	switch {
	case holdsFloats(ch):
		return stored.format(class)
	case stored.Lo == stored.Hi:
		return fmt.Sprint(int64(stored.Lo))
	}
	return fmt.Sprintf("%d to %d", int64(stored.Lo), int64(stored.Hi))
}

// nearest returns the float32 in r that is nearest to x.
func (r Range) nearest(x float32) float32 {
	if r.Lo <= float64(x) && float64(x) <= r.Hi {
		return x
	}
	r = r.inFloat32()
	if float64(x) > r.Hi {
		return float32(r.Hi)
	}
	return float32(r.Lo)
}

// storedAs is the inverse of mayStore: the values for which a correct device may store a code.
func storedAs(ch formats.Channel, code uint32) Range {
	switch ch.Encoding {
	case formats.EncodingFloat:
		v := float64(math.Float32frombits(code))
		if v == 0 {
			largestDenormal := num.MinNormal * (1 - epsilon)
			return Range{-largestDenormal, largestDenormal}
		}
		return Range{v, v}
	case formats.EncodingHalf:
		return storedAsHalf(uint16(code))
	}
	n, top, lowest := float64(ch.Integer(code)), float64(ch.Max()), 0.0
	r := Range{n, n}
	switch ch.Encoding {
	case formats.EncodingSigned:
		lowest = -top - 1
	case formats.EncodingSnorm:
		lowest = -top
		n = max(n, lowest)
		r = Range{(n - storeBound) / top, (n + storeBound) / top}
	case formats.EncodingUnorm:
		r = Range{(n - storeBound) / top, (n + storeBound) / top}
	case formats.EncodingSRGB:
		r = Range{srgbDecode(max(n-storeBound, 0)), srgbDecode(n + storeBound)}
	}
	if n == lowest {
		r.Lo = math.Inf(-1)
	}
	if n == top {
		r.Hi = math.Inf(1)
	}
	return r
}

// storedAsHalf spans from halfway to the half that is nearer to 0, up to just short of the next further one.
func storedAsHalf(h uint16) Range {
	const sign, infinity, overflow = 0x8000, 0x7C00, 65520
	below := func(x float32) float64 { return float64(math.Nextafter32(x, 0)) }
	var r Range
	switch magnitude := h &^ sign; {
	case magnitude > infinity:
		return Range{math.NaN(), math.NaN()}
	case magnitude == 0:
		return Range{-below(minNormalHalf), below(minNormalHalf)}
	case magnitude == infinity:
		r = Range{overflow, math.Inf(1)}
	default:
		r = Range{(float64(num.FromHalf(magnitude-1)) + float64(num.FromHalf(magnitude))) / 2, below(num.FromHalf(magnitude + 1))}
	}
	if h&sign != 0 {
		return Range{-r.Hi, -r.Lo}
	}
	return r
}
