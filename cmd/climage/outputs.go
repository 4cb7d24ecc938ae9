package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/filediff"
)

// writeOutput writes to standard output, or replaces a file as a whole.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == standardStream {
		return write(cmd.OutOrStdout())
	}
	return atomicfile.Write(path, write)
}

// A content is a kind of file that a user would miss.
type content string

const (
	disposable         content = ""
	baselineContent    content = "baseline"
	casesContent       content = "cases"
	descriptionContent content = "description of a raw file"
	tolerancesContent  content = "tolerances"
	imageContent       content = "image"
	heatMapContent     content = "heat map"
	sourceContent      content = "source code"
)

// pathFlags are the flags that name an output, after the one input that an output may renew.
var pathFlags = []string{"baseline", "json", "junit", "html", "heatmap", "record", "write-baseline"}

// ownContent gives what an output flag writes, and so may replace, beside what is disposable.
var ownContent = map[string]content{"heatmap": heatMapContent, "record": casesContent, "write-baseline": baselineContent}

// checkOutputs refuses an output that would replace an input or another output, and returns where the text goes.
func checkOutputs(cmd *cobra.Command, inputs []string) (io.Writer, error) {
	out := cmd.OutOrStdout()
	var earlier []string
	for _, name := range pathFlags {
		if !cmd.Flags().Changed(name) {
			continue
		}
		path := cmd.Flag(name).Value.String()
		if path == "" {
			return nil, fmt.Errorf("--%s is empty; it takes a path", name)
		}
		for _, other := range earlier {
			renews := other == "baseline" && name == "write-baseline"
			if !renews && samePath(path, cmd.Flag(other).Value.String()) {
				return nil, fmt.Errorf("--%s and --%s both name %s", other, name, path)
			}
		}
		earlier = append(earlier, name)
		if path == standardStream {
			out = cmd.ErrOrStderr()
		}
		if name == "baseline" {
			continue
		}
		if err := checkOutput(name, path, inputs); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// checkOutput refuses a flag's path if it is an input, or holds something of worth. In `check --json *.jsonl`,
// which takes the flag for a switch, the first recording would be lost.
func checkOutput(flag, path string, inputs []string) error {
	if err := spareInputs(flag, path, inputs...); err != nil {
		return err
	}
	if found := contentAt(path); found != disposable && found != ownContent[flag] {
		return fmt.Errorf("--%s takes the path to write to, and would replace the %s in %s", flag, found, path)
	}
	return nil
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

const jsonReportKey = `"climage_(report|compare|diff|info|devices|formats|kernel|sample|run)"\s*:`

// textMarks know files by a key, without parsing them: one with a syntax error is worth as much as any.
// The first that matches counts, since reports quote cases, and cases describe images.
var textMarks = []struct {
	pattern *regexp.Regexp
	content content
}{
	{regexp.MustCompile(`^\s*<|` + jsonReportKey), disposable},
	{regexp.MustCompile(`["']climage_baseline["']`), baselineContent},
	{regexp.MustCompile(`["']climage_tolerances["']`), tolerancesContent},
	{regexp.MustCompile(`["'](climage_cases|op)["']`), casesContent},
	{regexp.MustCompile(`["'](climage_image|channel_type)["']`), descriptionContent},
}

// reportMark matches the start of any of our reports, in any of its forms.
var reportMark = regexp.MustCompile(jsonReportKey + `|<testsuites name=|<title>climage`)

func isReport(path string) bool { return reportMark.Match(headOf(path)) }

// Reports are begun before a kernel's headers are known, so those go by their names, as a host program's sources do.
var sourceExtensions = strings.Fields(".cl .clh .ocl .opencl .inc .inl .h .hh .hpp .hxx .c .cc .cpp .cxx .cu .cuh .py .go .java .rs .sh")

// contentAt says what the file at path holds.
func contentAt(path string) content {
	info, err := os.Stat(path)
	if path == standardStream || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return disposable
	}
	switch {
	case filediff.IsHeatMap(path):
		return heatMapContent
	case imagefile.IsImage(path):
		return imageContent
	}
	head := headOf(path)
	for _, mark := range textMarks {
		if mark.pattern.Match(head) {
			return mark.content
		}
	}
	name := strings.ToLower(path)
	switch {
	case strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".jsonl"):
		return casesContent
	case slices.Contains(sourceExtensions, filepath.Ext(name)):
		return sourceContent
	}
	return disposable
}

// headOf returns as much of the start of a file's text as can be read, after gzip if that is what it is.
func headOf(path string) []byte {
	const size = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, size))
	var plain io.Reader = bytes.NewReader(head)
	if unzipped, err := gzip.NewReader(bytes.NewReader(head)); err == nil {
		plain = unzipped
	}
	head, _ = io.ReadAll(io.LimitReader(text.Decode(plain), size))
	return head
}
