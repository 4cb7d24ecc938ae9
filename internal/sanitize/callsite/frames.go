//go:build (amd64 || arm64) && !purego

package callsite

// returnAddress follows skip frame pointers up from its caller's frame, and returns the address
// that the frame it reaches returns to, or 0 at the top of the stack.
func returnAddress(skip int) uintptr
