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
	closed bool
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
		f.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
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

// Sync puts what was written on disk, so that a full one is known before any of several files is committed.
func (f *File) Sync() error {
	err := f.Flush()
	if err == nil && f.target != "" {
		err = f.file.Sync()
	}
	return f.explain(err)
}

// Commit puts the finished file at its path.
func (f *File) Commit() error {
	defer f.Abort()
	if err := f.Sync(); err != nil {
		return err
	}
	err := f.file.Close()
	if err == nil && f.target != "" {
		err = os.Rename(f.file.Name(), f.target)
	}
	f.closed = err == nil
	return f.explain(err)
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
	if f.closed {
		return
	}
	f.closed = true
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
}

// explain names the user's path in place of the temporary one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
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
