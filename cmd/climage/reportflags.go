package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/baseline"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/verify"
)

// reportFlags are the flags of every command that ends in a report.
type reportFlags struct {
	reports  reports
	outputs  verify.Outputs
	baseline string
	verbose  bool
	limit    sizeLimit
	// out takes the text. It is standard error if a file has standard output.
	out io.Writer
}

func (f *reportFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.reports.addFlags(cmd, fmt.Sprintf(`{"climage_report":%d,"cases":[],"sources":[],"findings":0,"counts":{},"groups":[]}`, report.Version))
	flags.StringVar(&f.baseline, "baseline", "", "fail only on changes from the baseline `FILE`")
	flags.StringVar(&f.outputs.Baseline, "write-baseline", "", "write this run's verdicts to `OUT` as a baseline")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "explain every group of failures, and name every failing case")
	f.limit.addFlag(cmd, "max-report-mib", report.DefaultMaxBytes, "refuse to read a baseline or a report of more than `N` MiB")
}

// start opens a ledger. fallback is the baseline if the flags name none, and inputs are files that must stay as they are.
func (f *reportFlags) start(cmd *cobra.Command, run report.Run, fallback *baseline.Baseline, inputs []string) (*verify.Ledger, error) {
	out, err := f.reports.start(cmd, inputs...)
	if err != nil {
		return nil, err
	}
	f.out = out
	known, err := verify.LoadBaseline(f.baseline, f.limit.bytes())
	if err != nil {
		return nil, f.limit.hint(err)
	}
	if known == nil {
		known = fallback
	}
	f.outputs.JSON = f.reports.json.path
	f.outputs.JUnit = f.reports.junit.path
	f.outputs.HTML = f.reports.html.path
	f.outputs.Stdout = cmd.OutOrStdout()
	ledger, err := verify.Start(run, known, f.outputs)
	if err == nil {
		ledger.Keep = ledger.Keep || f.verbose
	}
	return ledger, err
}

// announce names a source as soon as it is known, since its cases may take a while.
func (f *reportFlags) announce(source report.Source) {
	fmt.Fprintln(f.out, text.Printable(source.String()))
}

// finish writes the files and the text, and returns what the command ends with.
func (f *reportFlags) finish(ledger *verify.Ledger, stopped error) error {
	unwritten := ledger.Finish(stopped)
	outcome := ledger.Err()
	if outcome == nil && ledger.Findings() > 0 {
		outcome = errFindings
	}
	f.reports.wrote(outcome)
	if ledger.Total() > 0 {
		unwritten = errors.Join(unwritten, ledger.WriteText(f.out, f.verbose))
	}
	return worsen(outcome, unwritten)
}
