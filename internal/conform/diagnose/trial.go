package diagnose

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// trial is a case as a hypothesis would have it.
type trial struct {
	*cases.Case
	tolerance judge.Tolerance
	// border replaces the format's border color, if it is set.
	border *[4]judge.Range
	// unsure, if it is set, picks reads that the hypothesis cannot predict. Their failure counts as undefined.
	unsure func(i int) bool
	// result is the judgement of the trial.
	result judge.Result
}

// judged returns t with its result. A rewrite that is no valid case puts nothing right.
func (t trial) judged() trial {
	r, err := judge.Quick(t.Case, t.tolerance, t.border)
	if err != nil {
		r = judge.Result{}
	}
	slices.Sort(r.Failed)
	r.Failed = slices.DeleteFunc(r.Failed, func(i int) bool {
		if t.unsure == nil || !t.unsure(i) {
			return false
		}
		r.Samples.Failed--
		r.UndefinedAt = append(r.UndefinedAt, i)
		return true
	})
	t.result = r
	return t
}

// gain counts the samples that t has right and before had wrong, less the other way round.
func (t trial) gain(before trial) int {
	if !t.result.Verdict.Checked() {
		return -1
	}
	gain := before.result.Samples.Failed - t.result.Samples.Failed
	for _, i := range t.result.UndefinedAt {
		if before.fails(i) {
			gain--
		}
	}
	return gain
}

// solves reports whether nothing fails in t, and not mainly because it became undefined.
func (t trial) solves(before trial) bool {
	gain := t.gain(before)
	notByChance := gain >= significant || 2*gain >= before.result.Samples.Failed
	return t.result.Samples.Failed == 0 && gain > 0 && notByChance
}

// settles is solves with no sample left undefined. A hypothesis that leaves some has had less to explain.
func (t trial) settles(before trial) bool {
	return t.solves(before) && len(t.result.UndefinedAt) <= len(before.result.UndefinedAt)
}

// beats reports whether t explains before better than its rival does.
func (t trial) beats(rival, before trial) bool {
	switch solves := t.solves(before); {
	case solves != rival.solves(before):
		return solves
	case solves:
		return len(t.result.UndefinedAt) < len(rival.result.UndefinedAt)
	}
	return t.gain(before) > rival.gain(before)
}

func (t trial) fails(i int) bool { return holds(t.result.Failed, i) }

func (t trial) passes(i int) bool { return !t.fails(i) && !slices.Contains(t.result.UndefinedAt, i) }

func holds(sorted []int, i int) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}

// with returns t with a copy of its case changed by edit, which must replace slices, not write to them.
func (t trial) with(edit func(c *cases.Case)) trial {
	c := *t.Case
	edit(&c)
	t.Case = &c
	return t
}

// unsureOf adds to the reads that t cannot predict.
func (t trial) unsureOf(more func(i int) bool) trial {
	earlier := t.unsure
	t.unsure = func(i int) bool { return earlier != nil && earlier(i) || more(i) }
	return t
}

// alone returns t with an image that lies over no other, so that a hypothesis may change its format.
func (t trial) alone() trial {
	return t.with(func(c *cases.Case) { c.Image.ParentOrder = 0 })
}

func (t trial) withResults(f func(i int, c formats.Color) formats.Color) trial {
	return t.with(func(c *cases.Case) { c.Results = mapped(c.Results, f) })
}

func (t trial) withFormat(f formats.Format) trial {
	return t.with(func(c *cases.Case) { c.Image.Format = f })
}

func (t trial) withSampler(edit func(s *sampler.Sampler)) trial {
	return t.with(func(c *cases.Case) {
		s := c.Sampler.WithDefaults()
		edit(&s)
		c.Sampler = &s
	})
}

// sampled returns the sampler with its defaults, and whether there is one.
func (t trial) sampled() (sampler.Sampler, bool) {
	if t.Sampler == nil {
		return sampler.Sampler{}, false
	}
	return t.Sampler.WithDefaults(), true
}

func (t trial) codec() *formats.Codec {
	codec, _ := t.Image.Format.Codec() // The case is valid.
	return codec
}

func mapped[T any](items []T, f func(i int, item T) T) []T {
	if items == nil {
		return nil
	}
	out := make([]T, len(items))
	for i, item := range items {
		out[i] = f(i, item)
	}
	return out
}
