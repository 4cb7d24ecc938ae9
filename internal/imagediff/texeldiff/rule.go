package texeldiff

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// A rule judges one component.
type rule struct {
	// used is false where both images give the same constant.
	used bool
	// codes and ulps are the channels whose steps are counted. Their Encoding is 0 if there is none.
	codes, ulps formats.Channel
	// top is the code that stands for 1, or 1 for integers.
	top                               float64
	maxCodes, maxULPs, maxAbs, maxRel float64
	bits, symmetric                   bool
	// doubleULPs counts the steps of float64, and scoresULPs ranks errors by ulps in place of their size.
	doubleULPs, scoresULPs bool
}

func newRules(want, got *side, t Tolerance) (rules [4]rule) {
	for i := range rules {
		r := rule{
			maxCodes: float64(t.Codes), maxULPs: float64(t.ULPs), maxAbs: t.Abs, maxRel: t.Rel,
			bits: t.Bits, symmetric: t.Symmetric, doubleULPs: want.float64s != nil && got.float64s != nil, top: 1,
		}
		for _, ch := range []formats.Channel{want.components[i].Channel, got.components[i].Channel} {
			steps := &r.codes
			if isFloating(ch) {
				steps = &r.ulps
			}
			if ch.Encoding != 0 && (steps.Encoding == 0 || coarser(ch, *steps)) {
				*steps = ch
				r.used = true
			}
		}
		if r.codes.Encoding == formats.EncodingUnorm || r.codes.Encoding == formats.EncodingSnorm {
			r.top = float64(r.codes.Max())
		}
		onlyULPs := r.ulps.Encoding != 0 && r.codes.Encoding == 0 && t.ULPs > 0 && t.Abs == 0 && t.Rel == 0
		r.scoresULPs = onlyULPs && t.Hard == 0
		rules[i] = r
	}
	return rules
}

func isFloating(ch formats.Channel) bool {
	return ch.Encoding == formats.EncodingHalf || ch.Encoding == formats.EncodingFloat
}

// coarser settles a tie by the encoding, so that it does not matter which image comes first.
func coarser(a, b formats.Channel) bool {
	return a.Max() < b.Max() || a.Max() == b.Max() && a.Encoding > b.Encoding
}

// code returns where a finite value lies among the codes. That of a code's own value is a whole number.
func (r *rule) code(v float64) float64 {
	if r.codes.Encoding == formats.EncodingSRGB {
		return srgbCode(v)
	}
	scaled := v * r.top
	// The value is a quotient rounded to float32.
	if nearest := math.RoundToEven(scaled); math.Abs(scaled-nearest) <= math.Abs(scaled)*0x1p-24 {
		return nearest
	}
	return scaled
}

var srgbValues = sync.OnceValue(func() (values []float64) {
	ch := formats.Channel{Encoding: formats.EncodingSRGB, Bits: 8}
	for code := range uint32(256) {
		values = append(values, float64(math.Float32frombits(ch.Decode(code))))
	}
	return values
})

// srgbCode interpolates between the codes' values, and goes on straight past both ends.
func srgbCode(v float64) float64 {
	values := srgbValues()
	i, _ := slices.BinarySearch(values, v)
	i = num.Clamp(i, 1, len(values)-1)
	return float64(i) - (values[i]-v)/(values[i]-values[i-1])
}

// ulpsApart counts the representable numbers from one finite value to another.
func (r *rule) ulpsApart(a, b float64) float64 {
	if !r.doubleULPs {
		return math.Abs(r.ulp(b) - r.ulp(a))
	}
	x, y := math.Float64bits(math.Abs(a)), math.Float64bits(math.Abs(b))
	if math.Signbit(a) != math.Signbit(b) {
		return float64(x + y)
	}
	return float64(max(x, y) - min(x, y))
}

// ulp returns where a finite value lies among the floats or half floats, counted from zero. A value that the type
// cannot hold lies between two whole numbers.
func (r *rule) ulp(v float64) float64 {
	fractionBits, smallestNormal, denormalScale := 23, 0x1p-126, 0x1p149
	if r.ulps.Bits == 16 {
		fractionBits, smallestNormal, denormalScale = 10, 0x1p-14, 0x1p24
	}
	if math.Abs(v) < smallestNormal {
		return v * denormalScale
	}
	// A double's bits count its steps, and the type has one step for every so many of those.
	const doubleFractionBits = 52
	aboveDenormals := math.Float64bits(math.Abs(v)) - math.Float64bits(smallestNormal)
	denormals := float64(int64(1) << fractionBits)
	return math.Copysign(denormals+float64(aboveDenormals)/float64(int64(1)<<(doubleFractionBits-fractionBits)), v)
}

// isNear reports whether the relative bound admits an error.
func (r *rule) isNear(want, got, abs float64) bool {
	base := math.Abs(want)
	if r.symmetric {
		base = min(base, math.Abs(got))
	}
	return abs <= r.maxRel*base
}

// A tally sums up one component.
type tally struct {
	differing, beyond, nonFinite, signedZeros int64
	maxAbs, maxCodes, maxULPs                 float64
	sum, sumAbs, sumSquares                   float64
}

func (t *tally) add(other *tally) {
	t.differing += other.differing
	t.beyond += other.beyond
	t.nonFinite += other.nonFinite
	t.signedZeros += other.signedZeros
	t.sumAbs += other.sumAbs
	t.sum += other.sum
	t.sumSquares += other.sumSquares
	raise(&t.maxAbs, other.maxAbs)
	raise(&t.maxCodes, other.maxCodes)
	raise(&t.maxULPs, other.maxULPs)
}

// A texel's score is 0 if it is equal, admitted if it is within the tolerance, and above that if it is beyond.
// Then it is the size of the error: in ulps if they are the only bound, and infinite for a NaN or an infinity.
const (
	admitted    = 0x1p-1000
	undecided   = 0x1p-999
	leastBeyond = 0x1p-998
)

// judge compares runs of one component, and raises the scores of their texels.
func (r *rule) judge(want, got, scores []float64, total *tally) {
	t := *total
	hasCodes, hasULPs := r.codes.Encoding != 0, r.ulps.Encoding != 0
	got, scores = got[:len(want)], scores[:len(want)]
	for i, a := range want {
		b := got[i]
		if math.Float64bits(a) == math.Float64bits(b) {
			continue
		}
		abs := math.Abs(b - a)
		if !(abs > 0 && abs <= math.MaxFloat64) {
			scores[i] = max(scores[i], r.special(a, b, &t))
			continue
		}
		t.differing++
		t.sum += b - a
		t.sumAbs += abs
		t.sumSquares += float64(abs * abs)
		raise(&t.maxAbs, abs)
		ok := abs <= r.maxAbs || r.maxRel > 0 && r.isNear(a, b, abs)
		score := abs
		if hasCodes {
			codes := math.Abs(r.code(b) - r.code(a))
			raise(&t.maxCodes, codes)
			ok = ok || codes <= r.maxCodes && r.maxCodes > 0
		}
		if hasULPs {
			ulps := r.ulpsApart(a, b)
			raise(&t.maxULPs, ulps)
			ok = ok || ulps <= r.maxULPs && r.maxULPs > 0
			if r.scoresULPs {
				score = ulps
			}
		}
		if ok {
			score = admitted
		} else {
			t.beyond++
			raise(&score, leastBeyond)
		}
		raise(&scores[i], score)
	}
	*total = t
}

// raise is quicker than max, which must look out for NaN.
func raise(highest *float64, v float64) {
	if v > *highest {
		*highest = v
	}
}

// special scores two values with different bits that have no finite distance above zero.
func (r *rule) special(a, b float64, t *tally) float64 {
	score := math.Inf(1)
	switch {
	case !r.bits && a == b:
		t.signedZeros++
		return 0
	case !r.bits && math.IsNaN(a) && math.IsNaN(b):
		return 0
	case a == b:
		score = leastBeyond
	default:
		t.nonFinite++
	}
	t.differing++
	t.beyond++
	return score
}

// Colors returns a function that reports whether two colors read from format f are within the tolerance.
func Colors(f formats.Format, t Tolerance) (func(a, b formats.Color) bool, error) {
	codec, err := f.Codec()
	err = errors.Join(err, t.Validate())
	if err == nil && (t.boundsImage() || t.OutlierPercent > 0) {
		err = errors.New("RMSE, PSNR and a percentage of outliers apply to images, not to single texels")
	}
	if err != nil {
		return nil, err
	}
	s := &side{components: newComponents(codec, decoding{})}
	rules := newRules(s, s, t)
	return func(a, b formats.Color) bool { return isAdmitted(&rules, Values(f, a), Values(f, b)) }, nil
}

func isAdmitted(rules *[4]rule, want, got color) bool {
	var score [1]float64
	for i := range rules {
		rules[i].judge(want[i:i+1], got[i:i+1], score[:], &tally{})
	}
	return score[0] <= admitted
}

// Values returns the components of a color read from format f.
func Values(f formats.Format, c formats.Color) (values [4]float64) {
	for i, bits := range c {
		switch f.Class() {
		case formats.ClassInt:
			values[i] = float64(int32(bits))
		case formats.ClassUint:
			values[i] = float64(bits)
		default:
			values[i] = widen(bits)
		}
	}
	return values
}
