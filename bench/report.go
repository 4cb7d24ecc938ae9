package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/simd"
)

// report is the JSON that --json writes.
type report struct {
	Version int    `json:"climage_bench"`
	CPU     string `json:"cpu"`
	Cores   int    `json:"cores"`
	Go      string `json:"go"`
	// Stages names the code that the engine "climage" ran.
	Stages string `json:"stages"`
	Size   int    `json:"size"`
	Rounds int    `json:"rounds"`
	// Drivers gives the version of each engine that is a driver.
	Drivers map[string]string `json:"drivers"`
	Rows    []row             `json:"rows"`
	LeftOut []omission        `json:"left_out,omitempty"`
}

type row struct {
	Workload string `json:"workload"`
	Engine   string `json:"engine"`
	// PerSecond is the median rate, and Slowest and Fastest are the extremes.
	PerSecond float64 `json:"per_second"`
	Slowest   float64 `json:"slowest"`
	Fastest   float64 `json:"fastest"`
	Unit      string  `json:"unit"`
	Count     int     `json:"count"`
	// Allocated is the bytes that one run took from Go's heap.
	Allocated int64 `json:"allocated_bytes"`
	// WallClock marks a driver that was timed from outside, its launch included.
	WallClock bool `json:"wall_clock,omitempty"`
}

// An omission is a driver that has no figure for a workload.
type omission struct {
	Workload string `json:"workload"`
	Engine   string `json:"engine"`
	Reason   string `json:"reason"`
}

func newRow(w workload, e *entry) row {
	rates := slices.Sorted(slices.Values(e.rates))
	n := len(rates)
	return row{w.name, e.engine, (rates[(n-1)/2] + rates[n/2]) / 2, rates[0], rates[n-1], w.unit, e.count, e.allocated, e.wallClock}
}

func newReport(o options, rivals []rival) *report {
	r := &report{
		Version: 1, CPU: cpuName(), Cores: runtime.GOMAXPROCS(0), Go: runtime.Version(), Stages: simd.Best().String(),
		Size: o.size, Rounds: o.rounds, Drivers: map[string]string{},
	}
	for _, d := range rivals {
		r.Drivers[d.engine] = d.Info().OpenCL.Driver
	}
	return r
}

// cpuName returns the processor's model where Linux tells it, and otherwise the architecture.
func cpuName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // Without it, no line matches.
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return runtime.GOARCH
}

func (r *report) printHeading(w io.Writer) {
	fmt.Fprintf(w, "%s, %s, %s, %s stages, %s\n", r.CPU, text.Count(r.Cores, "core"), r.Go, r.Stages, text.Count(len(r.Drivers), "OpenCL device"))
	fmt.Fprintf(w, "Rates are in millions a second, over %s. The ratio is climage's median to the engine's.\n", text.Count(r.Rounds, "round"))
}

func printWorkload(w io.Writer, work workload, rows []row, left []omission) {
	fmt.Fprintf(w, "\n%s (%s): %s\n", work.name, work.unit, work.about)
	table := tabwriter.NewWriter(w, 9, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "median\tslowest\tfastest\tratio\t  engine")
	for _, r := range rows {
		if r.WallClock {
			r.Engine += " (by the wall clock)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s×\t  %s\n", figure(r.PerSecond/1e6), figure(r.Slowest/1e6), figure(r.Fastest/1e6), figure(rows[0].PerSecond/r.PerSecond), r.Engine)
	}
	_ = table.Flush() // A table that cannot be shown does not spoil the JSON.
	for _, o := range left {
		fmt.Fprintf(w, "  left out: %s: %s\n", o.Engine, text.Printable(o.Reason))
	}
}

// figure keeps about three digits.
func figure(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	case v >= 10:
		return fmt.Sprintf("%.1f", v)
	case v > 0 && v < 0.1:
		return strconv.FormatFloat(v, 'f', 1-int(math.Floor(math.Log10(v))), 64)
	}
	return fmt.Sprintf("%.2f", v)
}

func (r *report) save(path string, stdout io.Writer) error {
	write := func(w io.Writer) error {
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		return e.Encode(r)
	}
	switch path {
	case "":
		return nil
	case "-":
		return write(stdout)
	}
	return atomicfile.Write(path, write)
}
