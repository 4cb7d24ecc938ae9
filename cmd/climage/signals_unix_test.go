//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/climage/climage/internal/base/atomicfile"
)

// The child is stopped in the middle of a file, which it writes as convert and diff --update do.
func TestASignalLeavesNoTemporaryFile(t *testing.T) {
	const variable = "CLIMAGE_TEST_UNFINISHED"
	if path := os.Getenv(variable); path != "" {
		watchSignals()
		t.Fatal(atomicfile.Write(path, func(w io.Writer) error {
			fmt.Println("writing")
			_, err := io.Copy(w, os.Stdin)
			return err
		}))
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		folder := t.TempDir()
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+filepath.Join(folder, "golden"))
		_, _ = child.StdinPipe()
		out, _ := child.StdoutPipe()
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = bufio.NewReader(out).ReadString('\n')
		before, _ := os.ReadDir(folder)
		_ = child.Process.Signal(signal)
		// A shell's & makes its children ignore SIGINT.
		_ = child.Process.Signal(syscall.SIGTERM)
		err := child.Wait()
		if after, _ := os.ReadDir(folder); err == nil || len(before) != 1 || len(after) != 0 {
			t.Errorf("%v: %v became %v, and the child ended with %v", signal, before, after, err)
		}
	}
}
