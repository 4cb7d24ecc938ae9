package report

import (
	"io"
	"strings"
	"testing"

	"github.com/climage/climage/internal/launch/summary"
)

func TestARefusedKernelIsNeverAQuietPass(t *testing.T) {
	log := NewLog(io.Discard)
	log.CountProcess()
	log.CountImageCommand()
	log.Refuse(Refusal{Call: "clGetDeviceInfo"})
	if got := log.Report().Status(); got != summary.Pass {
		t.Errorf("after a refused query the status is %s", got)
	}
	log.Refuse(Refusal{Call: "clBuildProgram", Reason: "no such variable"})
	if got := log.Report().Status(); got != summary.Error {
		t.Errorf("after a refused build, with no launch, the status is %s", got)
	}
	log.CountLaunch("other")
	var xml strings.Builder
	r := log.Report()
	if err := r.WriteJUnit(&xml); err != nil || r.Status() != summary.Pass || !strings.Contains(xml.String(), `<skipped message="no such variable"`) {
		t.Errorf("after another kernel has run, the status is %s, with %v and\n%s", r.Status(), err, &xml)
	}
}

func TestADriverPassesOnlyIfMostLaunchesWereChecked(t *testing.T) {
	right, wrong := &summary.Output{Exact: 4}, &summary.Output{Exact: 3, Failed: 1}
	open := &summary.Output{Exact: 1, Undecided: 3}
	for _, row := range []struct {
		launches [][]*summary.Output
		want     summary.Status
	}{
		{[][]*summary.Output{{right}, {open}}, summary.Pass},
		{[][]*summary.Output{{right}, {open}, {right, open}}, summary.Error},
		{[][]*summary.Output{{}}, summary.Error},
		{[][]*summary.Output{{right}, {open, wrong}}, summary.Fail},
	} {
		r := &Report{Launches: int64(len(row.launches)), Against: new(Against)}
		for _, outputs := range row.launches {
			if v := r.Against.Of("k"); v.Add(outputs) {
				v.FirstBad = new(BadLaunch)
			}
		}
		if got := r.Status(); got != row.want {
			t.Errorf("%s gives %s, want %s", r.Against.Summary(), got, row.want)
		}
	}
}
