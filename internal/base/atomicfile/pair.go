package atomicfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// staleAfter is the age of a lock whose owner must have been killed. A lock is held for two renames.
	staleAfter = 5 * time.Second
	lockPoll   = 2 * time.Millisecond
)

// lockPath names the lock of a file. A digest keeps the name short, however long the file's is.
func lockPath(path string) string {
	name := fmt.Sprintf(".climage-%08x.lock", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
	return filepath.Join(filepath.Dir(path), name)
}

// isHeld reports whether a lock exists, and is young enough to have an owner.
func isHeld(lock string) bool {
	info, err := os.Lstat(lock)
	return err == nil && time.Since(info.ModTime()).Abs() < staleAfter
}

func acquire(lock string) (*os.File, error) {
	for {
		file, err := createPending(lock)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		if !outlasts(lock) {
			continue
		}
		if err := os.Remove(lock); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// outlasts waits for a lock to be released, and reports whether it has gone stale instead. It goes by this
// machine's clock alone, since a file server's may differ.
func outlasts(lock string) bool {
	first, err := os.Lstat(lock)
	if err != nil {
		return false
	}
	for range staleAfter / lockPoll {
		time.Sleep(lockPoll)
		now, err := os.Lstat(lock)
		if err != nil || !now.ModTime().Equal(first.ModTime()) {
			return false
		}
	}
	return true
}

// CommitPair commits a file and the companion that belongs to it. Of several processes that commit the
// same pair at once, one wins whole.
func CommitPair(f, companion *File) error {
	defer f.Abort()
	defer companion.Abort()
	if err := errors.Join(f.finish(), companion.finish()); err != nil {
		return err
	}
	lock, err := acquire(lockPath(f.name))
	if err != nil {
		return f.explain(err)
	}
	defer discard(lock)
	// OpenPair relies on this order.
	return rename(companion, f)
}

// OpenPair opens a file, and calls readCompanion until that has read the companion that was committed with it.
func OpenPair(path string, readCompanion func()) (*os.File, error) {
	for attempt := 0; ; attempt++ {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		readCompanion()
		settled := !isHeld(lockPath(path)) && !wasReplaced(file)
		if settled || attempt == int(staleAfter/lockPoll) {
			return file, nil
		}
		_ = file.Close()
		time.Sleep(lockPoll)
	}
}

// wasReplaced reports whether another file has taken the path of an open one.
func wasReplaced(file *os.File) bool {
	opened, err := file.Stat()
	if err != nil || !opened.Mode().IsRegular() {
		return false
	}
	now, err := os.Stat(file.Name())
	return err == nil && !os.SameFile(opened, now)
}
