package texeldiff

import (
	"encoding/binary"
	"math"
	"slices"
)

// floatRun holds the bits of one FLOAT channel of a run of texels.
type floatRun [runLength]uint32

const signBit, infinityBits = 1 << 31, 0x7F800000

// gather takes n values that lie stride bytes apart, and returns the bits of the largest magnitude.
func (f *floatRun) gather(data []byte, stride, n int) (largest uint32) {
	at := 0
	for i := range f[:n] {
		f[i] = binary.LittleEndian.Uint32(data[at : at+4 : at+4])
		largest, at = max(largest, f[i]&^signBit), at+stride
	}
	return largest
}

// judgeFloats does what [rule.judge] does, for two FLOAT channels. It clears the values that are not finite.
// Rounding noise differs at random, so its loops do not branch on it, and each is small enough for the registers.
func (r *rule) judgeFloats(want, got *floatRun, allFinite bool, scores []float64, t *tally) {
	a, b := want[:len(scores)], got[:len(scores)]
	if slices.Equal(a, b) {
		return
	}
	for i := 0; !allFinite && i < len(a); i++ {
		if max(a[i]&^signBit, b[i]&^signBit) >= infinityBits {
			if a[i] != b[i] {
				raise(&scores[i], r.special(widen(a[i]), widen(b[i]), t))
			}
			a[i], b[i] = 0, 0
		}
	}
	var abs, ulps [runLength]uint64
	absErrors(abs[:len(a)], a, b, t)
	if zeros := ulpErrors(ulps[:len(a)], a, b, t); zeros {
		for i := range a {
			if a[i]|b[i] == signBit && a[i] != b[i] {
				raise(&scores[i], r.special(0, 0, t))
			}
		}
	}
	r.scoreFloats(abs[:len(a)], ulps[:len(a)], scores, t)
}

// absErrors gives the bits of each |b − a|, which rise with its value.
func absErrors(abs []uint64, a, b []uint32, t *tally) {
	sum, sumAbs, largest := t.sum, t.sumAbs, math.Float64bits(t.maxAbs)
	a, b = a[:len(abs)], b[:len(abs)]
	for i := range abs {
		d := float64(math.Float32frombits(b[i])) - float64(math.Float32frombits(a[i]))
		bits := math.Float64bits(d) &^ (1 << 63)
		abs[i], largest = bits, max(largest, bits)
		sum, sumAbs = sum+d, sumAbs+math.Float64frombits(bits)
	}
	t.sum, t.sumAbs, t.maxAbs = sum, sumAbs, math.Float64frombits(largest)
}

// ulpErrors gives each distance in ulps, and reports whether there may be zeros of different signs.
func ulpErrors(ulps []uint64, a, b []uint32, t *tally) (zeros bool) {
	var largest int64
	a, b = a[:len(ulps)], b[:len(ulps)]
	for i := range ulps {
		steps := int64(b[i]) - int64(a[i])
		if (a[i]^b[i])&signBit != 0 {
			steps = int64(a[i]&^signBit) + int64(b[i]&^signBit)
			zeros = zeros || steps == 0
		}
		steps = max(steps, -steps)
		ulps[i], largest = uint64(steps), max(largest, steps)
	}
	raise(&t.maxULPs, float64(largest))
	return zeros
}

func (r *rule) scoreFloats(abs, ulps []uint64, scores []float64, t *tally) {
	var differing, beyond uint64
	mostAbs, mostULPs, byULPs := math.Float64bits(math.Abs(r.maxAbs)), uint64(min(r.maxULPs, 1<<32)), r.scoresULPs()
	ulps, scores = ulps[:len(abs)], scores[:len(abs)]
	for i, score := range abs {
		// Each of these is 0 or 1: a difference of numbers below 2^63 has its top bit set if it is negative.
		differs, fails := -ulps[i]>>63, ((mostAbs-score)&(mostULPs-ulps[i]))>>63
		differing, beyond = differing+differs, beyond+fails
		if byULPs && fails != 0 {
			score = math.Float64bits(float64(int64(ulps[i])))
		}
		scores[i] = math.Float64frombits(max(math.Float64bits(scores[i]), -fails&score|-differs&^-fails&math.Float64bits(admitted)))
	}
	t.differing += int64(differing)
	t.beyond += int64(beyond)
}
