package device_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// twin is an image with a naive model of it: a map from each place to its bytes.
type twin struct {
	*device.Image
	kind   image.Type
	sizes  [][3]int // of each level
	texels map[spot][]byte
	// host is the image's storage, or nil. was is how it started, and steps is how its axes step.
	host, was []byte
	steps     [3]int
}

type spot struct {
	level int
	at    [3]int
}

// walk is a random sequence of commands on images of one format.
type walk struct {
	*rand.Rand
	*testing.T
	dev    *device.Device
	format formats.Format
	size   int // of a texel
	twins  []*twin
}

func (w *walk) noise(n int) []byte {
	b := make([]byte, n, n+64)
	for i := range b {
		b[i] = byte(w.Uint32())
	}
	return b
}

func each(size [3]int, visit func(at [3]int)) {
	for i := range size[0] * size[1] * size[2] {
		visit([3]int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]})
	}
}

func dot(a, b [3]int) int { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// steps returns how far each of OpenCL's axes moves in memory of the given pitches.
func (w *walk) steps(kind image.Type, row, slice int) [3]int {
	if kind == image.Type1DArray {
		return [3]int{w.size, slice, 0}
	}
	return [3]int{w.size, row, slice}
}

func (w *walk) newTwin() *twin {
	x, y, z := 2+w.IntN(6), 1+w.IntN(4), 1+w.IntN(3)
	kind := image.Types()[w.IntN(8)]
	size := map[image.Type][3]int{
		image.Type1D: {x, 1, 1}, image.Type1DBuffer: {x, 1, 1}, image.Type1DArray: {x, z, 1}, image.Type2D: {x, y, 1},
		image.Type2DArray: {x, y, z}, image.Type3D: {x, y, z}, image.TypeCube: {x, x, 6}, image.TypeCubeArray: {x, x, 6 * z},
	}[kind]
	if kind.IsCube() {
		y = x
	} else if kind.Axes() == 1 {
		y = 1
	}
	desc := describe(kind, w.format, x, y, z)
	m := &twin{kind: kind, sizes: [][3]int{size}, texels: map[spot][]byte{}}
	if kind != image.Type1DBuffer && w.IntN(4) == 0 {
		for axis := range kind.Axes() {
			size[axis] = max(size[axis]/2, 1)
		}
		m.Image, m.sizes = must(w.dev.CreateImage(0, mipmapped(desc, 2), nil)), append(m.sizes, size)
		for level, size := range m.sizes {
			check(w, w.dev.FillImage(m.Image, m.Region(level), formats.Color{}))
			each(size, func(at [3]int) { m.texels[spot{level, at}] = make([]byte, w.size) })
		}
		return m
	}
	desc.RowPitch = (x + w.IntN(3)) * w.size
	desc.SlicePitch = desc.RowPitch * (y + w.IntN(3))
	m.host, m.steps = w.noise(desc.SlicePitch*6*z), w.steps(kind, desc.RowPitch, desc.SlicePitch)
	m.was = slices.Clone(m.host)
	each(size, func(at [3]int) { m.texels[spot{0, at}] = m.was[dot(at, m.steps):][:w.size] })
	if kind == image.Type1DBuffer || w.IntN(3) == 0 {
		m.Image = must(w.dev.CreateImageFrom(0, desc, must(w.dev.CreateBuffer(device.UseHostPtr, len(m.host), m.host))))
	} else {
		m.Image = must(w.dev.CreateImage(device.UseHostPtr, desc, m.host))
	}
	return m
}

// part is a box of a twin, which need not lie within it.
type part struct {
	*twin
	spot
	size [3]int
}

func (w *walk) part() part {
	p := part{twin: w.twins[w.IntN(len(w.twins))]}
	p.level = w.IntN(len(p.sizes))
	for i, n := range p.sizes[p.level] {
		p.at[i] = w.IntN(n)
		p.size[i] = 1 + w.IntN(n-p.at[i])
	}
	if w.IntN(8) == 0 {
		p.at[w.IntN(3)]++
	}
	return p
}

func (p part) region() device.Region {
	return device.Region{Origin: xyz(p.at[0], p.at[1], p.at[2]), Size: xyz(p.size[0], p.size[1], p.size[2]), Level: p.level}
}

func (p part) spotAt(at [3]int) spot {
	return spot{p.level, [3]int{p.at[0] + at[0], p.at[1] + at[1], p.at[2] + at[2]}}
}

func (p part) inside() bool {
	return p.texels[p.spotAt([3]int{p.size[0] - 1, p.size[1] - 1, p.size[2] - 1})] != nil
}

// done reports whether a command was carried out, which it must be just if it is valid.
func (w *walk) done(err error, valid bool) bool {
	w.Helper()
	if valid != (err == nil) || err != nil && !errors.Is(err, device.ErrInvalidValue) && !errors.Is(err, device.ErrMemCopyOverlap) {
		w.Fatalf("valid is %t, but the error is %v", valid, err)
	}
	return valid
}

// exchange does to the model what a transfer does.
func (p part) exchange(write bool, host []byte, steps [3]int) {
	each(p.size, func(at [3]int) {
		if texel := p.texels[p.spotAt(at)]; write {
			p.texels[p.spotAt(at)] = slices.Clone(host[dot(at, steps):][:len(texel)])
		} else {
			copy(host[dot(at, steps):], texel)
		}
	})
}

func (w *walk) transfer(p part, write bool) {
	row, height := p.size[0]*w.size+w.IntN(5), p.size[1]
	if p.kind == image.Type1DArray {
		height = 1
	}
	slice, given := row*height, 0
	if p.kind.Coords() > p.kind.Axes() || p.kind == image.Type3D {
		slice += w.IntN(7)
		given = slice
	}
	host, do := w.noise(slice*p.size[1]*p.size[2]), w.dev.ReadImage
	want := slices.Clone(host)
	if write {
		do = w.dev.WriteImage
	}
	if w.done(do(p.Image, p.region(), row, given, host), p.inside()) {
		p.exchange(write, want, w.steps(p.kind, row, slice))
	}
	equal(w.T, host, want)
}

func (w *walk) throughBuffer(p part, write bool) {
	offset, steps := w.IntN(9), [3]int{w.size, w.size * p.size[0], w.size * p.size[0] * p.size[1]}
	host := w.noise(offset + steps[2]*p.size[2] + w.IntN(3))
	want, buf := slices.Clone(host), must(w.dev.CreateBuffer(device.UseHostPtr, len(host), host))
	var err error
	if write {
		err = w.dev.CopyBufferToImage(buf, offset, p.Image, p.region())
	} else {
		err = w.dev.CopyImageToBuffer(p.Image, p.region(), buf, offset)
	}
	if w.done(err, p.inside()) {
		p.exchange(write, want[offset:], steps)
	}
	equal(w.T, host, want)
}

func (w *walk) mapping(p part, write bool) {
	m, err := w.dev.MapImage(p.Image, map[bool]device.MapFlags{false: device.MapRead, true: device.MapWrite}[write], p.region())
	if !w.done(err, p.inside()) {
		return
	}
	want, steps := slices.Clone(m.Data), w.steps(p.kind, m.RowPitch, m.SlicePitch)
	p.exchange(false, want, steps)
	equal(w.T, m.Data, want)
	if write {
		each(p.size, func(at [3]int) { copy(m.Data[dot(at, steps):], w.noise(w.size)) })
		p.exchange(true, m.Data, steps)
	}
	check(w, w.dev.Unmap(m))
}

// paint fills the part, by a command or by a kernel. The formats store a color's low bytes as they are.
func (w *walk) paint(p part, kernel bool) {
	texel, width := w.noise(w.size), w.size/len(must(w.format.Codec()).Channels())
	var color formats.Color
	for i, b := range texel {
		color[i/width] |= uint32(b) << (8 * (i % width))
	}
	if kernel && p.inside() {
		check(w, w.dev.Run(w.Context(), device.Range(p.size[:]...).Offset(p.at[:]...), func(it *device.Item) {
			it.WriteLevelUI(p.Image, it.Pos(), p.level, color)
		}))
	} else if !w.done(w.dev.FillImage(p.Image, p.region(), color), p.inside()) {
		return
	}
	p.exchange(true, texel, [3]int{})
}

func (w *walk) copy(from part) {
	to := w.part()
	for i := range to.size {
		to.size[i] = min(to.size[i], from.size[i])
	}
	from.size = to.size
	overlap := to.twin == from.twin && to.level == from.level
	for i, n := range to.size {
		overlap = overlap && max(to.at[i]-from.at[i], from.at[i]-to.at[i]) < n
	}
	if w.done(w.dev.CopyImage(from.Image, from.region(), to.Image, to.region().Origin, to.level), from.inside() && to.inside() && !overlap) {
		each(to.size, func(at [3]int) { to.texels[to.spotAt(at)] = from.texels[from.spotAt(at)] })
	}
}

// verify compares all of an image's storage, padding included, with the model.
func (w *walk) verify(m *twin) {
	got, want := m.host, slices.Clone(m.was)
	if m.host == nil {
		got = contents(m.Image)
	}
	for level, size := range m.sizes {
		each(size, func(at [3]int) {
			if texel := m.texels[spot{level, at}]; m.host == nil {
				want = append(want, texel...)
			} else {
				copy(want[dot(at, m.steps):], texel)
			}
		})
	}
	if !bytes.Equal(got, want) {
		w.Fatalf("%v holds\n%v, want\n%v", m.Image, got, want)
	}
}

func TestRandomCommandsAgreeWithANaiveModel(t *testing.T) {
	devices := []*device.Device{device.New(), device.New(device.WithPaddedMaps()), device.New(device.WithoutSanitizer())}
	names := []string{"R/UNSIGNED_INT8", "RGB/UNSIGNED_INT8", "RG/UNSIGNED_INT16", "RGBA/UNSIGNED_INT32"}
	for seed := range 60 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			format := must(formats.Parse(names[seed%4]))
			w := &walk{Rand: rand.New(rand.NewPCG(uint64(seed), 3)), T: t, dev: devices[seed%3], format: format, size: format.ElementSize()}
			w.twins = []*twin{w.newTwin(), w.newTwin(), w.newTwin()}
			steps := []func(part, bool){w.transfer, w.throughBuffer, w.mapping, w.paint, func(p part, _ bool) { w.copy(p) }}
			for range 40 {
				steps[w.IntN(len(steps))](w.part(), w.IntN(2) == 0)
				for _, m := range w.twins {
					w.verify(m)
				}
			}
		})
	}
}
