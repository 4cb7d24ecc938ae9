//go:build !amd64 || purego

package simd

// HasAVX2 reports whether the build has assembly, and the CPU what that needs.
func HasAVX2() bool { return false }

var best = &portable
