package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/verify"
)

type evalFlags struct {
	files   caseFiles
	profile profileFlag
	output  string
}

func newEval() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval FILE",
		Short: "Print cases with the model's results filled in",
		Long: `Print the cases of a file with their results filled in by the model. - is standard input.

The output is a counted case file, with the same bytes on every machine. Notes on standard error
name cases whose input is undefined, and those skipped because the profile lacks what they need.`,
		Example: `  climage eval cases.jsonl
  climage eval --profile nvidia-h100 cases.jsonl -o golden.jsonl.gz`,
		RunE: f.run,
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", standardStream, "write to `OUT`, compressed if it ends in .gz")
	f.profile.addFlags(cmd)
	f.files.addFlags(cmd)
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("eval takes one case file, or - for standard input, not %s", text.Count(len(args), "argument"))
	}
	if f.output == "" {
		return errors.New("--output is empty; it takes a path")
	}
	// The model's results must not take the place of the device's that it reads.
	if err := spareInputs("output", f.output, args[0]); err != nil {
		return err
	}
	profile, err := f.profile.profile()
	if err != nil {
		return err
	}
	out, err := verify.NewRecorder(f.output, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer out.Abort()
	out.Begin(cases.Header{Device: "climage " + profile.Name})

	ctx := cmd.Context()
	if f.output != standardStream {
		// Dying of Ctrl-C would leave the temporary file behind.
		var stop context.CancelFunc
		ctx, stop = interruptible(cmd)
		defer stop()
	}
	e := evaluation{model: model.New(profile)}
	err = f.files.read(cmd, args[0], func(r *cases.Reader) error { return e.run(ctx, r, out) })
	if ctx.Err() != nil {
		err = verify.ErrInterrupted
	}
	if err != nil && f.output != standardStream {
		return err // An earlier file stays as it is.
	}
	e.skipped.print(cmd.ErrOrStderr(), "skipped")
	e.undefined.print(cmd.ErrOrStderr(), "with undefined input, whose results no device has to match")
	if err == nil && e.evaluated == 0 {
		return errors.New("no case was evaluated")
	}
	return errors.Join(err, out.Finish(err))
}

// evaluation runs one file's cases on the model.
type evaluation struct {
	model              *model.Runner
	evaluated          int
	skipped, undefined notice
}

func (e *evaluation) run(ctx context.Context, r *cases.Reader, out *verify.Recorder) error {
	for c, err := range r.All() {
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return err
		}
		c.Outcome, err = e.model.Run(ctx, c)
		if err != nil {
			return r.Locate(c, err)
		}
		if c.Status == cases.Skipped {
			e.skipped.add(c.ID, c.Reason)
		} else {
			e.evaluated++
		}
		if result, _ := judge.Case(c, judge.Default()); result.UndefinedRule != "" {
			e.undefined.add(c.ID, result.UndefinedRule)
		}
		if err := out.Write(c); err != nil {
			return err
		}
	}
	return nil
}

// notice counts the cases of one kind, and keeps the first.
type notice struct {
	count      int
	id, reason string
}

func (n *notice) add(id, reason string) {
	n.count++
	if n.count == 1 {
		n.id, n.reason = id, reason
	}
}

func (n *notice) print(w io.Writer, kind string) {
	if n.count > 0 {
		fmt.Fprintf(w, "note: %s %s; the first is %s: %s\n", text.Count(n.count, "case"), kind, text.Quote(n.id), text.Printable(n.reason))
	}
}
