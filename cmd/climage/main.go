// Command climage evaluates, checks and compares OpenCL image operations against a golden model.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
)

// The exit codes, which scripts depend on.
const (
	exitOK       = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a command that did its job and has already printed what it found.
var errFindings = errors.New("findings")

// An exitStatus ends a command that has said all there is to say with a status of its choice.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	watchSignals()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	out := &watchedWriter{Writer: stdout, stop: cancel}
	root := newRoot()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)
	refuseUnknownTopics(root)
	cmd, err := root.ExecuteContextC(ctx)
	if !errors.Is(err, out.err) {
		err = worsen(err, out.err)
	}
	status, chosen := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return exitOK
	case chosen:
		return int(status)
	case errors.Is(err, errFindings):
		return exitFindings
	}
	_, arguments, _ := root.Find(args) // An unknown command has no reports.
	reportFailure(cmd, arguments, err)
	// Whoever pipes the results into head needs no word about it.
	if !errors.Is(out.err, syscall.EPIPE) {
		fmt.Fprintln(stderr, text.PrintableLines("climage: "+err.Error()))
	}
	return exitTrouble
}

// watchedWriter keeps its first error and stops the command, so that none passes whose results were lost.
type watchedWriter struct {
	io.Writer
	stop context.CancelFunc
	err  error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil && w.err == nil {
		w.err = err
		w.stop()
	}
	return n, err
}

// refuseUnknownTopics mends cobra's own commands, which answer a wrong argument with their help and exit 0.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(*cobra.Command, []string) error {
				return errors.New("name a shell: bash, zsh, fish or powershell")
			}
		}
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "climage",
		Short: "A golden model of OpenCL images: is this difference a bug, and where?",
		Long: `climage is a golden model of OpenCL images. It tells whether a difference is a bug, and where.

Exit status: 0 if something was checked and all is well, 1 for findings, 2 if the job could not be done.`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A script that lost its arguments must not pass.
			cmd.PrintErr(cmd.UsageString())
			return errors.New("name a command")
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(newEval(), newExplain(), newFormats())

	root.AddCommand(newRun())

	// Users' own kernels and reads.
	root.AddCommand(newKernel(), newSample())

	// Drivers.
	root.AddCommand(newDevices(), newRepro())

	// The suite.
	root.AddCommand(newCheck(), newConform(), newMerge(), newCompare())

	// Image files.
	root.AddCommand(newDiff(), newConvert(), newInfo())

	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
