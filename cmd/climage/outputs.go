package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/conform/cases"
)

// writeOutput writes to standard output, or replaces a file as a whole.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == standardStream {
		return write(cmd.OutOrStdout())
	}
	return atomicfile.Write(path, write)
}

// checkOutputs refuses an output that would replace an input or another output, and returns where the text goes.
func checkOutputs(cmd *cobra.Command, inputs []string) (io.Writer, error) {
	out := cmd.OutOrStdout()
	var written []string
	for _, name := range []string{"baseline", "json", "junit", "html", "heatmap", "record", "write-baseline"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		path := flag.Value.String()
		if path == "" {
			return nil, fmt.Errorf("--%s is empty; it takes a path", name)
		}
		for _, other := range written {
			if renews := other == "baseline" && name == "write-baseline"; !renews && samePath(path, cmd.Flags().Lookup(other).Value.String()) {
				return nil, fmt.Errorf("--%s and --%s both name %s", other, name, path)
			}
		}
		if name != "baseline" {
			if err := spareInputs(name, path, inputs...); err != nil {
				return nil, err
			}
		}
		if (name == "json" || name == "junit" || name == "html" || name == "write-baseline") && holdsData(path) {
			return nil, fmt.Errorf("--%s takes the path to write to, and would replace the cases or the image in %s", name, path)
		}
		if written = append(written, name); path == standardStream {
			out = cmd.ErrOrStderr()
		}
	}
	return out, nil
}

func samePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}

// spareInputs refuses a flag's path if it is among the inputs.
func spareInputs(flag, path string, inputs ...string) error {
	for _, input := range inputs {
		if path != standardStream && input != standardStream && samePath(path, input) {
			return fmt.Errorf("--%s would replace %s, which is being read", flag, input)
		}
	}
	return nil
}

// holdsData reports whether a case file or an image is at path. In `check --json *.jsonl`, which takes the flag
// for a switch, the first recording would be lost.
func holdsData(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if _, err := imagefile.KindOf(path); err == nil {
		return true
	}
	r, err := cases.NewReader(file, path, 16<<20)
	if err != nil {
		return false
	}
	for _, err := range r.All() {
		return err == nil
	}
	return false
}
