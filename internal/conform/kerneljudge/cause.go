package kerneljudge

import (
	"context"
	"slices"

	"github.com/climage/climage/internal/kernel/bound"
)

// cause explains an output's largest permitted difference. It grants the work-item one kind of freedom
// after another, from the mildest, until its range holds the device's value. Of the lines that use the
// last kind, it names the one that widens the range most.
func (s *trial) cause(ctx context.Context, o *output) (*Cause, error) {
	d := o.furthest
	switch {
	case d.size == 0:
		return nil, nil
	case d.decision != 0:
		n := s.first.Notes[d.decision]
		return &Cause{"two outcomes that are close, where " + doubtOf(n), placeOf(n), d.size}, nil
	}
	item, _ := o.surveyed.writer(d.cell)
	steered := func(reason bound.Reason, only int) ([]reading, error) {
		_, err := s.rerun(ctx, []uint32{item}, nil, bound.Steer{Freedoms: uint32(reason), Only: uint32(only)})
		return o.compare(nil, o.got, s.probe.written[o.same], d.cell), err
	}
	reason := bound.Reason(0)
	for ; reason < bound.LastFreedom; reason++ {
		if reason > 0 && !slices.ContainsFunc(s.first.Notes, func(n bound.Note) bool { return n.Reason == reason }) {
			continue
		}
		readings, err := steered(reason, 0)
		if err != nil {
			return nil, err
		}
		if allInside(readings) {
			break
		}
	}
	culprit, widest := s.first.Notes[o.surveyed.stores[d.cell]], 0.0
	for i, n := range s.first.Notes {
		if reason == 0 || n.Reason != reason {
			continue
		}
		readings, err := steered(reason, i)
		if err != nil {
			return nil, err
		}
		radius := 0.0
		for _, r := range readings {
			radius += r.radius
		}
		if radius > widest {
			culprit, widest = n, radius
		}
	}
	return &Cause{freedomOf(culprit), placeOf(culprit), d.size}, nil
}
