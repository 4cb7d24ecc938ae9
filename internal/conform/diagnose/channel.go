package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// This file suspects the channels of a read's result.

// permutations lists every reordering of four components but the identity, those that move fewest first.
var permutations = func() (all [][4]int) {
	for code := range 256 {
		p := [4]int{code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6}
		if 1<<p[0]|1<<p[1]|1<<p[2]|1<<p[3] == 15 && moved(p) > 0 {
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, func(a, b [4]int) int { return moved(a) - moved(b) })
	return all
}()

func moved(p [4]int) (n int) {
	for k, from := range p {
		if from != k {
			n++
		}
	}
	return n
}

func spell(p [4]int) string {
	return string([]byte{"rgba"[p[0]], "rgba"[p[1]], "rgba"[p[2]], "rgba"[p[3]]})
}

// eachPermutation visits the trial whose results have each permutation undone, until visit returns false.
func eachPermutation(t trial, visit func(p [4]int, rewritten trial) bool) {
	for _, p := range permutations {
		if !visit(p, t.withResults(func(_ int, got formats.Color) (c formats.Color) {
			for k, from := range p {
				c[from] = got[k]
			}
			return c
		})) {
			return
		}
	}
}

func permutedResults(t trial, offer offer) {
	eachPermutation(t, func(p [4]int, rewritten trial) bool {
		return offer(ChannelOrder, "rgba comes back as "+spell(p), rewritten)
	})
}

// permutedTexels differs from permutedResults only in leaving the border as it is.
func permutedTexels(t trial, offer offer) {
	if s, ok := t.sampled(); !ok || s.Addressing != sampler.Clamp || t.border != nil {
		return
	}
	border := judge.Numbers(t.codec().Border(), t.Image.Format.Class())
	eachPermutation(t, func(p [4]int, rewritten trial) bool {
		var seen [4]float64
		for k, from := range p {
			seen[from] = border[k]
		}
		rewritten.border = borderOf(seen, 0)
		return seen == border || offer(ChannelOrder, "rgba comes back as "+spell(p), rewritten)
	})
}

// otherOrder covers what a permutation cannot: R for A, say, where the constants differ too.
func otherOrder(t trial, offer offer) {
	format := t.Image.Format
	for _, order := range []formats.Order{formats.R, formats.A, formats.Luminance, formats.Intensity, formats.RG, formats.RA} {
		other := formats.Format{Order: order, Type: format.Type}
		if order != format.Order && other.ElementSize() == format.ElementSize() {
			offer(ChannelOrder, fmt.Sprintf("the texels are taken for order %v", order), t.withFormat(other))
		}
	}
}

// missingChannelInside needs a wrong constant in a read that touches no border, or the border is the suspect.
func missingChannelInside(t trial, offer offer) {
	class, bordered := t.Image.Format.Class(), t.pastAnEdge()
	if s, _ := t.sampled(); s.Addressing != sampler.Clamp || s.Seamless {
		bordered = func(int) bool { return false }
	}
	for _, i := range t.result.Failed {
		model, _ := t.trace(i)
		for k, from := range t.codec().Swizzle() {
			if from < 0 && differs(judge.Numbers(t.Results[i], class)[k], judge.Numbers(model, class)[k]) && !bordered(i) {
				missingChannel(t, offer)
				return
			}
		}
	}
}

func differs(a, b float64) bool { return !(math.Abs(a-b) < 1e-5) }

func missingChannel(t trial, offer offer) {
	class, swizzle := t.Image.Format.Class(), t.codec().Swizzle()
	var wrong [4]string
	patched := t.withResults(func(i int, got formats.Color) formats.Color {
		model, _ := t.trace(i)
		for k, from := range swizzle {
			if from >= 0 {
				continue
			}
			is, want := judge.Numbers(got, class)[k], judge.Numbers(model, class)[k]
			if t.fails(i) && differs(is, want) && (wrong[k] == "" || t.borderWeight(i) == 0) {
				wrong[k] = mismatch(k, is, math.Round(want))
			}
			got[k] = model[k]
		}
		return got
	})
	if words := slices.DeleteFunc(wrong[:], func(s string) bool { return s == "" }); len(words) > 0 {
		offer(MissingChannel, "where the format lacks the channel, "+text.List(words), patched)
	}
}

// mismatch names a value only if it is 0 or 1, so that like failures get the same words.
func mismatch(component int, is, want float64) string {
	if rounded := math.Round(is); !differs(is, rounded) && (rounded == 0 || rounded == 1) {
		return fmt.Sprintf("%s is %g and should be %g", judge.ComponentName(component), math.Abs(rounded), want)
	}
	return fmt.Sprintf("%s is not %g", judge.ComponentName(component), want)
}
