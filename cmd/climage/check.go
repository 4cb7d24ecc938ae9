package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/conform/verify"
)

type checkFlags struct {
	files  caseFiles
	judge  criteriaFlags
	report reportFlags
	only   suite.Selection
}

func newCheck() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Judge the results that case files hold",
		Long: `Judge the results that case files hold, and group the failures by cause. - is standard input.

Exit status 2 means that a file is faulty or cut short, or that none of its cases could be checked.`,
		Example: `  climage check run.jsonl.gz
  climage check --json report.json --html report.html run.jsonl.gz
  climage check run.jsonl.gz --match 'read/2d/*' --tolerance cts`,
		RunE: f.run,
	}
	cmd.Flags().StringArrayVar(&f.only.Patterns, "match", nil, "judge only the ids that match `PATTERN`, where * is anything; may be repeated")
	f.files.addFlags(cmd)
	f.judge.addFlags(cmd)
	f.report.addFlags(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name a case file to check, or - for standard input")
	}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			return fmt.Errorf("%s is named twice", path)
		}
	}
	criteria, err := f.judge.criteria()
	if err != nil {
		return err
	}
	ledger, err := f.report.start(cmd, report.Run{Tolerance: criteria.Name()}, nil, paths)
	if err != nil {
		return err
	}
	defer ledger.Abort()
	ctx, stop := interruptible(cmd)
	defer stop()

	c := checker{f, ledger, criteria, suite.NewUnmatched(f.only.Patterns), len(paths) == 1, nil}
	if !c.alone && (f.report.baseline != "" || f.report.outputs.Baseline != "") {
		c.homes = map[string]string{}
	}
	for _, path := range paths {
		if err := f.files.read(cmd, path, func(r *cases.Reader) error { return c.check(ctx, path, r) }); err != nil {
			return f.report.finish(ledger, err)
		}
	}
	if err := c.unmatched.Err(); err != nil {
		return f.report.finish(ledger, err)
	}
	if ledger.Suite != nil {
		ledger.Settle(f.only, ledger.Suite.Selection)
	} else {
		ledger.Settle(f.only)
	}
	if ledger.Suite != nil && f.only.Patterns != nil {
		// So that the report of a part is not merged as that of the whole.
		ledger.Suite.Patterns = f.only.Patterns
	}
	return f.report.finish(ledger, nil)
}

// checker judges the files of one command.
type checker struct {
	*checkFlags
	ledger    *verify.Ledger
	criteria  verify.Criteria
	unmatched *suite.Unmatched
	alone     bool
	// homes gives each id's file, if a baseline needs the ids of several files to differ.
	homes map[string]string
}

func (c checker) check(ctx context.Context, path string, r *cases.Reader) error {
	source := c.source(path, r.Header)
	c.ledger.Sources = append(c.ledger.Sources, source)
	if c.alone {
		c.ledger.Suite = verify.PlanOf(r.Header)
	}
	if err := c.ledger.CheckBaseline(); err != nil {
		return err
	}
	c.report.announce(source)
	checked := false
	err := c.criteria.Stream(ctx, verify.Recorded(r, c.only.Picks), func(j verify.Judged) error {
		j.Entry.File, checked = source.File, checked || j.Entry.Verdict.Checked()
		if err := c.claim(j.Entry.ID, source.File); err != nil {
			return err
		}
		c.unmatched.See(j.Entry.ID)
		c.ledger.Add(j.Entry, j.Minimal)
		return nil
	})
	if err == nil && !checked && !c.alone && c.only.Patterns == nil {
		// The other files must not cover for one that its producer failed to fill.
		return fmt.Errorf("%s: nothing was checked: it has no case with a defined result", source.File)
	}
	return err
}

// claim keeps one file's known failure from excusing another's new one.
func (c checker) claim(id, file string) error {
	if home, taken := c.homes[id]; taken {
		return fmt.Errorf("the id %s is in %s and in %s, which a baseline cannot tell apart; check each file with its own", text.Quote(id), home, file)
	}
	if c.homes != nil {
		c.homes[id] = file
	}
	return nil
}

func (c checker) source(path string, h cases.Header) report.Source {
	source := verify.SourceOf(h)
	source.File = path
	if path == standardStream {
		source.File = "standard input"
	} else if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	source.Rerun = slices.Concat([]string{"climage", "check", path}, c.criteria.Flags(), []string{"--match"})
	source.Repro = c.criteria.Repro(path)
	return source
}
