package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/atomicfile"
	"github.com/climage/climage/internal/cases"
)

// standardStream stands for standard input or output in place of a path.
const standardStream = "-"

// writeOutput writes to standard output, or replaces a file as a whole.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == standardStream {
		return write(cmd.OutOrStdout())
	}
	return atomicfile.Write(path, write)
}

// caseFiles opens the case files of one command.
type caseFiles struct{ limit sizeLimit }

func (f *caseFiles) addFlags(cmd *cobra.Command) {
	f.limit.addFlag(cmd, "max-case-mib", cases.DefaultMaxCaseBytes, "refuse a case whose text or image takes more than `N` MiB")
}

// read opens a case file, or standard input, and hands it to use.
func (f *caseFiles) read(cmd *cobra.Command, path string, use func(*cases.Reader) error) error {
	in, name := cmd.InOrStdin(), "standard input"
	if path != standardStream {
		file, err := os.Open(path)
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("cannot open %s: %w", path, inner.Err)
		}
		defer func() { _ = file.Close() }()
		in, name = file, path
	}
	r, err := cases.NewReader(in, name, f.limit.bytes())
	if err == nil {
		err = use(r)
	}
	return f.limit.hint(err)
}
