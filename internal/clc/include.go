package clc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/preprocess"
)

// Read returns the text of a source, unless that is too large. name is for the error.
func Read(r io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(text.Decode(r), preprocess.MaxSource+1))
	if len(data) > preprocess.MaxSource {
		return "", fmt.Errorf("%s is larger than %d MiB", name, preprocess.MaxSource>>20)
	}
	return string(data), err
}

// ReadFile is [Read] for a file.
func ReadFile(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	return Read(f, name)
}

// headers finds the files that a unit includes.
type headers struct {
	Source
	dirs []string
	// read holds the files that were found, by their paths.
	read map[string]string
}

// newHeaders searches the folders of -I, then the source's, and then, as drivers do, the working directory.
func newHeaders(src Source, dirs []string) *headers {
	return &headers{Source: src, dirs: slices.Concat(dirs, []string{filepath.Dir(src.Name), "."}), read: map[string]string{}}
}

func (h *headers) find(name string, quoted bool, from string) (preprocess.File, error) {
	embedded := []string{name}
	if _, fromEmbedded := h.Headers[from]; fromEmbedded && quoted {
		embedded = []string{path.Join(path.Dir(from), name), name}
	}
	for _, candidate := range embedded {
		if content, ok := h.Headers[candidate]; ok {
			return preprocess.File{Name: candidate, Text: content, ID: candidate}, nil
		}
	}
	dirs := h.dirs
	switch {
	case filepath.IsAbs(name):
		dirs = []string{""}
	case quoted:
		dirs = slices.Concat([]string{filepath.Dir(from)}, dirs)
	}
	for _, dir := range dirs {
		file := filepath.Join(dir, name)
		content, err := h.load(file)
		if !errors.Is(err, fs.ErrNotExist) {
			return preprocess.File{Name: file, Text: content, ID: h.id(file)}, err
		}
	}
	return preprocess.File{}, fs.ErrNotExist
}

func (h *headers) load(file string) (string, error) {
	// A stored source may be opened on another system.
	key := filepath.ToSlash(file)
	content, ok := h.read[key]
	if !ok {
		content, ok = h.Files[key]
	}
	if !ok {
		var err error
		content, err = h.loadFromDisk(file)
		if err != nil {
			return "", err
		}
	}
	h.read[key] = content
	return content, nil
}

func (h *headers) loadFromDisk(file string) (string, error) {
	if h.Files != nil {
		return "", fs.ErrNotExist
	}
	info, err := os.Stat(h.id(file))
	switch {
	case errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
		return "", fs.ErrNotExist
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		// Opening a pipe may wait for ever.
		return "", errors.New("it is not a regular file")
	}
	return ReadFile(h.id(file))
}

// id returns the absolute path of a file.
func (h *headers) id(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(h.Dir, file)
	}
	abs, err := filepath.Abs(file)
	if err != nil {
		return file
	}
	return abs
}
