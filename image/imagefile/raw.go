package imagefile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/base/jsonread"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagejson"
)

const (
	versionKey         = "climage_image"
	descriptionVersion = 1
	maxDescription     = 64 << 10
)

// A description is what NAME.json says of NAME.
type description struct {
	image.Descriptor
	exists bool
	// isVersioned is set if it has the key that this package writes.
	isVersioned bool
	err         error
}

func describedBeside(path string) description {
	for _, name := range []string{path + ".json", path + ".JSON"} {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		d, err := readDescription(name)
		d.exists = true
		if err != nil {
			d.err = fmt.Errorf("its description %s: %w", filepath.Base(name), err)
		}
		return d
	}
	return description{}
}

func readDescription(path string) (description, error) {
	file, err := os.Open(path)
	if err != nil {
		return description{}, err
	}
	defer func() { _ = file.Close() }()
	return parseDescription(file)
}

func parseDescription(r io.Reader) (d description, err error) {
	stream := jsonread.NewStream(text.Decode(r), maxDescription)
	value, err := stream.Next()
	if errors.Is(err, io.EOF) {
		return d, errors.New("it is empty")
	} else if err != nil {
		return d, err
	}
	object := value.Object()
	// The version comes first, since a newer one may have other keys.
	if version := object.Get(versionKey); version.Present() {
		if n := int(version.IntIn(1, math.MaxInt32)); n > descriptionVersion {
			return d, text.NewerVersion(n, descriptionVersion)
		}
	}
	object.Only(imagejson.Keys(versionKey)...)
	d = description{Descriptor: imagejson.Decode(object), isVersioned: object.Get(versionKey).Present()}
	if err := value.Err(); err != nil {
		return d, err
	}
	if _, err := stream.Next(); !errors.Is(err, io.EOF) {
		return d, cmp.Or(err, fmt.Errorf("line %d: a description is one object", stream.Line()))
	}
	return d, nil
}

// readUndescribed reads a raw file with no description beside it.
func (s *source) readUndescribed() (*File, error) {
	if dump, ok := parseDumpName(s.path); ok && s.Raw.Width == 0 {
		d, err := dump.describe(s.Raw)
		if err != nil {
			return nil, err
		}
		return s.readRaw(description{Descriptor: d})
	}
	d := s.Raw
	switch {
	case d == image.Descriptor{}:
		return nil, s.unknown()
	case d.Format == formats.Format{} || d.Width == 0:
		return nil, s.unlessUnread(errors.New("to read it as raw bytes, give at least its format and width"))
	}
	d.Type = cmp.Or(d.Type, impliedType(d))
	f, err := s.readRaw(description{Descriptor: d})
	return f, s.unlessUnread(err)
}

// unlessUnread puts a known kind's refusal in the place of advice that is meant for raw bytes.
func (s *source) unlessUnread(err error) error {
	if other := unreadKindFor(s.head); err != nil && other.name != "" {
		return other.refusal()
	}
	return err
}

func impliedType(d image.Descriptor) image.Type {
	switch {
	case d.Depth != 0:
		return image.Type3D
	case d.ArraySize != 0 && d.Height != 0:
		return image.Type2DArray
	case d.ArraySize != 0:
		return image.Type1DArray
	case d.Height != 0:
		return image.Type2D
	}
	return image.Type1D
}

func (s *source) readRaw(described description) (*File, error) {
	d := described.Descriptor
	tight, err := s.admit(d.Tight())
	if err != nil {
		return nil, err
	}
	rows, end, size, err := pitched(tight, d)
	if err != nil {
		return nil, err
	}
	// The padding after the last texel is often left out.
	if s.Size < int64(end) || s.Size > int64(size) {
		return nil, misfit(described, tight, int64(size), s.Size)
	}
	if layout, err := s.admit(d); err == nil {
		img := allocate(layout)
		return &File{Image: img, Kind: Raw}, s.Fill(img.Bytes()[:s.Size], 0)
	}
	// A host buffer may have pitches that no image can, such as 16 for five RGB texels.
	img := allocate(tight)
	r, at := bufio.NewReaderSize(s.From(0), chunkSize), 0
	for i := range rows.Size.Y * rows.Size.Z {
		y, z := i%rows.Size.Y, i/rows.Size.Y
		if _, err := r.Discard(rows.Row(y, z) - at); err != nil {
			return nil, err
		}
		if _, err := io.ReadFull(r, img.Row(y, z)); err != nil {
			return nil, err
		}
		at = rows.Row(y, z) + rows.RowBytes
	}
	return &File{Image: img, Kind: Raw}, nil
}

// pitched lays out level 0 with d's pitches, and returns where the last texel and the whole image end.
func pitched(tight *image.Layout, d image.Descriptor) (rows image.Level, end, size int, err error) {
	rows = tight.Level(0)
	_, err = image.NewLayout(d)
	if tight.Levels() > 1 {
		return rows, tight.ByteSize(), tight.ByteSize(), err
	}
	rows.RowPitch = cmp.Or(d.RowPitch, rows.RowBytes)
	slice, fits := num.Mul(rows.RowPitch, rows.Size.Y)
	rows.SlicePitch = slice
	if d.Type == image.Type3D || d.Type.IsArray() || d.Type.IsCube() {
		rows.SlicePitch = cmp.Or(d.SlicePitch, slice)
	}
	size, allFits := num.Mul(rows.SlicePitch, rows.Size.Z)
	if !fits || !allFits || rows.RowPitch < rows.RowBytes || rows.SlicePitch < slice {
		if unit := d.Format.ElementSize(); unit > 1 && rows.RowPitch >= d.Width && rows.RowPitch < rows.RowBytes {
			err = fmt.Errorf("%w; a pitch counts bytes, and %d texels are %d", err, rows.RowPitch, int64(rows.RowPitch)*int64(unit))
		}
		return rows, 0, 0, cmp.Or(err, fmt.Errorf("the size of %v overflows", d))
	}
	return rows, rows.Row(rows.Size.Y-1, rows.Size.Z-1) + rows.RowBytes, size, nil
}

func writeTexels(w io.Writer, img *image.Image) error {
	for i := range img.Layout().Levels() {
		level, _ := img.Level(i) // The level exists.
		if err := (rowWriter{format: img.Format(), pick: identity}).write(w, level); err != nil {
			return err
		}
	}
	return nil
}

// writeDescribed replaces a raw file and its description, but neither until both are on disk.
func writeDescribed(path string, d image.Descriptor, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return atomicfile.Write(path, write) // Nothing lies beside a pipe.
	}
	data, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer data.Abort()
	// A failed write sticks to the file, whose own error names the path.
	if err := write(data); err != nil && data.Flush() == nil {
		return err
	}
	description, err := atomicfile.Create(path + ".json")
	if err != nil {
		return err
	}
	start := fmt.Appendf(nil, "{%q:%d,", versionKey, descriptionVersion)
	fmt.Fprintf(description, "%s}\n", imagejson.Append(start, d))
	return atomicfile.CommitPair(data, description)
}
