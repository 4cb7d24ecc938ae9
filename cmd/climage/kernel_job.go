package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/kerneljudge"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/findings"
	"github.com/climage/climage/internal/launch/summary"
)

// kernelJob is the work of climage kernel, once its files are read.
type kernelJob struct {
	*kernelCommand
	cmd     *cobra.Command
	launch  *launch.Launch
	profile device.Profile
	outs    []kernelOutput
	got     map[int]*launch.Memory
}

// do fills the report, and returns what stopped it.
func (j *kernelJob) do(ctx context.Context) error {
	printed := &launch.Printed{To: j.run.text}
	result, err := j.runOnce(ctx, printed)
	kept, printErr := printed.Finish()
	j.run.report.Printed = kept
	j.noteFindings(result)
	for _, inexact := range result.Inexact {
		j.run.loader.Notices = append(j.run.loader.Notices, inexact.String())
	}
	if err := cmp.Or(err, printErr); err != nil {
		return err
	}
	for _, out := range j.outs {
		if err := j.launch.Write(out.param, result.Outputs[out.param], out.path); err != nil {
			return err
		}
	}
	if j.against != "" {
		return j.judgeDriver(ctx, result)
	}
	return j.judge(ctx, result)
}

// runOnce runs the kernel on the reference device, or on the driver in its place.
func (j *kernelJob) runOnce(ctx context.Context, printed io.Writer) (launch.Result, error) {
	report := &j.run.report
	report.Device = cmp.Or(j.device, j.profile.Name)
	_, flagErr := j.driver.options(j.cmd)
	options, err := j.sanitizer.options()
	if err := cmp.Or(flagErr, err); err != nil {
		return launch.Result{}, err
	}
	if j.device != "" {
		return j.runOnDriver(ctx, j.device, printed, &report.Device)
	}
	report.Sanitized = !j.sanitizer.off
	read := slices.Collect(maps.Keys(j.got))
	if j.against != "" {
		read = j.launch.Writable()
	}
	for _, out := range j.outs {
		read = append(read, out.param)
	}
	if report.Sanitized {
		read = append(read, j.unseen()...)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, j.driver.timeout, fmt.Errorf("it ran for %v; --timeout allows longer", j.driver.timeout))
	defer cancel()
	return j.launch.OnReference(ctx, append(options, device.WithProfile(j.profile), device.WithPrintf(printed)), read...)
}

// unseen lists the blank images that the kernel may write, and that are not judged.
func (j *kernelJob) unseen() []int {
	return slices.DeleteFunc(j.launch.Writable(), func(param int) bool {
		return !j.launch.Args[param].Memory.Blank || j.got[param] != nil || j.against != ""
	})
}

// runOnDriver also sets name to that of the device.
func (j *kernelJob) runOnDriver(ctx context.Context, selector string, printed io.Writer, name *string) (launch.Result, error) {
	options, err := j.driver.options(j.cmd)
	if err != nil {
		return launch.Result{}, err
	}
	options.Output = printed
	d, err := driver.Open(ctx, selector, options)
	if err != nil {
		return launch.Result{}, err
	}
	defer d.Close()
	*name = d.Info().String()
	return j.launch.OnDriver(ctx, d)
}

func (j *kernelJob) noteFindings(result launch.Result) {
	all := result.Findings
	for _, out := range j.outs {
		if f, ok := result.Unwritten[out.param]; ok {
			all = append(all, f)
			delete(result.Unwritten, out.param)
		}
	}
	// A range that is too small is a common slip, and would leave the rest of the kernel's work unchecked in silence.
	for _, param := range j.unseen() {
		if f, ok := result.Unwritten[param]; ok {
			j.run.loader.Notices = append(j.run.loader.Notices, fmt.Sprintf("the kernel leaves %s of %s unwritten", text.Count(f.Count, "texel"), f.Name))
		}
	}
	var list findings.List
	for _, f := range all {
		list.Add(findings.Of(f, j.launch.Kernel.SourceLine(f.File, f.Line)))
	}
	j.run.report.Findings = list.All()
}

func (j *kernelJob) judge(ctx context.Context, reference launch.Result) error {
	if len(j.got) == 0 {
		return nil
	}
	allowed, _, err := j.sanitizer.rules()
	if err != nil {
		return err
	}
	for param, got := range j.got {
		got.TakeAlpha(reference.Outputs[param].Image)
	}
	// Judging runs the kernel several times over.
	const runs = 20
	limit := min(j.driver.timeout, math.MaxInt64/runs) * runs
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("judging took %v; --timeout allows longer", limit))
	defer cancel()
	options := kerneljudge.Options{Got: j.got, Profile: j.profile, Predicted: reference.Outputs, Allowed: allowed}
	j.run.report.Outputs, err = summary.Judge(ctx, j.launch, options)
	return err
}

func (j *kernelJob) judgeDriver(ctx context.Context, reference launch.Result) error {
	report := &j.run.report
	result, err := j.runOnDriver(ctx, j.against, io.Discard, &report.Against)
	if err != nil {
		return err
	}
	for _, param := range j.launch.Writable() {
		j.got[param] = result.Outputs[param]
	}
	if err := j.judge(ctx, reference); err != nil {
		return err
	}
	report.Outputs = summary.Touched(report.Outputs)
	if len(report.Outputs) == 0 {
		return errors.New("nothing was checked, since the kernel writes no image and no buffer")
	}
	return nil
}
