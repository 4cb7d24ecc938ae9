//go:build !linux || !(amd64 || arm64)

package session

import (
	"context"
	"fmt"
	"os"
	"runtime"
)

// MoreSignals is empty where no program can be run.
var MoreSignals []os.Signal

// Supported returns why this system cannot run programs.
func Supported() error {
	return fmt.Errorf("run needs Linux on amd64 or arm64, and this is %s on %s; "+
		"use a container or WSL 2, or run single kernels with climage kernel", runtime.GOOS, runtime.GOARCH)
}

// Run returns the error of [Supported].
func Run(context.Context, Program, Server) (Outcome, error) { return Outcome{}, Supported() }
