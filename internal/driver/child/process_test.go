//go:build unix

package child

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var testRole = Role[string, string]{Name: "test"}

func init() {
	testRole.Serve(func() func(*string) string { return misbehave })
}

func misbehave(request *string) string {
	fmt.Println("noise on standard output")
	switch *request {
	case "die":
		fmt.Fprint(os.Stderr, strings.Repeat("chatter ", 1e4), "last words")
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "exit":
		os.Exit(0)
	case "garble":
		_, _ = syscall.Write(4, []byte("a driver's log, on the wrong descriptor"))
	case "hang":
		fmt.Println("hanging as", os.Getpid())
		time.Sleep(time.Hour)
	case "spawn":
		helper := exec.Command("sleep", "3600")
		if err := helper.Start(); err != nil {
			return err.Error()
		}
		return strconv.Itoa(helper.Process.Pid)
	}
	return "did " + *request
}

func start(t *testing.T) *Process[string, string] {
	p, err := testRole.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// waitGone fails unless the process ends soon. An orphan that nobody reaps counts as ended.
func waitGone(t *testing.T, pid int) {
	t.Helper()
	for range 1000 {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d is still there", pid)
}

func TestCallsSurvivePrinting(t *testing.T) {
	p := start(t)
	for _, request := range []string{"one", strings.Repeat("large", maxPayload), "two"} {
		if reply, err := p.Call(t.Context(), 0, &request); err != nil || *reply != "did "+request {
			t.Fatalf("%.10s: %v", request, err)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		request, how, output string
		timeout              time.Duration
	}{
		{"die", "was killed by SIGKILL", "chatter last words", 0},
		{"exit", "exited with status 0", "noise on standard output", 0},
		{"garble", "garbled message", "", 0},
		{"hang", "no answer in 50ms", "", 50 * time.Millisecond},
	} {
		t.Run(test.request, func(t *testing.T) {
			p := start(t)
			_, err := p.Call(t.Context(), test.timeout, &test.request)
			var failure *Failure
			if !errors.As(err, &failure) || !strings.Contains(failure.How, test.how) || failure.TimedOut != (test.timeout > 0) {
				t.Fatalf("got %v, want a failure that says %q", err, test.how)
			}
			if !strings.HasSuffix(failure.Output, test.output) || len(failure.Output) > tailSize {
				t.Errorf("kept %q, want a short end with %q", failure.Output, test.output)
			}
			waitGone(t, p.Pid())
		})
	}
}

func TestCancellingEndsTheChildAndItsHelpers(t *testing.T) {
	p := start(t)
	reply, err := p.Call(t.Context(), 0, new("spawn"))
	if err != nil {
		t.Fatal(err)
	}
	helper, err := strconv.Atoi(*reply)
	if err != nil {
		t.Skip(*reply)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := p.Call(ctx, 0, new("hang")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	waitGone(t, p.Pid())
	waitGone(t, helper)
}

func TestHungChildEndsWithItsParent(t *testing.T) {
	if os.Getenv("CLIMAGE_TEST_PARENT") != "" {
		p, err := testRole.Start(os.Stdout)
		if err == nil {
			_, err = p.Call(t.Context(), 0, new("hang"))
		}
		t.Fatal(err)
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "CLIMAGE_TEST_PARENT=1")
	output, err := parent.StdoutPipe()
	if err == nil {
		err = parent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	pid := 0
	for lines := bufio.NewScanner(output); pid == 0 && lines.Scan(); {
		_, _ = fmt.Sscanf(lines.Text(), "hanging as %d", &pid)
	}
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if pid == 0 {
		t.Fatal("the child never hung")
	}
	waitGone(t, pid)
}
