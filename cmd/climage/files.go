package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/conform/cases"
)

// standardStream stands for standard input or output in place of a path.
const standardStream = "-"

// readInput opens a file, or standard input, and hands it to read with the name that errors give it.
func readInput(cmd *cobra.Command, path string, read func(in io.Reader, name string) error) error {
	if path == standardStream {
		return read(cmd.InOrStdin(), "standard input")
	}
	file, err := os.Open(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot open %s: %w", path, inner.Err)
	}
	defer func() { _ = file.Close() }()
	return read(file, path)
}

// caseFiles opens the case files of one command.
type caseFiles struct{ limit sizeLimit }

func (f *caseFiles) addFlags(cmd *cobra.Command) {
	f.limit.addFlag(cmd, "max-case-mib", cases.DefaultMaxCaseBytes, "refuse a case whose text or image takes more than `N` MiB")
}

// read opens a case file, or standard input, and hands it to use.
func (f *caseFiles) read(cmd *cobra.Command, path string, use func(*cases.Reader) error) error {
	return f.limit.hint(readInput(cmd, path, func(in io.Reader, name string) error {
		r, err := cases.NewReader(in, name, f.limit.bytes())
		if err != nil && path != standardStream && imagefile.IsImage(path) {
			return fmt.Errorf("%s is an image, and %s takes a case file; climage diff compares two images, "+
				"and climage sample or climage kernel judges one with --got", path, cmd.Name())
		}
		if err != nil {
			return err
		}
		return use(r)
	}))
}
