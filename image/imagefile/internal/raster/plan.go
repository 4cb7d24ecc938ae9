package raster

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/climage/climage/internal/base/parallel"
)

// A Plan is what a file's header says, with the means to read its samples. Making one allocates little.
type Plan struct {
	Shape
	// IsPicture is set if unsigned samples of 8 and 16 bits are fractions of their range, and not bare numbers.
	IsPicture bool
	Notices   []string
	// Check refuses a shape that the file's bytes cannot hold. Read may be called only after it.
	Check func() error
	Read  func(dst []byte) error
}

// Notice adds to what a person should know about the reading.
func (p *Plan) Notice(format string, args ...any) {
	p.Notices = append(p.Notices, fmt.Sprintf(format, args...))
}

// An Array is an image to be written.
type Array struct {
	Shape
	// Write writes the samples.
	Write func(io.Writer) error
}

// InParallel calls, on all cores, a worker for each of n chunks of about so many bytes. A worker serves one
// goroutine, and so can keep buffers. It returns the error of the first chunk that fails.
func InParallel(n int, chunkBytes int64, newWorker func() func(chunk int) error) error {
	grain := int(max(4<<20/max(chunkBytes, 1), 1))
	errs := make([]error, (n+grain-1)/grain)
	var failed atomic.Bool
	parallel.For(n, grain, func(lo, hi int) {
		// Pieces start in order, so all before one that has failed are under way.
		if failed.Load() {
			return
		}
		work := newWorker()
		for i := lo; i < hi; i++ {
			if err := work(i); err != nil {
				errs[lo/grain] = err
				failed.Store(true)
				return
			}
		}
	})
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// A Chunker is a writer that cuts what it is given into chunks of one size.
type Chunker struct {
	Size int
	// Emit takes each chunk, which is valid until it returns.
	Emit func(chunk []byte) error

	pending []byte
}

func (c *Chunker) Write(b []byte) (int, error) {
	for rest := b; len(rest) > 0; {
		n := min(len(rest), c.Size-len(c.pending))
		c.pending = append(c.pending, rest[:n]...)
		rest = rest[n:]
		if len(c.pending) < c.Size {
			break
		}
		if err := c.Flush(); err != nil {
			return 0, err
		}
	}
	return len(b), nil
}

// Flush ends a chunk early.
func (c *Chunker) Flush() error {
	chunk := c.pending
	c.pending = c.pending[:0]
	if len(chunk) == 0 {
		return nil
	}
	return c.Emit(chunk)
}

// Spread copies the words of src into dst, so many bytes apart.
func Spread(dst, src []byte, word, stride int) {
	if word == stride {
		copy(dst, src)
		return
	}
	for from, to := 0, 0; from < len(src); from, to = from+word, to+stride {
		copy(dst[to:to+word], src[from:from+word])
	}
}

// CeilDiv divides positive numbers, and rounds up.
func CeilDiv(a, b int) int { return (a-1)/b + 1 }
