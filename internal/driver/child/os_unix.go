//go:build unix

package child

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// detach hands the pipes to cmd and returns the numbers that it will know them by. The child leads a process
// group of its own: Ctrl-C then reaches the parent alone, and is not taken for a driver's crash.
func detach(cmd *exec.Cmd, in, out *os.File) (inFD, outFD uintptr, err error) {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return 3, 4, nil
}

// keepPrivate keeps a pipe from the compilers and linkers that drivers start.
func keepPrivate(fd uintptr) { syscall.CloseOnExec(int(fd)) }

// killGroup kills the group that pid leads, if it has members still.
func killGroup(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }

func describeExit(state *os.ProcessState) string {
	if state == nil {
		return "ended"
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return fmt.Sprintf("was killed by %s (%v)", unix.SignalName(status.Signal()), status.Signal())
	}
	return fmt.Sprintf("exited with status %d", state.ExitCode())
}
