package kerneljudge

import (
	"context"
	"slices"

	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/lanes"
	"github.com/climage/climage/internal/sanitize"
)

// excuseUndefined turns the failures into doubts if the kernel itself may be to blame. Each breach of
// a rule can spoil what two work-items write, or their groups if they work together. So a few at an
// image's edge do not excuse a device that is wrong all over.
func (s *trial) excuseUndefined(ctx context.Context) error {
	failing := s.failingItems()
	if failing == 0 {
		return nil
	}
	findings, err := s.findings(ctx)
	if err != nil || len(findings) == 0 {
		return err
	}
	var spoiled int64
	for _, f := range findings {
		spoiled += 2 * f.Count
	}
	if s.first.Cooperative {
		spoiled *= int64(s.Range.GroupItems())
	}
	if spoiled < int64(failing) {
		return nil
	}
	s.breach = slices.MaxFunc(findings, func(a, b sanitize.Finding) int { return int(max(min(a.Count-b.Count, 1), -1)) })
	for _, o := range s.outputs {
		for cell, verdict := range o.verdicts {
			if verdict == texeldiff.Failed {
				o.verdicts[cell], o.doubts[cell] = texeldiff.Undecided, undefinedBehavior
			}
		}
	}
	return nil
}

// failingItems counts the work-items that wrote a failed value. A stray write, which no work-item of
// the survey made, counts as one for each value of the widest vector.
func (s *trial) failingItems() (count int) {
	const widestVector = 16
	failed, strays := make([]bool, len(s.first.records)), 0
	for _, o := range s.outputs {
		for cell, verdict := range o.verdicts {
			switch item, isWritten := o.surveyed.writer(cell); {
			case verdict != texeldiff.Failed:
			case !isWritten:
				strays++
			case !failed[item]:
				failed[item] = true
				count++
			}
		}
	}
	return count + (strays+widestVector-1)/widestVector
}

// findings runs the kernel under the sanitizer.
func (s *trial) findings(ctx context.Context) ([]sanitize.Finding, error) {
	k, err := s.Kernel.Lower()
	if err != nil {
		return nil, err
	}
	args := s.arguments(func(param int) Memory {
		if s.first.Outputs[param] != nil {
			return s.Args[param].Before.clone()
		}
		return s.Args[param].Before
	})
	finds := func(rule sanitize.Rule) bool { return !rule.Optional() && !slices.Contains(s.Allowed, rule) }
	launch, err := builtin.Prepare(k).Launch(s.Range, args, builtin.Device{Finds: finds})
	if err != nil {
		return nil, err
	}
	err = lanes.New(k, lanes.Arithmetic{}).Run(ctx, launch, lanes.Options{})
	return launch.Finish(), err
}
