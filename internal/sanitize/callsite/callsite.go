// Package callsite finds where a function was called from, fast enough to do so at every texel.
package callsite

import "runtime"

// Cache speeds up [Cache.PC]. The zero value is ready, and is for one goroutine.
type Cache struct {
	// trusted holds return addresses on which the frame pointers and the runtime agreed.
	trusted [61]uintptr
}

// PC returns what runtime.Callers(skip+1) does first, so a skip of 0 is the call of PC itself.
//
// It takes nanoseconds if no function in between is inlined or a wrapper, and is right either way.
//
//go:noinline
func (c *Cache) PC(skip int) uintptr {
	guess := returnAddress(skip)
	slot := &c.trusted[guess%uintptr(len(c.trusted))]
	if guess != 0 && *slot == guess {
		return guess
	}
	var pcs [1]uintptr
	runtime.Callers(skip+2, pcs[:])
	if pcs[0] == guess {
		*slot = guess
	}
	return pcs[0]
}

// Line returns the place in the source of a result of [Cache.PC].
func Line(pc uintptr) (file string, line int) {
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return frame.File, frame.Line
}
