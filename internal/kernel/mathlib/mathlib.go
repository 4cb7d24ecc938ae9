// Package mathlib holds the math functions of OpenCL C, as rows of a table, and its conversions
// between numbers.
//
// Results have the same bits on every CPU. So nothing here calls a transcendental function of package
// math, and a product that feeds a sum is either converted or an explicit [math.FMA]. A result that
// is a NaN is the first NaN among the arguments, made quiet, or else the positive quiet NaN with no
// payload. Only fabs, copysign and nan, which work on bits, differ from that.
package mathlib

//go:generate go run -C ../../simd/gen . -out ../../kernel/mathlib/avx2_amd64.s -stubs ../../kernel/mathlib/avx2_amd64.go -pkg mathlib

import (
	"maps"
	"math"
	"slices"
)

// A Precision is a floating-point type of OpenCL C.
type Precision uint8

// The precisions. A half is held as the float of the same value.
const (
	Half Precision = iota
	Float
	Double
)

// A Kind is the type of an argument or a result, whatever the precision.
type Kind uint8

// The kinds.
const (
	Real Kind = iota // a half, float or double
	Int              // an int in every precision
	Code             // the argument of nan: a ushort, uint or ulong
)

// longs reports which values of these kinds take 64 bits in precision p.
func longs(p Precision, kinds []Kind) []bool {
	long := make([]bool, len(kinds))
	for i, kind := range kinds {
		long[i] = p == Double && kind != Int
	}
	return long
}

// Error bounds with a meaning of their own.
const (
	Exact            = 0
	CorrectlyRounded = 0.5
)

// Unbounded is the bound where the specification gives none in ulps.
var Unbounded = math.Inf(1)

// A Func is one built-in function.
type Func struct {
	Name string
	Args []Kind
	// Results has the value returned, and then the one stored through a pointer, if any.
	Results []Kind
	// ULPs is the error that the full profile allows, by [Precision]. A native_ function has the bound
	// of its half_ twin.
	ULPs [3]float64

	routines [3]*Routine
}

// Lookup returns the function that OpenCL C calls name, or nil.
func Lookup(name string) *Func { return table[name] }

// Names returns the names of all functions, sorted.
func Names() []string { return slices.Sorted(maps.Keys(table)) }

// In returns the function in precision p, or nil: the half_ and native_ functions take only floats.
func (f *Func) In(p Precision) *Routine { return f.routines[p] }
