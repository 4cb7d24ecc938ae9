package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/testkit/promise"
)

func TestTheCommandLineIsKept(t *testing.T) {
	features := []string{
		fmt.Sprint("exit when all is well: ", climage(t, "", "check", exampleGPU, "--match", "ramp").code),
		fmt.Sprint("exit with findings: ", climage(t, "", "check", exampleGPU).code),
		fmt.Sprint("exit when nothing was checked: ", climage(t, "", "check", "-").code),
	}
	for _, cmd := range newRoot().Commands() {
		features = append(features, "command "+cmd.Name())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			features = append(features, fmt.Sprintf("flag %s --%s %s, default %q", cmd.Name(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				features = append(features, fmt.Sprintf("flag %s -%s is --%s", cmd.Name(), f.Shorthand, f.Name))
			}
		})
	}
	for _, p := range device.Profiles() {
		features = append(features, "profile "+p.Name)
	}
	for _, tolerance := range judge.Tolerances() {
		features = append(features, "tolerance "+tolerance.Name)
	}
	for _, v := range judge.Verdicts() {
		features = append(features, fmt.Sprintf("verdict %s, fails %t", v, v.Fails()))
	}
	promise.Check(t, "testdata/interface.txt", features)
}

func TestVersionAndCompletion(t *testing.T) {
	if got := climage(t, "", "--version"); got.code != exitOK || !strings.HasPrefix(got.stdout, "climage version ") {
		t.Errorf("got %+v", got)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		climage(t, "", "completion", shell).expect(t, exitOK, "__complete")
	}
	climage(t, "", "__complete", "ex").expect(t, exitOK, "explain")
	climage(t, "", "__complete", "eval", "--profile", "").expect(t, exitOK, "reference")
}
