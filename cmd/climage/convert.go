package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

type convertCommand struct {
	files        imageFiles
	encoder      imagefile.Encoder
	format       formats.Format
	level, slice int
	lossy        bool
}

func newConvert() *cobra.Command {
	var c convertCommand
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Write an image as another kind of file",
		Long: `Convert writes an image as the kind of file that OUT's extension names: png, tif, exr, mha, mhd, nrrd, nhdr,
ktx2, npy, pfm, pgm, ppm, or raw with OUT.json beside it. It refuses whatever would change a value, unless --lossy is given.
Only float64 is rounded without that, with a note, where the kind of file has no such numbers.`,
		Example: `  climage convert dump.raw golden.ktx2 --compress zstd
  climage convert volume.ktx2 look.png --slice 3 --to-format RGBA/UNORM_INT8 --lossy`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0], args[1]) },
	}
	flags := cmd.Flags()
	parseKind := func(name string) (imagefile.Kind, error) { return imagefile.KindOf("." + name) }
	flags.Var(parsedFlag[imagefile.Kind]{&c.encoder.Kind, parseKind}, "to", "write this `KIND` of file, whatever OUT is called")
	flags.Var(parsedFlag[formats.Format]{&c.format, formats.Parse}, "to-format", "convert the texels to this `ORDER/TYPE`")
	flags.BoolVar(&c.lossy, "lossy", false, "let --to-format round, clamp and drop channels")
	flags.Var(parsedFlag[imagefile.Compression]{&c.encoder.Compression, parseCompression}, "compress", "compress by this `SCHEME`: none, zlib (ktx2, tif, exr, mha, nrrd) or zstd (ktx2)")
	flags.IntVar(&c.level, "level", 0, "write only mip level `N`")
	flags.IntVar(&c.slice, "slice", 0, "write only slice or layer `N`; in cubes, 6·layer + face")
	c.files.addFlags(cmd)
	return cmd
}

func parseCompression(name string) (imagefile.Compression, error) {
	scheme, ok := map[string]imagefile.Compression{"none": imagefile.Uncompressed, "zstd": imagefile.Zstd, "zlib": imagefile.Zlib}[strings.ToLower(name)]
	if !ok {
		return 0, errors.New("the schemes are zstd, zlib and none")
	}
	return scheme, nil
}

func (c *convertCommand) run(cmd *cobra.Command, in, out string) (err error) {
	if c.encoder.Kind == 0 {
		c.encoder.Kind, err = imagefile.KindOf(out)
		if err == nil && c.encoder.Kind >= imagefile.NPZ {
			err = fmt.Errorf("%v is read, but not written", c.encoder.Kind)
		}
		if err != nil {
			return fmt.Errorf("cannot tell what to write: the extension %w; --to names one", err)
		}
	}
	if err := c.files.check(); err != nil {
		return err
	}
	file, err := c.files.open(cmd, in)
	if err != nil {
		return err
	}
	c.files.noteUnused(cmd)
	statesFormat := c.encoder.Kind == imagefile.Raw || c.encoder.Kind == imagefile.KTX2
	isBareIntegers := file.GuessedFormat && file.Image.Format().Class() != formats.ClassFloat
	if c.format != (formats.Format{}) {
		file, err = c.reformat(file)
	} else if statesFormat && isBareIntegers {
		file.Notices = append(file.Notices, fmt.Sprintf("its integers are written as %v; --to-format can say that they are normalized", file.Image.Format().Type))
	}
	if err != nil {
		return err
	}
	img, err := c.part(cmd, file.Image)
	if err != nil {
		return err
	}
	if img == file.Image && filediff.HoldsFloat64(c.encoder.Kind) {
		file.Notices = texeldiff.WithoutRounding(file)
	}
	note(cmd, in, file.Notices...)
	c.encoder.Untagged = file.GuessedFormat
	c.encoder.Source = file
	if out == standardStream {
		return writeOutput(cmd, out, func(w io.Writer) error { return c.encoder.Encode(w, img) })
	}
	return c.encoder.Write(out, img)
}

func (c *convertCommand) part(cmd *cobra.Command, img *image.Image) (_ *image.Image, err error) {
	if !cmd.Flags().Changed("level") && !cmd.Flags().Changed("slice") {
		return img, nil
	}
	img, err = img.Level(c.level)
	if err != nil || !cmd.Flags().Changed("slice") {
		return img, err
	}
	if img.Descriptor().Type.IsCube() {
		img, _ = img.Box(image.Point{}, img.Size()) // The whole of an image is within it.
	}
	return img.Layer(c.slice)
}

// reformat converts the texels as a kernel would, and checks that they are still the same.
func (c *convertCommand) reformat(file *imagefile.File) (*imagefile.File, error) {
	d := file.Image.Descriptor().Tight()
	d.Format = c.format
	if layout, err := image.NewLayout(d); err == nil && int64(layout.ByteSize()) > c.files.options.MaxBytes {
		return nil, fmt.Errorf("%v takes %d bytes, which is past the limit; --%s raises it", d, layout.ByteSize(), maxImageFlag)
	}
	file, err := file.Like(d)
	if err != nil {
		return nil, err
	}
	if file.Image.Format() == c.format {
		return &imagefile.File{Image: file.Image, Notices: file.Notices}, nil
	}
	img, err := image.New(d)
	if err == nil {
		err = image.Convert(img, file.Image)
	}
	if err != nil {
		return nil, err
	}
	converted := &imagefile.File{Image: img, Notices: file.Notices}
	if c.lossy {
		return converted, nil
	}
	if file.Image.Format().Order == formats.DepthStencil {
		return nil, errors.New("the stencil would be lost; --lossy allows that")
	}
	result, _ := texeldiff.Images(file.Image, img, texeldiff.Tolerance{}) // No tolerance is a valid one.
	if !result.Pass() {
		return nil, fmt.Errorf("%v cannot hold the values of %v: %s; --lossy allows that", c.format, file.Image.Format(), result.Summary())
	}
	return converted, nil
}
