// Command bench times the same work on climage and on every OpenCL driver that it finds.
// docs/performance.md describes the workloads and the method.
//
//	go run ./bench [--json OUT] [--icd DRIVER]... [--match TEXT]
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
)

// The limits on --size. At the largest, one workload takes 1 GiB for each engine.
const smallestSize, largestSize = 32, 4096

type options struct {
	json         string
	icds, match  []string
	size, rounds int
	noDrivers    bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := newCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func newCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:           "bench",
		Short:         "Time climage against the installed OpenCL drivers",
		Example:       "  go run ./bench --json bench.json\n  go run ./bench --match bilinear --icd /path/to/driver.icd",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), o, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.json, "json", "", "write the figures as JSON to this `file`, or - for standard output")
	f.StringArrayVar(&o.icds, "icd", nil, "also time this unregistered `driver`: a library, an .icd file or a folder of those")
	f.StringArrayVar(&o.match, "match", nil, "run only the workloads whose name holds this `text`")
	f.IntVar(&o.size, "size", 2048, "the width and height of the images and of the grid of reads")
	f.IntVar(&o.rounds, "rounds", 7, "how many times each engine runs each workload")
	f.BoolVar(&o.noDrivers, "no-drivers", false, "leave out the registered drivers")
	return cmd
}

func run(ctx context.Context, o options, stdout, stderr io.Writer) error {
	chosen, err := o.workloads()
	if err != nil {
		return err
	}
	// A folder that is missing should not cost a whole run.
	if _, err := os.Stat(filepath.Dir(o.json)); err != nil {
		return fmt.Errorf("--json %s: %w", text.Quote(o.json), err)
	}
	drivers, err := openDrivers(ctx, o, stderr)
	defer closeDrivers(drivers)
	if err != nil {
		return err
	}
	table := stdout
	if o.json == "-" {
		table = stderr
	}
	r := newReport(o, drivers)
	r.printHeading(table)
	for _, w := range chosen {
		rows, left, err := measure(ctx, w, o, drivers)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		printWorkload(table, w, rows, left)
		r.Rows, r.LeftOut = append(r.Rows, rows...), append(r.LeftOut, left...)
	}
	r.printSummary(table)
	return r.save(o.json, stdout)
}

// workloads checks the options, and returns the workloads that they choose.
func (o options) workloads() ([]workload, error) {
	if o.size < smallestSize || o.size > largestSize {
		return nil, fmt.Errorf("--size %d is outside %d to %d", o.size, smallestSize, largestSize)
	}
	if o.rounds < 1 {
		return nil, errors.New("--rounds must be at least 1")
	}
	all := allWorkloads()
	matches := func(w workload, part string) bool { return strings.Contains(w.name, strings.ToLower(part)) }
	for _, part := range o.match {
		if !slices.ContainsFunc(all, func(w workload) bool { return matches(w, part) }) {
			var names []string
			for _, w := range all {
				names = append(names, w.name)
			}
			return nil, fmt.Errorf("no workload's name holds %s; the workloads are %s", text.Quote(part), text.List(names))
		}
	}
	return slices.DeleteFunc(all, func(w workload) bool {
		return o.match != nil && !slices.ContainsFunc(o.match, func(part string) bool { return matches(w, part) })
	}), nil
}

// families returns the workloads that each have a table in the summary.
func families() [][]workload {
	return [][]workload{openCLWorkloads(), readWorkloads(), transferWorkloads(), goKernelWorkloads(), {judgeWorkload(), diffWorkload()}}
}

func allWorkloads() []workload { return slices.Concat(append(families(), overheadWorkloads())...) }
