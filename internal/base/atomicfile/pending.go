package atomicfile

import (
	"os"
	"sync"
)

// pending holds the temporary files and locks of this process. Its mutex is held while files are renamed,
// so that Shutdown never parts files that belong together.
var pending = struct {
	sync.Mutex
	files map[*os.File]bool
}{files: map[*os.File]bool{}}

// createPending creates a file that must not exist yet, and that Shutdown removes.
func createPending(path string) (*os.File, error) {
	pending.Lock()
	defer pending.Unlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		pending.files[file] = true
	}
	return file, err
}

// discard removes a file that createPending made, unless it has been renamed.
func discard(file *os.File) {
	pending.Lock()
	defer pending.Unlock()
	if pending.files[file] {
		delete(pending.files, file)
		remove(file)
	}
}

func remove(file *os.File) {
	_ = file.Close() // Windows does not remove an open file.
	_ = os.Remove(file.Name())
}

// rename puts finished files at their paths, in order.
func rename(files ...*File) error {
	pending.Lock()
	defer pending.Unlock()
	for _, f := range files {
		if f.target == "" {
			continue
		}
		if err := os.Rename(f.file.Name(), f.target); err != nil {
			return f.explain(err)
		}
		delete(pending.files, f.file)
	}
	return nil
}

// Shutdown removes every unfinished file. It is for a process that is about to die of a signal:
// whatever tries to create or commit a file afterwards blocks.
func Shutdown() {
	pending.Lock()
	for file := range pending.files {
		remove(file)
	}
}
