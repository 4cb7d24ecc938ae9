// Package dump saves the images that a run's launches write, under names that are the same in every run.
package dump

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path"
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
	path     string
	patterns []string
	log      *report.Log
	saved    atomic.Int64
}

// Open makes the folder if need be. It is for the kernels that match any of the patterns, or for all
// if there are none. It removes what an earlier run saved of those, which would pass for this run's.
func Open(folder string, patterns []string, log *report.Log) (*Folder, error) {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
	}
	f := &Folder{path: folder, patterns: patterns, log: log}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if m := dumpName.FindStringSubmatch(entry.Name()); m != nil && f.wants(m[1]) {
			if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

// Saved counts the images so far.
func (f *Folder) Saved() int { return int(f.saved.Load()) }

func (f *Folder) wants(kernel string) bool {
	return len(f.patterns) == 0 || slices.ContainsFunc(f.patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, kernel) // Open has checked the pattern.
		return matched
	})
}

// Observe is a [platform.Observer].
func (f *Folder) Observe(_ context.Context, l *platform.Launch, run func() error) error {
	err := run()
	if err != nil || !f.wants(l.Kernel.Name) {
		return err
	}
	for i, p := range l.Kernel.Params {
		if written, ok := l.Args[i].(*device.Image); ok && p.Access != types.ReadOnly {
			if err := f.save(Stem(l)+"."+Safe(p.Name), written); err != nil {
				f.log.Trouble(fmt.Sprintf("saving %s of kernel %s: %v", p.Name, l.Kernel.Name, err))
			}
		}
	}
	return nil
}

func (f *Folder) save(stem string, written *device.Image) error {
	snapshot, err := written.Snapshot()
	if err == nil {
		err = write(filepath.Join(f.path, stem), snapshot)
	}
	if err == nil {
		f.saved.Add(1)
	}
	return err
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

// dumpName matches the names of saved files, and little else. Its group is the kernel.
var dumpName = regexp.MustCompile(`^([\w-]+)\.launch\d{4,}\.[\w-]+\.(png|ktx2|raw|raw\.json)$`)

// Stem names a launch, as "blur.launch0001".
func Stem(l *platform.Launch) string {
	return fmt.Sprintf("%s.launch%04d", Safe(l.Kernel.Name), l.Number)
}

var unsafeLetter = regexp.MustCompile(`\W`)

// Safe returns a part of a file's name for an identifier. One that is long, or has more than ASCII's
// letters, digits and underscores, ends in its checksum, so that no two get the same.
func Safe(identifier string) string {
	const longest = 96
	safe := unsafeLetter.ReplaceAllString(identifier, "_")
	if safe == identifier && safe != "" && len(safe) <= longest {
		return safe
	}
	return fmt.Sprintf("%s-%08x", safe[:min(len(safe), longest)], crc32.ChecksumIEEE([]byte(identifier)))
}
