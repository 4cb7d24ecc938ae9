package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

type diffCommand struct {
	files   imageFiles
	job     filediff.Job
	reports reports
	heatMap string
	folders bool
}

func newDiff() *cobra.Command {
	var d diffCommand
	cmd := &cobra.Command{
		Use:   "diff WANT GOT",
		Short: "Compare two image files, or two folders of them",
		Long: `Diff compares an image with its golden by value, whatever their file types, pitches and channel orders.
Values must be equal unless a tolerance is given. A value passes if any tolerance that applies to it admits it.

It reads PNG, .npy, PFM, PGM, PPM, KTX2, and raw bytes that NAME.json or the flags describe.
Two folders are compared file by file, and a file that either lacks fails.`,
		Example: `  climage diff golden.png actual.npy --codes 1
  climage diff golden.ktx2 dump.raw --format RGBA/FLOAT --width 640 --height 480 --row-pitch 12288 --ulp 4
  climage diff goldens/ out/ --junit diff.xml --html diff.html
  climage diff goldens/ out/ --update`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return d.run(cmd, args[0], args[1]) },
	}
	flags, t := cmd.Flags(), &d.job.Tolerance
	flags.Int64Var(&t.Codes, "codes", 0, "admit normalized and integer values that are `N` codes apart")
	flags.Int64Var(&t.ULPs, "ulp", 0, "admit half and float values that are `N` ulps apart")
	flags.Float64Var(&t.Abs, "abs", 0, "admit values that are `X` apart")
	flags.Int64Var(&t.Outliers, "outliers", 0, "admit `N` texels in each image that are beyond the tolerance")
	flags.BoolVar(&t.Bits, "bits", false, "also tell apart the signs of zeros, and NaN payloads")
	flags.BoolVar(&d.job.Update, "update", false, "accept the actual images that do not match as the new goldens")
	d.reports.addFlags(cmd, `{"climage_diff":1,"files":[]}`)
	flags.StringVar(&d.heatMap, "heatmap", "", "write a heat map PNG to `OUT`; for folders, one for each mismatch into the folder OUT")
	d.files.addFlags(cmd)
	return cmd
}

func (d *diffCommand) run(cmd *cobra.Command, want, got string) error {
	if err := errors.Join(d.job.Tolerance.Validate(), d.files.check()); err != nil {
		return err
	}
	report := &filediff.Report{Want: want, Got: got, Tolerance: d.job.Tolerance}
	pairs, unpaired := d.pairs(report)
	if unpaired != nil && !d.folders {
		return unpaired
	}
	var inputs []string
	for _, pair := range pairs {
		inputs = append(inputs, pair.Want, pair.Got)
	}
	out, err := d.reports.start(cmd, withDescriptions(inputs)...)
	if err != nil {
		return err
	}
	if unpaired != nil {
		// An earlier run's reports must not stay to pass for this one's.
		report.Entries = append(report.Entries, filediff.Entry{Pair: filediff.Pair{Name: got, Want: want, Got: got}, Status: filediff.Error, Err: unpaired})
		return d.writeReports(cmd, report, unpaired)
	}
	d.connect(cmd)
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, pair := range pairs {
		e := d.job.Run(pair)
		if d.folders || e.Status != filediff.Error {
			e.WriteText(out, !d.folders && e.Result != nil && e.Result.Differing > 0)
		}
		note(cmd, e.Name, e.Notices...)
		report.Entries = append(report.Entries, e)
	}
	return d.finish(cmd, out, report)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != standardStream && err == nil && info.IsDir()
}

func (d *diffCommand) pairs(report *filediff.Report) (pairs []filediff.Pair, err error) {
	want, got := report.Want, report.Got
	d.folders = isFolder(want) || isFolder(got)
	switch {
	case want == "" || got == "":
		return nil, errors.New("a path is empty")
	case want == standardStream && (got == standardStream || d.job.Update):
		return nil, errors.New("standard input can be only one of the two images, and not a golden to update")
	case !d.folders:
		return []filediff.Pair{{Name: got, Want: want, Got: got}}, nil
	}
	for i, path := range []string{want, got} {
		switch absent := path != standardStream && !exists(path); {
		case absent && i == 1:
			return nil, fmt.Errorf("there is no folder %s", path)
		case absent && !d.job.Update:
			return nil, fmt.Errorf("there is no folder %s; --update makes it, with the images of %s", path, got)
		case !absent && !isFolder(path):
			return nil, fmt.Errorf("%s is not a folder, but the other is", path)
		}
		if d.heatMap == standardStream || d.heatMap != "" && within(path, d.heatMap) {
			return nil, errors.New("--heatmap must name a folder outside the two that are compared")
		}
	}
	folders := filediff.Folders{Want: want, Got: got, MayLackWant: d.job.Update, AnyMayBeRaw: d.files.options.Raw.Width != 0}
	pairs, report.Skipped, err = folders.Pairs()
	return pairs, err
}

func within(folder, path string) bool {
	folder, _ = filepath.Abs(folder) // Without a working directory, nothing opens either.
	path, _ = filepath.Abs(path)
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func (d *diffCommand) connect(cmd *cobra.Command) {
	d.job.Open = func(path string) (*imagefile.File, error) {
		file, err := d.files.open(cmd, path)
		if large := 16 << 20; err == nil && len(file.Image.Bytes()) > large {
			// Images hold no pointers, so collecting often is cheap, and it keeps the peak near their size.
			debug.SetGCPercent(5)
		}
		return file, err
	}
	if d.reports.html.path != "" {
		d.job.Pictures = func(c *texeldiff.Comparison) bool { return !d.folders || !c.Pass() }
	}
	if d.heatMap == "" {
		return
	}
	d.job.HeatMap = func(pair filediff.Pair, c *texeldiff.Comparison) error {
		path := d.heatMap
		switch {
		case c.Mismatch != "":
			note(cmd, pair.Name, "there is no heat map, since no texel was compared")
			return nil
		case d.folders && c.Pass():
			return nil
		case d.folders:
			path = filepath.Join(path, filepath.FromSlash(pair.Name)+".heatmap.png")
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
		}
		return writeOutput(cmd, path, func(w io.Writer) error { return filediff.WriteHeatMap(w, c) })
	}
}

func (d *diffCommand) writeReports(cmd *cobra.Command, report *filediff.Report, outcome error) error {
	return d.reports.finish(cmd, reportWriters{report.WriteJSON, report.WriteJUnit, report.WriteHTML}, outcome)
}

func (d *diffCommand) finish(cmd *cobra.Command, out io.Writer, report *filediff.Report) error {
	for _, path := range report.Skipped {
		note(cmd, path, "skipped, since it is not an image")
	}
	if d.folders {
		fmt.Fprintln(out, report.Totals())
	}
	var outcome error
	switch failed := report.Count(filediff.Error); {
	case len(report.Entries) == 0:
		outcome = fmt.Errorf("nothing was compared: neither %s nor %s holds an image", report.Want, report.Got)
	case failed > 0 && d.folders:
		outcome = fmt.Errorf("%s could not be compared", text.Count(failed, "file"))
	case failed > 0:
		outcome = report.Entries[0].Err
	case report.Outcome() != "pass":
		outcome = errFindings
	}
	if report.Outcome() != "error" {
		d.files.noteUnused(cmd)
	}
	return d.writeReports(cmd, report, outcome)
}
