package sampling

// Faces is the number of a cube's faces. Face 2·axis looks along that axis, and the next one against it.
const Faces = 6

// A SignedAxis is one of ±x, ±y and ±z.
type SignedAxis struct{ Axis, Sign int }

// A Frame is the direction that a face looks in, and those in which s and t grow on it.
type Frame struct{ Major, S, T SignedAxis }

// Frames has each face's frame, as in OpenGL, Vulkan and CUDA.
var Frames = [Faces]Frame{
	{SignedAxis{0, +1}, SignedAxis{2, -1}, SignedAxis{1, -1}},
	{SignedAxis{0, -1}, SignedAxis{2, +1}, SignedAxis{1, -1}},
	{SignedAxis{1, +1}, SignedAxis{0, +1}, SignedAxis{2, +1}},
	{SignedAxis{1, -1}, SignedAxis{0, +1}, SignedAxis{2, -1}},
	{SignedAxis{2, +1}, SignedAxis{0, +1}, SignedAxis{1, -1}},
	{SignedAxis{2, -1}, SignedAxis{0, -1}, SignedAxis{1, -1}},
}

type component interface{ int | float32 | float64 }

// Along returns the part of v along a signed axis.
func Along[T component](v [3]T, a SignedAxis) T {
	if a.Sign < 0 {
		return -v[a.Axis]
	}
	return v[a.Axis]
}

// Compose returns the vector with the given parts in a face's frame.
func Compose[T component](face int, major, s, t T) (v [3]T) {
	frame := &Frames[face]
	v[frame.Major.Axis] = major * T(frame.Major.Sign)
	v[frame.S.Axis] = s * T(frame.S.Sign)
	v[frame.T.Axis] = t * T(frame.T.Sign)
	return v
}

// FaceOf returns the face of v's largest component. A tie goes to the later axis if laterTies is set.
func FaceOf[T component](v [3]T, laterTies bool) int {
	major := 0
	for axis := 1; axis < 3; axis++ {
		m, best := max(v[axis], -v[axis]), max(v[major], -v[major])
		if m > best || m == best && laterTies {
			major = axis
		}
	}
	if v[major] < 0 {
		return 2*major + 1
	}
	return 2 * major
}

// Project returns the face that a direction points at, and the normalized coordinates on it.
func Project(direction [3]float32, laterTies bool) (face int, s, t float32) {
	face = FaceOf(direction, laterTies)
	frame := &Frames[face]
	m := Along(direction, frame.Major)
	return face, float32((Along(direction, frame.S)/m + 1) / 2), float32((Along(direction, frame.T)/m + 1) / 2)
}

// A Texel is a place in a cube array. Z is 6·layer + face.
type Texel = struct{ X, Y, Z int }

// CrossSeam moves a tap that lies one texel past the edge of its n×n face to the neighbouring
// face. It reports false for a tap past two edges, where there is no texel.
func CrossSeam(p Texel, n int) (Texel, bool) {
	pastS, pastT := uint(p.X) >= uint(n), uint(p.Y) >= uint(n)
	if pastS == pastT {
		return p, !pastS
	}
	// In half texels from the cube's centre, texel centres are whole numbers up to ±(n−1). With
	// the old face pulled in to n−1, the axis that was overstepped is the largest.
	face := p.Z % Faces
	v := Compose(face, n-1, 2*p.X+1-n, 2*p.Y+1-n)
	next := FaceOf(v, true)
	frame := &Frames[next]
	return Texel{X: (Along(v, frame.S) + n - 1) / 2, Y: (Along(v, frame.T) + n - 1) / 2, Z: p.Z - face + next}, true
}
