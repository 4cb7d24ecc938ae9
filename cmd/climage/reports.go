package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
)

// reports are the --json, --junit and --html files of one command. A command adds the flags, calls start before
// its work, and returns what finish returns. Any error that it returns in another way, a wrong flag included,
// still reaches every report that can be written, so an earlier run's never stays to pass for this one's.
type reports struct {
	json, junit, html reportFile
	// blank is the command's JSON with no results, such as {"climage_diff":1,"files":[]}.
	blank string
	// isInput recognizes further files that the command takes, and that no report may replace. It may be nil.
	isInput func(path string) bool

	// inputs are those that start was given.
	inputs []string
	// recorded is the error that the reports hold already.
	recorded error
}

// A reportFile is the value of one of the flags.
type reportFile struct {
	owner      *reports
	flag, path string
	written    bool
}

func (f *reportFile) String() string { return f.path }
func (f *reportFile) Type() string   { return "string" }

func (f *reportFile) Set(path string) error {
	f.path = path
	return nil
}

// reportWriters write a command's results. Those for flags that it lacks are nil.
type reportWriters struct{ json, junit, html func(io.Writer) error }

// addFlags adds all three flags.
func (r *reports) addFlags(cmd *cobra.Command, blank string) {
	r.addJSONFlag(cmd, blank, "write the report as JSON to `OUT`; - is standard output")
	r.junit = reportFile{owner: r, flag: "junit"}
	r.html = reportFile{owner: r, flag: "html"}
	cmd.Flags().Var(&r.junit, "junit", "write the report as JUnit XML to `OUT`")
	cmd.Flags().Var(&r.html, "html", "write the report as one HTML page to `OUT`")
}

// addJSONFlag adds --json alone.
func (r *reports) addJSONFlag(cmd *cobra.Command, blank, usage string) {
	r.blank = blank
	r.json = reportFile{owner: r, flag: "json"}
	cmd.Flags().Var(&r.json, "json", usage)
}

// A plannedReport is a file that was asked for, with what writes it.
type plannedReport struct {
	*reportFile
	write func(io.Writer) error
}

// plan lists the files that were asked for. Standard output comes last, since it cannot be written again.
func (r *reports) plan(w reportWriters) []plannedReport {
	var files, streams []plannedReport
	for _, report := range []plannedReport{{&r.json, w.json}, {&r.junit, w.junit}, {&r.html, w.html}} {
		switch {
		case report.path == "":
		case isStream(report.path):
			streams = append(streams, report)
		default:
			files = append(files, report)
		}
	}
	return append(files, streams...)
}

// isStream reports whether what is written to a path cannot be replaced.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == standardStream || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// start refuses any output of the command that would replace one of its inputs, and returns where its text goes.
// It marks the reports as unfinished, which is what they still say if the program is killed.
func (r *reports) start(cmd *cobra.Command, inputs ...string) (io.Writer, error) {
	r.inputs = inputs
	out, err := checkOutputs(cmd, inputs)
	if err != nil {
		return nil, err
	}
	planned := r.plan(r.failure(cmd, errors.New("the run did not finish")))
	for _, report := range planned {
		if r.takes(report.path) {
			return nil, fmt.Errorf("--%s takes the path to write to, and would replace %s, which %s reads", report.flag, report.path, cmd.Name())
		}
	}
	for _, report := range planned {
		if !isStream(report.path) {
			err = errors.Join(err, writeOutput(cmd, report.path, report.write))
		}
	}
	return out, err
}

func (r *reports) takes(path string) bool { return r.isInput != nil && r.isInput(path) }

// finish writes the reports, and returns what the command ends with. outcome is nil, errFindings,
// an exitStatus, or an error that the writers show.
func (r *reports) finish(cmd *cobra.Command, w reportWriters, outcome error) error {
	for _, report := range r.plan(w) {
		report.written = true
		if err := writeOutput(cmd, report.path, report.write); err != nil {
			return worsen(outcome, err)
		}
	}
	r.recorded = outcome
	return outcome
}

// wrote is finish for a command that writes its reports by itself.
func (r *reports) wrote(outcome error) {
	for _, report := range r.plan(reportWriters{}) {
		report.written = true
	}
	r.recorded = outcome
}

// worsen adds trouble, which may be nil, to a command's outcome.
func worsen(outcome, trouble error) error {
	_, isStatus := errors.AsType[exitStatus](outcome)
	switch {
	case trouble == nil:
		return outcome
	case isStatus || errors.Is(outcome, errFindings):
		return trouble
	}
	return errors.Join(outcome, trouble)
}

// failure returns writers for the reports of a run that has nothing to show but an error.
func (r *reports) failure(cmd *cobra.Command, cause error) reportWriters {
	message := cause.Error()
	return reportWriters{
		json: func(w io.Writer) error {
			quoted, _ := json.Marshal(message) // Any string can be marshaled.
			_, err := fmt.Fprintf(w, `%s,"status":"error","incomplete":%s}`+"\n", r.blank[:len(r.blank)-1], quoted)
			return err
		},
		junit: func(w io.Writer) error {
			test := junit.Test{Name: "the run", Class: "climage", Error: &junit.Note{Message: message}}
			return junit.Write(w, junit.Suite{Name: cmd.CommandPath(), Tests: []junit.Test{test}})
		},
		html: func(w io.Writer) error {
			_, err := fmt.Fprintf(w, failurePage, cmd.CommandPath(), html.EscapeString(text.PrintableLines(message)))
			return err
		},
	}
}

const failurePage = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>%[1]s: error</title>
<body style="font: 14px/1.45 system-ui, sans-serif; margin: 1.5rem">
<h1 style="font-size: 1.25rem">%[1]s could not do its job</h1>
<pre style="white-space: pre-wrap">%[2]s</pre>
</body>
</html>
`

// reportFailure puts the error that ended a command into its reports, unless they hold it already.
// arguments are all of the command's, flags included.
func reportFailure(cmd *cobra.Command, arguments []string, cause error) {
	flag := cmd.Flags().Lookup("json")
	if flag == nil {
		return
	}
	file, ok := flag.Value.(*reportFile)
	if !ok || errors.Is(file.owner.recorded, cause) {
		return
	}
	r := file.owner
	inputs := slices.Concat(r.inputs, withDescriptions(reparse(cmd, arguments)))
	for _, report := range r.plan(r.failure(cmd, cause)) {
		spent := report.written && isStream(report.path)
		if !spent && !r.takes(report.path) && checkOutput(report.flag, report.path, inputs) == nil {
			_ = writeOutput(cmd, report.path, report.write) // The first error is the one to tell.
		}
	}
}

// reparse sets the reports' flags again, since parsing stops at a wrong one. It returns all other words,
// any of which may name a file.
func reparse(cmd *cobra.Command, arguments []string) (others []string) {
	flags := cmd.Flags()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	_ = flags.ParseAll(arguments, func(flag *pflag.Flag, value string) error { // What stays unparsed names no report.
		if file, ok := flag.Value.(*reportFile); ok {
			return file.Set(value)
		}
		others = append(others, value)
		return nil
	})
	return append(others, flags.Args()...)
}
