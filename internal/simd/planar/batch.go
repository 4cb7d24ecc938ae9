package planar

import (
	"math"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/simd"
)

// ReadBatch samples level 0 for each element of dst, which is a part of a batch of total reads.
// Each takes the next few coords.
func (r *Reader) ReadBatch(dst []formats.Color, coords []float32, total int, single func(i int)) {
	all := Access{N: len(dst)}
	whole := len(dst) &^ (vector - 1)
	if r.levels == nil || whole == 0 {
		all.singly(0, single)
		return
	}
	s := scratches.Get().(*scratch)
	bypass := r.stages.fence != nil && simd.WorthBypassing(unsafe.Pointer(&dst[0]), 16*total)
	coordsAt := func(lo int) []float32 { return coords[lo*r.coords : min(lo+block, whole)*r.coords] }
	// While one block is filtered, the texels of the next are on their way.
	this, next := &s.located[0], &s.located[1]
	r.locateBatch(s, this, coordsAt(0))
	for lo := 0; lo < whole; lo += block {
		ahead := this
		if lo+block < whole {
			r.locateBatch(s, next, coordsAt(lo+block))
			ahead = next
		}
		if upcoming := coords[min(lo+2*block, whole)*r.coords:]; len(upcoming) > 0 {
			r.stages.prefetch(halfLines[:block*r.coords/vector], simd.View[byte](upcoming))
		}
		r.sampleBatch(s, dst[lo:lo+this.lanes], this, ahead, bypass)
		s.left.drain(&all, lo, single)
		this, next = next, this
	}
	if bypass {
		r.stages.fence()
	}
	scratches.Put(s)
	all.singly(whole, single)
}

// sampleBatch gives the colors of a footprint, and asks for the texels of the one ahead.
func (r *Reader) sampleBatch(s *scratch, dst []formats.Color, f, ahead *footprint, bypass bool) {
	g, color := &r.levels[0], firstLanes(&s.to, s.results[:], f.lanes)
	if bypass && r.format.inColorOrder && !r.leavesBorder && r.sampleInOneStage(s, color, g, f, simd.View[uint32](dst), ahead) {
		return
	}
	r.stages.prefetch(g.tap(ahead, 1<<g.blended-1))
	for i, constant := range &r.format.constant {
		if constant != nil {
			color[i] = nil
		}
	}
	r.sample(s, color, g, f)
	for i, constant := range &r.format.constant {
		if constant != nil {
			color[i] = constant[:]
		}
	}
	r.stages.interleave(dst, color, bypass)
}

// halfLines holds offsets that lie half a cache line apart.
var halfLines = func() (at plane) {
	for i := range at {
		at[i] = 32 * uint32(i)
	}
	return at
}()

func (r *Reader) locateBatch(s *scratch, f *footprint, coords []float32) {
	n := len(coords) / r.coords
	r.stages.split[r.coords](&s.coords, coords)
	if r.cube {
		r.projectCube(&s.coords, n)
	}
	r.levels[0].locate(r.stages, s, f, firstLanes(&s.from, s.coords[:], n))
}

// projectCube turns directions and layers into s, t and the slice.
func (r *Reader) projectCube(planes *[4]plane, n int) {
	switch {
	case r.unit != nil:
		r.stages.projectH100(planes, n)
	case r.sampler.LaterTies:
		r.stages.project(planes, n, -1)
	default:
		r.stages.project(planes, n, 0)
	}
	slices := floats(planes[2][:n])
	for i := 0; i < n && r.layers > 0; i++ {
		slices[i] += float32(sampling.Faces * sampling.Layer(math.Float32frombits(planes[3][i]), r.layers))
	}
}
