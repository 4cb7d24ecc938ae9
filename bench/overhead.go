package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
)

const (
	firstResultWorkload, launchWorkload, growthWorkload = "first-result", "launch-64", "growth"
	tenth                                               = "-tenth"
)

func overheadWorkloads() []workload {
	return []workload{
		{firstResultWorkload, "builds cl-bicubic from a source that no cache has seen, runs it on 64×64 and reads the result", "programs", firstResult},
		{launchWorkload, "cl-rotation on 8×8", "launches", smallLaunches},
		{growthWorkload, "cl-sobel on an image, and on a tenth of its rows", "work-items", growth},
	}
}

func filterNamed(name string) filter {
	return filters[slices.IndexFunc(filters, func(f filter) bool { return f.name == name })]
}

func firstResult(int) (contest, error) {
	t, err := filterNamed("bicubic").task(64)
	if err != nil {
		return contest{}, err
	}
	// A comment would not do, since a driver may look up the preprocessed text.
	unseen := func() string { return fmt.Sprintf("constant int unseen_%d = 0;\n%s", rand.Uint64(), t.source()) }
	l, err := t.launcher(device.WithoutSanitizer())
	own := timed(engineDefault, 1, func() error {
		p, err := l.build(unseen())
		if err != nil {
			return err
		}
		return errors.Join(l.launch(p), l.fetch())
	}, func() error { return t.verify(referenceSlack) })

	return contest{[]*entry{own}, func(ctx context.Context, d rival) (*entry, error) {
		if d.slow {
			return nil, errors.New("an interpreter compiles no machine code")
		}
		e := timed(d.engine, 1, func() error {
			job, err := t.job(ctx, d, unseen())
			if err != nil {
				return err
			}
			defer job.Close()
			_, err = job.Run(ctx)
			return errors.Join(err, job.Fetch(ctx))
		}, func() error { return t.verify(driverSlack) })
		e.close = func() {}
		return e, nil
	}}, err
}

// withAndWithout makes an entry of a task without the sanitizer, and one with it.
func (t *task) withAndWithout(suffix string) ([]*entry, error) {
	plain, plainErr := t.onDevice(engineDefault+suffix, referenceSlack, device.WithoutSanitizer())
	sanitized, sanitizedErr := t.onDevice(engineSanitized+suffix, referenceSlack)
	return []*entry{plain, sanitized}, errors.Join(plainErr, sanitizedErr)
}

func smallLaunches(size int) (contest, error) {
	t, err := filterNamed("rotation").task(8)
	if err != nil {
		return contest{}, err
	}
	once, err := t.withAndWithout("")
	if err != nil {
		return contest{}, err
	}
	var own []*entry
	for _, e := range once {
		own = append(own, timed(e.engine, size, func() error {
			for range size {
				if _, err := e.run(); err != nil {
					return err
				}
			}
			return nil
		}, e.verify))
	}
	return contest{own: own}, nil
}

func growth(size int) (contest, error) {
	var own []*entry
	src, err := noise(square(rgba8, size))
	if err != nil {
		return contest{}, err
	}
	for i, rows := range []int{size / 10 * 10, size / 10} {
		dst, err := image.New(image.Descriptor{Type: image.Type2D, Format: rgba8, Width: size, Height: rows})
		if err != nil {
			return contest{}, err
		}
		both, err := (&task{filterNamed("sobel"), src, dst}).withAndWithout([]string{"", tenth}[i])
		if err != nil {
			return contest{}, err
		}
		own = append(own, both...)
	}
	return contest{own: own}, nil
}
