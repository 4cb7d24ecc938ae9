package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
)

const maxImageFlag = "max-image-mib"

// imageFiles opens the image files of one command.
type imageFiles struct {
	options imagefile.Options
	maxMiB  int64
	// sawRaw and sawNPY are set once a file was read as the flags for its kind say.
	sawRaw, sawNPY bool
}

// parsedFlag is a flag that a parser of the library's reads.
type parsedFlag[T any] struct {
	to    *T
	parse func(string) (T, error)
}

func (parsedFlag[T]) String() string { return "" }
func (parsedFlag[T]) Type() string   { return "name" }

func (f parsedFlag[T]) Set(s string) (err error) {
	*f.to, err = f.parse(s)
	return err
}

func (f *imageFiles) addFlags(cmd *cobra.Command) {
	flags, raw := cmd.Flags(), &f.options.Raw
	flags.SortFlags = false
	flags.Var(parsedFlag[formats.Format]{&raw.Format, formats.Parse}, "format", "raw files with no description have this `ORDER/TYPE`, such as RGBA/FLOAT")
	flags.Var(parsedFlag[image.Type]{&raw.Type, image.ParseType}, "type", "and this image `TYPE`, such as cube, if not the one that their extents imply")
	flags.IntVar(&raw.Width, "width", 0, "and are `N` texels wide")
	flags.IntVar(&raw.Height, "height", 0, "and `N` high")
	flags.IntVar(&raw.Depth, "depth", 0, "and `N` deep")
	flags.IntVar(&raw.ArraySize, "array-size", 0, "and have `N` layers")
	flags.IntVar(&raw.RowPitch, "row-pitch", 0, "and rows `BYTES` apart, if they are padded")
	flags.IntVar(&raw.SlicePitch, "slice-pitch", 0, "and slices `BYTES` apart, if they are padded")
	flags.IntVar(&raw.MipLevels, "mip-levels", 0, "and `N` mip levels")
	flags.Var(parsedFlag[image.Type]{&f.options.NPYType, image.ParseType}, "npy-type", "read the axes of .npy files as an image of this `TYPE`, such as 3d")
	flags.Var(parsedFlag[formats.Format]{&f.options.NPYFormat, formats.Parse}, "npy-format", "read the numbers of .npy files as this `ORDER/TYPE`, such as BGRA/UNORM_INT8")
	flags.BoolVar(&f.options.NPYChannelsFirst, "npy-channels-first", false, "read .npy files of shape (C, H, W) or (N, C, H, W), as PyTorch has them")
	flags.StringVar(&f.options.NPZArray, "npz-array", "", "read the array `NAME` of .npz files that have several")
	flags.Int64Var(&f.maxMiB, maxImageFlag, imagefile.DefaultMaxBytes>>20, "refuse an image that takes more than `N` MiB when decoded")
}

func (f *imageFiles) check() error {
	if most := int64(math.MaxInt64 >> 20); f.maxMiB < 1 || f.maxMiB > most {
		return fmt.Errorf("--%s is %d, and must be from 1 to %d", maxImageFlag, f.maxMiB, most)
	}
	f.options.MaxBytes = f.maxMiB << 20
	return nil
}

// open reads a file, or standard input.
func (f *imageFiles) open(cmd *cobra.Command, path string) (file *imagefile.File, err error) {
	if path != standardStream {
		file, err = f.options.Open(path)
	} else {
		file, err = f.options.Decode(cmd.InOrStdin())
		if err != nil {
			err = fmt.Errorf("standard input: %w", err)
		}
	}
	switch {
	case errors.Is(err, imagefile.ErrTooLarge):
		return nil, fmt.Errorf("%w; --%s raises it", err, maxImageFlag)
	case errors.Is(err, imagefile.ErrUnknown) && !errors.Is(err, imagefile.ErrDamaged):
		return nil, fmt.Errorf("%w with --format, --width and --height", err)
	case err != nil:
		return nil, err
	}
	f.sawRaw = f.sawRaw || file.Kind == imagefile.Raw && (path == standardStream || !exists(path+".json"))
	f.sawNPY = f.sawNPY || file.Kind == imagefile.NPY || file.Kind == imagefile.NPZ
	return file, nil
}

// noteUnused tells of flags that no file needed, since the user may count on them.
func (f *imageFiles) noteUnused(cmd *cobra.Command) {
	if f.options.Raw != (image.Descriptor{}) && !f.sawRaw {
		note(cmd, "", "the flags for raw files were not used, since each file describes itself; those for .npy start with --npy")
	}
	if (f.options.NPYType != 0 || f.options.NPYChannelsFirst || f.options.NPZArray != "" || f.options.NPYFormat != formats.Format{}) && !f.sawNPY {
		note(cmd, "", "the flags for .npy files were not used")
	}
}

// note writes notices, about a file if one is named.
func note(cmd *cobra.Command, name string, notices ...string) {
	if name != "" {
		name += ": "
	}
	for _, notice := range notices {
		cmd.PrintErrln(text.Printable("note: " + name + notice))
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// withDescriptions adds to a list of image files the descriptions and the data files that they may have.
func withDescriptions(paths []string) []string {
	all := slices.Clone(paths)
	for _, path := range paths {
		kind, _ := imagefile.KindOf(path) // Any other name may be a raw file's.
		if exists(path) || kind == 0 || kind == imagefile.Raw {
			all = append(all, imagefile.Companions(path)...)
		}
	}
	return all
}
