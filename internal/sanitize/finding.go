package sanitize

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/climage/climage/image"
)

// Site names a place in a kernel. The front end chooses the numbers, and [Config.Locate] explains them.
type Site uintptr

// Place is a position in the user's source.
type Place struct {
	File string
	// Column is 0 in Go source.
	Line, Column int
	// Callers says how the kernel came to a place in another function.
	Callers []string
}

// String returns "blur.cl:12:7", or for Go, whose paths are long, "blur_test.go:31".
func (p Place) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", path.Base(p.File), p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Finding is one rule, broken on one object at one line. Its fields describe the first time.
type Finding struct {
	Rule Rule
	// On is nil if the rule concerns no memory.
	On    *Binding
	Call  string
	Place Place
	Item  [3]int
	// Coords holds an image's coordinates, or the index that a Go kernel gave for a buffer.
	Coords []float64
	Detail string
	Count  int64
}

// FormatCoords returns "(1, 2.5)".
func FormatCoords(coords []float64) string {
	words := make([]string, len(coords))
	for i, c := range coords {
		words[i] = strconv.FormatFloat(c, 'g', -1, 32)
		if max(c, -c) < 1<<53 && c == float64(int64(c)) {
			words[i] = strconv.FormatInt(int64(c), 10)
		}
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// IntCoords returns those of a kernel's integer coordinates that an image type has.
func IntCoords(p [3]int, t image.Type) []float64 {
	return []float64{float64(p[0]), float64(p[1]), float64(p[2])}[:min(t.Coords(), 3)]
}

// kernelCoords is the inverse of [image.Type.Point].
func kernelCoords(p image.Point, t image.Type) [3]int {
	if t == image.Type1DArray {
		return [3]int{p.X, p.Z, p.Y}
	}
	return [3]int{p.X, p.Y, p.Z}
}

func formatPoint(p image.Point, t image.Type) string {
	return FormatCoords(IntCoords(kernelCoords(p, t), t))
}
