// Package against runs each launch of a program on a real driver too, from the same inputs, and
// judges what the driver leaves. The program goes on with the reference's results.
package against

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/kerneljudge"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/driver/child"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/summary"
	"github.com/climage/climage/internal/platform"
	"github.com/climage/climage/internal/platform/report"
)

// Options say what is judged, and where bad launches go.
type Options struct {
	Profile device.Profile
	Allowed []device.Rule
	Kernels platform.Patterns
	// Folder is made when the first launch is saved.
	Folder string
	// Flags end each replay line. DriverFlags, which name the driver, follow them if it left no output.
	Flags, DriverFlags []string
}

// Judge holds one driver to the reference.
type Judge struct {
	driver  *driver.Device
	options Options
	log     *report.Log

	// mu lets one launch at a time use the driver, so that a crash costs no other.
	mu       sync.Mutex
	verdicts report.Against
}

// New returns a judge of a driver, which stays the caller's to close.
func New(d *driver.Device, options Options, log *report.Log) *Judge {
	return &Judge{driver: d, options: options, log: log, verdicts: report.Against{Device: d.Info().String(), Kernels: []*report.Verdict{}}}
}

// Verdicts returns the results, once the last launch has ended.
func (j *Judge) Verdicts() *report.Against { return &j.verdicts }

// Observe is a [platform.Observer].
func (j *Judge) Observe(ctx context.Context, l *platform.Launch, run func() error) error {
	if !j.options.Kernels.Match(l.Kernel.Name) {
		return run()
	}
	inputs, snapshotErr := snapshot(l, j.options.Profile.Kernels)
	if err := run(); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	verdict := j.verdicts.Of(l.Kernel.Name)
	err := snapshotErr
	if err == nil {
		err = j.judge(ctx, l, inputs, verdict)
	}
	if err != nil {
		verdict.LeaveUnchecked(err.Error())
	}
	return nil
}

// judge adds a launch to its kernel's verdict, or returns why it cannot be checked.
func (j *Judge) judge(ctx context.Context, l *platform.Launch, inputs *launch.Launch, verdict *report.Verdict) error {
	result, err := inputs.OnDriver(ctx, j.driver)
	// An earlier launch that wrote out of range may have spoiled the driver's process, which is new now.
	if died(err) && j.log.HasFindings() {
		result, err = inputs.OnDriver(ctx, j.driver)
	}
	if died(err) {
		return j.judgeDeath(ctx, l, inputs, verdict, err)
	}
	if err != nil {
		return err
	}
	options := kerneljudge.Options{
		Got: map[int]*launch.Memory{}, Predicted: map[int]*launch.Memory{}, Profile: j.options.Profile, Allowed: j.options.Allowed,
	}
	for _, param := range inputs.Writable() {
		options.Got[param] = result.Outputs[param]
		options.Predicted[param], err = contentsOf(l.Args[param])
		if err != nil {
			return err
		}
	}
	outputs, err := summary.Judge(ctx, inputs, options)
	if err != nil {
		return err
	}
	outputs = summary.Touched(outputs)
	if failed := verdict.Add(outputs); failed {
		j.keep(l, inputs, verdict, &report.BadLaunch{Outputs: outputs}, options.Got)
	}
	return nil
}

// died is false for a timeout, since a busy machine can make a sound driver slow.
func died(err error) bool {
	failure, ended := errors.AsType[*child.Failure](err)
	return ended && !failure.TimedOut
}

// judgeDeath holds a crash against the driver, unless the kernel did what OpenCL leaves undefined.
func (j *Judge) judgeDeath(ctx context.Context, l *platform.Launch, inputs *launch.Launch, verdict *report.Verdict, death error) error {
	sanitized, err := inputs.OnReference(ctx, []device.Option{
		device.WithProfile(j.options.Profile), device.WithoutRules(j.options.Allowed...), device.WithPrintf(io.Discard),
	})
	if err != nil {
		return err
	}
	if len(sanitized.Findings) > 0 {
		return fmt.Errorf("the driver crashed, which it may, since launch %d breaks %w", l.Number, sanitized.Findings[0].Rule)
	}
	verdict.Crashed++
	j.keep(l, inputs, verdict, &report.BadLaunch{Crash: death.Error()}, nil)
	return nil
}

// keep saves a bad launch if it is its kernel's first. got is nil after a crash.
func (j *Judge) keep(l *platform.Launch, inputs *launch.Launch, verdict *report.Verdict, bad *report.BadLaunch, got map[int]*launch.Memory) {
	if verdict.FirstBad != nil {
		return
	}
	bad.Number = l.Number
	verdict.FirstBad = bad
	folder := filepath.Join(j.options.Folder, l.FileName())
	if strings.HasPrefix(folder, "-") {
		folder = "./" + folder
	}
	flags := j.options.Flags
	if got == nil {
		flags = slices.Concat(flags, j.options.DriverFlags)
	}
	words, err := inputs.Save(folder, judgedOf(inputs, got, bad.Outputs), flags...)
	if err != nil {
		j.log.Trouble(fmt.Sprintf("saving launch %d of kernel %s: %v", l.Number, l.Kernel.Name, err))
		return
	}
	bad.Folder, bad.Replay = folder, text.ShellLine(words)
}

// judgedOf leaves out of got what the kernel may write but does not.
func judgedOf(l *launch.Launch, got map[int]*launch.Memory, outputs []*summary.Output) map[int]*launch.Memory {
	judged := map[int]*launch.Memory{}
	for _, o := range outputs {
		if param, err := l.Param(o.Name); err == nil {
			judged[param] = got[param]
		}
	}
	return judged
}
