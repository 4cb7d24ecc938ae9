//go:build !amd64 || purego

package planar

var best = &portable
