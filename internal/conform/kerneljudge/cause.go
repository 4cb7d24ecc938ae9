package kerneljudge

import (
	"context"
	"math"
	"slices"

	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/kernel/bound"
)

// cause explains an output's largest permitted differences. It grants their work-items one kind of
// freedom after another, from the mildest, until the ranges hold all of the device's values. Of the
// lines that use the last kind, it names the one that widens the ranges most.
func (s *trial) cause(ctx context.Context, o *output) (*Cause, error) {
	d := o.furthest
	switch {
	case d.size == 0:
		return nil, nil
	case d.decision != 0:
		n := s.first.Notes[d.decision]
		return &Cause{"two outcomes that are close, where " + doubtOf(n), placeOf(n), d.size}, nil
	}
	cells, reason := o.largestDifferences(), bound.Reason(0)
	for ; reason < bound.LastFreedom; reason++ {
		if reason > 0 && !slices.ContainsFunc(s.first.Notes, func(n bound.Note) bool { return n.Reason == reason }) {
			continue
		}
		outside, _, err := o.under(ctx, cells, bound.Steer{Freedoms: uint32(reason)})
		if err != nil {
			return nil, err
		}
		if len(outside) == 0 {
			break
		}
		cells = outside
	}
	culprit, widest := s.first.Notes[o.surveyed.stores[d.cell]], 0.0
	for i, n := range s.first.Notes {
		if reason == 0 || n.Reason != reason {
			continue
		}
		_, radii, err := o.under(ctx, cells[:1], bound.Steer{Freedoms: uint32(reason), Only: uint32(i)})
		if err != nil {
			return nil, err
		}
		if radii > widest {
			culprit, widest = n, radii
		}
	}
	return &Cause{freedomOf(culprit), placeOf(culprit), d.size}, nil
}

// largestDifferences returns the furthest cell, and a sample of those that are nearly as far. One alone
// says little of codes, where thousands differ by 1.
func (o *output) largestDifferences() []int {
	const looks, wanted, nearly = 1 << 12, 64, 0.9
	cells, step := []int{o.furthest.cell}, len(o.verdicts)/looks+1
	for from := 0; from < len(o.verdicts) && len(cells) < wanted; from += step {
		cell := from + slices.Index(o.verdicts[from:min(from+step, len(o.verdicts))], texeldiff.Permitted)
		if cell < from || o.width(o.surveyed, cell) == 0 {
			continue
		}
		readings := o.compare(nil, o.got, o.surveyed, cell)
		isFar := func(r reading) bool { return math.Abs(r.got-r.want) >= nearly*o.furthest.size }
		if _, isWritten := o.surveyed.writer(cell); isWritten && allInside(readings) && slices.ContainsFunc(readings, isFar) {
			cells = append(cells, cell)
		}
	}
	return cells
}

// under returns the cells whose values lie outside their ranges when a probe is steered so, and the sum of their radii.
func (o *output) under(ctx context.Context, cells []int, steer bound.Steer) (outside []int, radii float64, err error) {
	items := make([]uint32, len(cells))
	for i, cell := range cells {
		items[i], _ = o.surveyed.writer(cell)
	}
	slices.Sort(items)
	_, err = o.trial.rerun(ctx, slices.Compact(items), nil, steer)
	for _, cell := range cells {
		readings := o.compare(nil, o.got, o.trial.probe.written[o.same], cell)
		if !allInside(readings) {
			outside = append(outside, cell)
		}
		for _, r := range readings {
			radii += r.radius
		}
	}
	return outside, radii, err
}
