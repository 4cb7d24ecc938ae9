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
type caseFiles struct{ maxCaseMiB int }

const maxCaseFlag = "max-case-mib"

func (f *caseFiles) addFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.maxCaseMiB, maxCaseFlag, cases.DefaultMaxCaseBytes>>20, "refuse a case whose text or image takes more than `N` MiB")
}

// read opens a case file, or standard input, and hands it to use.
func (f *caseFiles) read(cmd *cobra.Command, path string, use func(*cases.Reader) error) error {
	if f.maxCaseMiB < 1 || f.maxCaseMiB > maxMiB {
		return fmt.Errorf("--%s is %d, and must be from 1 to %d", maxCaseFlag, f.maxCaseMiB, maxMiB)
	}
	in, name := cmd.InOrStdin(), "standard input"
	if path != standardStream {
		file, err := os.Open(path)
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("cannot open %s: %w", path, inner.Err)
		}
		defer func() { _ = file.Close() }()
		in, name = file, path
	}
	r, err := cases.NewReader(in, name, f.maxCaseMiB<<20)
	if err == nil {
		err = use(r)
	}
	if errors.Is(err, cases.ErrTooLarge) {
		return fmt.Errorf("%w; --%s raises it", err, maxCaseFlag)
	}
	return err
}

// maxMiB is the most MiB whose bytes an int can count.
const maxMiB = int(^uint(0)>>1) >> 20
