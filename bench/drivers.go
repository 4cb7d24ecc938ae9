package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/climage/climage/internal/driver"
)

// A rival is an open OpenCL device.
type rival struct {
	*driver.Device
	engine string
	// slow marks an interpreter, which is given less work.
	slow bool
}

// openDrivers opens every device that has images, of the registered drivers and of those named.
// Only a named one that does not load is an error.
func openDrivers(ctx context.Context, o options, stderr io.Writer) (rivals []rival, err error) {
	// Without the first, Rusticl hides its CPU device. The second is Oclgrind's --data-races.
	for name, value := range map[string]string{"RUSTICL_ENABLE": "llvmpipe", "OCLGRIND_DATA_RACES": "1"} {
		if _, set := os.LookupEnv(name); set {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	var sources [][]string
	if !o.noDrivers {
		sources = append(sources, nil)
	}
	if o.icds != nil {
		sources = append(sources, o.icds)
	}
	for _, icds := range sources {
		settings := driver.Options{ICDs: icds, Timeout: 2 * time.Minute}
		found, err := driver.List(ctx, settings)
		if err != nil {
			return rivals, err
		}
		for _, info := range found.Devices {
			if info.OpenCL == nil || !info.OpenCL.Images || slices.ContainsFunc(rivals, func(r rival) bool { return same(r.Info(), info) }) {
				continue
			}
			d, err := driver.OpenInfo(ctx, info, settings)
			if err != nil {
				fmt.Fprintf(stderr, "%v is left out: %v\n", info, err)
				continue
			}
			rivals = append(rivals, rival{d, engineName(rivals, info), isOclgrind(info.Platform)})
		}
	}
	return rivals, nil
}

func isOclgrind(name string) bool { return strings.Contains(name, "Oclgrind") }

// same reports whether a device is both registered and named by a flag.
func same(a, b driver.Info) bool {
	return a.Library != b.Library && a.FullName() == b.FullName() && a.OpenCL.Driver == b.OpenCL.Driver
}

// engineName numbers devices that share a name.
func engineName(rivals []rival, info driver.Info) string {
	name := info.String()
	for n := 2; slices.ContainsFunc(rivals, func(r rival) bool { return r.engine == name }); n++ {
		name = fmt.Sprintf("%v #%d", info, n)
	}
	return name
}

func closeDrivers(rivals []rival) {
	for _, r := range rivals {
		r.Close()
	}
}

// entry makes an entry of a job that does count units of work. verify sees what the job wrote.
func (r rival) entry(ctx context.Context, job *driver.Job, count int, verify func() error) *entry {
	e := &entry{engine: r.engine, count: count, close: job.Close}
	e.run = func() (time.Duration, error) {
		start := time.Now()
		elapsed, err := job.Run(ctx)
		// Rusticl 22.3 stamps its events with constants.
		e.wallClock = e.wallClock || elapsed < time.Microsecond
		if e.wallClock {
			elapsed = time.Since(start)
		}
		return elapsed, err
	}
	e.verify = func() error {
		if err := job.Fetch(ctx); err != nil {
			return err
		}
		return verify()
	}
	return e
}
