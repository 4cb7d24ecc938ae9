package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/atomicfile"
)

// signalHandler is what a command does with a signal that would end the program. It is nil for dieOf.
var signalHandler atomic.Pointer[func(os.Signal)]

// endingSignals starts the one goroutine that receives such signals, and returns its channel.
var endingSignals = sync.OnceValue(func() chan<- os.Signal {
	received := make(chan os.Signal, 4)
	go func() {
		for s := range received {
			if handle := signalHandler.Load(); handle != nil {
				(*handle)(s)
			} else {
				dieOf(s)
			}
		}
	}()
	return received
})

// watchSignals keeps a signal or a closed pipe from leaving temporary files behind.
func watchSignals() {
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		// What nohup or a shell's & has turned off stays off.
		if !signal.Ignored(s) {
			signal.Notify(endingSignals(), s)
		}
	}
	// A write to a closed pipe now fails like any other. Child processes would inherit signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

// dieOf removes unfinished files, and then lets the signal end the program, so that a shell sees the cause.
func dieOf(s os.Signal) {
	atomicfile.Shutdown()
	signal.Reset(s)
	self, err := os.FindProcess(os.Getpid())
	if err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // Delivery takes a moment.
	}
	os.Exit(exitTrouble)
}

// handleSignals gives SIGINT, SIGTERM and SIGHUP to handle in place of dieOf, until release is called.
func handleSignals(handle func(os.Signal)) (release func()) {
	signalHandler.Store(&handle)
	signal.Notify(endingSignals(), os.Interrupt, syscall.SIGTERM)
	return func() { signalHandler.CompareAndSwap(&handle, nil) }
}

// interruptible returns a context that the first Ctrl-C cancels. A second one kills the program.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(cmd.Context())
	release := handleSignals(func(os.Signal) { cancel() })
	context.AfterFunc(ctx, release)
	return ctx, cancel
}
