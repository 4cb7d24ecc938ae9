package texeldiff

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/base/text"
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
	c                 *Comparison
	tallies           [4]tally
	want, got, scores [runLength]float64
	wantBits, gotBits floatRun
}

// each scores the texels [lo, hi) of a level, and visits each run that is not the same byte for byte.
// A run lies within one row.
func (s *scanner) each(level, lo, hi int, visit func(first int, scores []float64)) {
	want, got := s.c.want, s.c.got
	size, sameFormat := want.levels[level].Size, want.codec == got.codec
	for lo < hi {
		first, p := lo, grid.At(lo, size)
		n := min(runLength, size.X-p.X, hi-lo)
		lo += n
		if sameFormat && bytes.Equal(want.run(level, p, n), got.run(level, p, n)) {
			continue
		}
		clear(s.scores[:n])
		for i := range s.c.rules {
			switch r := &s.c.rules[i]; {
			case want.components[i].Encoding == formats.EncodingFloat && got.components[i].Encoding == formats.EncodingFloat:
				wantFinite, gotFinite := want.floats(&s.wantBits, level, p, n, i), got.floats(&s.gotBits, level, p, n, i)
				r.judgeFloats(&s.wantBits, &s.gotBits, wantFinite && gotFinite, s.scores[:n], &s.tallies[i])
			case r.used:
				want.read(s.want[:n], want.row(level, p), p.X, i)
				got.read(s.got[:n], got.row(level, p), p.X, i)
				r.judge(s.want[:n], s.got[:n], s.scores[:n], &s.tallies[i])
			}
		}
		visit(first, s.scores[:n])
	}
}

// A piece is the findings in a part of a level.
type piece struct {
	tallies           [4]tally
	differing, beyond int64
	worst             []Texel
	worstScore        float64
}

func (c *Comparison) scanPiece(level, lo, hi int) (p piece) {
	s, size, beyond := &scanner{c: c}, c.want.levels[level].Size, c.beyond[level]
	floor := admitted
	s.each(level, lo, hi, func(first int, scores []float64) {
		for i, score := range scores {
			p.differing += int64(-math.Float64bits(score) >> 63) // 1 unless the score is 0.
			if score <= admitted {
				continue
			}
			p.beyond++
			beyond.set(first + i)
			if score <= math.MaxFloat64 {
				raise(&p.worstScore, score)
			}
			if score > floor {
				if p.worst = keepWorst(p.worst, Texel{Level: level, Point: grid.At(first+i, size), score: score}); len(p.worst) == worstKept {
					floor = p.worst[worstKept-1].score
				}
			}
		}
	})
	p.tallies = s.tallies
	return p
}

// keepWorst adds texels. Of equally bad ones it keeps those that came first.
func keepWorst(worst []Texel, more ...Texel) []Texel {
	worst = append(worst, more...)
	slices.SortStableFunc(worst, func(a, b Texel) int { return cmp.Compare(b.score, a.score) })
	return worst[:min(len(worst), worstKept)]
}

// scan compares every texel. Pieces are summed in order, so the figures do not depend on the number of cores.
func (c *Comparison) scan() {
	var tallies [4]tally
	for level := range c.want.levels {
		n := volume(c.want.levels[level].Size)
		c.beyond = append(c.beyond, make(bitset, (n-1)/64+1))
		pieces := make([]piece, (n-1)/pieceLength+1)
		parallel.For(n, pieceLength, func(lo, hi int) { pieces[lo/pieceLength] = c.scanPiece(level, lo, hi) })
		c.Texels += int64(n)
		for _, p := range pieces {
			c.Differing += p.differing
			c.Beyond += p.beyond
			c.Worst, c.worstScore = keepWorst(c.Worst, p.worst...), max(c.worstScore, p.worstScore)
			for i := range tallies {
				tallies[i].add(&p.tallies[i])
			}
		}
	}
	for i := range c.Worst {
		t := &c.Worst[i]
		t.Want, t.Got, t.Point = c.want.at(t.Level, t.Point), c.got.at(t.Level, t.Point), c.place(t.Point)
	}
	c.addChannels(tallies)
}

// place turns a point of a side's levels into one of the image.
func (c *Comparison) place(p image.Point) image.Point {
	if c.Want.Type == image.Type1DArray {
		return image.Point{X: p.X, Z: p.Y}
	}
	return p
}

const componentNames = "rgba"

func (c *Comparison) addChannels(tallies [4]tally) {
	var signedZeros int64
	for i, t := range tallies {
		signedZeros += t.signedZeros
		if r, n := &c.rules[i], float64(c.Texels); r.used {
			c.Channels = append(c.Channels, Channel{
				Name: componentNames[i : i+1], Differing: t.differing, Beyond: t.beyond, NonFinite: t.nonFinite,
				MaxAbs: t.maxAbs, MeanAbs: t.sumAbs / n, Bias: t.sum / n,
				MaxCodes: t.maxCodes, MaxULPs: t.maxULPs, HasCodes: r.codes.Encoding != 0, HasULPs: r.ulps.Encoding != 0,
			})
		}
	}
	if signedZeros > 0 {
		c.notice("the sign of a zero differs in %s, which only a comparison of bits counts", text.Count(signedZeros, "value"))
	}
}
