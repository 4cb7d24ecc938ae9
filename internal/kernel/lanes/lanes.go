// Package lanes runs a kernel's IR, some hundred work-items at a time.
//
// Each work-item of a block has a lane. A value is a column with an entry for each lane, unless it is
// the same in all, and is then computed once. Control flow is a mask of the active lanes. The lanes
// run in step and a block holds whole work-groups, so a barrier has nothing to wait for.
//
// Blocks do not depend on the number of workers or on the CPU, and so neither do results.
package lanes

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/climage/climage/internal/clc/expand"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/opt"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/scalar"
	"github.com/climage/climage/internal/simd/column"
)

// Options are those of one run.
type Options struct {
	// Workers is the most goroutines to use, or 0 for one on each core.
	Workers int
	// Printf receives what the kernel prints: group by group, and between two barriers work-item by
	// work-item. It may be nil.
	Printf io.Writer
	// Noted has a flag for the number of each [ir.Note], which the run sets if that holds.
	Noted []atomic.Bool
}

// Stopped is the error of a run whose context ended.
type Stopped struct {
	// Site is the loop that a work-item was in, or else the kernel. Item is that work-item's global id.
	Site *ir.Site
	Item [3]int
	// Err is the context's cause.
	Err error

	inLoop bool
}

func (e *Stopped) Error() string {
	place := "before its start"
	if e.inLoop {
		place = fmt.Sprintf("in the loop at %v", e.Site)
	}
	return fmt.Sprintf("stopped with work-item (%d, %d, %d) %s: %v", e.Item[0], e.Item[1], e.Item[2], place, e.Err)
}

func (e *Stopped) Unwrap() error { return e.Err }

// Kernel is ready to run, by any number of goroutines at once.
type Kernel struct {
	source   *ir.Kernel
	routines scalar.Routines
	traits   traits
	unit     *column.Unit

	mu       sync.Mutex
	programs map[variant]*compilation
}

// A variant is what a program assumes of its launches.
type variant struct {
	sanitized bool
	// narrow says that ids and offsets in memory can be computed in 32 bits.
	narrow bool
	// shared holds the ids that are the same in all lanes of a block.
	shared idSet
	lanes  int
}

// New returns a kernel, which is compiled when it first runs. It does not change k.
// routines, unless it is nil, finds the calls that a profile has added to k.
func New(k *ir.Kernel, routines scalar.Routines) *Kernel {
	return &Kernel{
		source: k, routines: routines, traits: traitsOf(k), unit: column.Best(),
		programs: map[variant]*compilation{},
	}
}

// A compilation has its program once done is closed.
type compilation struct {
	done    chan struct{}
	program *program
}

// program returns nil if the context ends first. A huge kernel takes seconds to compile.
func (k *Kernel) program(ctx context.Context, v variant) *program {
	k.mu.Lock()
	c := k.programs[v]
	if c == nil {
		c = &compilation{done: make(chan struct{})}
		k.programs[v] = c
		go func() {
			c.program = k.compile(v)
			close(c.done)
		}()
	}
	k.mu.Unlock()
	select {
	case <-c.done:
		return c.program
	case <-ctx.Done():
		return nil
	}
}

func (k *Kernel) compile(v variant) *program {
	code := k.source
	var checks *instrumenter
	if v.sanitized {
		code, checks = instrument(code)
	}
	code = ir.Rewrite(code, func(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
		if v.shared&idBit(in.Op, int(in.Imm)) != 0 {
			in.Flags |= sharedFlag
		}
		switch {
		case !v.sanitized && (in.Op == ir.CheckIndex || in.Op == ir.Fence || in.Op == ir.Barrier && !k.traits.prints):
			return nil, true
		case v.narrow && isWorkItemFunction(in.Op) && in.Results[0].Type == ir.I64:
			return []*ir.Value{b.To(ir.I64, ir.ExtendS, b.Value(ir.I32, &ir.Instr{Op: in.Op, Imm: in.Imm, Flags: in.Flags}))}, true
		}
		return expand.Call(b, in)
	})
	code = opt.Kernel(code, k.routines.Of)
	if v.narrow && !v.sanitized && splitAddresses(code, v.lanes) {
		code = opt.Kernel(code, k.routines.Of)
	}
	legalize(code, v)
	schedule(code)
	return generate(code, k, v, checks)
}

// These flags follow those of package ir.
const (
	// sharedFlag marks an id that is the same in all lanes of a block.
	sharedFlag ir.Flags = 1 << (14 + iota)
	// splitFlag marks a Load or a Store whose address is two arguments: a uniform pointer, and an I32 of bytes.
	splitFlag
)

func isWorkItemFunction(op ir.Op) bool { return ir.GlobalID <= op && op <= ir.WorkDim }

// Run runs every work-item of a launch, and leaves [builtin.Launch.Finish] to its caller. If the
// context ends first, the error is a [*Stopped].
func (k *Kernel) Run(ctx context.Context, launch *builtin.Launch, o Options) error {
	r := &run{launch: launch, layout: layoutOf(k.traits, launch), printf: o.Printf, noted: o.Noted}
	if r.layout.blocks() == 0 {
		return nil
	}
	r.program = k.program(ctx, variant{launch.Sanitized(), isNarrow(launch, r.layout.lanes), r.layout.shared() & k.traits.ids, r.layout.lanes})
	if r.program == nil {
		return &Stopped{Site: k.source.Site, Item: launch.Range.Offset, Err: context.Cause(ctx)}
	}
	if r.program.err != nil {
		return r.program.err
	}
	workers := o.Workers
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	if k.traits.prints {
		workers = 1
	}
	r.cancelled.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { r.cancelled.Store(true) })()
	return launch.Schedule(int(min(int64(workers), r.layout.blocks())), func(workers int) error {
		stopped := r.all(workers)
		if stopped == nil {
			return r.printErr
		}
		stopped.Err = context.Cause(ctx)
		return stopped
	})
}

// A run is what the workers of one launch share.
type run struct {
	launch  *builtin.Launch
	layout  layout
	program *program

	// A kernel that prints has one worker.
	printf   io.Writer
	printErr error

	noted     []atomic.Bool
	cancelled atomic.Bool
}

// all runs every block. If the run is cancelled, it returns where some worker was, preferably in a loop.
func (r *run) all(workers int) (stopped *Stopped) {
	// A worker takes neighbouring blocks, which share cache lines, and yet all finish at about one time.
	const turnsEach, mostAtOnce = 16, 32
	blocks := r.layout.blocks()
	atOnce := min(max(blocks/int64(workers*turnsEach), 1), mostAtOnce)
	var next atomic.Int64
	places := make([]*Stopped, workers)
	work := func(worker int) {
		m := r.newMachine()
		defer m.release()
		for end := next.Add(atOnce); end-atOnce < blocks && !m.halted; end = next.Add(atOnce) {
			for block := end - atOnce; block < min(end, blocks) && !m.halted; block++ {
				m.runBlock(block)
			}
		}
		places[worker] = m.stopped
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	for _, place := range places {
		if stopped == nil || place != nil && place.inLoop && !stopped.inLoop {
			stopped = place
		}
	}
	return stopped
}
