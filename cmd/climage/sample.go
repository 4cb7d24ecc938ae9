package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/sample"
	"github.com/climage/climage/internal/launch/summary"
)

type sampleCommand struct {
	job                                 sample.Job
	imageType                           image.Type
	resize, size                        []int
	affine                              []float64
	lod                                 float32
	coords, format, tolerance, out, got string

	profile profileFlag
	run     fileRun
}

func newSample() *cobra.Command {
	var c sampleCommand
	cmd := &cobra.Command{
		Use:   "sample IMAGE[,ORDER/TYPE]",
		Short: "Read an image through one sampler, or judge what a GPU's texture unit read",
		Long: `Sample reads an image through a sampler, at the coordinates in a file or over a grid, and writes one texel
for each read. With --got it judges what a device made of the same reads, in OpenCL, CUDA or a shader.`,
		Example: `  climage sample photo.png --sampler normalized,clamp_to_edge,linear --resize 640x480 --format UNORM_INT8 --out small.png
  climage sample volume.npy --sampler unnormalized,clamp,linear --coords points.npy --got from-my-gpu.npy`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.execute(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(parsed(&c.job.Sampler, launch.ParseSampler), "sampler", "read through the sampler `WORDS`, such as normalized,repeat,linear")
	flags.StringVar(&c.coords, "coords", "", "read at the coordinates in `FILE.npy`, whose last axis holds those of one read")
	flags.Var(sizesFlag(&c.resize, 1), "resize", "or stretch the image to the size `WxH`")
	flags.Var(parsed(&c.affine, parseMatrix), "affine", "or read where a matrix takes each texel's centre; `NUMBERS` such as 1,0,0.5,0,1,0")
	flags.Var(sizesFlag(&c.size, 1), "size", "give the result of --affine the size `WxH`, and not the image's")
	flags.Float32Var(&c.lod, "lod", 0, "read at the level of detail `L`")
	flags.Var(parsed(&c.imageType, image.ParseType), "type", "take the image as this `TYPE`, such as cube or 2d_array, if its file does not say")
	flags.StringVar(&c.format, "format", "FLOAT", "write the reads to an image of this `TYPE` or ORDER/TYPE")
	flags.StringVar(&c.out, "out", "", "save the result in `FILE`")
	flags.StringVar(&c.got, "got", "", "judge the result that some device left in `FILE`")
	flags.StringVar(&c.tolerance, "tolerance", judge.Default().Name, "judge filters under the tolerance `T`: default, cts or strict")
	c.profile.addFlags(cmd)
	c.run.addFlags(cmd, "sample")
	return cmd
}

func parsed[T any](to *T, parse func(string) (T, error)) parsedFlag[T] {
	return parsedFlag[T]{to, parse}
}

func parseMatrix(s string) (matrix []float64, err error) {
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", ";", " ", "[", " ", "]", " ").Replace(s)) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil, fmt.Errorf("%s is no number", text.Quote(word))
		}
		matrix = append(matrix, x)
	}
	return matrix, nil
}

func (c *sampleCommand) execute(cmd *cobra.Command, source string) error {
	if err := c.run.start(cmd, []string{launch.PathOf(source), c.coords, launch.PathOf(c.got)}); err != nil {
		return err
	}
	if err := c.checkFlags(cmd); err != nil {
		return err
	}
	dst, got, err := c.load(cmd, source)
	if err != nil {
		return c.run.hint(err)
	}
	if c.job.Inexact(dst.Format()) {
		c.run.loader.Notices = append(c.run.loader.Notices, "profile "+c.job.Profile.Name+" is not known to give the GPU's very bits for these formats and this sampler")
	}
	c.run.flushNotes(cmd)
	ctx, cancel := interruptible(cmd)
	defer cancel()
	output, err := c.sample(ctx, dst, got)
	if err != nil {
		return err
	}
	report := &c.run.report
	report.Device = c.job.Profile.Name
	report.Subject = fmt.Sprintf("%v through %s into %v", c.job.Source, launch.FormatSampler(c.job.Sampler), dst)
	if got != nil {
		output.Name = launch.PathOf(c.got)
		report.Outputs = []*summary.Output{output}
	} else if err := c.noteUndefined(output); err != nil {
		return err
	}
	if c.out != "" {
		err = launch.WriteImage(c.out, dst)
	}
	return c.run.finish(cmd, err)
}

// sample fills dst, and judges got if that is not nil.
func (c *sampleCommand) sample(ctx context.Context, dst *image.Image, got *launch.Memory) (*summary.Output, error) {
	if got == nil || got.LacksAlpha {
		output, err := c.job.Run(ctx, dst, nil)
		if got == nil || err != nil {
			return output, err
		}
		got.TakeAlpha(dst)
	}
	return c.job.Run(ctx, dst, got.Image)
}

func (c *sampleCommand) checkFlags(cmd *cobra.Command) (err error) {
	given := cmd.Flags().Changed
	grids := 0
	for _, flag := range []string{"coords", "resize", "affine"} {
		if given(flag) {
			grids++
		}
	}
	switch {
	case !given("sampler"):
		return errors.New("give --sampler, such as normalized,clamp_to_edge,linear")
	case grids != 1:
		return errors.New("give exactly one of --coords, --resize and --affine")
	case given("size") && !given("affine"):
		return errors.New("--size goes with --affine")
	case given("got") && c.got == "", given("out") && c.out == "":
		return errors.New("--got or --out is empty; each takes a file")
	case c.out == "" && c.got == "":
		return errors.New("give --out to save the result, or --got to judge one")
	}
	c.job.Tolerance, err = judge.ParseTolerance(c.tolerance)
	if err == nil {
		c.job.Profile, err = c.profile.profile()
	}
	return err
}

// load reads the files, and returns the blank destination and what is to be judged, if anything.
func (c *sampleCommand) load(cmd *cobra.Command, source string) (dst *image.Image, got *launch.Memory, err error) {
	loader := &c.run.loader
	c.job.Source, err = loader.Image(source, c.imageType)
	if err != nil {
		return nil, nil, err
	}
	c.job.Grid, err = c.grid(cmd)
	if err == nil && cmd.Flags().Changed("lod") {
		c.job.Grid, err = c.job.Grid.AtLevel(c.lod)
	}
	if err != nil {
		return nil, nil, err
	}
	d := c.job.Grid.Shape
	d.Format, err = c.destinationFormat(cmd)
	if err != nil {
		return nil, nil, fmt.Errorf("--format: %w", err)
	}
	dst, err = loader.NewImage(d)
	if err == nil && c.out != "" {
		err = c.run.claim(cmd, c.out, dst)
	}
	if err != nil || c.got == "" {
		return dst, nil, err
	}
	got, err = loader.Result(c.got, dst.Descriptor())
	if errors.Is(err, launch.ErrOtherFormat) {
		err = fmt.Errorf("%w; --format names the result's format", err)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("--got: %w", err)
	}
	return dst, got, nil
}

func (c *sampleCommand) grid(cmd *cobra.Command) (sample.Grid, error) {
	src, normalized := c.job.Source.Descriptor(), c.job.Sampler.Normalized
	switch {
	case c.resize != nil:
		return sample.Resized(src, normalized, c.resize)
	case cmd.Flags().Changed("affine"):
		return sample.Affine(src, normalized, c.size, c.affine)
	}
	shape, data, err := c.run.loader.Floats(c.coords)
	if err != nil {
		return sample.Grid{}, err
	}
	grid, err := sample.Listed(src.Type, shape, data)
	if err != nil {
		return grid, fmt.Errorf("%s: %w", c.coords, err)
	}
	return grid, nil
}

func (c *sampleCommand) destinationFormat(cmd *cobra.Command) (f formats.Format, err error) {
	f = sample.DefaultFormat(c.job.Source.Format())
	switch {
	case strings.Contains(c.format, "/"):
		return formats.Parse(c.format)
	case cmd.Flags().Changed("format"):
		f.Type, err = formats.ParseChannelType(c.format)
	}
	return f, err
}

// noteUndefined tells of undefined reads when nothing is judged. A result that is mostly those is not worth saving.
func (c *sampleCommand) noteUndefined(o *summary.Output) error {
	for _, open := range o.Open {
		notice := fmt.Sprintf("in %s, %s", text.Count(open.Count, "texel"), open.Text)
		if o.Status() == summary.Error {
			return errors.New(notice)
		}
		c.run.loader.Notices = append(c.run.loader.Notices, notice)
	}
	return nil
}
