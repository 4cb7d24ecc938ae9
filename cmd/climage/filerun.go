package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/summary"
)

// fileRun is what kernel and sample share: the files that they read and write, and their report.
type fileRun struct {
	reports reports
	report  summary.Report
	maxMiB  int64
	loader  launch.Loader
	// text takes the results in words.
	text io.Writer
	// inputs are the files that are read, and outputs those that --out names.
	inputs, outputs []string
}

func (r *fileRun) addFlags(cmd *cobra.Command, command string) {
	r.report.Command = command
	r.reports.addFlags(cmd, summary.Blank(command))
	cmd.Flags().Int64Var(&r.maxMiB, maxImageFlag, imagefile.DefaultMaxBytes>>20, "refuse an image or a buffer that takes more than `N` MiB")
}

func (r *fileRun) start(cmd *cobra.Command, inputs []string) (err error) {
	r.inputs = withDescriptions(inputs)
	r.text, err = r.reports.start(cmd, r.inputs...)
	if err != nil {
		return err
	}
	limit := imageFiles{maxMiB: r.maxMiB}
	err = limit.check()
	r.loader.MaxBytes = limit.options.MaxBytes
	return err
}

// hint names the flag in an error for input past the limit.
func (r *fileRun) hint(err error) error {
	if errors.Is(err, launch.ErrTooLarge) || errors.Is(err, imagefile.ErrTooLarge) {
		return fmt.Errorf("%w; --%s raises it", err, maxImageFlag)
	}
	return err
}

// claim refuses, before the work, a path for --out that cannot take the image, or would replace what must stay.
// img is nil for a buffer.
func (r *fileRun) claim(cmd *cobra.Command, path string, img *image.Image) error {
	if err := launch.CheckWritable(img, path); err != nil {
		return fmt.Errorf("--out %s: %w", path, err)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("--out %s: %w", path, err)
	}
	paths := []string{path}
	if kind, _ := imagefile.KindOf(path); img != nil && kind == imagefile.Raw {
		paths = append(paths, path+".json")
	}
	for _, written := range paths {
		if err := spareInputs("out", written, r.inputs...); err != nil {
			return err
		}
		for _, other := range append([]string{r.reports.json.path, r.reports.junit.path, r.reports.html.path}, r.outputs...) {
			if other != "" && samePath(written, other) {
				return fmt.Errorf("%s would write %s twice", cmd.Name(), written)
			}
		}
	}
	if found := contentAt(path); found == sourceContent || img == nil && found != disposable && found != imageContent {
		return fmt.Errorf("--out would replace the %s in %s", found, path)
	}
	r.outputs = append(r.outputs, paths...)
	return nil
}

// flushNotes tells what the loader has noticed.
func (r *fileRun) flushNotes(cmd *cobra.Command) {
	note(cmd, "", r.loader.Notices...)
	r.report.Notes = append(r.report.Notes, r.loader.Notices...)
	r.loader.Notices = nil
}

// finish writes the text and the reports, and returns what the command ends with. stopped may be nil.
func (r *fileRun) finish(cmd *cobra.Command, stopped error) error {
	r.flushNotes(cmd)
	report, outcome := &r.report, stopped
	switch {
	case stopped != nil:
		report.Incomplete = stopped.Error()
	case report.Status() == summary.Fail:
		outcome = errFindings
	case report.Status() == summary.Error:
		outcome = errors.New("too little was checked: an output is mostly undecided, or is not written at all")
		report.Incomplete = outcome.Error()
	}
	if stopped == nil || len(report.Findings) > 0 {
		if err := report.WriteText(r.text); err != nil {
			return err
		}
	}
	return r.reports.finish(cmd, reportWriters{report.WriteJSON, report.WriteJUnit, report.WriteHTML}, outcome)
}
