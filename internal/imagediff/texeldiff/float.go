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
		largest = max(largest, f[i]&^signBit)
		at += stride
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
	mayHaveZeros := ulpErrors(ulps[:len(a)], a, b, t)
	for i := 0; mayHaveZeros && i < len(a); i++ {
		if areOppositeZeros(a[i], b[i]) {
			raise(&scores[i], r.special(0, 0, t))
		}
	}
	// An error of size 0 is within any absolute bound.
	for i := 0; r.maxRel > 0 && i < len(a); i++ {
		if r.isNear(widen(a[i]), widen(b[i]), math.Float64frombits(abs[i])) {
			abs[i] = 0
		}
	}
	r.scoreFloats(abs[:len(a)], ulps[:len(a)], scores, t)
}

func areOppositeZeros(a, b uint32) bool { return a|b == signBit && a != b }

// absErrors gives the bits of each |b − a|, which rise with its value.
func absErrors(abs []uint64, a, b []uint32, t *tally) {
	sum, sumAbs, sumSquares, largest := t.sum, t.sumAbs, t.sumSquares, math.Float64bits(t.maxAbs)
	a, b = a[:len(abs)], b[:len(abs)]
	for i := range abs {
		d := float64(math.Float32frombits(b[i])) - float64(math.Float32frombits(a[i]))
		size := math.Abs(d)
		abs[i] = math.Float64bits(size)
		largest = max(largest, abs[i])
		sum += d
		sumAbs += size
		sumSquares += float64(d * d)
	}
	t.sum, t.sumAbs, t.sumSquares, t.maxAbs = sum, sumAbs, sumSquares, math.Float64frombits(largest)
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
		ulps[i] = uint64(steps)
		largest = max(largest, steps)
	}
	raise(&t.maxULPs, float64(largest))
	return zeros
}

// exceeds is 1 if a > b, and otherwise 0. Both are below 2^63, so b − a has its top bit set if it is negative.
func exceeds(a, b uint64) uint64 { return (b - a) >> 63 }

func isPositive(a uint64) uint64 { return exceeds(a, 0) }

// onlyIf returns bits if flag is 1, and 0 if it is 0.
func onlyIf(flag, bits uint64) uint64 { return -flag & bits }

func (r *rule) scoreFloats(abs, ulps []uint64, scores []float64, t *tally) {
	var differing, beyond uint64
	mostAbs := math.Float64bits(math.Abs(r.maxAbs))
	mostULPs := uint64(min(r.maxULPs, 1<<32))
	byULPs := r.scoresULPs
	ulps, scores = ulps[:len(abs)], scores[:len(abs)]
	for i, score := range abs {
		differs := isPositive(ulps[i])
		fails := exceeds(score, mostAbs) & exceeds(ulps[i], mostULPs)
		differing += differs
		beyond += fails
		if byULPs && fails != 0 {
			score = math.Float64bits(float64(int64(ulps[i])))
		}
		score = onlyIf(fails, score) | onlyIf(differs&^fails, math.Float64bits(admitted))
		scores[i] = math.Float64frombits(max(math.Float64bits(scores[i]), score))
	}
	t.differing += int64(differing)
	t.beyond += int64(beyond)
}
