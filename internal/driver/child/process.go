// Package child runs code that may crash or hang in a second copy of the running program, and speaks to it in
// checked frames over pipes of its own. Standard output and error stay free for whatever a driver prints.
package child

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// grace is how long a dying child gets to finish dying, so that its own signal and last words are kept.
const grace = 2 * time.Second

// A Failure tells how a child stopped answering. The child is gone by the time that one is returned.
type Failure struct {
	TimedOut bool
	How      string // such as "killed by SIGSEGV"
	Output   string // the end of what it printed since the request was sent
}

func (f *Failure) Error() string {
	if f.Output == "" {
		return "driver process " + f.How
	}
	return "driver process " + f.How + "; its last output:\n" + f.Output
}

// A Process is a running child. It serves one call at a time.
type Process[Request, Reply any] struct {
	cmd      *exec.Cmd
	exited   chan struct{}
	output   *tail
	requests *os.File
	replies  *os.File
	enc      *gob.Encoder
	dec      *gob.Decoder
}

// Start starts a child in the role. What it prints is copied to output, unless that is nil.
func (r Role[Request, Reply]) Start(output io.Writer) (*Process[Request, Reply], error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, to start it as the driver process: %w", err)
	}
	childIn, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(childIn)
	replies, childOut, err := os.Pipe()
	if err != nil {
		closeAll(requests)
		return nil, err
	}
	defer closeAll(childOut)

	p := &Process[Request, Reply]{
		cmd:      exec.Command(self),
		exited:   make(chan struct{}),
		output:   &tail{also: output},
		requests: requests,
		replies:  replies,
		enc:      gob.NewEncoder(&frameWriter{w: requests}),
		dec:      gob.NewDecoder(&frameReader{r: replies}),
	}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = p.output, p.output, grace/2
	in, out, err := detach(p.cmd, childIn, childOut)
	if err == nil {
		// Go preempts with signals, which would interrupt a driver's system calls.
		p.cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%s %d %d", marker, r.Name, in, out), "GODEBUG=asyncpreemptoff=1")
		err = p.cmd.Start()
	}
	if err != nil {
		closeAll(requests, replies)
		return nil, fmt.Errorf("starting the driver process: %w", err)
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		killGroup(p.Pid())
		close(p.exited)
	}()
	return p, nil
}

// Pid returns the child's process id.
func (p *Process[Request, Reply]) Pid() int { return p.cmd.Process.Pid }

// Call sends a request and waits for the reply, without limit if timeout is 0. The error is the context's or a
// *Failure, and after either the child is gone.
func (p *Process[Request, Reply]) Call(ctx context.Context, timeout time.Duration, request *Request) (*Reply, error) {
	if err := ctx.Err(); err != nil {
		p.Close()
		return nil, err
	}
	p.output.reset()
	reply := new(Reply)
	done := make(chan error, 1)
	go func() {
		err := p.enc.Encode(request)
		if err == nil {
			err = p.dec.Decode(reply)
		}
		done <- err
	}()
	failure, answered := p.await(ctx, timeout, done)
	if answered {
		return reply, nil
	}
	p.Close()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	failure.Output = strings.TrimSpace(p.output.String())
	return nil, &failure
}

// await waits for an exchange to end. It counts ticks rather than time, since a ticker drops those that fall
// while this process is stopped or the machine sleeps, and neither is the driver's fault.
func (p *Process[Request, Reply]) await(ctx context.Context, timeout time.Duration, done <-chan error) (failure Failure, answered bool) {
	const ticks = 16
	var tick <-chan time.Time
	if timeout > 0 {
		ticker := time.NewTicker(max(timeout/ticks, 1))
		defer ticker.Stop()
		tick = ticker.C
	}
	for range ticks {
		select {
		case <-tick:
		case err := <-done:
			if err == nil {
				return failure, true
			}
			return Failure{How: p.explain(err)}, false
		case <-p.exited:
			return Failure{How: describeExit(p.cmd.ProcessState)}, false
		case <-ctx.Done():
			return failure, false
		}
	}
	return Failure{TimedOut: true, How: fmt.Sprintf("gave no answer in %v", timeout)}, false
}

// explain says why an exchange broke off. A closed pipe is usually the first sign of a death.
func (p *Process[Request, Reply]) explain(err error) string {
	if errors.Is(err, errGarbled) {
		return "sent a " + err.Error()
	}
	select {
	case <-p.exited:
		return describeExit(p.cmd.ProcessState)
	case <-time.After(grace):
		return "broke off its answer: " + err.Error()
	}
}

// Close kills the child and whatever it started, and waits for its end. A driver gets no chance to clean up,
// since some hang when they do.
func (p *Process[Request, Reply]) Close() {
	_ = p.cmd.Process.Kill() // it fails only if the child is dead already
	select {
	case <-p.exited:
	case <-time.After(5 * grace): // stuck in the kernel, as after a GPU hang
	}
	closeAll(p.requests, p.replies)
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // nothing is buffered
	}
}
