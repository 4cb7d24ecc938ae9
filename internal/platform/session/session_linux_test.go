//go:build amd64 || arm64

package session

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/climage/climage/internal/platform/wire"
)

// idleServer has had nothing to do for ever.
type idleServer struct{}

func (idleServer) Serve(context.Context, io.ReadWriter, wire.Locator) error { return nil }
func (idleServer) Idle() time.Duration                                      { return time.Hour }

const scriptVariable = "CLIMAGE_TEST_SCRIPT"

// TestMain lets the test binary stand for climage, in a process that a test can signal.
func TestMain(m *testing.M) {
	script := os.Getenv(scriptVariable)
	if script == "" {
		os.Exit(m.Run())
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1)
	patience = 500 * time.Millisecond
	outcome, err := Run(context.Background(), Program{[]string{"sh", "-c", script}, os.Stdin, os.Stdout, os.Stderr, signals}, idleServer{})
	fmt.Printf("%+v %v\n", outcome, err)
}

// run is a script under a stand-in for climage, in a process group of their own.
type run struct {
	t      *testing.T
	pid    int
	output *bufio.Reader
}

func startScript(t *testing.T, script string, extra ...*os.File) *run {
	t.Parallel()
	// A test's own folder may be too deep for a socket.
	temporary, err := os.MkdirTemp("", "") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), scriptVariable+"="+script, "TMPDIR="+temporary)
	cmd.Stdin, cmd.ExtraFiles, cmd.SysProcAttr = strings.NewReader("input\n"), extra, &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait() // Some tests kill it.
		if err := os.Remove(temporary); err != nil {
			t.Errorf("something was left behind: %v", err)
		}
	})
	return &run{t, cmd.Process.Pid, bufio.NewReader(output)}
}

func (r *run) line() string {
	line, err := r.output.ReadString('\n')
	if err != nil {
		r.t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

func (r *run) signal(pid int, s syscall.Signal) {
	if err := syscall.Kill(pid, s); err != nil {
		r.t.Fatal(err)
	}
}

// expectRest reads until every process has closed the output.
func (r *run) expectRest(want string) {
	r.t.Helper()
	if got, err := io.ReadAll(r.output); err != nil || string(got) != want {
		r.t.Errorf("the rest of the output is %q, %v; want %q", got, err, want)
	}
}

func (r *run) expectGone(pid string) {
	r.t.Helper()
	n, err := strconv.Atoi(pid)
	if err != nil || syscall.Kill(n, 0) == nil {
		r.t.Errorf("process %s is still there (%v)", pid, err)
	}
}

func TestTheProgramHasItsStreamsAndAPrivateFolder(t *testing.T) {
	from, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(to, "third")
	r := startScript(t, `head -1; head -1 <&3; stat -c %a "$OCL_ICD_VENDORS/.."; echo "[$CLIMAGE_KEEPER]"; exit 3`, from)
	r.expectRest("input\nthird\n700\n[]\n{Code:3 Signal: Ended:0 CutOff:false} <nil>\n")
}

const countingScript = `trap 'echo INT' INT; trap 'exit 5' USR1; echo ready; while :; do sleep 0.02; done`

func TestASignalToClimageIsPassedOn(t *testing.T) {
	r := startScript(t, countingScript)
	r.line()
	r.signal(r.pid, syscall.SIGINT)
	if got := r.line(); got != "INT" {
		t.Errorf("the program printed %q", got)
	}
	r.signal(r.pid, syscall.SIGUSR1)
	r.expectRest("{Code:5 Signal: Ended:0 CutOff:false} <nil>\n")
}

func TestASignalToTheGroupComesOnce(t *testing.T) {
	r := startScript(t, countingScript)
	r.line()
	r.signal(-r.pid, syscall.SIGINT)
	time.Sleep(300 * time.Millisecond)
	r.signal(r.pid, syscall.SIGUSR1)
	r.expectRest("INT\n{Code:5 Signal: Ended:0 CutOff:false} <nil>\n")
}

func TestTheChildrenOfAKilledProgramAreEnded(t *testing.T) {
	r := startScript(t, `setsid sleep 600 & echo $!; kill -KILL $$`)
	child := r.line()
	r.expectRest("{Code:137 Signal:SIGKILL Ended:1 CutOff:false} <nil>\n")
	r.expectGone(child)
}

func TestAChildThatOutlivesTheProgramGetsSomeTime(t *testing.T) {
	r := startScript(t, `(sleep 0.02; echo late) & sleep 600 &`)
	r.expectRest("late\n{Code:0 Signal: Ended:1 CutOff:false} <nil>\n")
}

func TestNothingIsLeftIfClimageIsKilled(t *testing.T) {
	r := startScript(t, `echo $$; exec sleep 600`)
	program := r.line()
	r.signal(r.pid, syscall.SIGKILL)
	r.expectRest("")
	r.expectGone(program)
}
