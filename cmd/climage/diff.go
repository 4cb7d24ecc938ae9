package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

type diffCommand struct {
	files      imageFiles
	job        filediff.Job
	tolerances string
	excluded   []string
	reports    reports
	heatMaps   heatMaps

	report  filediff.Report
	folders bool
}

func newDiff() *cobra.Command {
	var d diffCommand
	cmd := &cobra.Command{
		Use:   "diff WANT GOT",
		Short: "Compare two image files, or two folders of them",
		Long: `Diff compares an image with its golden by value, whatever their file types, pitches and channel orders.
Values must be equal unless a tolerance is given. A value passes if any of --codes, --ulp, --abs and --rel admits it.

It reads PNG, TIFF, OpenEXR, MetaImage, NRRD, KTX2, .npy, .npz, PFM, PGM, PPM, BMP, JPEG, WebP, and raw bytes that
NAME.json or the flags describe. Two folders are compared file by file, and a file that either lacks fails.
A file ` + filediff.TolerancesName + ` among the goldens gives them tolerances by pattern.`,
		Example: `  climage diff golden.png actual.npy --codes 1
  climage diff golden.exr actual.tif --rel 0.001 --outlier-percent 0.5 --hard 0.02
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
	flags.Float64Var(&t.Rel, "rel", 0, "admit values that are off by `X` times the golden's; 0.01 is one percent")
	flags.Int64Var(&t.Outliers, "outliers", 0, "admit `N` texels in each image that are beyond the tolerance")
	flags.Float64Var(&t.OutlierPercent, "outlier-percent", 0, "admit `P` percent of each image's texels beyond the tolerance")
	flags.Float64Var(&t.Hard, "hard", 0, "admit no outlier that is off by more than `X`")
	flags.Float64Var(&t.RMSE, "rmse", 0, "require a root mean square error of at most `X`")
	flags.Float64Var(&t.PSNR, "psnr", 0, "require a peak signal-to-noise ratio of at least `DB`")
	flags.BoolVar(&t.Bits, "bits", false, "also tell apart the signs of zeros, and NaN payloads")
	flags.StringVar(&d.tolerances, "tolerances", "", "take tolerances by pattern from `FILE`, in place of "+filediff.TolerancesName)
	flags.StringArrayVar(&d.excluded, "exclude", nil, "leave out the files in the folders that match `PATTERN`; may be repeated")
	flags.BoolVar(&d.job.Update, "update", false, "accept the actual images that do not match as the new goldens")
	d.reports.addFlags(cmd, `{"climage_diff":1,"files":[]}`)
	flags.StringVar(&d.heatMaps.path, "heatmap", "", "write a heat map PNG to `OUT`; for folders, one for each mismatch into the folder OUT")
	d.files.addFlags(cmd)
	return cmd
}

func (d *diffCommand) run(cmd *cobra.Command, want, got string) error {
	d.report = filediff.Report{Want: want, Got: got, Tolerance: d.job.Tolerance}
	d.folders = isFolder(want) || isFolder(got)
	d.heatMaps.inFolder = d.folders
	d.reports.isInput = d.isAmongFiles
	if err := errors.Join(d.heatMaps.clear(want, got), d.job.Tolerance.Validate(), d.files.check(), d.readTolerances()); err != nil {
		return err
	}
	pairs, err := d.pairs()
	if err != nil {
		return err
	}
	var inputs []string
	for _, pair := range pairs {
		inputs = append(inputs, pair.Want, pair.Got)
	}
	out, err := d.reports.start(cmd, append(withDescriptions(inputs), d.job.Tolerances.Path)...)
	if err != nil {
		return err
	}
	d.connect(cmd)
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, pair := range pairs {
		if err := cmd.Context().Err(); err != nil {
			return errors.New("the run was stopped, since its results cannot be written")
		}
		d.compare(cmd, out, pair)
	}
	return d.finish(cmd, out)
}

func (d *diffCommand) compare(cmd *cobra.Command, out io.Writer, pair filediff.Pair) {
	name := pair.Name
	if !d.folders {
		name = filepath.Base(pair.Want)
	}
	e := d.job.Run(pair, name)
	if d.folders && e.Status == filediff.Error && pair.IsSameText() {
		d.report.Skipped = append(d.report.Skipped, filediff.Skip{Path: pair.Want, Reason: "it is text, and the same in both folders"})
		return
	}
	if d.folders || e.Status != filediff.Error {
		e.WriteText(out, !d.folders && e.Result != nil && e.Result.Differing > 0)
	}
	note(cmd, e.Name, e.Notices...)
	d.report.Entries = append(d.report.Entries, e)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != standardStream && err == nil && info.IsDir()
}

// readTolerances takes the file that the flag names, or else the goldens' own. For one pair, flags come before that.
func (d *diffCommand) readTolerances() (err error) {
	switch want := d.report.Want; {
	case d.tolerances != "":
		d.job.Tolerances, err = filediff.ReadTolerances(d.tolerances)
	case d.folders:
		d.job.Tolerances, err = filediff.FindTolerances(want)
	case d.job.Tolerance == texeldiff.Tolerance{} && want != standardStream:
		d.job.Tolerances, err = filediff.FindTolerances(filepath.Dir(want))
	default:
		d.job.Tolerances = &filediff.Tolerances{}
	}
	if err == nil && !d.folders && d.excluded != nil {
		return errors.New("--exclude is for folders")
	}
	for i := 0; err == nil && i < len(d.excluded); i++ {
		err = d.job.Tolerances.Exclude(d.excluded[i])
	}
	return err
}

// isAmongFiles reports whether a report would replace a file in one of the folders, other than an earlier report.
func (d *diffCommand) isAmongFiles(path string) bool {
	inFolders := d.folders && (filediff.Within(d.report.Want, path) || filediff.Within(d.report.Got, path))
	return inFolders && !isStream(path) && len(headOf(path)) > 0 && !isReport(path)
}

func (d *diffCommand) pairs() (pairs []filediff.Pair, err error) {
	want, got := d.report.Want, d.report.Got
	switch {
	case want == "" || got == "":
		return nil, errors.New("a path is empty")
	case want == standardStream && (got == standardStream || d.job.Update):
		return nil, errors.New("standard input can be only one of the two images, and not a golden to update")
	case d.job.Update && d.files.options.NPZArray != "":
		return nil, errors.New("--update does not go with --npz-array, since it would replace arrays that were not compared")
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
	}
	isOurs := func(path string) bool {
		return slices.Contains([]string{".xml", ".html", ".json"}, filepath.Ext(path)) && isReport(path)
	}
	folders := filediff.Folders{Want: want, Got: got, MayLackWant: d.job.Update, Tolerances: d.job.Tolerances, IsReport: isOurs}
	pairs, d.report.Skipped, err = folders.Pairs()
	return pairs, err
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
	d.job.Draw = func(e *filediff.Entry, c *texeldiff.Comparison) error {
		if d.folders && c.Pass() {
			return nil
		}
		if d.reports.html.path != "" {
			d.report.Album.Add(e, c)
		}
		return d.heatMaps.write(cmd, e.Name, c)
	}
}

func (d *diffCommand) finish(cmd *cobra.Command, out io.Writer) error {
	report := &d.report
	for _, skip := range report.Skipped {
		note(cmd, skip.Path, "skipped, since "+skip.Reason)
	}
	if d.folders {
		for _, pattern := range d.job.Tolerances.Unused() {
			note(cmd, "", fmt.Sprintf("the pattern %s matches no file", text.Quote(pattern)))
		}
		fmt.Fprintln(out, report.Totals())
	}
	var outcome error
	switch failed := report.Count(filediff.Error); {
	case len(report.Entries) == 0:
		outcome = fmt.Errorf("nothing was compared: neither %s nor %s holds an image that is not skipped", report.Want, report.Got)
	case failed > 0 && d.folders:
		outcome = fmt.Errorf("%s could not be compared; --exclude leaves out what is not an image", text.Count(failed, "file"))
	case failed > 0:
		outcome = report.Entries[0].Err
	case report.Outcome() != "pass":
		outcome = errFindings
	}
	if outcome == nil || errors.Is(outcome, errFindings) {
		d.files.noteUnused(cmd)
	} else {
		report.Incomplete = outcome.Error()
	}
	return d.reports.finish(cmd, reportWriters{report.WriteJSON, report.WriteJUnit, report.WriteHTML}, outcome)
}
