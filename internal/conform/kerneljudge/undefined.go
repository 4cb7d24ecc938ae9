package kerneljudge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/sanitize"
)

// excuseUndefined turns the failures into doubts if the kernel may be to blame.
func (s *trial) excuseUndefined(ctx context.Context) (err error) {
	failing := s.failingItems()
	if failing == 0 {
		return nil
	}
	err = s.checkGroup(ctx)
	if err != nil {
		return err
	}
	s.excuse, err = s.breach(ctx, failing)
	if s.excuse.Why == "" {
		return err
	}
	for _, o := range s.outputs {
		for cell, verdict := range o.verdicts {
			if verdict == texeldiff.Failed {
				o.verdicts[cell], o.doubts[cell] = texeldiff.Undecided, excused
			}
		}
	}
	return nil
}

// checkGroup refuses to accuse a device that chose the size of the work-groups, if the results depend on that.
func (s *trial) checkGroup(ctx context.Context) error {
	var look *ir.Site
	ir.Walk(s.bounds.Kernel.Body, func(in *ir.Instr) {
		if look == nil && slices.Contains([]ir.Op{ir.LocalID, ir.GroupID, ir.LocalSize, ir.NumGroups}, in.Op) {
			look = in.Site
		}
	})
	if look == nil || len(s.Local) > 0 || s.Kernel.RequiredSize != [3]int{} {
		return nil
	}
	alone := *s.Launch
	alone.Local = slices.Repeat([]int{1}, len(s.Global))
	options := []device.Option{device.WithProfile(s.Profile), device.WithoutSanitizer(), device.WithPrintf(io.Discard)}
	result, err := alone.OnReference(ctx, options, slices.Collect(maps.Keys(s.Got))...)
	if err != nil {
		return err
	}
	differs := func(o *output) bool {
		return !bytes.Equal(memoryOf(result.Outputs[o.param]).tight().data(), o.surveyed.data())
	}
	if s.items.GroupItems() > 1 && !slices.ContainsFunc(s.outputs, differs) {
		return nil
	}
	return fmt.Errorf("%s:%d: the results differ, but they depend on the size of the work-groups, which was not given: "+
		"give the device's with --local, or in Go with Kernel.Local", look.File, look.Line)
}

// breach runs the sanitizer. Each breach of a rule can spoil what two work-items write, or their groups
// if they work together. So a few at an image's edge do not excuse a device that is wrong all over.
func (s *trial) breach(ctx context.Context, failing int) (Doubt, error) {
	options := []device.Option{device.WithProfile(s.Profile), device.WithoutRules(s.Allowed...), device.WithPrintf(io.Discard)}
	result, err := s.OnReference(ctx, options)
	var spoiled int64
	for _, f := range result.Findings {
		spoiled += 2 * f.Count
	}
	if s.first.Cooperative {
		spoiled *= int64(s.items.GroupItems())
	}
	if err != nil || spoiled < int64(failing) {
		return Doubt{}, err
	}
	f := slices.MaxFunc(result.Findings, func(a, b device.Finding) int { return cmp.Compare(a.Count, b.Count) })
	why := fmt.Sprintf("OpenCL leaves the kernel's results open (%s: %s)", string(f.Rule), sanitize.Rule(f.Rule).Summary())
	return Doubt{Why: why, Place: Place{f.File, f.Line}}, nil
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
