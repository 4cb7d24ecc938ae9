// Command run surveys a real H100, through both OpenCL and CUDA. It prints the share of the GPU's
// bits that the profile predicts in each class, and what the judge makes of them. It exits with 1
// if bits that are known to be exact differ.
//
//	go run ./internal/tools/survey/run -seed 7
//	go run ./internal/tools/survey/run -seed 7 -small -record internal/tools/survey/testdata/h100.jsonl.gz
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/tools/survey"
)

// A recording of findings keeps this many reads of each case, images up to this size, and this
// many bytes in all.
const (
	readsKept = 16
	imageKept = 1 << 20
	bytesKept = 12 << 20
)

var errFindings = errors.New("bits that are known to be exact differ")

func main() {
	var s campaign
	flag.Uint64Var(&s.plan.Seed, "seed", 1, "the seed of the cases")
	flag.BoolVar(&s.plan.Small, "small", false, "run a few accesses of each class")
	flag.StringVar(&s.name, "device", "H100", "a part of the GPU's name")
	record := flag.String("record", "", "write a gzipped case file: all cases with -small, and otherwise the findings")
	flag.Parse()
	if err := s.run(context.Background(), flag.Args(), *record); err != nil {
		fmt.Fprintln(os.Stderr, "survey:", err)
		if errors.Is(err, errFindings) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

// campaign is a survey under way.
type campaign struct {
	plan  survey.Plan
	name  string
	tally survey.Tally

	mu     sync.Mutex
	judged judge.Counts
	failed error
	file   bytes.Buffer
	writer *cases.Writer
}

// run surveys the named kinds, or all of them.
func (s *campaign) run(ctx context.Context, kinds []string, record string) error {
	gpu, err := driver.Open(ctx, driver.OpenCL+":"+s.name, driver.Options{})
	if err != nil {
		return err
	}
	s.writer = cases.NewWriter(&s.file, cases.Header{Device: gpu.Device().Name, Driver: gpu.Device().Driver}, true)
	gpu.Close()

	finished := make(chan *cases.Case)
	var devices, checkers sync.WaitGroup
	for _, kind := range survey.Kinds() {
		if len(kinds) == 0 || slices.Contains(kinds, string(kind)) {
			devices.Go(func() { s.fail(s.runKind(ctx, kind, finished)) })
		}
	}
	for range runtime.GOMAXPROCS(0) {
		checkers.Go(func() {
			for c := range finished {
				s.fail(s.check(c))
			}
		})
	}
	devices.Wait()
	close(finished)
	checkers.Wait()
	return s.report(record)
}

func (s *campaign) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failed = errors.Join(s.failed, err)
}

func (s *campaign) runKind(ctx context.Context, kind survey.Kind, finished chan<- *cases.Case) error {
	start := time.Now()
	gpu, err := driver.Open(ctx, kind.API()+":"+s.name, driver.Options{})
	if err != nil {
		return err
	}
	defer gpu.Close()
	d := gpu.Device()
	for c := range s.plan.Cases(kind, &d) {
		c.Outcome, err = gpu.Run(ctx, c)
		if err != nil {
			return err
		}
		if c.Status == cases.Skipped {
			fmt.Fprintf(os.Stderr, "%s: skipped: %s\n", c.ID, c.Reason)
			continue
		}
		if c.Status != "" {
			// A driver that dies is started again for every case, which would take hours.
			return fmt.Errorf("%s: %s: %s", c.ID, c.Status, c.Reason)
		}
		finished <- c
	}
	fmt.Printf("%s, seed %d: %s, %s driver %s, %.0f s\n", kind, s.plan.Seed, d.Name, d.API, d.Driver, time.Since(start).Seconds())
	return nil
}

// check tallies and judges a case, and records what is to be kept of it.
func (s *campaign) check(c *cases.Case) error {
	wrong, err := s.tally.Add(c)
	if err != nil {
		return err
	}
	verdict, err := judge.Case(c, judge.Default())
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	n, all := verdict.Samples, &s.judged
	*all = judge.Counts{Exact: all.Exact + n.Exact, Permitted: all.Permitted + n.Permitted, Undefined: all.Undefined + n.Undefined, Failed: all.Failed + n.Failed}
	if len(wrong) > 0 {
		fmt.Fprintf(os.Stderr, "%s (%v; %v): %d differ\n", c.ID, c.Image.Descriptor, c.Sampler, len(wrong))
	}
	if n.Failed > 0 {
		fmt.Fprintf(os.Stderr, "%s (%v; %v): %d rejected: %v\n", c.ID, c.Image.Descriptor, c.Sampler, n.Failed, verdict.Failures[0])
	}
	found := slices.Concat(wrong, verdict.Failed)
	switch {
	case s.plan.Small:
	case len(found) == 0 || len(c.Image.Data)+len(c.Bytes) > imageKept || s.file.Len() > bytesKept:
		return nil
	case c.Op == cases.OpRead:
		c = c.Only(found[:min(len(found), readsKept)]...)
	}
	return s.writer.Write(c)
}

func (s *campaign) report(record string) error {
	if s.tally.All.Total == 0 {
		return errors.Join(s.failed, errors.New("nothing was surveyed"))
	}
	failed := errors.Join(s.failed, s.tally.WriteTable(os.Stdout), s.writer.Close())
	fmt.Printf("\nThe judge: %+v\n", s.judged)
	if record != "" {
		failed = errors.Join(failed, atomicfile.Write(record, func(w io.Writer) error {
			_, err := s.file.WriteTo(w)
			return err
		}))
	}
	if failed == nil && s.tally.All.Wrong() > 0 {
		return errFindings
	}
	return failed
}
