package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/repro"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/driver"
)

type reproFlags struct {
	driverFlags
	caseFiles
	device, output, tolerance string
	seed                      uint64
	whole                     bool
}

func newRepro() *cobra.Command {
	var f reproFlags
	cmd := &cobra.Command{
		Use:   "repro [FILE] ID",
		Short: "Write a failing case as a stand-alone C program, for a driver's bug tracker",
		Long: `Write a failing case as a stand-alone C program, for a driver's bug tracker.

The case comes from a case file or a recording or, with no FILE, from the suite of --device. An ID with a *
in it takes the first failing case that matches. A read or a write is cut down to one failing access.

The program needs only an OpenCL loader. It prints what it got and what it wanted, and exits with 0 if the
result is right, 1 if the fault shows and 2 if it could not try.`,
		Example: `  climage repro --device opencl:pocl 'read/2d/R/FLOAT/*' -o repro.c
  climage repro run.jsonl.gz my-case -o repro.c
  cc -o repro repro.c -lOpenCL && ./repro pocl`,
		Args: cobra.RangeArgs(1, 2),
		RunE: f.run,
	}
	f.addICD(cmd)
	f.addTimeout(cmd)
	f.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.device, "device", "", "run the case on `D`, such as opencl:pocl, in place of judging what FILE holds")
	flags.StringVarP(&f.output, "output", "o", standardStream, "write the program to `OUT`")
	flags.StringVar(&f.tolerance, "tolerance", judge.Default().Name, "what the program allows where the specification sets no bound, by `NAME`")
	flags.Uint64Var(&f.seed, "seed", suite.DefaultSeed, "the seed `N` of the suite that the case is from")
	flags.BoolVar(&f.whole, "all", false, "keep every access of a read or a write")
	return cmd
}

func (f *reproFlags) run(cmd *cobra.Command, args []string) error {
	tolerance, err := judge.ParseTolerance(f.tolerance)
	if err != nil {
		return err
	}
	if err := spareInputs("output", f.output, args[:len(args)-1]...); err != nil {
		return err
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	finder := repro.Finder{Tolerance: tolerance, Whole: f.whole}
	switch {
	case f.device != "" || len(f.icds) > 0:
		device, err := driver.Open(ctx, cmp.Or(f.device, driver.OpenCL+":"), options)
		if err != nil {
			return err
		}
		defer device.Close()
		finder.Runner = device
	case len(args) == 1:
		return errors.New("a case of the suite depends on its device: give --device, or a FILE before the id")
	}
	found, header, err := f.find(ctx, cmd, finder, args)
	if err != nil {
		return err
	}
	return f.write(cmd, finder, found, header)
}

func (f *reproFlags) find(ctx context.Context, cmd *cobra.Command, finder repro.Finder, args []string) (found repro.Found, h cases.Header, err error) {
	if len(args) == 1 {
		found, err = finder.InSuite(ctx, args[0], f.seed)
		return found, h, err
	}
	err = f.read(cmd, args[0], func(r *cases.Reader) (err error) {
		h = r.Header
		found, err = finder.Find(ctx, args[1], r.All())
		return err
	})
	return found, h, err
}

func (f *reproFlags) write(cmd *cobra.Command, finder repro.Finder, found repro.Found, h cases.Header) error {
	var device *cases.Device
	if finder.Runner != nil {
		device = new(finder.Runner.Device())
		h.Device, h.Driver = strings.TrimSpace(device.Platform+" "+device.Name), device.Driver
	}
	name := report.Source{Device: h.Device, Driver: h.Driver}.String()
	if standard := found.Case.Standard.String(); standard != "" {
		name += " (" + standard + ")"
	}
	program, err := repro.Program(found.Case, device, finder.Tolerance, found.Notes(name))
	if err != nil {
		return fmt.Errorf("case %s: %w", text.Quote(found.Case.ID), err)
	}
	if verdict := found.Result.Verdict; verdict != "" && !verdict.Fails() {
		cmd.PrintErrf("climage: warning: %s does not fail; its verdict is %s\n", text.Quote(found.Case.ID), verdict)
	}
	return writeOutput(cmd, f.output, func(w io.Writer) error {
		_, err := w.Write(program)
		return err
	})
}
