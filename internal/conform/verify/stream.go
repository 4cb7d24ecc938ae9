package verify

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/suite"
)

// ErrInterrupted ends a stream whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

// Source is a sequence of cases that hold outcomes.
type Source struct {
	All iter.Seq2[*cases.Case, error]
	// Locate says which case an error is about.
	Locate func(*cases.Case, error) error
}

// Recorded returns the cases of a file that pick accepts.
func Recorded(r *cases.Reader, pick func(id string) bool) Source {
	return Source{Locate: r.Locate, All: func(yield func(*cases.Case, error) bool) {
		for c, err := range r.All() {
			if (err != nil || pick(c.ID)) && !yield(c, err) {
				return
			}
		}
	}}
}

// Live returns the cases of a plan, each run on the device when it is asked for.
func Live(ctx context.Context, device cases.Runner, plan *suite.Plan) Source {
	return Source{
		Locate: func(c *cases.Case, err error) error { return fmt.Errorf("case %s: %w", text.Quote(c.ID), err) },
		All: func(yield func(*cases.Case, error) bool) {
			for _, spec := range plan.Specs {
				if c, err := Run(ctx, device, spec); !yield(c, err) || err != nil {
					return
				}
			}
		},
	}
}

// Run generates a case, and gives it the device's outcome.
func Run(ctx context.Context, device cases.Runner, spec suite.Spec) (c *cases.Case, err error) {
	c = spec.Case()
	c.Standard = device.Device().Standard()
	c.Outcome, err = device.Run(ctx, c)
	if ctx.Err() != nil {
		// The signal may have reached the driver too, which is then not to blame for dying.
		return nil, ErrInterrupted
	}
	return c, err
}

// job is a case on its way through the judge.
type job struct {
	Judged
	err error
	// judged is closed once the fields above are set, and used once they have been handed on.
	judged, used chan struct{}
}

// heavy is the weight of a case that the next one waits for, so that memory follows the largest case.
const heavy = 2 << 20

// Stream judges the source's cases and calls use with each, in order, until the first error.
// Once ctx is cancelled it hands on the cases that it already has, and returns ErrInterrupted.
func (k Criteria) Stream(ctx context.Context, source Source, use func(Judged) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	queue := make(chan *job, 4*runtime.GOMAXPROCS(0))
	go k.feed(ctx, source, queue)
	for {
		var j *job
		select {
		case j = <-queue:
		case <-ctx.Done():
			// The source may be waiting on a pipe for ever.
			if len(queue) == 0 {
				return ErrInterrupted
			}
			j = <-queue
		}
		if j == nil {
			return nil
		}
		<-j.judged
		if j.err != nil {
			return j.err
		}
		if err := use(j.Judged); err != nil {
			return err
		}
		close(j.used)
	}
}

// feed queues a job for each case, and nil after the last.
func (k Criteria) feed(ctx context.Context, source Source, queue chan<- *job) {
	send := func(j *job) bool {
		select {
		case queue <- j:
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
	for c, err := range source.All {
		j := &job{err: err, judged: make(chan struct{}), used: make(chan struct{})}
		go func() {
			defer close(j.judged)
			if err != nil {
				return
			}
			j.Judged, j.err = k.Judge(c)
			if j.err != nil {
				j.err = source.Locate(c, j.err)
			}
		}()
		if !send(j) || err != nil {
			return
		}
		if weight(c) >= heavy {
			select {
			case <-j.used:
			case <-ctx.Done():
				return
			}
		}
	}
	send(nil)
}
