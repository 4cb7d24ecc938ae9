package sampler

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/base/text"
)

// OpenCL has no cubes. They are read as in Vulkan's "Cube Map Face Selection" and "Cube Map Edge Handling".

// Ties says which face a direction takes when two of its components are equally large.
type Ties uint8

// The tie rules.
const (
	PreferZ Ties = iota // z, then y, then x: the reference, NVIDIA's GPUs and Vulkan's advice
	PreferX             // x, then y, then z
)

var tieNames = text.Enum[Ties]{Kind: "tie rule", Names: map[Ties]string{PreferZ: "zyx", PreferX: "xyz"}}

// String lists the axes from the most preferred: "zyx" or "xyz".
func (r Ties) String() string { return tieNames.String(r) }

// Project returns the face that a direction points at, and the normalized coordinates on it.
// They may be NaN for a zero or non-finite direction, which is undefined.
func (r Ties) Project(direction [3]float32) (face image.Face, s, t float32) {
	number, s, t := sampling.Project(direction, r == PreferZ)
	return image.Face(number), s, t
}

// Direction is the inverse of [Ties.Project]. Its largest component is ±1 for s and t in [0, 1].
// An invalid face gives the zero direction.
func Direction(face image.Face, s, t float32) [3]float32 {
	if face < 0 || face >= image.Faces {
		return [3]float32{}
	}
	return sampling.Compose(int(face), 1, float32(2*s)-1, float32(2*t)-1)
}

// projectStep returns how far s and t move for a small change of the direction: the quotient rule.
func (r Ties) projectStep(direction [3]float32, step [3]float64) (ds, dt float64) {
	frame := &sampling.Frames[sampling.FaceOf(direction, r == PreferZ)]
	m, dm := float64(sampling.Along(direction, frame.Major)), sampling.Along(step, frame.Major)
	derive := func(a sampling.SignedAxis) float64 {
		v, dv := float64(sampling.Along(direction, a)), sampling.Along(step, a)
		return (float64(dv*m) - float64(v*dm)) / (2 * m * m)
	}
	return derive(frame.S), derive(frame.T)
}

// fillCorner replaces the tap of an n×n face that lies past two edges, if one does. Only three
// texels meet at a cube's corner, and the fourth tap is their mean.
func fillCorner(taps *[4]float4, x, y span, n int, trace *[]Tap) {
	past := func(i int) bool { return uint(i) >= uint(n) }
	pastX, pastY := [2]bool{past(x.first), past(x.second)}, [2]bool{past(y.first), past(y.second)}
	for i := range taps {
		if !pastX[i%2] || !pastY[i/2] {
			continue
		}
		a, b, c := taps[i^1], taps[i^2], taps[i^3]
		taps[i] = float4{mean(a.r, b.r, c.r), mean(a.g, b.g, c.g), mean(a.b, b.b, c.b), mean(a.a, b.a, c.a)}
		if trace != nil {
			tap := &(*trace)[len(*trace)-len(taps)+i]
			tap.Kind, tap.Color = TapCorner, taps[i].color()
		}
	}
}

// mean sums in float64, where three large texels cannot overflow.
func mean(a, b, c float32) float32 { return float32((float64(a) + float64(b) + float64(c)) / 3) }
