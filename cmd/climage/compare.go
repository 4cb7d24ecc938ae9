package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/compare"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/conform/verify"
)

type compareFlags struct {
	files   caseFiles
	judge   criteriaFlags
	only    suite.Selection
	reports reports
	verbose bool
}

func newCompare() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two recordings of one suite",
		Long: `Show what changed between two recordings of one suite: the cases that broke, were fixed, are no
longer checked, or give other results. Exit status 1 means that something changed, for better or worse.`,
		Example: `  climage compare before.jsonl.gz after.jsonl.gz`,
		RunE:    f.run,
	}
	cmd.Flags().StringArrayVar(&f.only.Patterns, "match", nil, "compare only the ids that match `PATTERN`; may be repeated")
	f.reports.addJSONFlag(cmd, fmt.Sprintf(`{"climage_compare":%d}`, compare.Version), "write the changes as JSON to `OUT`; - is standard output")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "name every case that changed")
	f.files.addFlags(cmd)
	f.judge.addFlags(cmd)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, paths []string) error {
	if len(paths) != 2 {
		return fmt.Errorf("compare takes two recordings, OLD and NEW, and was given %s", text.Count(len(paths), "file"))
	}
	out, err := f.reports.start(cmd, paths...)
	if err != nil {
		return err
	}
	criteria, err := f.judge.criteria()
	if err != nil {
		return err
	}
	c := compare.New(criteria)
	outcome := f.compare(cmd, c, criteria, paths[0], paths[1])
	if outcome != nil {
		c.Incomplete = outcome.Error()
	} else if err := c.WriteText(out, f.verbose); err != nil {
		return err
	} else if len(c.Changes) > 0 {
		outcome = errFindings
	}
	return f.reports.finish(cmd, reportWriters{json: c.WriteJSON}, outcome)
}

func (f *compareFlags) compare(cmd *cobra.Command, c *compare.Comparison, criteria verify.Criteria, oldPath, newPath string) error {
	unmatched := suite.NewUnmatched(f.only.Patterns)
	read := func(path string, source *report.Source, add func(verify.Judged)) error {
		return f.files.read(cmd, path, func(r *cases.Reader) error {
			*source = report.Source{File: path, Device: r.Header.Device, Driver: r.Header.Driver, Standard: r.Standard.String()}
			return criteria.Stream(cmd.Context(), verify.Recorded(r, f.only.Picks), func(j verify.Judged) error {
				unmatched.See(j.Entry.ID)
				add(j)
				return nil
			})
		})
	}
	if err := read(oldPath, &c.Old, c.AddOld); err != nil {
		return err
	}
	if err := read(newPath, &c.New, c.AddNew); err != nil {
		return err
	}
	if err := unmatched.Err(); err != nil {
		return err
	}
	return c.Finish()
}
