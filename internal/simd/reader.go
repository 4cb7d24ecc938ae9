package simd

import (
	"math"
	"sync"

	"github.com/climage/climage/formats"
)

// Texture is what the stages need to know of one level of an image and of a sampler.
type Texture struct {
	Codec *formats.Codec
	// Data starts with the first texel and ends with the last.
	Data []byte
	// Size and Stride give each of the Axes in texels and in bytes. Layers and faces step by Stride[2].
	Size, Stride [3]int
	Axes         int
	// Layers is 0 unless the image is an array.
	Layers int
	// A Cube is read by direction. A tie goes to the later axis if LaterTies is set.
	Cube, LaterTies bool

	Mode               Mode
	Normalized, Linear bool
	// H100, unless nil, replaces the reference's addressing, and selects the H100's blender.
	H100 LocateFunc
	// Single does one read. It takes those that the H100's stages leave and, if Seamless is set,
	// those that have a tap on the border.
	Single   func(coords []float32) formats.Color
	Seamless bool
}

// A Reader does the reads of one texture. It is safe for concurrent use.
type Reader struct {
	Texture
	stages  *Stages
	format  *format
	toColor shuffler
	// coords counts a read's coordinates, and blended the axes along which it has two taps.
	coords, blended int
}

// NewReader returns nil for a texture whose pixels share bytes or whose offsets overflow 32 bits,
// and for an H100 one with taps that only the codec can read.
func NewReader(s *Stages, t Texture) *Reader {
	if group, _ := t.Codec.Group(); group > 1 || len(t.Data) > math.MaxInt32 {
		return nil
	}
	r := &Reader{Texture: t, stages: s, format: describe(t.Codec), coords: t.Axes}
	// The fetch stage takes the border for an element of zeros, and may load 4 bytes at a time.
	if t.Mode == Border && r.format.fixed != t.Codec.Border() || len(t.Data) < 4 {
		r.format = byCodec(t.Codec)
	}
	if t.H100 != nil && r.format.kind == other {
		return nil
	}
	r.toColor = r.format.shuffler(rgba)
	if t.Cube {
		r.coords = 3
	}
	if t.Layers > 0 {
		r.coords++
	}
	if t.Linear {
		r.blended = t.Axes
	}
	if t.H100 != nil && r.blended == 1 {
		r.blended = 2 // It has whole quads only.
	}
	return r
}

// Stages returns the stages that the reader runs.
func (r *Reader) Stages() *Stages { return r.stages }

// scratch holds a block between stages.
type scratch struct {
	raw, taps [8*4*Block + vector]uint32
	coords    [4 * plane]float32
	// While one block is filtered, the texels of the next are on their way.
	located [2]footprints
	ahead   lookahead
}

// footprints holds where the reads of a block fall.
type footprints struct {
	// at holds byte offsets, in a run for each tap.
	at      []int32
	offsets [8 * Block]int32
	// weights holds a plane for each axis, or the H100's [TapWeights].
	weights [8 * plane]float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Read does the first reads of a part of a batch of total reads. It returns how many: all but at most 7.
func (r *Reader) Read(dst []formats.Color, coords []float32, total int) int {
	count := len(dst) &^ (vector - 1)
	if count == 0 {
		return 0
	}
	s, bypass := scratches.Get().(*scratch), r.stages.bypasses(View[byte](dst), 16*total)
	blockAt := func(lo int) []float32 { return coords[lo*r.coords : min(lo+Block, count)*r.coords] }
	this, next := &s.located[0], &s.located[1]
	r.locate(s, this, blockAt(0), min(Block, count))
	for lo := 0; lo < count; lo += Block {
		out, upcoming := dst[lo:min(lo+Block, count)], this.at
		taps := r.fetch(s, this.at)
		if n := min(Block, count-lo-Block); n > 0 {
			if r.locate(s, next, blockAt(lo+Block), n); n == Block {
				upcoming = next.at
			}
		}
		s.ahead = lookahead{
			address(r.Data), address(upcoming), address(upcoming[len(upcoming)-len(out):]),
			address(coords) + uintptr(4*r.coords*(lo+2*Block)), uintptr(r.coords),
		}
		if r.H100 != nil {
			r.filterH100(s, out, taps, this, blockAt(lo), bypass)
		} else {
			r.filter(s, View[uint32](out), taps, this.weights[:], bypass)
		}
		if r.Seamless {
			r.mendSeams(out, this.at, blockAt(lo))
		}
		this, next = next, this
	}
	if bypass {
		r.stages.fence()
	}
	scratches.Put(s)
	return count
}

// filter turns the stored taps of a block into colors.
func (r *Reader) filter(s *scratch, dst []uint32, taps []byte, weights []float32, bypass bool) {
	f, n := r.format, len(dst)/4
	filter, laneBits := r.stages.filter[f.kind][r.blended], f.laneBits()
	if filter == nil {
		if f.kind != other {
			taps = View[byte](f.decode(r.stages, s.taps[:n*f.lanes<<r.blended], taps))
		}
		filter = r.stages.filter[words][r.blended]
	}
	if r.toColor.identity {
		filter(dst, taps, weights, laneBits, bypass, &s.ahead)
		return
	}
	filter(s.taps[:n*f.lanes], taps, weights, laneBits, false, &s.ahead)
	r.emit(s, dst, bypass)
}

// emit writes the colors of the lanes in s.taps.
func (r *Reader) emit(s *scratch, dst []uint32, bypass bool) {
	n := len(dst) / 4
	if !bypass {
		r.toColor.run(r.stages, dst, s.taps[:], n)
		return
	}
	r.toColor.run(r.stages, s.raw[:], s.taps[:], n)
	r.stages.stream(View[byte](dst), View[byte](s.raw[:len(dst)]))
}

func (r *Reader) mendSeams(dst []formats.Color, at []int32, coords []float32) {
	// If any tap is off the face, so is the first or the last.
	for i, last := range at[len(at)-len(dst):] {
		if at[i]|last < 0 {
			dst[i] = r.Single(coords[i*r.coords:][:r.coords])
		}
	}
}

// locate finds the footprints of n reads.
func (r *Reader) locate(s *scratch, f *footprints, coords []float32, n int) {
	if r.H100 != nil {
		f.at = f.offsets[:n<<r.blended]
		r.H100(f.at, &View[TapWeights](f.weights[:])[0], coords)
		return
	}
	stages, at := r.stages, f.offsets[:n]
	axis := func(i int) []float32 { return s.coords[i*plane:][:n] }
	stages.split[r.coords](s.coords[:], coords)
	clear(at)
	layerStride := r.Stride[2]
	if r.Cube {
		const faces = 6
		var tieMask int32
		if r.LaterTies {
			tieMask = -1
		}
		stages.project(s.coords[:], n, tieMask)
		stages.nearest[layer](at, axis(2), faces, int32(layerStride), 1)
		layerStride *= faces
	}
	if r.Layers > 0 {
		stages.nearest[layer](at, axis(r.coords-1), int32(r.Layers), int32(layerStride), 1)
	}
	for i := r.Axes - 1; i >= 0; i-- {
		size, stride, scale := int32(r.Size[i]), int32(r.Stride[i]), r.scale(i)
		if r.Linear {
			stages.linear[r.Mode](at, axis(i), size, stride, scale, f.weights[i*plane:])
			at = at[:2*len(at)]
		} else {
			stages.nearest[r.Mode](at, axis(i), size, stride, scale)
		}
	}
	f.at = at
}

// scale returns what turns a coordinate into texels.
func (r *Reader) scale(axis int) float32 {
	if r.Normalized || r.Mode == Repeat || r.Mode == Mirror {
		return float32(r.Size[axis])
	}
	return 1
}

// fetch returns the elements at the offsets, side by side. Those of no known kind it decodes too.
func (r *Reader) fetch(s *scratch, at []int32) []byte {
	f := r.format
	if f.kind != other {
		raw := View[byte](s.raw[:])[:len(at)*f.size]
		r.stages.fetch[f.size](raw, r.Data, at)
		return raw
	}
	colors := View[formats.Color](s.raw[:])[:len(at)]
	for i, offset := range at {
		if offset < 0 {
			colors[i] = f.codec.Border()
		} else {
			colors[i] = f.codec.Decode(r.Data[offset:], 0)
		}
	}
	return View[byte](colors)
}
