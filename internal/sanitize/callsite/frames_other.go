//go:build !(amd64 || arm64) || purego

package callsite

// returnAddress has no frame pointers to follow here.
func returnAddress(int) uintptr { return 0 }
