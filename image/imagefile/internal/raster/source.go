package raster

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"github.com/climage/climage/internal/base/parallel"
)

// ErrDamaged is matched by the error for a file that is cut short or corrupt.
var ErrDamaged = errors.New("the file is damaged")

// damage keeps an error's words, and adds that it is [ErrDamaged].
type damage struct{ error }

func (d damage) Unwrap() []error { return []error{d.error, ErrDamaged} }

// Damaged marks a decoder's error as damage, unless it is nil or the disk's.
func Damaged(err error) error {
	if _, ofDisk := errors.AsType[*fs.PathError](err); err == nil || ofDisk {
		return err
	}
	return damage{err}
}

// Damagedf is [fmt.Errorf] for damage.
func Damagedf(format string, args ...any) error { return Damaged(fmt.Errorf(format, args...)) }

// A Source is a file of known size, so that a header's claims can be checked before they are believed.
type Source struct {
	Data io.ReaderAt
	Size int64
}

// Need checks that the file holds n bytes from offset on.
func (s Source) Need(offset, n int64) error {
	if offset < 0 || n < 0 || offset > s.Size || n > s.Size-offset {
		return Damagedf("the file is cut short: it has %d bytes, and needs %d from offset %d", s.Size, uint64(n), uint64(offset))
	}
	return nil
}

// Bytes returns a copy of n bytes from offset on.
func (s Source) Bytes(offset, n int64) ([]byte, error) {
	if err := s.Need(offset, n); err != nil {
		return nil, err
	}
	b := make([]byte, n)
	return b, s.Fill(b, offset)
}

// From returns a reader of the bytes from offset on.
func (s Source) From(offset int64) *io.SectionReader {
	return io.NewSectionReader(s.Data, offset, s.Size-offset)
}

// Fill reads b from offset, on all cores: most of the time goes to faulting in b's pages.
func (s Source) Fill(b []byte, offset int64) error {
	var once sync.Once
	var first error
	parallel.For(len(b), 4<<20, func(lo, hi int) {
		n, err := s.Data.ReadAt(b[lo:hi], offset+int64(lo))
		if n < hi-lo {
			once.Do(func() { first = fmt.Errorf("reading at offset %d: %w", offset+int64(lo+n), err) })
		}
	})
	return first
}
