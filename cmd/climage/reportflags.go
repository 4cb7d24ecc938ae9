package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/baseline"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/judge"
	"github.com/climage/climage/internal/report"
	"github.com/climage/climage/internal/text"
	"github.com/climage/climage/internal/verify"
)

// criteriaFlags choose what cases are held to.
type criteriaFlags struct {
	tolerance string
	// exact is nil unless the flag is given, so that an empty name is an error.
	exact *string
}

func (f *criteriaFlags) addFlags(cmd *cobra.Command) {
	addToleranceFlag(cmd, &f.tolerance)
	cmd.Flags().Func("exact", "demand the very bits of the profile `P`, such as nvidia-h100", func(name string) error {
		f.exact = &name
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("exact", "tolerance")
}

func addToleranceFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "tolerance", judge.Default().Name, "the bound `NAME` where the specification sets none: default, cts or strict")
}

func (f *criteriaFlags) criteria() (verify.Criteria, error) {
	if f.exact != nil {
		return verify.Exact(*f.exact)
	}
	tolerance, err := judge.ParseTolerance(f.tolerance)
	return verify.Criteria{Tolerance: tolerance}, err
}

// reportFlags are the flags of every command that ends in a report.
type reportFlags struct {
	outputs  verify.Outputs
	baseline string
	verbose  bool
	limit    sizeLimit
	// out takes the text. It is standard error if a file has standard output.
	out io.Writer
}

func (f *reportFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.outputs.JSON, "json", "", "write the report as JSON to `OUT`; - is standard output")
	flags.StringVar(&f.outputs.JUnit, "junit", "", "write the report as JUnit XML to `OUT`")
	flags.StringVar(&f.outputs.HTML, "html", "", "write the report as one HTML page to `OUT`")
	flags.StringVar(&f.baseline, "baseline", "", "fail only on changes from the baseline `FILE`")
	flags.StringVar(&f.outputs.Baseline, "write-baseline", "", "write this run's verdicts to `OUT` as a baseline")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "explain every group of failures, and name every failing case")
	f.limit.addFlag(cmd, "max-report-mib", report.DefaultMaxBytes, "refuse to read a baseline or a report of more than `N` MiB")
}

// start opens a ledger. fallback is the baseline if the flags name none, and inputs are files that must stay as they are.
func (f *reportFlags) start(cmd *cobra.Command, run report.Run, fallback *baseline.Baseline, inputs []string) (*verify.Ledger, error) {
	var err error
	if f.out, err = checkOutputs(cmd, inputs); err != nil {
		return nil, err
	}
	known, err := verify.LoadBaseline(f.baseline, f.limit.bytes())
	if err != nil {
		return nil, f.limit.hint(err)
	}
	if known == nil {
		known = fallback
	}
	f.outputs.Stdout = cmd.OutOrStdout()
	s, err := verify.Start(run, known, f.outputs)
	if err == nil {
		s.Keep = s.Keep || f.verbose
	}
	return s, err
}

// checkOutputs refuses an output that would replace an input or another output, and returns where the text goes.
func checkOutputs(cmd *cobra.Command, inputs []string) (io.Writer, error) {
	out := cmd.OutOrStdout()
	var written []string
	for _, name := range []string{"baseline", "json", "junit", "html", "heatmap", "record", "write-baseline"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		path := flag.Value.String()
		if path == "" {
			return nil, fmt.Errorf("--%s is empty; it takes a path", name)
		}
		for _, other := range written {
			if renews := other == "baseline" && name == "write-baseline"; !renews && samePath(path, cmd.Flags().Lookup(other).Value.String()) {
				return nil, fmt.Errorf("--%s and --%s both name %s", other, name, path)
			}
		}
		if name != "baseline" {
			if err := spareInputs(name, path, inputs...); err != nil {
				return nil, err
			}
		}
		if (name == "json" || name == "junit" || name == "html" || name == "write-baseline") && holdsData(path) {
			return nil, fmt.Errorf("--%s takes the path to write to, and would replace the cases or the image in %s", name, path)
		}
		if written = append(written, name); path == standardStream {
			out = cmd.ErrOrStderr()
		}
	}
	return out, nil
}

// spareInputs refuses a flag's path if it is among the inputs.
func spareInputs(flag, path string, inputs ...string) error {
	for _, input := range inputs {
		if path != standardStream && input != standardStream && samePath(path, input) {
			return fmt.Errorf("--%s would replace %s, which is being read", flag, input)
		}
	}
	return nil
}

// holdsData reports whether a case file or an image is at path. In `check --json *.jsonl`, which takes the flag
// for a switch, the first recording would be lost.
func holdsData(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if _, err := imagefile.KindOf(path); err == nil {
		return true
	}
	r, err := cases.NewReader(file, path, 16<<20)
	if err != nil {
		return false
	}
	for _, err := range r.All() {
		return err == nil
	}
	return false
}

func samePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}

// announce names a source as soon as it is known, since its cases may take a while.
func (f *reportFlags) announce(source report.Source) {
	fmt.Fprintln(f.out, text.Printable(source.String()))
}

// finish writes the files and the text, and returns what the command ends with.
func (f *reportFlags) finish(s *verify.Ledger, stopped error) error {
	err := s.Finish(stopped)
	if s.Total() > 0 {
		err = errors.Join(err, s.WriteText(f.out, f.verbose))
	}
	if err = errors.Join(s.Err(), err); err == nil && s.Findings() > 0 {
		return errFindings
	}
	return err
}
