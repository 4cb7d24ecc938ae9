package kerneljudge

import (
	"math"
	"strconv"

	"github.com/climage/climage/internal/conform/judge"
)

// A store is an image or a buffer, as cells: texels, or the narrowest values that the kernel stores.
type store interface {
	// equal returns how many cells from one on, and before the end, are the same in two memories.
	equal(a, b memory, cell, end int) int
	// width returns the number of cells of the value that starts at one, or 0 if it is a later cell.
	width(w *written, cell int) int
	// compare appends a reading for each component of a cell in which got differs from a run's result.
	compare(readings []reading, got memory, w *written, cell int) []reading
	// measure adds the values that a run wrote in some cells to a spectrum.
	measure(s *spectrum, w *written, from, to int, scale float64)
	// tolerance returns what admits the radii of a spectrum once they are stored.
	tolerance(s *spectrum) Tolerance
	where(cell, component int) string
}

// A reading is one number in a cell, as memory holds it, with the range that a run allows it.
type reading struct {
	component int
	got, want float64
	allowed   judge.Range
	inside    bool
	// radius is that of the value before it was stored.
	radius float64
	// digits is the width of a float, or 0 for an integer.
	digits int
}

// miss returns how far the value lies outside its range.
func (r *reading) miss() float64 {
	miss := max(r.allowed.Lo-r.got, r.got-r.allowed.Hi)
	if miss != miss {
		return math.Inf(1)
	}
	return miss
}

func (r *reading) format(x float64) string {
	if r.digits == 0 && x == 0 {
		return "0" // An integer has no -0.
	}
	if r.digits == 0 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, r.digits)
}

// admits admits any NaN for a NaN, and anything for a value with no bound.
func (r *reading) admits() bool {
	return r.allowed.Lo <= r.got && r.got <= r.allowed.Hi || r.got != r.got && r.want != r.want || !(r.radius < math.Inf(1))
}

// differs tells one NaN from no other, nor one zero.
func (r *reading) differs() bool { return r.got != r.want && (r.got == r.got || r.want == r.want) }

func allInside(readings []reading) bool {
	for i := range readings {
		if !readings[i].inside {
			return false
		}
	}
	return true
}

// commonPrefix returns the length of the start that two slices share.
func commonPrefix(a, b []byte) (n int) {
	const stride = 32
	for n+stride <= len(a) && [stride]byte(a[n:]) == [stride]byte(b[n:]) {
		n += stride
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}
