// Package session runs a program so that it, and every process that it starts, finds one OpenCL
// platform, and clears up after it.
package session

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/climage/climage/internal/platform/wire"
)

// Server is the platform.
type Server interface {
	// Serve answers one connection. ctx ends when its peer hangs up.
	Serve(ctx context.Context, stream io.ReadWriter, locate wire.Locator) error
	// Idle returns how long the platform has had nothing to do.
	Idle() time.Duration
}

// Program is what to run.
type Program struct {
	// Args starts with the program's name, which is looked up as a shell would.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals delivers those that were meant for the program.
	Signals <-chan os.Signal
}

// Outcome is how a program ended.
type Outcome struct {
	// Code is its exit status, which as in a shell is 128 plus the number of a signal that killed it.
	Code int
	// Signal is the name of that signal, or "".
	Signal string
	// Ended counts the processes that it left running, and that had to be ended.
	Ended int
	// CutOff says that it ended by itself, while one of those was still using the platform.
	CutOff bool
}
