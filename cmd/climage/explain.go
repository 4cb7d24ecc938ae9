package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/explain"
	"github.com/climage/climage/internal/conform/judge"
)

type explainFlags struct {
	files     caseFiles
	profile   profileFlag
	tolerance string
	index     int
}

func newExplain() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain FILE [ID]",
		Short: "Show one read's taps, weights, permitted range and rule",
		Long: `Show one read or write of a case: its taps and weights, the model's result, the permitted
range, the rule behind it and, if the case holds a device's result, the verdict. - is standard input.

With no ID it takes the first case that fails, or else the first. With no --index it takes the
first access that shows the case's fault, or else the first that differs from the model, or else the first.
Exit status 1 means that what it shows fails.`,
		Example: `  climage explain cases.jsonl
  climage explain run.jsonl.gz read/2d/R/FLOAT/norm-clamp-linear --index 3
  climage explain cases.jsonl ramp --profile nvidia-h100`,
		RunE: f.run,
	}
	cmd.Flags().IntVar(&f.index, "index", 0, "explain the case's read or write `N`, counted from 0")
	addToleranceFlag(cmd, &f.tolerance)
	f.profile.addFlags(cmd)
	f.files.addFlags(cmd)
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 && len(args) != 2 {
		return fmt.Errorf("explain takes a case file and at most one id, not %s", text.Count(len(args), "argument"))
	}
	var o explain.Options
	var err error
	o.Tolerance, err = judge.ParseTolerance(f.tolerance)
	if err != nil {
		return err
	}
	o.Profile, err = f.profile.profile()
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("index") {
		o.Index = &f.index
	}
	return f.files.read(cmd, args[0], func(r *cases.Reader) error {
		c, err := chooseCase(r, args[1:], o.Tolerance)
		if err != nil {
			return err
		}
		verdict, err := explain.Write(cmd.Context(), cmd.OutOrStdout(), c, o)
		if err != nil {
			return r.Locate(c, err)
		}
		if verdict.Fails() {
			return errFindings
		}
		return nil
	})
}

// chooseCase returns the case with the id, if one is given, or the first that fails, or the first.
func chooseCase(r *cases.Reader, id []string, tolerance judge.Tolerance) (*cases.Case, error) {
	var first *cases.Case
	nearest := ""
	for c, err := range r.All() {
		if err != nil {
			return nil, err
		}
		if first == nil {
			first, nearest = c, c.ID
		}
		switch {
		case len(id) == 0:
			if result, _ := judge.Case(c, tolerance); result.Verdict.Fails() {
				return c, nil
			}
		case c.ID == id[0]:
			return c, nil
		default:
			nearest = text.Nearest(id[0], []string{nearest, c.ID})
		}
	}
	switch {
	case first == nil:
		return nil, errors.New("the file holds no case")
	case len(id) > 0:
		return nil, fmt.Errorf("no case has the id %s; the nearest is %s", text.Quote(id[0]), text.Quote(nearest))
	}
	return first, nil
}
