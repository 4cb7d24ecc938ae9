package driver_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/testkit/drivertest"
)

var rgba8 = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}

// mapRow reads back a row of the given width, which is what the planted faults go by. It builds no kernel.
func mapRow(width int) *cases.Case {
	img := drivertest.NewMaker().ImageOf(image.Descriptor{Type: image.Type1D, Format: rgba8, Width: width})
	return &cases.Case{ID: fmt.Sprint("width ", width), Op: cases.OpMapRead, Image: img, Command: cases.Command{Region: [3]int{width, 1, 1}}}
}

func openFaulty(t *testing.T, o driver.Options) *driver.Device {
	t.Helper()
	o.ICDs = []string{drivertest.Faulty(t)}
	d, err := driver.Open(t.Context(), drivertest.Info(t).Selector, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func TestAFaultCostsOneCase(t *testing.T) {
	var notices []string
	d := openFaulty(t, driver.Options{Timeout: time.Second, Notify: func(s string) { notices = append(notices, s) }})
	for _, step := range []struct {
		width  int
		status cases.Status
		reason string
	}{
		{width: 1},
		{drivertest.WidthCrash, cases.Crashed, "SIGSEGV (segmentation fault); its last output:\nplanted fault"},
		{drivertest.WidthHang, cases.Timeout, "no answer in 1s"},
		{width: 2},
		{drivertest.WidthGarble, cases.Crashed, "garbled"},
		{width: drivertest.WidthPoison},
		{width: 3}, // dies of the last case's doing, and must not be blamed
	} {
		c := mapRow(step.width)
		got, err := d.Run(t.Context(), c)
		if err != nil || got.Status != step.status || !strings.Contains(got.Reason, step.reason) {
			t.Fatalf("%s: got %q, %q, %v; want %q, %q", c.ID, got.Status, got.Reason, err, step.status, step.reason)
		}
		if step.status == "" && string(got.HostBytes) != string(c.Image.Data) {
			t.Errorf("%s: the row came back changed", c.ID)
		}
	}
	if len(notices) != 1 || !strings.Contains(notices[0], "width 3 ran to its end alone") || !strings.Contains(notices[0], "SIGABRT") {
		t.Errorf("the death that no case is blamed for gave the notices %q", notices)
	}

	got, err := d.Run(t.Context(), mapRow(drivertest.WidthRefused))
	if err != nil || got.Error == nil || *got.Error != clerr.InvalidImageSize || !strings.Contains(got.Reason, "clCreateImage") {
		t.Errorf("a refused image gave %+v, %v", got, err)
	}
}

func TestCancellingIsNoVerdict(t *testing.T) {
	d := openFaulty(t, driver.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if got, err := d.Run(ctx, mapRow(drivertest.WidthHang)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %+v, %v; want the context's error", got, err)
	}
	if got, err := d.Run(t.Context(), mapRow(1)); err != nil || got.HostBytes == nil {
		t.Errorf("the next case gave %+v, %v", got, err)
	}
}

// Every known driver is sound on RGBA images without layers, so a failure here is the plan's.
func TestEveryOperationRuns(t *testing.T) {
	d, m := drivertest.Open(t), drivertest.NewMaker()
	img := m.ImageOf(image.Descriptor{Type: image.Type3D, Format: rgba8, Width: 7, Height: 5, Depth: 4, RowPitch: 32, SlicePitch: 192})
	passed := map[cases.Op]bool{}
	for _, c := range append(m.Kernels(image.Type2D, formats.Format{Order: formats.RGBA, Type: formats.Float}), m.Commands(img)...) {
		var err error
		c.Outcome, err = d.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		result, err := judge.Case(c, judge.Default())
		if err != nil || result.Verdict.Fails() {
			t.Errorf("%s: %v %s %v, %v", c.ID, result.Verdict, result.Rule, result.Failures, err)
		}
		passed[c.Op] = passed[c.Op] || result.Verdict.Passes()
	}
	for _, op := range cases.Ops() {
		if !passed[op] {
			t.Errorf("no %s case passed", op)
		}
	}
}

func TestALibraryThatIsNoDriver(t *testing.T) {
	_, err := driver.List(t.Context(), driver.Options{ICDs: []string{"run_test.go"}})
	if err == nil || !strings.Contains(err.Error(), "run_test.go") {
		t.Errorf("got %v, want an error that names the file", err)
	}
}
