package measure_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/measure"
	"github.com/climage/climage/internal/conform/model"
)

func TestEveryProfileOfChoicesIsRecovered(t *testing.T) {
	for i := range 1 << 10 {
		bit := func(n int, off, on string) string { return []string{off, on}[i>>n&1] }
		weights := "float"
		if bits := i >> 6; bits > 0 {
			weights = fmt.Sprint(bits+bits/12*7, ", weight-rounding=", bit(0, "nearest", "truncate"))
		}
		want := fmt.Sprintf("cube-ties=%s, half-denormals=%s, half-rounding=%s, read-denormals=%s, weight-bits=%s, write-denormals=%s",
			bit(1, "zyx", "xyz"), bit(2, "keep", "flush"), bit(3, "nearest", "toward-zero"), bit(4, "keep", "flush"), weights, bit(5, "keep", "flush"))
		if i%7 != 0 {
			continue
		}
		p, err := device.LookupProfile(want)
		if err != nil {
			t.Fatal(err)
		}
		if got := measure.Device(t.Context(), model.New(p)).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTheH100ProfileMeasuresAsTheGPUDid(t *testing.T) {
	const want = "cube-ties=zyx, half-denormals=keep, half-rounding=toward-zero, read-denormals=flush-in-linear-filter, " +
		"weight-bits=8, weight-rounding=nearest, write-denormals=keep"
	if got := measure.Device(t.Context(), model.New(device.H100())).String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// tampered is the minimum device, with a change to each outcome.
type tampered struct {
	cases.Runner
	change func(*cases.Outcome)
}

func (d tampered) Run(ctx context.Context, c *cases.Case) (cases.Outcome, error) {
	outcome, err := d.Runner.Run(ctx, c)
	d.change(&outcome)
	return outcome, err
}

func TestFaultyDevicesFitNoChoice(t *testing.T) {
	minimum := model.New(device.Minimum())
	got := measure.Device(t.Context(), tampered{minimum, func(o *cases.Outcome) {
		for i := range o.Results {
			o.Results[i][0] = 0x7FC00000
		}
		for i := range o.Bytes {
			o.Bytes[i] = 7
		}
	}})
	if want := "half-denormals=other, half-rounding=other, read-denormals=other, weight-bits=other, write-denormals=other"; got.String() != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	runs := 0
	got = measure.Device(t.Context(), tampered{minimum, func(o *cases.Outcome) { *o, runs = cases.Outcome{Status: cases.Timeout}, runs+1 }})
	if len(got) != 0 || runs != 1 {
		t.Errorf("a device that hangs was run %d times, and gave %v", runs, got)
	}
}
