// Package guard gives tests memory with an unreadable page beside it, so that a stray access faults.
package guard

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"
)

// A Side is where the unreadable page touches a slice.
type Side bool

// The sides.
const (
	Before Side = false
	After  Side = true
)

// An Arena is pages of memory between two that cannot be read or written.
type Arena []byte

// New returns an arena of at least size bytes, which lasts as long as the test.
func New(tb testing.TB, size int) Arena {
	tb.Helper()
	page := os.Getpagesize()
	inner, free, err := fence((size/page+1)*page, page)
	if err != nil {
		tb.Fatalf("making guard pages: %v", err)
	}
	tb.Cleanup(func() {
		if err := free(); err != nil {
			tb.Errorf("freeing guard pages: %v", err)
		}
	})
	return inner
}

// Slice returns n elements that touch one of the arena's guard pages. They may hold no pointers.
func Slice[T any](a Arena, n int, side Side) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if side == After {
		a = a[len(a)-size:]
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(a[:size]))), n)
}

// Catch runs f on this goroutine, and returns the fault or other panic that stopped it, if any.
func Catch(f func()) (fault any) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { fault = recover() }()
	f()
	return nil
}
