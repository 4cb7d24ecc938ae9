package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/changes"
	"github.com/climage/climage/internal/report"
	"github.com/climage/climage/internal/suite"
	"github.com/climage/climage/internal/text"
	"github.com/climage/climage/internal/verify"
)

type compareFlags struct {
	files   caseFiles
	judge   criteriaFlags
	only    suite.Selection
	json    string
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
	cmd.Flags().StringVar(&f.json, "json", "", "write the changes as JSON to `OUT`; - is standard output")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "name every case that changed")
	f.files.addFlags(cmd)
	f.judge.addFlags(cmd)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, paths []string) error {
	switch {
	case len(paths) != 2:
		return fmt.Errorf("compare takes two recordings, OLD and NEW, and was given %s", text.Count(len(paths), "file"))
	case f.json != standardStream && slices.ContainsFunc(paths, func(path string) bool { return samePath(path, f.json) }):
		return fmt.Errorf("--json would replace %s, which is being read", f.json)
	}
	c, err := f.compare(cmd, paths[0], paths[1])
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if f.json == standardStream {
		out = cmd.ErrOrStderr()
	}
	if err = c.WriteText(out, f.verbose); f.json != "" {
		err = errors.Join(err, writeOutput(cmd, f.json, c.WriteJSON))
	}
	if err == nil && len(c.Changes) > 0 {
		return errFindings
	}
	return err
}

func (f *compareFlags) compare(cmd *cobra.Command, oldPath, newPath string) (*changes.Comparison, error) {
	criteria, err := f.judge.criteria()
	if err != nil {
		return nil, err
	}
	c, unmatched := changes.New(criteria), suite.NewUnmatched(f.only.Patterns)
	read := func(path string, source *report.Source, add func(verify.Judged)) error {
		return f.files.read(cmd, path, func(r *cases.Reader) error {
			*source = report.Source{File: path, Device: r.Header.Device, Driver: r.Header.Driver}
			return criteria.Stream(cmd.Context(), verify.Recorded(r, f.only.Picks), func(j verify.Judged) error {
				unmatched.See(j.Entry.ID)
				add(j)
				return nil
			})
		})
	}
	if err := read(oldPath, &c.Old, c.AddOld); err != nil {
		return nil, err
	}
	if err := read(newPath, &c.New, c.AddNew); err != nil {
		return nil, err
	}
	if err := unmatched.Err(); err != nil {
		return nil, err
	}
	return c, c.Finish()
}
