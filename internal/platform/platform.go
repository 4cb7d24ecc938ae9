// Package platform is the OpenCL API over package device, for programs in other processes.
//
// It holds what device leaves out: handles, queues, events, callbacks, and the times at which host
// memory is read and written. Every rule about memory objects, commands and kernels is device's.
//
// A command runs inside the call that enqueues it, unless a user event holds it back. What it
// owes the host is kept until the program waits: see hostmemory.go.
package platform

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/platform/report"
	"github.com/climage/climage/internal/platform/wire"
)

// Options describe the platform's one device, and what is checked on it.
type Options struct {
	Profile device.Profile
	// Version is climage's, which the device gives as its driver's.
	Version string

	NoSanitizer bool
	// Allowed rules are not reported. Extra ones are, although they are off by default.
	Allowed, Extra []device.Rule
	PaddedMaps     bool

	// Timeout stops a kernel that runs longer, unless it is 0.
	Timeout time.Duration
	// Observers see every launch. The first is the outermost.
	Observers []Observer
}

// Platform is an OpenCL platform with one device. It serves any number of connections at once.
type Platform struct {
	options Options
	log     *report.Log
	target  clc.Target
	started time.Time
	// deviceAnswers are those of clGetDeviceInfo that hold no handle.
	deviceAnswers answers

	// mu guards all objects of all processes. A call holds it except while it waits, compiles,
	// runs a command or talks to the host, so a slow or stopped process delays no other.
	mu sync.Mutex
	// changed is signalled when an event ends, a turn ends or a process goes.
	changed   sync.Cond
	processes map[uint64]*process
	// events counts those made so far.
	events int64
	// working counts the compilations and commands in progress, and active is when it last had a call or work.
	working int
	active  time.Time
}

// New returns a platform that writes what it sees to a log.
func New(options Options, log *report.Log) *Platform {
	p := &Platform{options: options, log: log, started: time.Now(), active: time.Now(), processes: map[uint64]*process{}}
	p.changed.L = &p.mu
	p.target = clc.TargetOf(options.Profile.Extensions, options.Profile.Languages, options.Profile.Kernels.ReadWriteImages > 0)
	p.deviceAnswers = p.describeDevice()
	return p
}

// Serve answers the calls that come on a connection from the shim, until it fails or ends.
// ctx must end when the peer hangs up, since nothing reads the stream while a kernel runs.
func (p *Platform) Serve(ctx context.Context, stream io.ReadWriter, locate wire.Locator) error {
	conn := wire.NewConn(stream)
	var host *process
	err := conn.Greet(func(hello wire.Hello) { host = p.attach(hello) })
	if host == nil {
		return err
	}
	detach := sync.OnceFunc(func() { p.detach(host) })
	defer detach()
	defer context.AfterFunc(ctx, detach)()
	for err == nil {
		var request wire.Request
		request, err = conn.Next()
		if err == nil {
			c := &call{Platform: p, host: host, conn: conn, site: site{locate: locate, address: request.Caller}}
			err = c.serve(request)
		}
	}
	return err
}

// finds reports whether one of the platform's own rules is to be reported.
func (p *Platform) finds(rule device.Rule) bool {
	return !p.options.NoSanitizer && !slices.Contains(p.options.Allowed, rule)
}

// now is the device's clock, in nanoseconds.
func (p *Platform) now() uint64 { return uint64(time.Since(p.started)) }

// await sleeps until something has changed.
func (c *call) await() {
	if c.host.alive.Err() != nil {
		panic(hangUp{errProgramEnded})
	}
	c.changed.Wait()
}

// unlocked runs something slow while other calls go on.
func (p *Platform) unlocked(slow func()) {
	p.mu.Unlock()
	defer p.mu.Lock()
	slow()
}

// work is unlocked for what keeps the platform busy, and survives a fault in that.
func (c *call) work(slow func() error) (err error) {
	c.working++
	defer func() {
		c.working--
		c.active = time.Now()
	}()
	c.unlocked(func() { err = c.guard(slow) })
	return err
}

// Idle returns how long the platform has had nothing to do.
func (p *Platform) Idle() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.working > 0 {
		return 0
	}
	return time.Since(p.active)
}

// A turn is a lock that is waited for without holding the platform's.
type turn struct{ taken bool }

func (c *call) take(t *turn) (give func()) {
	for t.taken {
		c.await()
	}
	t.taken = true
	return func() {
		t.taken = false
		c.changed.Broadcast()
	}
}
