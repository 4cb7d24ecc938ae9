// Package atomicfile writes a file so that a failure at any point leaves the old one whole.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file being written. Nothing shows at its path until Commit.
type File struct {
	*bufio.Writer
	file *os.File
	name string // as the user gave it
	// target is where the finished file goes, or "" if it is written in place.
	target string
}

// Create starts a file. Call it before long work, so that an unwritable path is known at once.
func Create(path string) (*File, error) {
	f := &File{name: path, target: path}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A pipe or a device must not be replaced by a file.
		f.target = ""
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	} else {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			f.target = resolved
		}
		temp := filepath.Join(filepath.Dir(f.target), ".climage-"+rand.Text()[:12]+".tmp")
		f.file, err = createPending(temp)
		if err == nil && old != nil {
			_ = f.file.Chmod(old.Mode().Perm()) // Some file systems have no modes.
		}
	}
	if err != nil {
		return nil, f.explain(err)
	}
	f.Writer = bufio.NewWriterSize(f.file, 64<<10)
	return f, nil
}

// finish puts what was written on disk, and closes the file.
func (f *File) finish() error {
	err := f.Flush()
	if err == nil && f.target != "" {
		err = f.file.Sync()
	}
	if err == nil {
		err = f.file.Close()
	}
	return f.explain(err)
}

// Commit puts the finished file at its path.
func (f *File) Commit() error {
	defer f.Abort()
	if err := f.finish(); err != nil {
		return err
	}
	return rename(f)
}

// Spare keeps a file that is already at the path: Commit then adds the suffix to the name, and
// Spare returns that name. With no such file it returns "".
func (f *File) Spare(suffix string) string {
	if info, err := os.Stat(f.target); f.target == "" || err != nil || info.Size() == 0 {
		return ""
	}
	f.target += suffix
	f.name = f.target
	return f.name
}

// Abort discards the file unless it was committed, so it can be deferred.
func (f *File) Abort() {
	_ = f.file.Close()
	discard(f.file)
}

// explain names the user's path in place of the temporary one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}

// Write replaces the file at path with what write produces.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Abort()
	if err := write(f); err != nil {
		return f.explain(err)
	}
	return f.Commit()
}
