package imagefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
)

const (
	headSize = 64
	// chunkSize is how much is read or held at a time, beside the image itself.
	chunkSize = 1 << 20
	// spoolAbove is the size from which a stream waits in a temporary file, so that it is not in memory twice.
	spoolAbove = 4 << 20
	// maxDeflateRatio and maxZstdRatio are the most bytes that one compressed byte can stand for.
	maxDeflateRatio = 1032
	maxZstdRatio    = 1 << 15
)

// source is a file of known size, so that a header's claims can be checked before they are believed.
type source struct {
	Options
	data io.ReaderAt
	size int64
	head []byte
	temp *os.File
}

func newSource(r io.Reader, o Options) (*source, error) {
	o.MaxBytes = cmp.Or(o.MaxBytes, DefaultMaxBytes)
	s := &source{Options: o}
	err := s.attach(r)
	if err == nil {
		s.head, err = s.bytes(0, min(s.size, headSize))
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *source) attach(r io.Reader) error {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return errors.New("is a folder")
		} else if at, seekErr := file.Seek(0, io.SeekCurrent); err == nil && seekErr == nil && info.Mode().IsRegular() {
			s.size = max(info.Size()-at, 0)
			s.data = io.NewSectionReader(file, at, s.size)
			return nil
		}
	}
	start, err := io.ReadAll(io.LimitReader(r, spoolAbove))
	s.data, s.size = bytes.NewReader(start), int64(len(start))
	if err != nil || s.size < spoolAbove {
		return err
	}
	if readerFor(start) == nil && s.Raw == (image.Descriptor{}) {
		return nil // It will be refused whatever follows, and may have no end.
	}
	return s.spool(io.MultiReader(bytes.NewReader(start), r))
}

func (s *source) spool(r io.Reader) (err error) {
	if s.temp, err = os.CreateTemp("", "climage-*"); err != nil {
		return err
	}
	_ = os.Remove(s.temp.Name()) // So that a kill leaves nothing. Windows refuses, and close tries again.
	// float64 takes twice its decoded size.
	most := 2*min(s.MaxBytes, math.MaxInt64/4) + spoolAbove
	s.data = s.temp
	if s.size, err = io.Copy(s.temp, io.LimitReader(r, most+1)); err == nil && s.size > most {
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

// need checks that the file holds n bytes from offset on.
func (s *source) need(offset, n int64) error {
	if offset < 0 || n < 0 || offset > s.size || n > s.size-offset {
		return fmt.Errorf("the file is cut short: it has %d bytes, and needs %d from offset %d", s.size, uint64(n), uint64(offset))
	}
	return nil
}

func (s *source) bytes(offset, n int64) ([]byte, error) {
	if err := s.need(offset, n); err != nil {
		return nil, err
	}
	b := make([]byte, n)
	return b, s.fill(b, offset)
}

func (s *source) from(offset int64) *io.SectionReader {
	return io.NewSectionReader(s.data, offset, s.size-offset)
}

// fill reads b from offset, on all cores: most of the time goes to faulting in b's pages.
func (s *source) fill(b []byte, offset int64) error {
	var once sync.Once
	var first error
	parallel.For(len(b), 4*chunkSize, func(lo, hi int) {
		if n, err := s.data.ReadAt(b[lo:hi], offset+int64(lo)); n < hi-lo {
			once.Do(func() { first = fmt.Errorf("reading at offset %d: %w", offset+int64(lo+n), err) })
		}
	})
	return first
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

// extent narrows a number from a header. One that is too large for any image stays so.
func extent[T uint32 | uint64 | int64](n T) int { return int(min(n, math.MaxInt32)) }

// swapBytes reverses each word of b.
func swapBytes(b []byte, word int) {
	parallel.For(len(b)/word, chunkSize, func(lo, hi int) {
		for i := lo * word; i < hi*word; i += word {
			slices.Reverse(b[i : i+word])
		}
	})
}
