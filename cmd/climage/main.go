// Command climage evaluates, checks and compares OpenCL image operations against a golden model.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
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

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetIn(stdin)
	out := &watchedWriter{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	refuseUnknownTopics(root)
	err := root.ExecuteContext(ctx)
	if out.err != nil && (err == nil || errors.Is(err, errFindings)) {
		err = out.err
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		for line := range strings.SplitSeq("climage: "+err.Error(), "\n") {
			_, _ = fmt.Fprintln(stderr, text.Printable(strings.ReplaceAll(line, "\t", "  ")))
		}
		return exitTrouble
	}
}

// watchedWriter keeps its first error, so that no command passes whose results were lost.
type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.err = cmp.Or(w.err, err)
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

// interruptible returns a context that the first Ctrl-C cancels. A second one kills the program.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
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
