//go:build !amd64 || purego

package simd

var best = &portable
