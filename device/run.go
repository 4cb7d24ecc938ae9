package device

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/internal/sanitize/callsite"
)

// NDRange is the work-items of a run. [Range] makes one.
type NDRange struct{ size, offset, group []int }

// Range returns a range of 1, 2 or 3 dimensions.
func Range(size ...int) NDRange { return NDRange{size: slices.Clone(size)} }

// Offset returns the range with the position of its first work-item, in each of its dimensions.
func (r NDRange) Offset(offset ...int) NDRange {
	r.offset = slices.Clone(offset)
	return r
}

// grid is a valid range. Its work-items are numbered from 0, with X running fastest.
type grid struct {
	size, offset Pos
	items        int64
}

func (r NDRange) grid() (grid, error) {
	if len(r.size) < 1 || len(r.size) > 3 {
		return grid{}, clerr.Errorf(ErrInvalidWorkDimension, "a range has 1 to 3 dimensions, not %d", len(r.size))
	}
	if len(r.offset) != 0 && len(r.offset) != len(r.size) {
		return grid{}, clerr.Errorf(ErrInvalidGlobalOffset, "the offset %v does not have the dimensions of the range %v", r.offset, r.size)
	}
	size, offset, items := [3]int{1, 1, 1}, [3]int{}, int64(1)
	copy(size[:], r.size)
	copy(offset[:], r.offset)
	for i, n := range size {
		switch {
		case n < 1:
			return grid{}, clerr.Errorf(ErrInvalidGlobalWorkSize, "the range %v has a size below 1", r.size)
		case int64(n) > 1<<62/items:
			return grid{}, clerr.Errorf(ErrInvalidGlobalWorkSize, "the range %v has more than 2^62 work-items", r.size)
		case offset[i] < 0 || offset[i] > math.MaxInt-n:
			return grid{}, clerr.Errorf(ErrInvalidGlobalOffset, "the offset %v is negative, or overflows with the range %v", r.offset, r.size)
		}
		items *= int64(n)
	}
	return grid{Pos{size[0], size[1], size[2]}, Pos{offset[0], offset[1], offset[2]}, items}, nil
}

func (g *grid) pos(item int64) Pos {
	row := item / int64(g.size.X)
	return Pos{g.offset.X + int(item%int64(g.size.X)), g.offset.Y + int(row%int64(g.size.Y)), g.offset.Z + int(row/int64(g.size.Y))}
}

func (g *grid) advance(p *Pos) {
	p.X++
	if p.X < g.offset.X+g.size.X {
		return
	}
	p.X, p.Y = g.offset.X, p.Y+1
	if p.Y == g.offset.Y+g.size.Y {
		p.Y, p.Z = g.offset.Y, p.Z+1
	}
}

// PanicError is the error of a kernel that panicked. Of several work-items that do, it is the first's.
type PanicError struct {
	Item Pos
	// Value is what was passed to panic. It is nil if the kernel ended its goroutine, as t.Fatal does.
	Value any
	Stack string
}

// Error gives the work-item, the value and the stack.
func (e *PanicError) Error() string {
	if e.Value == nil {
		return fmt.Sprintf("work-item %v ended its goroutine\n%s", e.Item, e.Stack)
	}
	return fmt.Sprintf("work-item %v panicked: %v\n%s", e.Item, e.Value, e.Stack)
}

// Unwrap returns Value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// Run calls kernel for each work-item of a range, in no fixed order and on all cores, and returns
// when all are done. There are no work-groups, so one work-item cannot wait for another.
//
// The error is a [*Report] if the sanitizer has findings. A run is cut short by a panic, which
// gives a [*PanicError]; by a built-in given what OpenCL would refuse as an argument; and by the
// end of ctx, at the next work-item or built-in. What it was to write is then unspecified.
func (d *Device) Run(ctx context.Context, r NDRange, kernel func(*Item)) error {
	g, err := r.grid()
	switch {
	case err != nil:
		return err
	case kernel == nil:
		return clerr.Errorf(ErrInvalidKernel, "the kernel is nil")
	}
	workers := int(min(int64(d.workerCount()), g.items))
	run := &run{ctx: ctx, device: d, grid: g, kernel: kernel, workers: workers}
	run.limit.Store(g.items)
	if d.sanitize {
		run.objects = watched{}
		run.journal = sanitize.NewJournal(sanitize.Config{
			Range:   sanitize.Range{Dims: len(r.size), Size: g.size.array(), Group: [3]int{1, 1, 1}, Offset: g.offset.array()},
			Profile: d.profile.Name, Extensions: d.profile.Extensions, Finds: d.findsInKernel, Locate: locateCall,
		}, workers)
	}
	halted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(halted)
		run.halt(0, nil)
	})
	var wg sync.WaitGroup
	for range workers {
		wg.Go(newItem(run).work)
	}
	wg.Wait()
	neverRuns := stop()
	if !neverRuns {
		<-halted
	}

	switch {
	case run.failure != nil:
		return run.failure
	case ctx.Err() != nil:
		return fmt.Errorf("the kernel was stopped: %w", ctx.Err())
	case d.sanitize:
		return d.reportRun("", run.journal.Finish())
	}
	return nil
}

// locateCall takes the site of a Go kernel, which is a program counter.
func locateCall(site sanitize.Site) sanitize.Place {
	file, line := callsite.Line(uintptr(site))
	return sanitize.Place{File: file, Line: line}
}

// run is what the workers of one [Device.Run] share.
type run struct {
	ctx    context.Context
	device *Device
	grid
	kernel  func(*Item)
	workers int
	journal *sanitize.Journal

	// Work-items from next on are unclaimed, and those from limit on are not to go on.
	next, limit atomic.Int64

	mu       sync.Mutex
	failure  error
	failedAt int64
	objects  watched
	// packed guards RAW images, whose neighbouring pixels share a byte.
	packed sync.Mutex
}

func (r *run) watch(o *object) *sanitize.Object {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objects.of(o)
}

// halt stops the work-items from item on. Those before it go on, in case one of them fails too.
func (r *run) halt(item int64, failure error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.limit.Store(min(r.limit.Load(), item))
	if failure != nil && (r.failure == nil || item < r.failedAt) {
		r.failure, r.failedAt = failure, item
	}
	if r.journal != nil {
		r.journal.Abandon()
	}
}

// maxChunk is enough work-items to pay for claiming them.
const maxChunk = 4096

// claim hands out at most want work-items, and fewer toward the end so that workers finish together.
func (r *run) claim(want int64) (lo, hi int64) {
	n := min(want, max((r.items-r.next.Load())/int64(4*r.workers), 1))
	hi = r.next.Add(n)
	return hi - n, min(hi, r.items)
}

// abort is the panic with which a built-in leaves a kernel. Its error is nil if the run has halted.
type abort struct{ err error }

// work runs work-items until there are none left.
func (it *Item) work() {
	r, returned := it.run, false
	defer func() {
		value := recover()
		if a, ok := value.(abort); ok {
			r.halt(it.index, a.err)
		} else if !returned {
			r.halt(it.index, &PanicError{Item: it.pos, Value: value, Stack: string(debug.Stack())})
		}
	}()
	for more := true; more; {
		more = it.workChunk()
	}
	returned = true
}

func (it *Item) workChunk() (more bool) {
	r, check, want := it.run, it.check, int64(maxChunk)
	if check != nil {
		want = min(check.Chunk(), want)
	}
	if r.ctx.Err() != nil {
		return false
	}
	lo, hi := r.claim(want)
	if lo >= hi {
		return false
	}
	it.pos = r.pos(lo)
	for it.index = lo; it.index < hi; it.index++ {
		if it.index >= r.limit.Load() {
			return false
		}
		if check != nil {
			check.StartItem(lo, it.index)
		}
		r.kernel(it)
		r.advance(&it.pos)
	}
	if check != nil {
		check.EndChunk(lo, hi)
	}
	return true
}
