package child

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// detach hands the pipes to cmd and returns the numbers that it will know them by. The child leads a process
// group of its own: Ctrl-C then reaches the parent alone, and is not taken for a driver's crash.
func detach(cmd *exec.Cmd, in, out *os.File) (inFD, outFD uintptr, err error) {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return 0, 0, fmt.Errorf("sharing a pipe: %w", err)
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: handles,
	}
	return uintptr(handles[0]), uintptr(handles[1]), nil
}

// keepPrivate keeps a pipe from the compilers and linkers that drivers start.
func keepPrivate(fd uintptr) { syscall.CloseOnExec(syscall.Handle(fd)) }

// killGroup does nothing: a group on Windows only steers Ctrl-C.
func killGroup(int) {}

func describeExit(state *os.ProcessState) string {
	if state == nil {
		return "ended"
	}
	return fmt.Sprintf("exited with status %#x", uint32(state.ExitCode()))
}
