//go:build !amd64 || purego

package mathlib

func vectorForms() map[string]vectorForm { return nil }
