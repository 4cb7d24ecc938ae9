package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/conform/baseline"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/measure"
	"github.com/climage/climage/internal/conform/recorded"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/conform/verify"
)

type conformFlags struct {
	driver                                driverFlags
	judge                                 criteriaFlags
	report                                reportFlags
	device, profile, depth, shard, record string
	seed                                  uint64
	list                                  bool
}

func newConform() *cobra.Command {
	var f conformFlags
	cmd := &cobra.Command{
		Use:   "conform [PATTERN...]",
		Short: "Run the conformance suite on a device, and name the cause of each failure",
		Long: `Run the conformance suite on a device, and name the cause of each failure. With no device named,
judge a built-in recording of a real GPU.

An id reads op/type/order/channel_type/variant. A pattern matches whole ids, and * in it matches
anything, slashes too. Ctrl-C ends the run, and keeps the results so far.`,
		Example: `  climage conform
  climage conform --device opencl:pocl --html report.html
  climage conform --device opencl:pocl 'read/2d/R/*' --record run.jsonl.gz
  climage conform --device reference:nvidia-h100 --shard 1/4 --json shard1.json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.device, "device", "", "run on the device `D`: opencl:TEXT, cuda:TEXT, reference or reference:PROFILE")
	flags.StringVar(&f.profile, "profile", "", "run on the reference device with the profile `P`, as --device reference:P does")
	flags.StringVar(&f.depth, "depth", suite.DepthDefault, "the suite's `DEPTH`: default or thorough")
	flags.Uint64Var(&f.seed, "seed", suite.DefaultSeed, "draw the cases' texels and coordinates from the seed `N`")
	flags.StringVar(&f.shard, "shard", "", "run only part `i/n` of the cases, counted from 1")
	flags.StringVar(&f.record, "record", "", "write the cases with their results to `OUT`, compressed if it ends in .gz")
	flags.BoolVar(&f.list, "list", false, "print the ids, and run nothing")
	f.driver.addICD(cmd)
	f.driver.addTimeout(cmd)
	f.judge.addFlags(cmd)
	f.report.addFlags(cmd)
	for _, output := range []string{"record", "json", "junit", "html", "baseline", "write-baseline"} {
		cmd.MarkFlagsMutuallyExclusive("list", output)
	}
	return cmd
}

// trial is the cases of one run, and where they come from.
type trial struct {
	source report.Source
	header cases.Header
	plan   *suite.Plan
	cases  verify.Source
	// known is the baseline that applies unless the flags name one.
	known *baseline.Baseline
}

func (f *conformFlags) run(cmd *cobra.Command, patterns []string) error {
	criteria, err := f.judge.criteria()
	if err != nil {
		return err
	}
	options, err := f.suiteOptions(cmd, patterns)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	if !cmd.Flags().Changed("device") && !cmd.Flags().Changed("profile") {
		t, err := builtInTrial(cmd, options, criteria)
		if err != nil {
			return err
		}
		return f.conduct(ctx, cmd, t, criteria)
	}
	target, err := f.open(ctx, cmd)
	if err != nil {
		return err
	}
	defer target.Close()
	// This ends the case in hand, which closing the device would wait for.
	defer stop()
	plan, err := suite.New(target.Device(), options)
	if err != nil {
		return err
	}
	source := target.Source(options, criteria)
	if !f.list {
		source.Arithmetic = measure.Device(ctx, target)
	}
	header := verify.Header(source, plan)
	header.SetStandard(target.Device())
	return f.conduct(ctx, cmd, trial{source: source, header: header, plan: plan, cases: verify.Live(ctx, target, plan)}, criteria)
}

func (f *conformFlags) suiteOptions(cmd *cobra.Command, patterns []string) (o suite.Options, err error) {
	o.Seed, o.Patterns = f.seed, patterns
	o.Thorough, err = suite.ParseDepth(f.depth)
	if err == nil && cmd.Flags().Changed("shard") {
		o.Shard, err = suite.ParseShard(f.shard)
	}
	return o, err
}

func (f *conformFlags) open(ctx context.Context, cmd *cobra.Command) (*verify.Target, error) {
	selector := f.device
	if cmd.Flags().Changed("profile") {
		if cmd.Flags().Changed("device") && !strings.EqualFold(selector, verify.Reference) {
			return nil, fmt.Errorf("--profile is for the reference device, and --device names %s", selector)
		}
		selector = verify.Reference + ":" + f.profile
	}
	options, err := f.driver.options(cmd)
	if err != nil {
		return nil, err
	}
	return verify.Open(ctx, selector, options)
}

func builtInTrial(cmd *cobra.Command, o suite.Options, criteria verify.Criteria) (trial, error) {
	// Whoever gives these means to run a device, and must not get a pass without one.
	for _, name := range []string{"icd", "timeout", "depth", "seed"} {
		if cmd.Flags().Changed(name) {
			return trial{}, fmt.Errorf("--%s needs --device; without one, conform judges a built-in recording", name)
		}
	}
	ids, errIDs := recorded.IDs()
	r, errOpen := recorded.Open()
	known, errKnown := recorded.Baseline()
	if err := errors.Join(errIDs, errOpen, errKnown); err != nil {
		return trial{}, err
	}
	plan, err := suite.OfIDs(ids, o)
	if err != nil {
		return trial{}, fmt.Errorf("the built-in recording holds a part of the suite, and in it %w", err)
	}
	if criteria.Flags() != nil {
		known.Loosen()
	}
	rerun := append([]string{"climage", "conform"}, criteria.Flags()...)
	source := verify.SourceOf(r.Header)
	source.BuiltIn, source.Rerun = true, rerun
	header := verify.Header(source, plan)
	maps.Insert(header.Extra, maps.All(r.Header.Extra))
	return trial{source, header, plan, verify.Recorded(r, o.Picks), known}, nil
}

func (f *conformFlags) conduct(ctx context.Context, cmd *cobra.Command, t trial, criteria verify.Criteria) error {
	if f.list {
		return listCases(cmd, t.plan)
	}
	ledger, err := f.report.start(cmd, report.Run{Sources: []report.Source{t.source}, Tolerance: criteria.Name(), Suite: t.plan}, t.known, nil)
	if err != nil {
		return err
	}
	defer ledger.Abort()
	recorder, err := verify.NewRecorder(f.record, cmd.OutOrStdout())
	defer recorder.Abort()
	err = errors.Join(err, ledger.CheckBaseline())
	if err != nil {
		return err
	}
	recorder.Begin(t.header)
	f.report.announce(t.source)

	bar := newProgress(cmd.ErrOrStderr(), len(t.plan.Specs))
	stopped := criteria.Stream(ctx, t.cases, func(j verify.Judged) error {
		j.Entry.Line = 0
		ledger.Add(j.Entry, j.Minimal)
		bar.step(ledger.Findings())
		return recorder.Write(j.Case)
	})
	bar.clear()
	if stopped == nil {
		ledger.Settle(t.plan.Selection)
	}
	unrecorded := recorder.Finish(stopped)
	if stopped != nil && unrecorded != nil {
		// The reports of a stopped run keep its cases, and say where the recording went.
		return f.report.finish(ledger, errors.Join(stopped, unrecorded))
	}
	return worsen(f.report.finish(ledger, stopped), unrecorded)
}

func listCases(cmd *cobra.Command, plan *suite.Plan) error {
	if len(plan.Specs) == 0 {
		return errors.New("there are no cases")
	}
	var ids strings.Builder
	for _, spec := range plan.Specs {
		ids.WriteString(spec.ID + "\n")
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), &ids)
	return err
}
