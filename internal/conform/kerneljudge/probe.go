package kerneljudge

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/climage/climage/internal/base/hostmem"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/kernel/bound"
	"github.com/climage/climage/internal/kernel/builtin"
)

const (
	// maxDecisions is the number of a work-item's decisions whose every combination is tried.
	maxDecisions = 6
	// Probes may do the work of so many surveys, and of leastWork work-items more.
	surveysOfWork = 2
	leastWork     = 1 << 18
	// cellsPerItem is how many cells are copied or looked at in the time that a work-item takes.
	cellsPerItem = 16
)

// A claim is a value that the survey does not explain.
type claim struct {
	*output
	cell int
}

func (c claim) isOpen() bool { return c.verdicts[c.cell] == texeldiff.Failed }

// A search looks for the paths that explain some claims.
type search struct {
	*trial
	// own has each work-item's claims, and loose those that any work-item may explain.
	own   map[uint32][]claim
	loose []claim
	// unfinished has the work-items that have paths which were not tried.
	unfinished []uint32
	work       int
	readings   [2][]reading
}

// tryOtherPaths settles what the scans left open.
func (s *trial) tryOtherPaths(ctx context.Context) error {
	f := &search{trial: s, own: map[uint32][]claim{}, work: surveysOfWork*len(s.first.records) + leastWork}
	var items []uint32
	for _, o := range s.outputs {
		for _, cell := range o.open {
			item, _ := o.surveyed.writer(cell)
			f.own[item] = append(f.own[item], claim{o, cell})
			items = append(items, item)
		}
		for _, cell := range o.loose {
			f.loose = append(f.loose, claim{o, cell})
		}
	}
	slices.Sort(items)
	items = slices.Compact(items)
	if len(f.loose) > 0 {
		items = s.unsure
	}
	// In batches, so that the work runs out for some work-items only, and not for every one's last path.
	for batch := range slices.Chunk(items, max(leastWork>>maxDecisions, len(s.first.records)/32)) {
		if err := f.explore(ctx, batch); err != nil {
			return err
		}
	}
	for _, item := range f.unfinished {
		f.doubt(f.own[item], item)
	}
	if len(f.unfinished) > 0 {
		f.doubt(f.loose, f.unfinished[0])
	}
	return nil
}

func (f *search) doubt(claims []claim, item uint32) {
	for _, c := range claims {
		if c.isOpen() {
			c.settle(c.cell, texeldiff.Undecided, f.record(item).Note())
		}
	}
}

// explore runs each work-item along each of its paths. A path is a set of flipped decisions, and
// leads to those that also flip one which comes after all of these.
func (f *search) explore(ctx context.Context, batch []uint32) error {
	var takers [1 << maxDecisions][]uint32
	for _, item := range batch {
		if f.record(item).Count() == bound.Countless {
			f.unfinished = append(f.unfinished, item)
		} else {
			takers[0] = append(takers[0], item)
		}
	}
	for flips := range uint32(len(takers)) {
		items := slices.DeleteFunc(takers[flips], f.isDone)
		if len(items) == 0 {
			continue
		}
		ran, err := f.try(ctx, items, flips)
		if err != nil {
			return err
		}
		for _, item := range items {
			count := maxDecisions + 1
			if ran {
				count = bound.Record(f.probe.records[item]).Count()
			}
			if count > maxDecisions {
				f.unfinished = append(f.unfinished, item)
			}
			for next := bits.Len32(flips); ran && next < min(count, maxDecisions); next++ {
				takers[flips|1<<next] = append(takers[flips|1<<next], item)
			}
		}
	}
	return nil
}

func (f *search) isDone(item uint32) bool {
	return len(f.loose) == 0 && !slices.ContainsFunc(f.own[item], claim.isOpen)
}

// try runs some work-items along one path, and settles the claims that it explains. It reports
// false if there was no time for that.
func (f *search) try(ctx context.Context, items []uint32, flips uint32) (bool, error) {
	if f.work <= 0 {
		return false, nil
	}
	claims := slices.Clip(f.loose)
	for _, item := range items {
		claims = append(claims, f.own[item]...)
	}
	work, err := f.rerun(ctx, items, claims, bound.Steer{Flips: flips, Freedoms: uint32(bound.LastFreedom)})
	f.work -= work + len(f.loose)/cellsPerItem
	if errors.Is(err, errEndless) {
		f.work = 0
		return false, nil
	}
	if err != nil {
		return false, err
	}
	for _, c := range claims {
		if c.isOpen() {
			f.check(c, items)
		}
	}
	return true, nil
}

// check settles a claim if the last probe, of these sorted work-items, gave the device's value.
func (f *search) check(c claim, items []uint32) {
	probed := f.probe.written[c.same]
	item, isWritten := probed.writer(c.cell)
	if !isWritten {
		// The work-item that wrote it in the survey may have gone a way on which it does not.
		item, isWritten = c.surveyed.writer(c.cell)
		_, hasRun := slices.BinarySearch(items, item)
		if isWritten && hasRun && c.isUntouched() {
			c.settle(c.cell, texeldiff.Undecided, f.decisionOf(item))
		}
		return
	}
	there := c.compare(f.readings[0][:0], c.got, probed, c.cell)
	usual := c.compare(f.readings[1][:0], c.got, c.surveyed, c.cell)
	f.readings = [2][]reading{there, usual}
	if !allInside(there) {
		return
	}
	size, near := 0.0, true
	for _, r := range usual {
		near = near && (r.inside || c.isNear(r, there)) && !c.isWide(&r)
		size = max(size, math.Abs(r.got-r.want))
	}
	if !near {
		c.settle(c.cell, texeldiff.Undecided, f.decisionOf(item))
		return
	}
	c.settle(c.cell, texeldiff.Permitted, 0)
	c.furthest.raise(difference{c.cell, size, f.decisionOf(item)})
}

func (f *search) decisionOf(item uint32) int {
	if note := bound.Record(f.probe.records[item]).Note(); note != 0 {
		return note
	}
	return f.record(item).Note()
}

// isUntouched reports whether the device may have left a cell as it found it.
func (c claim) isUntouched() bool {
	before := c.trial.before(c.param)
	if before.Blank {
		return true
	}
	if c.before.isNull() {
		c.before = before.tight()
	}
	width := c.width(c.surveyed, c.cell)
	return c.equal(c.got, c.before, c.cell, c.cell+width) == width
}

// isNear reports whether a value that fits another path is as good as the survey's: the two ranges
// meet, as they do at the seam of a continuous function.
func (c claim) isNear(usual reading, there []reading) bool {
	gap := usual.miss()
	for _, r := range there {
		if r.component == usual.component {
			if c.isWide(&r) {
				return false
			}
			gap = max(usual.allowed.Lo-r.allowed.Hi, r.allowed.Lo-usual.allowed.Hi)
		}
	}
	return gap <= usual.allowed.Hi-usual.allowed.Lo
}

var errEndless = errors.New("a path that the reference does not take seems never to end")

// rerun probes some work-items, after it has forgotten who wrote the claims. It returns how many
// work-items' time that took.
func (s *trial) rerun(ctx context.Context, items []uint32, claims []claim, steer bound.Steer) (work int, err error) {
	if s.probe == nil {
		s.probe = s.newRun(bound.Probe(s.bounds))
	}
	for param, w := range s.probe.written {
		if out := s.probe.Outputs[param]; out.Read {
			err = errors.Join(err, w.restore(s.before(param)))
			clear(w.radii)
			clear(w.writers)
			work += out.Cells / cellsPerItem
		}
	}
	for _, c := range claims {
		if w := s.probe.written[c.same]; c.cell < len(w.writers) {
			w.writers[c.cell] = 0
		}
	}
	group := 1
	if s.probe.Cooperative {
		items, group = s.wholeGroups(items), s.items.GroupItems()
	}
	last := len(s.probe.args) - 1
	for i, words := range [][]uint32{{steer.Flips, steer.Freedoms, steer.Only}, items} {
		data, failure := hostmem.Bytes(words)
		s.probe.args[last-i], err = builtin.Buffer(data), errors.Join(err, failure)
	}
	if err != nil {
		return 0, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, 20*s.took+10*time.Second, errEndless)
	defer cancel()
	return work + len(items), s.probe.launch(limited, builtin.Range{Dims: 1, Size: [3]int{len(items), 1, 1}, Group: [3]int{group, 1, 1}})
}

// wholeGroups returns all the work-items of the groups that some are in, group by group.
func (s *trial) wholeGroups(some []uint32) (all []uint32) {
	seen, size, group := map[int]bool{}, s.items.Size, s.items.Group
	for _, item := range some {
		if seen[s.groupOf(item)] {
			continue
		}
		seen[s.groupOf(item)] = true
		p := s.position(item)
		x, y, z := p[0]-p[0]%group[0], p[1]-p[1]%group[1], p[2]-p[2]%group[2]
		for i := range s.items.GroupItems() {
			all = append(all, uint32(x+i%group[0]+size[0]*(y+i/group[0]%group[1]+size[1]*(z+i/group[0]/group[1]))))
		}
	}
	return all
}
