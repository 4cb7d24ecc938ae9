package imagefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
)

const (
	// headSize reaches the last signature, which is NIfTI's.
	headSize = 512
	// chunkSize is how much is read or held at a time, beside the image itself.
	chunkSize = 1 << 20
	// spoolAbove is the size from which a stream waits in a temporary file, so that it is not in memory twice.
	spoolAbove = 4 << 20
)

// source is a file that is being read.
type source struct {
	Options
	raster.Source
	// path is "" for a stream.
	path string
	head []byte
	temp *os.File
}

func newSource(r io.Reader, o Options) (*source, error) {
	o.MaxBytes = cmp.Or(o.MaxBytes, DefaultMaxBytes)
	s := &source{Options: o}
	err := s.attach(r)
	if err == nil {
		s.head, err = s.Bytes(0, min(s.Size, headSize))
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// attachFile reads a regular file in place, from where it stands. It reports whether the file is one.
func (s *source) attachFile(file *os.File) bool {
	info, statErr := file.Stat()
	at, seekErr := file.Seek(0, io.SeekCurrent)
	if statErr != nil || seekErr != nil || !info.Mode().IsRegular() {
		return false
	}
	s.Size = max(info.Size()-at, 0)
	s.Data = io.NewSectionReader(file, at, s.Size)
	return true
}

func (s *source) attach(r io.Reader) error {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return errors.New("is a folder")
		}
		if s.attachFile(file) {
			return nil
		}
	}
	start, err := io.ReadAll(io.LimitReader(r, spoolAbove))
	s.Data, s.Size = bytes.NewReader(start), int64(len(start))
	if err != nil || s.Size < spoolAbove {
		return err
	}
	if readerFor(start[:headSize]) == nil && s.Raw == (image.Descriptor{}) {
		return nil // It will be refused whatever follows, and may have no end.
	}
	return s.spool(io.MultiReader(bytes.NewReader(start), r))
}

func (s *source) spool(r io.Reader) (err error) {
	s.temp, err = os.CreateTemp("", "climage-*")
	if err != nil {
		return err
	}
	_ = os.Remove(s.temp.Name()) // So that a kill leaves nothing. Windows refuses, and close tries again.
	// float64 takes twice its decoded size.
	most := 2*min(s.MaxBytes, math.MaxInt64/4) + spoolAbove
	s.Data = s.temp
	s.Size, err = io.Copy(s.temp, io.LimitReader(r, most+1))
	if err == nil && s.Size > most {
		return fmt.Errorf("the stream %w of %d bytes for an image", ErrTooLarge, s.MaxBytes)
	}
	return err
}

func (s *source) close() {
	if s.temp != nil {
		_ = s.temp.Close()
		_ = os.Remove(s.temp.Name())
	}
}

// admit checks a descriptor, and its size against the limit.
func (s *source) admit(d image.Descriptor) (*image.Layout, error) {
	layout, err := image.NewLayout(d)
	if err != nil {
		return nil, err
	}
	if int64(layout.ByteSize()) > s.MaxBytes {
		return nil, fmt.Errorf("%v takes %d bytes, which %w of %d", d, layout.ByteSize(), ErrTooLarge, s.MaxBytes)
	}
	return &layout, nil
}

// allocate takes an admitted layout, which may be larger than [image.New] allows.
func allocate(layout *image.Layout) *image.Image {
	img, _ := image.Wrap(layout.Descriptor(), make([]byte, layout.ByteSize())) // The layout is valid.
	return img
}
