// Package npy reads and writes NumPy's .npy files, whatever their shape.
package npy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/climage/climage/internal/base/num"
)

// ErrTooLarge is wrapped by the error for an array past the limit of [Read].
var ErrTooLarge = errors.New("is past the limit")

// Array is an array in C's order, with the lowest byte of each number first. Its other fields are a [Header]'s.
type Array struct {
	Class byte
	Bytes int
	Shape []int
	Data  []byte
}

// Is reports whether a file starts as an array does.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(Signature)) }

// Read reads an array whose data takes at most maxBytes. It allocates no more than r holds.
func Read(r io.Reader, maxBytes int64) (*Array, error) {
	h, err := ReadHeader(r)
	if err != nil {
		return nil, err
	}
	size := h.Bytes
	order := make([]int, len(h.Shape))
	for axis, n := range h.Shape {
		var fits bool
		size, fits = num.Mul(size, n)
		if !fits || int64(size) > maxBytes {
			return nil, fmt.Errorf("shape %s %w of %d bytes", FormatShape(h.Shape), ErrTooLarge, maxBytes)
		}
		order[axis] = axis
	}
	stored, err := io.ReadAll(io.LimitReader(r, int64(size)+1))
	switch {
	case err != nil:
		return nil, err
	case len(stored) < size:
		return nil, damage{fmt.Errorf("it is cut short: shape %s takes %d bytes, and there are %d", FormatShape(h.Shape), size, len(stored))}
	case len(stored) > size:
		return nil, fmt.Errorf("more bytes follow the array of shape %s", FormatShape(h.Shape))
	}
	a := &Array{h.Class, h.Bytes, h.Shape, stored}
	if h.Fortran {
		a.Data = make([]byte, size)
	}
	return a, h.ReadItems(a.Data, order, func(dst []byte, offset int64) error {
		copy(dst, stored[offset:])
		return nil
	})
}

// Write writes the array as a file.
func (a *Array) Write(w io.Writer) error {
	if _, err := w.Write(AppendHeader(nil, a.Class, a.Bytes, a.Shape)); err != nil {
		return err
	}
	_, err := w.Write(a.Data)
	return err
}

// ReadItems streams the data into dst, little-endian and with the array's axes in the given order.
// fill is asked for the stored bytes in order.
func (h *Header) ReadItems(dst []byte, order []int, fill func(dst []byte, offset int64) error) error {
	const chunkSize = 1 << 20
	if !h.Fortran && slices.IsSorted(order) {
		if err := fill(dst, 0); err != nil {
			return err
		}
	} else {
		place := newTransposer(h, order)
		buffer := make([]byte, min(len(dst), chunkSize))
		for done := 0; done < len(dst); done += len(buffer) {
			buffer = buffer[:min(len(dst)-done, len(buffer))]
			if err := fill(buffer, int64(done)); err != nil {
				return err
			}
			place.items(dst, buffer)
		}
	}
	if h.BigEndian {
		for item := range slices.Chunk(dst, h.Bytes) {
			slices.Reverse(item)
		}
	}
	return nil
}

// A transposer places items that come with their axes in another order.
type transposer struct {
	// axes starts with the one that runs fastest in the file.
	axes         []transposedAxis
	word, offset int
}

type transposedAxis struct{ extent, stride, index int }

func newTransposer(h *Header, order []int) *transposer {
	t := &transposer{axes: make([]transposedAxis, len(h.Shape)), word: h.Bytes}
	for axis, extent := range h.Shape {
		t.axes[axis].extent = extent
	}
	stride := h.Bytes
	for _, axis := range slices.Backward(order) {
		t.axes[axis].stride = stride
		stride *= h.Shape[axis]
	}
	if !h.Fortran {
		slices.Reverse(t.axes)
	}
	// An axis of one never moves, and a header may list thousands.
	t.axes = slices.DeleteFunc(t.axes, func(a transposedAxis) bool { return a.extent == 1 })
	return t
}

func (t *transposer) items(data, items []byte) {
	for item := range slices.Chunk(items, t.word) {
		copy(data[t.offset:], item)
		for i := range t.axes {
			axis := &t.axes[i]
			axis.index++
			t.offset += axis.stride
			if axis.index < axis.extent {
				break
			}
			t.offset -= axis.extent * axis.stride
			axis.index = 0
		}
	}
}
