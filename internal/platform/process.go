package platform

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/platform/wire"
)

var errProgramEnded = errors.New("the program ended")

// process is one of the host's processes, with all its threads.
type process struct {
	wire.Hello
	connections int
	// alive ends with the last connection, and stops the process's kernels.
	alive context.Context
	end   context.CancelCauseFunc

	handles map[address]*entry
	slabs   []slab
	// allocated counts the bytes of its memory objects.
	allocated int64

	// watched holds the host memory of its objects with CL_MEM_USE_HOST_PTR.
	watched []*hostPtr

	mappings []*mapping
	// spare holds the host memory of ended mappings, the oldest first.
	spare []block

	// owed lists the commands that still have something to do in this process's memory.
	owed     []*clEvent
	settling turn
	// due holds callbacks and other things to do in the host before the next call returns.
	due []func(*call)
	// blocking holds the callbacks that have once failed to return in time.
	blocking map[address]bool
}

func (p *Platform) attach(hello wire.Hello) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	host := p.processes[hello.Process]
	if host == nil {
		host = &process{Hello: hello, handles: map[address]*entry{}, blocking: map[address]bool{}}
		host.alive, host.end = context.WithCancelCause(context.Background())
		if parent := p.processes[hello.Ancestor]; parent != nil {
			host.inherit(parent)
		}
		host.handles[hello.Platform] = &entry{object: &clPlatform{}, references: 1}
		host.handles[hello.Device] = &entry{object: &clDevice{}, references: 1}
		p.processes[hello.Process] = host
		p.log.CountProcess()
	}
	host.connections++
	return host
}

// inherit gives a forked child its parent's handles. As with open files, the two share the objects
// and release them apart.
func (host *process) inherit(parent *process) {
	host.handles = maps.Clone(parent.handles)
	for handle, e := range host.handles {
		copied := *e
		copied.destructors = slices.Clone(e.destructors)
		host.handles[handle] = &copied
	}
	// The parent's newest slab may be younger than the fork, so the child takes no handle from any.
	for _, s := range parent.slabs {
		s.size = len(s.kinds)
		host.slabs = append(host.slabs, s)
	}
	host.allocated, host.mappings = parent.allocated, slices.Clone(parent.mappings)
}

func (p *Platform) detach(host *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	host.connections--
	if host.connections > 0 {
		return
	}
	delete(p.processes, host.Process)
	host.end(errProgramEnded)
	p.changed.Broadcast()
	undelivered := 0
	for _, e := range host.owed {
		if e.arrival != nil {
			undelivered++
		}
	}
	if undelivered > 0 {
		p.log.Note("the program never waited for " + text.Count(undelivered, "non-blocking command") + " that read or mapped memory, so it did not get the data")
	}
}
