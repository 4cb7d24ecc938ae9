// Package dump saves the images that a run's launches write, under names that are the same in every run.
package dump

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/internal/platform"
	"github.com/climage/climage/internal/platform/report"
)

// Folder is where a run's images go.
type Folder struct {
	path    string
	kernels platform.Patterns
	log     *report.Log
	saved   atomic.Int64
}

// Open makes the folder if need be. It removes what an earlier run saved of the kernels that are
// picked, which would pass for this run's.
func Open(folder string, kernels platform.Patterns, log *report.Log) (*Folder, error) {
	f := &Folder{path: folder, kernels: kernels, log: log}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		m := dumpName.FindStringSubmatch(entry.Name())
		if m != nil && f.kernels.Match(m[1]) && slices.Contains(suffixes, m[2]) {
			if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

// Saved counts the images so far.
func (f *Folder) Saved() int { return int(f.saved.Load()) }

// Observe is a [platform.Observer].
func (f *Folder) Observe(_ context.Context, l *platform.Launch, run func() error) error {
	err := run()
	if err != nil || !f.kernels.Match(l.Kernel.Name) {
		return err
	}
	for i, p := range l.Kernel.Params {
		if written, ok := l.Args[i].(*device.Image); ok && p.Access != types.ReadOnly {
			if err := f.save(l.FileName()+"."+platform.SafeName(p.Name), written); err != nil {
				f.log.Trouble(fmt.Sprintf("saving %s of kernel %s: %v", p.Name, l.Kernel.Name, err))
			}
		}
	}
	return nil
}

func (f *Folder) save(stem string, written *device.Image) error {
	stem = filepath.Join(f.path, stem)
	snapshot, err := written.Snapshot()
	if err == nil {
		err = vacate(stem)
	}
	if err == nil {
		err = write(stem, snapshot)
	}
	if err == nil {
		f.saved.Add(1)
	}
	return err
}

// vacate removes what has taken an image's names since Open. A write would follow a link out of the
// folder, and wait for ever at a pipe.
func vacate(stem string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(stem + "." + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// write takes the handiest kind of file that holds an image without loss.
func write(stem string, img *image.Image) (err error) {
	for _, encoder := range []imagefile.Encoder{{Kind: imagefile.PNG}, {Kind: imagefile.KTX2, Compression: imagefile.Zstd}, {Kind: imagefile.Raw}} {
		err = encoder.Write(stem+"."+encoder.Kind.String(), img)
		if err == nil {
			break
		}
	}
	return err
}

// suffixes are those of all the files that write may make.
var suffixes = []string{"png", "ktx2", "raw", "raw.json"}

// dumpName matches the names of saved files. Its groups are the kernel and the suffix.
var dumpName = regexp.MustCompile(`^([\w-]+)\.launch\d{4,}\.[\w-]+\.([\w.]+)$`)
