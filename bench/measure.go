package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"
)

// The engines that are not drivers.
const (
	engineDefault   = "climage"
	enginePortable  = "climage-portable"
	engineH100      = "climage-h100"
	engineSanitized = "climage-sanitized"
	engineDevice    = "climage-device"
	engineLimit     = "limit"
	engineCopy      = "go-copy"
)

// A workload is one piece of work that several engines do.
type workload struct {
	name, about string
	// unit is what the rates count.
	unit string
	// prepare builds the data, for images of the given size.
	prepare func(size int) (contest, error)
}

// A contest is a workload with its data.
type contest struct {
	// own holds the entries that run in this process, the default build first.
	own []*entry
	// enter gives the work to a driver. It is nil for work that no driver does.
	enter func(ctx context.Context, r rival) (*entry, error)
}

// An entry is one engine's way to do a workload.
type entry struct {
	engine string
	// count is the units of work in one run.
	count int
	run   func() (time.Duration, error)
	// verify checks what the first run left, and close, unless nil, frees the entry.
	verify func() error
	close  func()

	rates []float64
	// allocated is the bytes that this process allocated in the last run.
	allocated int64
	// wallClock marks a driver that cannot time its own commands.
	wallClock bool
}

// timed makes an entry of work in this process.
func timed(engine string, count int, work, verify func() error) *entry {
	return &entry{engine: engine, count: count, verify: verify, run: func() (time.Duration, error) {
		start := time.Now()
		err := work()
		return time.Since(start), err
	}}
}

// onOneCore returns an entry that runs e with no other core to use.
func onOneCore(e *entry) *entry {
	return &entry{engine: e.engine + "-1-core", count: e.count, verify: e.verify, run: func() (time.Duration, error) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		return e.run()
	}}
}

// warm runs the entry once, untimed, and verifies its output.
func (e *entry) warm() error {
	if _, err := e.run(); err != nil {
		return err
	}
	return e.verify()
}

// settle lets the last engine's threads, which spin for a while, go to sleep.
const settle = 10 * time.Millisecond

func (e *entry) time() error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	time.Sleep(settle)
	elapsed, err := e.run()
	runtime.ReadMemStats(&after)
	e.allocated = int64(after.TotalAlloc - before.TotalAlloc)
	// Some clocks are coarser than a small run.
	e.rates = append(e.rates, float64(e.count)/max(elapsed, time.Microsecond).Seconds())
	return err
}

// measure times a workload in rounds, in each of which every engine runs once, so that a busy
// moment falls on all alike. A driver that fails or gives wrong results is left out.
func measure(ctx context.Context, w workload, o options, rivals []rival) (rows []row, left []omission, err error) {
	c, err := w.prepare(o.size)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range c.own {
		if err := e.warm(); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", e.engine, err)
		}
	}
	leave := func(engine string, err error) { left = append(left, omission{w.name, engine, err.Error()}) }
	var foreign []*entry
	for _, r := range rivals {
		if c.enter == nil {
			break
		}
		e, err := c.enter(ctx, r)
		if err == nil {
			defer e.close()
			err = e.warm()
		}
		if err != nil {
			leave(r.engine, err)
			continue
		}
		foreign = append(foreign, e)
	}

	runtime.GC()
	for range o.rounds {
		for _, e := range c.own {
			if err := errors.Join(ctx.Err(), e.time()); err != nil {
				return nil, nil, err
			}
		}
		foreign = slices.DeleteFunc(foreign, func(e *entry) bool {
			err := e.time()
			if err != nil {
				leave(e.engine, err)
			}
			return err != nil
		})
	}
	for _, e := range slices.Concat(c.own, foreign) {
		rows = append(rows, newRow(w, e))
	}
	return rows, left, ctx.Err()
}
