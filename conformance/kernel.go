package conformance

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/launch"
)

// ErrNoDevice is wrapped by the error for a device that is not installed. A test may skip on it.
var ErrNoDevice = driver.ErrNoDevice

// A Kernel is a function of your own in OpenCL C, to be run on the reference device or on a real driver.
// A driver is loaded in a child process, so its crash or hang is an error like any other. That process is
// the running program started again; it needs no TestMain.
type Kernel struct {
	// Device is "reference", "reference:PROFILE", or "opencl:TEXT" for the device whose platform or device name
	// holds TEXT in any letter case. If it is empty, there must be exactly one OpenCL device.
	Device string
	// ICD, if set, is a driver to load in place of the registered ones: a library or an .icd file.
	ICD string

	// Source is the program, Name the kernel in it, and Options is passed to the compiler.
	Source, Name, Options string
	// Global has one to three sizes. Local has as many, or none to let the driver choose.
	Global, Local []int

	// Timeout limits the build, and then the run. 0 means 30 seconds.
	Timeout time.Duration
	// Output, if set, gets what the kernel and the driver print.
	Output io.Writer

	// Allow lists the rules that the reference device's sanitizer is to keep quiet about.
	Allow []device.Rule
}

// A BuildError is a source that the compiler refused.
type BuildError struct {
	// Log is the compiler's own text.
	Log string

	message string
}

// Error returns the log, with OpenCL's error code before it.
func (e *BuildError) Error() string { return e.message }

// Run builds the kernel and runs it once, with one Arg for each parameter. It then updates the images and
// slices that the kernel may have written. The error for a faulty source is a [*BuildError].
//
// On the reference device the sanitizer is on, and its findings are a [*device.Report]. On Oclgrind, what
// that reports about the kernel is an error too. In both cases the images and slices are still updated.
func (k Kernel) Run(ctx context.Context, args ...Arg) error { return k.explain(k.run(ctx, args)) }

// explain gives an error its public form.
func (k Kernel) explain(err error) error {
	if refused, ok := errors.AsType[*clc.Error](err); ok && refused.Code == device.ErrBuildProgramFailure {
		err = &driver.BuildError{Code: refused.Code, Log: refused.Log}
	}
	if refused, ok := errors.AsType[*driver.BuildError](err); ok {
		err = &BuildError{Log: refused.Log, message: refused.Error()}
	}
	if err != nil {
		return fmt.Errorf("kernel %q: %w", k.Name, err)
	}
	return nil
}

func checkArgs(args []Arg) error {
	for i, arg := range args {
		if arg.pass == nil {
			return fmt.Errorf("argument %d is the zero Arg", i)
		}
	}
	return nil
}

func (k Kernel) run(ctx context.Context, args []Arg) error {
	if err := checkArgs(args); err != nil {
		return err
	}
	name, isReference := launch.ReferenceProfile(k.Device)
	if !isReference {
		return k.runOnDriver(ctx, args)
	}
	if k.ICD != "" {
		return errors.New("an OpenCL driver is named, and the reference device does not use one")
	}
	profile, err := device.LookupProfile(name)
	if err != nil {
		return err
	}
	l, err := k.launch(launch.TargetOf(profile), args)
	if err != nil {
		return err
	}
	result, err := k.runOnReference(ctx, l, profile)
	return errors.Join(err, update(l, result.Outputs))
}

// update copies what a launch left into the caller's memory, in the order of the parameters.
func update(l *launch.Launch, outputs map[int]*launch.Memory) (err error) {
	for _, param := range l.Writable() {
		switch m, left := l.Args[param].Memory, outputs[param]; {
		case left == nil:
		case m.Image != nil:
			err = cmp.Or(err, image.Copy(m.Image, left.Image))
		default:
			copy(m.Buffer, left.Buffer)
		}
	}
	return err
}

// compile builds the kernel with this module's compiler.
func (k Kernel) compile(target clc.Target) (*launch.Launch, error) {
	program, err := clc.Build(clc.Source{Name: "Source", Text: k.Source, Options: k.Options}, target)
	if errors.Is(err, device.ErrInvalidBuildOptions) {
		return nil, &driver.BuildError{Code: device.ErrInvalidBuildOptions, Log: clc.LogOf(err)}
	}
	if err != nil {
		return nil, err
	}
	kernel, err := program.Kernel(k.Name)
	return &launch.Launch{Program: program, Kernel: kernel, Global: k.Global, Local: k.Local}, err
}

// launch returns the kernel with arguments that suit its parameters. They share the caller's memory.
func (k Kernel) launch(target clc.Target, args []Arg) (*launch.Launch, error) {
	l, err := k.compile(target)
	if err != nil {
		return nil, err
	}
	if len(args) != len(l.Kernel.Params) {
		return nil, fmt.Errorf("the kernel takes %d arguments, and was given %d", len(l.Kernel.Params), len(args))
	}
	for i, p := range l.Kernel.Params {
		if args[i].invalid != nil {
			return nil, fmt.Errorf("argument %d: %w", i, args[i].invalid)
		}
		if err := args[i].check(p); err != nil {
			return nil, parameterError(i, p, err)
		}
		plain := args[i].plain
		// As on a driver, each argument is an object of its own.
		if plain.Memory != nil {
			plain.Memory = new(*plain.Memory)
		}
		l.Args = append(l.Args, plain)
	}
	return l, nil
}

func parameterError(index int, p clc.Param, err error) error {
	return fmt.Errorf("argument %d (%s %s) %w", index, p.TypeName, p.Name, err)
}

// runOnReference returns what the kernel may have written, also with findings.
func (k Kernel) runOnReference(ctx context.Context, l *launch.Launch, profile device.Profile) (launch.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(k.Timeout, driver.DefaultTimeout))
	defer cancel()
	options := []device.Option{device.WithProfile(profile), device.WithoutRules(k.Allow...), device.WithPrintf(cmp.Or(k.Output, io.Discard))}
	result, err := l.OnReference(ctx, options, l.Writable()...)
	if len(result.Findings) > 0 {
		err = errors.Join(err, &device.Report{Findings: result.Findings})
	}
	return result, err
}

func (k Kernel) open(ctx context.Context, output io.Writer) (*driver.Device, error) {
	options := driver.Options{Timeout: k.Timeout, Output: output}
	if k.ICD != "" {
		options.ICDs = []string{k.ICD}
	}
	return driver.Open(ctx, cmp.Or(k.Device, driver.OpenCL+":"), options)
}

func (k Kernel) runOnDriver(ctx context.Context, args []Arg) error {
	printed := &transcript{to: cmp.Or(k.Output, io.Discard)}
	d, err := k.open(ctx, printed)
	if err != nil {
		return err
	}
	err = k.runJob(ctx, d, args)
	// All that the driver printed has arrived once its process has ended.
	d.Close()
	if strings.Contains(d.Info().FullName(), "Oclgrind") {
		err = errors.Join(err, printed.oclgrindReports(k.Name))
	}
	return err
}

func (k Kernel) runJob(ctx context.Context, d *driver.Device, args []Arg) error {
	if err := k.checkNumbers(d, args); err != nil {
		return err
	}
	kernel := driver.Kernel{Source: k.Source, Name: k.Name, Options: k.Options, Global: k.Global, Local: k.Local}
	for _, arg := range args {
		kernel.Args = append(kernel.Args, arg.pass)
	}
	job, err := d.Prepare(ctx, kernel)
	if err != nil {
		return err
	}
	if _, err := job.Run(ctx); err != nil {
		return err
	}
	return job.Fetch(ctx)
}

// checkNumbers sees through typedefs, which a driver only names. What does not compile here is left to the driver.
func (k Kernel) checkNumbers(d *driver.Device, args []Arg) error {
	l, _ := k.compile(clc.TargetOf(d.Device().Extensions, device.Reference().Languages, true))
	if l == nil || l.Kernel == nil || len(l.Kernel.Params) != len(args) {
		return nil
	}
	for i, p := range l.Kernel.Params {
		if err := args[i].checkNumbers(p); err != nil {
			return parameterError(i, p, err)
		}
	}
	return nil
}

// transcript passes on what a driver prints, and keeps the start of it.
type transcript struct {
	to   io.Writer
	mu   sync.Mutex
	kept []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	const keptBytes = 1 << 20
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p[:min(len(p), keptBytes-len(t.kept))]...)
	return t.to.Write(p)
}

// oclgrindReports returns the first of Oclgrind's reports, which are paragraphs that name the kernel.
func (t *transcript) oclgrindReports(kernel string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	reports := slices.DeleteFunc(bytes.Split(t.kept, []byte("\n\n")), func(paragraph []byte) bool {
		return !bytes.Contains(paragraph, []byte("\n\tKernel: "+kernel+"\n"))
	})
	if len(reports) == 0 {
		return nil
	}
	return fmt.Errorf("got %s from Oclgrind, starting with:\n%s", text.Count(len(reports), "report"), text.PrintableLines(string(bytes.TrimSpace(reports[0]))))
}
