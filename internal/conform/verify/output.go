package verify

import (
	"cmp"
	"io"

	"github.com/climage/climage/internal/base/atomicfile"
)

// output is a file that appears whole or not at all, or standard output. A nil one is no output.
type output struct {
	io.Writer
	file *atomicfile.File
}

// createOutput starts the file at path. An empty path gives nil, and "-" stdout if there is one.
func createOutput(path string, stdout io.Writer) (*output, error) {
	switch {
	case path == "":
		return nil, nil
	case path == "-" && stdout != nil:
		return &output{Writer: stdout}, nil
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &output{file, file}, nil
}

// Commit has write add the rest of the file, and puts it in place.
func (o *output) Commit(write func(io.Writer) error) error {
	if o == nil {
		return nil
	}
	err := write(o)
	if o.file != nil && (err == nil || o.file.Flush() != nil) {
		// A failed write sticks to the file, whose own error names the path.
		return cmp.Or(o.file.Commit(), err)
	}
	return err
}

// Abort discards the file unless it was committed.
func (o *output) Abort() {
	if o != nil && o.file != nil {
		o.file.Abort()
	}
}
