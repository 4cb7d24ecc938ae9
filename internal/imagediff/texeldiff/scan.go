package texeldiff

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/grid"
)

const (
	// runLength keeps a run's values in the first-level cache.
	runLength = 512
	// pieceLength is a multiple of 64, so that no two goroutines share a word of a bitset.
	pieceLength = 1 << 18
	worstKept   = 10
)

// A scanner scores runs of texels, on one goroutine.
type scanner struct {
	c       *Comparison
	rules   *[4]rule
	tallies [4]tally
	// peakBits are those of the largest magnitude in the FLOAT runs of want. Unless peakIsPartial, that is all of them.
	peakBits      uint32
	peakIsPartial bool

	want, got, scores [runLength]float64
	wantBits, gotBits floatRun
}

// eachRun cuts the texels [lo, hi) of a level into runs that each lie within one row.
func eachRun(size image.Point, lo, hi int, visit func(first int, p image.Point, n int)) {
	for lo < hi {
		p := grid.At(lo, size)
		n := min(runLength, size.X-p.X, hi-lo)
		visit(lo, p, n)
		lo += n
	}
}

// each scores the texels [lo, hi) of a level, and visits each run that is not the same byte for byte.
func (s *scanner) each(level, lo, hi int, visit func(first int, scores []float64)) {
	want, got := s.c.want, s.c.got
	bytesTellAll := want.codec == got.codec && want.float64s == nil && got.float64s == nil && !s.c.Judged
	eachRun(want.levels[level].Size, lo, hi, func(first int, p image.Point, n int) {
		if bytesTellAll && bytes.Equal(want.run(level, p, n), got.run(level, p, n)) {
			s.peakIsPartial = true
			return
		}
		s.score(level, p, n)
		if s.c.Judged {
			overrule(s.scores[:n], s.c.verdicts[level][first:])
		}
		visit(first, s.scores[:n])
	})
}

func (s *scanner) score(level int, p image.Point, n int) {
	want, got := s.c.want, s.c.got
	clear(s.scores[:n])
	for i := range s.rules {
		switch r := &s.rules[i]; {
		case want.isFloat32(i) && got.isFloat32(i):
			largestWant := want.floats(&s.wantBits, level, p, n, i)
			largestGot := got.floats(&s.gotBits, level, p, n, i)
			s.peakBits = max(s.peakBits, largestWant)
			r.judgeFloats(&s.wantBits, &s.gotBits, max(largestWant, largestGot) < infinityBits, s.scores[:n], &s.tallies[i])
		case r.used:
			s.peakIsPartial = true
			want.read(s.want[:n], level, p, i)
			got.read(s.got[:n], level, p, i)
			r.judge(s.want[:n], s.got[:n], s.scores[:n], &s.tallies[i])
		}
	}
}

// A piece is a part of a level, with its findings.
type piece struct {
	level, lo, hi int

	tallies           [4]tally
	differing, beyond int64
	// nonFinite and pastHard count among the texels that are beyond.
	nonFinite, pastHard int64
	worst               []Texel
	worstScore          float64
	// peak is want's largest finite magnitude, or negative if the scan did not see them all.
	peak float64
}

// scanPieces scores all texels by the rules. It sets the bits of those that are beyond, if there are bitsets.
func (c *Comparison) scanPieces(rules *[4]rule, beyond []bitset) []piece {
	var pieces []piece
	for level, geometry := range c.want.levels {
		first := len(pieces)
		n := volume(geometry.Size)
		pieces = append(pieces, make([]piece, ceilDiv(n, pieceLength))...)
		var bits bitset
		if beyond != nil {
			bits = beyond[level]
		}
		parallel.For(n, pieceLength, func(lo, hi int) {
			p := &pieces[first+lo/pieceLength]
			*p = piece{level: level, lo: lo, hi: hi}
			p.scan(&scanner{c: c, rules: rules}, bits)
		})
	}
	return pieces
}

func (p *piece) scan(s *scanner, beyond bitset) {
	size := s.c.want.levels[p.level].Size
	hard := cmp.Or(s.c.Tolerance.Hard, math.Inf(1))
	floor := 0.0
	s.each(p.level, p.lo, p.hi, func(first int, scores []float64) {
		var differing uint64
		for i, score := range scores {
			differing += isPositive(math.Float64bits(score))
			if score < leastBeyond {
				continue
			}
			p.countBeyond(score, hard)
			if beyond != nil {
				beyond.set(first + i)
			}
			if score > floor {
				p.worst = keepWorst(p.worst, Texel{Level: p.level, Point: grid.At(first+i, size), score: score})
				if len(p.worst) == worstKept {
					floor = p.worst[worstKept-1].score
				}
			}
		}
		p.differing += int64(differing)
	})
	p.tallies = s.tallies
	p.peak = float64(math.Float32frombits(s.peakBits))
	if s.peakIsPartial || s.peakBits >= infinityBits {
		p.peak = -1
	}
}

func (p *piece) countBeyond(score, hard float64) {
	p.beyond++
	if score > hard {
		p.pastHard++
	}
	if score > math.MaxFloat64 {
		p.nonFinite++
	} else {
		raise(&p.worstScore, score)
	}
}

// keepWorst adds texels. Of equally bad ones it keeps those that came first.
func keepWorst(worst []Texel, more ...Texel) []Texel {
	for _, t := range more {
		at := len(worst)
		for at > 0 && worst[at-1].score < t.score {
			at--
		}
		worst = slices.Insert(worst, at, t)
	}
	return worst[:min(len(worst), worstKept)]
}

// scan compares every texel. Pieces are summed in order, so the figures do not depend on the number of cores.
func (c *Comparison) scan() {
	for _, level := range c.want.levels {
		n := volume(level.Size)
		c.beyond = append(c.beyond, make(bitset, ceilDiv(n, 64)))
		c.Texels += int64(n)
	}
	pieces := c.scanPieces(&c.rules, c.beyond)
	var tallies [4]tally
	for _, p := range pieces {
		c.Differing += p.differing
		c.Beyond += p.beyond
		c.NonFinite += p.nonFinite
		c.PastHard += p.pastHard
		c.worstScore = max(c.worstScore, p.worstScore)
		for i := range tallies {
			tallies[i].add(&p.tallies[i])
		}
	}
	c.Worst = c.worstOf(pieces)
	c.addFigures(tallies)
	c.Peak = 1
	if c.RMSE > 0 {
		c.Peak = c.findPeak(pieces)
	}
}

func (c *Comparison) worstOf(pieces []piece) (worst []Texel) {
	for _, p := range pieces {
		worst = keepWorst(worst, p.worst...)
	}
	for i := range worst {
		t := &worst[i]
		t.Want = c.want.at(t.Level, t.Point)
		t.Got = c.got.at(t.Level, t.Point)
		t.Point = c.place(t.Point)
	}
	return worst
}

// absoluteRules are the comparison's, but score each error by its size.
func (c *Comparison) absoluteRules() *[4]rule {
	rules := c.rules
	for i := range rules {
		rules[i].scoresULPs = false
	}
	return &rules
}

// findLargest lists the largest errors too. Those of most ulps lie near zero, and may be the smallest of all.
func (c *Comparison) findLargest() {
	rules := c.absoluteRules()
	if *rules == c.rules {
		return
	}
	largest := c.worstOf(c.scanPieces(rules, nil))
	samePlace := func(a, b Texel) bool { return a.Level == b.Level && a.Point == b.Point }
	if !slices.EqualFunc(largest, c.Worst, samePlace) {
		c.Largest = largest
	}
}

// admits reports whether the images would pass with only these bounds on values.
func (c *Comparison) admits(t Tolerance) bool {
	rules := newRules(c.want, c.got, t)
	return !slices.ContainsFunc(c.scanPieces(&rules, nil), func(p piece) bool { return p.beyond > 0 })
}

// findPeak returns the signal that PSNR holds the error against: the top of the type's range if that says something,
// and otherwise want's largest finite magnitude.
func (c *Comparison) findPeak(pieces []piece) float64 {
	for _, ch := range c.want.codec.Channels() {
		isInteger := c.Want.Format.Class() != formats.ClassFloat
		switch {
		case isInteger && ch.Bits <= 16:
			return float64(ch.Max())
		case !isInteger && !isFloating(ch):
			return 1
		}
	}
	parallel.For(len(pieces), 1, func(i, _ int) {
		if pieces[i].peak < 0 {
			pieces[i].findPeak(c.want)
		}
	})
	highest := slices.MaxFunc(pieces, func(a, b piece) int { return cmp.Compare(a.peak, b.peak) })
	return cmp.Or(highest.peak, 1)
}

func (p *piece) findPeak(want *side) {
	var values [runLength]float64
	p.peak = 0
	eachRun(want.levels[p.level].Size, p.lo, p.hi, func(_ int, at image.Point, n int) {
		for i := range want.components {
			if want.components[i].Encoding == 0 {
				continue
			}
			want.read(values[:n], p.level, at, i)
			for _, v := range values[:n] {
				if num.Finite(v) {
					raise(&p.peak, math.Abs(v))
				}
			}
		}
	})
}

// place turns a point of a side's levels into one of the image.
func (c *Comparison) place(p image.Point) image.Point {
	if c.Want.Type == image.Type1DArray {
		return image.Point{X: p.X, Z: p.Y}
	}
	return p
}

const componentNames = "rgba"

func (c *Comparison) addFigures(tallies [4]tally) {
	var squares float64
	n := float64(c.Texels)
	for i, t := range tallies {
		r := &c.rules[i]
		if !r.used {
			continue
		}
		c.signedZeros += t.signedZeros
		squares += t.sumSquares
		c.Channels = append(c.Channels, Channel{
			Name: componentNames[i : i+1], Differing: t.differing, Beyond: t.beyond, NonFinite: t.nonFinite,
			MaxAbs: t.maxAbs, MeanAbs: saturate(t.sumAbs / n), Bias: saturate(t.sum / n),
			MaxCodes: saturate(t.maxCodes), MaxULPs: t.maxULPs, HasCodes: r.codes.Encoding != 0, HasULPs: r.ulps.Encoding != 0,
		})
		// The squares of doubles can underflow. The mean error is never above the root mean square.
		raise(&c.RMSE, saturate(t.sumAbs/n/float64(len(tallies))))
	}
	raise(&c.RMSE, saturate(math.Sqrt(squares/n/float64(len(c.Channels)))))
}

// saturate keeps a sum of doubles that has overflowed a number.
func saturate(v float64) float64 { return num.Saturate(v, -math.MaxFloat64, math.MaxFloat64) }
