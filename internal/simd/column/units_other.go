//go:build !amd64 || purego

package column

var units = []*Unit{&portable}
