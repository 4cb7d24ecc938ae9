package child

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
)

// marker is the environment variable that makes a program a child. It holds the role and the two pipes.
const marker = "CLIMAGE_DRIVER_CHILD"

// A Role is one kind of child, which answers each Request with a Reply. Both travel as gobs.
type Role[Request, Reply any] struct {
	Name string
}

// Serve returns at once unless this process was started in the role. Otherwise it calls start, answers requests
// with the function that start returns until the parent goes, and exits. Call it from an init function.
func (r Role[Request, Reply]) Serve(start func() func(*Request) Reply) {
	pipes, ok := strings.CutPrefix(os.Getenv(marker), r.Name+" ")
	if !ok {
		return
	}
	// Programs that a driver starts are no children of ours.
	_ = os.Unsetenv(marker)
	var in, out uintptr
	if _, err := fmt.Sscan(pipes, &in, &out); err != nil {
		quit(fmt.Errorf("%s is for climage's own use: %w", marker, err))
	}
	keepPrivate(in)
	keepPrivate(out)

	// Reading goes on beside the work, so the parent's death ends a child that a driver has hung.
	requests := make(chan *Request)
	go func() {
		dec := gob.NewDecoder(&frameReader{r: os.NewFile(in, "requests")})
		for {
			request := new(Request)
			if err := dec.Decode(request); err != nil {
				quit(err)
			}
			requests <- request
		}
	}()

	// Drivers keep state per thread.
	runtime.LockOSThread()
	handle := start()
	enc := gob.NewEncoder(&frameWriter{w: os.NewFile(out, "replies")})
	for request := range requests {
		if err := enc.Encode(handle(request)); err != nil {
			quit(err)
		}
	}
}

func quit(err error) {
	if !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, "climage driver process:", err)
		os.Exit(2)
	}
	killGroup(os.Getpid())
	os.Exit(0)
}
