package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// printSummary writes the medians and the ratios that docs/performance.md quotes, as Markdown.
func (r *report) printSummary(w io.Writer) {
	for _, family := range families() {
		r.printFamily(w, family)
	}
	printTable(w, []string{"Work", "Measured", "Target"}, r.targets())
}

func printTable(w io.Writer, heading []string, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(w, "\n| %s |\n|---|%s\n", strings.Join(heading, " | "), strings.Repeat("--:|", len(heading)-1))
	for _, cells := range lines {
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
}

func (r *report) printFamily(w io.Writer, family []workload) {
	var engines []string
	for _, row := range r.Rows {
		inFamily := slices.ContainsFunc(family, func(w workload) bool { return w.name == row.Workload })
		if inFamily && !slices.Contains(engines, row.Engine) {
			engines = append(engines, row.Engine)
		}
	}
	var lines [][]string
	for _, work := range family {
		if math.IsNaN(r.rate(work.name, engineDefault)) {
			continue
		}
		cells := []string{"`" + work.name + "`"}
		for _, engine := range engines {
			cells = append(cells, cell(r.rate(work.name, engine)/1e6, ""))
		}
		lines = append(lines, append(cells, cell(r.rate(work.name, engineDefault)/r.fastestDriver(work.name), "×")))
	}
	printTable(w, slices.Concat([]string{"Workload"}, engines, []string{"Ratio"}), lines)
}

// A figure that was not measured is a NaN, and so is all that follows from it.

func cell(v float64, unit string) string {
	if math.IsNaN(v) {
		return ""
	}
	return figure(v) + unit
}

// best returns the fastest row of a workload among some engines.
func (r *report) best(workload string, among func(engine string) bool) row {
	best := row{PerSecond: math.NaN()}
	for _, row := range r.Rows {
		if row.Workload == workload && among(row.Engine) && (best.Engine == "" || row.PerSecond > best.PerSecond) {
			best = row
		}
	}
	return best
}

func (r *report) row(workload, engine string) row {
	return r.best(workload, func(e string) bool { return e == engine })
}

func (r *report) rate(workload, engine string) float64 { return r.row(workload, engine).PerSecond }

func (r *report) fastestDriver(workload string) float64 {
	return r.best(workload, func(engine string) bool {
		_, isDriver := r.Drivers[engine]
		return isDriver
	}).PerSecond
}

// ratios returns the geometric mean and the least of an engine's rates to some others.
func (r *report) ratios(family []workload, engine string, to func(workload string) float64) (mean, least float64) {
	logs, least := 0.0, math.Inf(1)
	for _, w := range family {
		ratio := r.rate(w.name, engine) / to(w.name)
		logs, least = logs+math.Log(ratio), min(least, ratio)
	}
	return math.Exp(logs / float64(len(family))), least
}

// mainReads counts the batch reads that have a target.
const mainReads = 5

func (r *report) targets() (lines [][]string) {
	add := func(work string, v float64, unit, target string) {
		if !math.IsNaN(v) {
			lines = append(lines, []string{work, cell(v, unit), target})
		}
	}
	kernels, reads := openCLWorkloads(), readWorkloads()[:mainReads]
	mean, least := r.ratios(kernels, engineDefault, r.fastestDriver)
	add("OpenCL C to the fastest driver, geometric mean", mean, "×", "1×")
	add("The same, worst kernel", least, "×", "0.4×")
	mean, least = r.ratios(kernels, engineSanitized, func(w string) float64 { return r.best(w, isOclgrind).PerSecond })
	add("Sanitized to Oclgrind with `--data-races`, geometric mean", mean, "×", "100×")
	add("The same, worst kernel", least, "×", "")
	mean, least = r.ratios(kernels, engineH100, func(w string) float64 { return r.rate(w, engineDefault) })
	add("`nvidia-h100` to the reference, geometric mean", mean, "×", "0.5×")
	add("The same, worst kernel", least, "×", "")
	first := r.rate(firstResultWorkload, engineDefault)
	add("From source to first result", 1e3/first, " ms", "")
	add("The same, to the fastest driver with a cold cache", first/r.fastestDriver(firstResultWorkload), "×", "10×")
	_, least = r.ratios(reads, engineDefault, r.fastestDriver)
	add("The worst of the five batch reads, to the fastest driver", least, "×", "3×")
	_, least = r.ratios(reads, engineH100, r.fastestDriver)
	add("The same with the H100's bits", least, "×", "1.5×")
	for _, engine := range []string{engineDefault, engineSanitized} {
		how := map[string]string{engineSanitized: ", sanitized"}[engine]
		whole, part := r.row(growthWorkload, engine), r.row(growthWorkload, engine+tenth)
		add("A launch of 64 work-items"+how, 1e6/r.rate(launchWorkload, engine), " µs", "under 1000 µs")
		add("Time for ten times the work-items"+how, 10*part.PerSecond/whole.PerSecond, "×", "about 10×")
		if whole.Count > part.Count {
			add("Memory for each further work-item"+how, max(float64(whole.Allocated-part.Allocated), 0)/float64(whole.Count-part.Count), " bytes", "")
		}
	}
	return lines
}
