package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/launch/summary"
	"github.com/climage/climage/internal/platform"
	"github.com/climage/climage/internal/platform/against"
	"github.com/climage/climage/internal/platform/dump"
	"github.com/climage/climage/internal/platform/report"
	"github.com/climage/climage/internal/platform/session"
)

type runCommand struct {
	profile    profileFlag
	sanitizer  sanitizerFlags
	reports    reports
	strict     bool
	paddedMaps bool
	timeout    time.Duration
	memoryMiB  int64
	dump       string
	kernels    []string
	against    string
	replays    string
	driver     driverFlags
}

func newRun() *cobra.Command {
	var r runCommand
	cmd := &cobra.Command{
		Use:   "run [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run an unmodified OpenCL program on the reference device",
		Long: `Run starts a program so that it, and every process that it starts, sees one OpenCL platform: climage.
It needs no GPU and no driver. When the program ends, the sanitizer's findings go to standard error.

The exit status is the program's own if that is not 0. A program that ran no kernel and no image command does not pass.`,
		Example: `  climage run -- pytest tests/
  climage run --profile nvidia-h100 --junit opencl.xml -- ./my-tests
  climage run --dump images/ --kernels 'blur*' -- ./my-program in.png
  climage run --against opencl:nvidia -- darktable-cli in.png out.tif`,
		RunE: r.run,
	}
	flags := cmd.Flags()
	// What follows the program's name is the program's.
	flags.SetInterspersed(false)
	r.profile.addFlags(cmd)
	r.sanitizer.addFlags(cmd)
	r.reports.addFlags(cmd, fmt.Sprintf(`{"climage_run":%d,"exit_code":null,"launches":0,"findings":[]}`, report.Version))
	flags.BoolVar(&r.strict, "strict", false, "fail if any OpenCL call returned an error")
	flags.BoolVar(&r.paddedMaps, "padded-maps", false, "give mapped images padded rows, as GPUs do")
	flags.DurationVar(&r.timeout, "timeout", 0, "stop a kernel that runs longer than this")
	flags.Int64Var(&r.memoryMiB, "memory-mib", 0, "give the device at most `N` MiB, and one object a quarter of that")
	flags.StringVar(&r.dump, "dump", "", "save the images that each launch wrote in `DIR`")
	flags.StringVar(&r.against, "against", "", "run each launch on the real driver `D` as well, such as opencl:nvidia, and judge what it writes")
	r.driver.addICD(cmd)
	flags.StringVar(&r.replays, "replays", "climage-replays", "save in `DIR` the first launch of each kernel that the driver gets wrong")
	flags.StringSliceVar(&r.kernels, "kernels", nil, "dump or judge only the kernels whose names match `PATTERN`, with * and ?; may be repeated")
	return cmd
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	options, err := r.options(cmd, args)
	if err != nil {
		return err
	}
	if _, err := r.reports.start(cmd, args...); err != nil {
		return err
	}
	program := programOf(cmd, args)
	log := report.NewLog(program.Stderr)
	var dumps *dump.Folder
	if r.dump != "" {
		dumps, err = dump.Open(r.dump, r.kernels, log)
		if err != nil {
			return fmt.Errorf("--dump: %w", err)
		}
		options.Observers = append(options.Observers, dumps.Observe)
	}
	var verdicts *report.Against
	if r.against != "" {
		d, err := driver.Open(cmd.Context(), r.against, driver.Options{ICDs: r.driver.icds, Timeout: cmp.Or(r.timeout, driverTimeout), Notify: log.Note})
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		defer d.Close()
		judge := against.New(d, r.judging(options), log)
		verdicts = judge.Verdicts()
		options.Observers = append(options.Observers, judge.Observe)
	}
	outcome, err := runProgram(cmd, program, platform.New(options, log))
	if err != nil {
		return err
	}
	logLeftovers(log, outcome)
	if dumps != nil && dumps.Saved() == 0 {
		log.Trouble("--dump saved nothing, since no kernel that it is for was given an image to write")
	}
	result := log.Report()
	result.Command, result.Profile, result.Sanitizer, result.Strict = args, options.Profile.Name, !options.NoSanitizer, r.strict
	result.ExitCode, result.Signal, result.Against = outcome.Code, outcome.Signal, verdicts
	if dumps != nil {
		result.Dumped = dumps.Saved()
	}
	// A closed standard error must not cost the files or the verdict.
	_ = result.WriteText(program.Stderr)
	return r.reports.finish(cmd, reportWriters{result.WriteJSON, result.WriteJUnit, result.WriteHTML}, endOfRun(result))
}

func (r *runCommand) options(cmd *cobra.Command, args []string) (platform.Options, error) {
	const mib, largestShare, widestTexel = 1 << 20, 4, 16
	profile, profileErr := r.profile.profile()
	allowed, extra, rulesErr := r.sanitizer.rules()
	flags := cmd.Flags()
	err := errors.Join(session.Supported(), profileErr, rulesErr, platform.Patterns(r.kernels).Validate())
	switch {
	case err != nil:
	case len(args) == 0:
		err = errors.New("name the program to run, as in: climage run -- pytest tests/")
	case r.timeout < 0 || r.memoryMiB < 0:
		err = errors.New("--timeout and --memory-mib cannot be negative")
	case flags.Changed("dump") && r.dump == "":
		err = errors.New("--dump is empty; it takes a folder")
	case r.against == "" && (flags.Changed("against") || flags.Changed("icd") || flags.Changed("replays")):
		err = errors.New("--against must name a driver, such as opencl:nvidia; --icd and --replays are for that")
	case len(r.kernels) > 0 && r.dump == "" && r.against == "":
		err = errors.New("--kernels picks kernels for --dump and --against, and neither is given")
	}
	if limits := &profile.Limits; r.memoryMiB > 0 && r.memoryMiB/largestShare < limits.AllocBytes/mib {
		limits.AllocBytes = r.memoryMiB * mib / largestShare
		limits.BufferWidth = min(limits.BufferWidth, int(limits.AllocBytes/widestTexel))
	}
	return platform.Options{
		Profile: profile, Version: version(), NoSanitizer: r.sanitizer.off, Allowed: allowed, Extra: extra,
		PaddedMaps: r.paddedMaps, Timeout: r.timeout,
	}, err
}

// driverTimeout leaves a real driver's compiler the time that a large program takes on a busy machine.
const driverTimeout = 5 * time.Minute

func (r *runCommand) judging(options platform.Options) against.Options {
	judging := against.Options{
		Profile: options.Profile, Allowed: options.Allowed, Kernels: r.kernels, Folder: r.replays, DriverFlags: []string{"--against", r.against},
	}
	if options.Profile.Name != device.Reference().Name {
		judging.Flags = []string{"--profile", r.profile.name}
	}
	for _, rule := range r.sanitizer.allowed {
		judging.Flags = append(judging.Flags, "--allow", rule)
	}
	for _, icd := range r.driver.icds {
		judging.DriverFlags = append(judging.DriverFlags, "--icd", icd)
	}
	return judging
}

// programOf gives the program the command's own streams, so that a terminal stays one.
func programOf(cmd *cobra.Command, args []string) session.Program {
	program := session.Program{Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
	if watched, ok := program.Stdout.(*watchedWriter); ok {
		program.Stdout = watched.Writer
	}
	if _, isFile := program.Stderr.(*os.File); !isFile {
		program.Stderr = &sharedWriter{to: program.Stderr}
	}
	return program
}

// sharedWriter lets the program and the log write to one stream.
type sharedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}

// runProgram leaves it to the program what a signal does, so that there is a report in any case.
func runProgram(cmd *cobra.Command, program session.Program, server session.Server) (session.Outcome, error) {
	signals := make(chan os.Signal, 16)
	pass := func(s os.Signal) { signals <- s }
	signalHandler.Store(&pass)
	defer signalHandler.Store(nil)
	signal.Notify(signals, session.MoreSignals...)
	defer signal.Stop(signals)
	program.Signals = signals
	return session.Run(cmd.Context(), program, server)
}

func logLeftovers(log *report.Log, outcome session.Outcome) {
	if outcome.CutOff {
		log.Trouble("the program left a process behind that was still using the platform, and that was ended")
	} else if outcome.Ended > 0 {
		log.Note(fmt.Sprintf("the program left processes running, and %d had to be ended", outcome.Ended))
	}
}

func endOfRun(result *report.Report) error {
	switch {
	case result.ExitCode != 0:
		return exitStatus(result.ExitCode)
	case result.Status() == summary.Fail:
		return errFindings
	case result.Status() == summary.Error:
		return exitStatus(exitTrouble)
	}
	return nil
}
