package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/climage/climage/internal/testkit/drivertest"
)

// bench runs the command on tiny images, and returns its JSON.
func bench(t *testing.T, args ...string) (r report, err error) {
	t.Helper()
	t.Setenv("RUSTICL_ENABLE", "")
	path, cmd := filepath.Join(t.TempDir(), "out.json"), newCommand()
	var output bytes.Buffer
	cmd.SetOut(&output)
	cmd.SetErr(&output)
	cmd.SetArgs(append([]string{"--json", path, "--size", "32", "--rounds", "1"}, args...))
	if err := cmd.ExecuteContext(t.Context()); err != nil {
		return r, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return r, json.Unmarshal(data, &r)
}

func (r report) has(workload, engine string) bool {
	return slices.ContainsFunc(r.Rows, func(r row) bool { return r.Workload == workload && r.Engine == engine && r.PerSecond > 0 })
}

func TestEveryWorkloadRunsWithNoDriver(t *testing.T) {
	r, err := bench(t, "--no-drivers")
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range allWorkloads() {
		if !r.has(w.name, "climage") {
			t.Errorf("%s has no figure", w.name)
		}
	}
}

func TestARegisteredDriverIsFoundAndTimed(t *testing.T) {
	engine := drivertest.Info(t).String()
	r, err := bench(t, "--match", "BILINEAR-RGBA8", "--match", "fill")
	if err != nil {
		t.Fatal(err)
	}
	if !r.has("bilinear-rgba8", engine) || !r.has("fill-rgba8", engine) || r.has("judge", "climage") {
		t.Errorf("want %s on two workloads, got %+v", engine, r)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"--size 5": "--size 5", "--rounds 0": "--rounds", "--match nothing": "bilinear-rgba8",
		"--no-drivers --icd missing.icd": "missing.icd", "--no-drivers --json no/such/folder/out.json": "out.json",
	} {
		if _, err := bench(t, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want one that holds %q", args, err, want)
		}
	}
}

func TestVerificationRejectsAnEngineThatDidNoWork(t *testing.T) {
	for _, w := range allWorkloads() {
		c, err := w.prepare(smallestSize)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range c.own {
			if e.verify() == nil {
				t.Errorf("%s: %s passes without having run", w.name, e.engine)
			}
		}
	}
}

func TestADriverWithWrongResultsGetsNoFigure(t *testing.T) {
	fake := func(engine string, verdict error) *entry {
		times := []time.Duration{9, 4, 1, 2}
		return &entry{engine: engine, count: 8, close: func() {}, verify: func() error { return verdict }, run: func() (d time.Duration, _ error) {
			d, times = times[0]*time.Second, times[1:]
			return d, nil
		}}
	}
	w := workload{name: "w", prepare: func(int) (contest, error) {
		return contest{[]*entry{fake("own", nil)}, func(_ context.Context, r rival) (*entry, error) {
			return fake(r.engine, errors.New("wrong")), nil
		}}, nil
	}}
	rows, left, err := measure(t.Context(), w, options{rounds: 3}, []rival{{engine: "driver"}})
	wantRows := []row{{Workload: "w", Engine: "own", PerSecond: 4, Slowest: 2, Fastest: 8, Count: 8}}
	for i := range rows {
		rows[i].Allocated = 0
	}
	if err != nil || !slices.Equal(rows, wantRows) || !slices.Equal(left, []omission{{"w", "driver", "wrong"}}) {
		t.Errorf("got rows %v, omissions %v and the error %v", rows, left, err)
	}
}

// BenchmarkWorkloads runs climage's entries at full size, for profiling.
func BenchmarkWorkloads(b *testing.B) {
	for _, w := range allWorkloads() {
		b.Run(w.name, func(b *testing.B) {
			c, err := w.prepare(2048)
			if err != nil {
				b.Fatal(err)
			}
			for _, e := range c.own {
				b.Run(e.engine, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						if _, err := e.run(); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.N)*float64(e.count)/b.Elapsed().Seconds()/1e6, "M"+w.unit+"/s")
				})
			}
		})
	}
}
