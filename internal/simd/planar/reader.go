package planar

import (
	"math"
	"math/bits"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/h100"
)

// A Reader reads one image through one sampler. It is safe for concurrent use.
type Reader struct {
	stages  *Stages
	sampler sampling.State
	format  *format
	// unit is nil unless the reads are the H100's.
	unit *h100.Unit
	// These are the grids of float coordinates, of integer ones, and of reads with no sampler. Each
	// is nil if the stages cannot do such reads.
	levels               []grid
	indexed, samplerless *grid
	axes, coords, layers int
	cube                 bool
	// leavesBorder is set if a tap outside the image is not an element of zeros.
	leavesBorder bool
}

// NewReader returns a reader that runs the given stages. For a cube, s must be the state in effect.
func NewReader(stages *Stages, img *image.Image, s sampling.State) *Reader {
	d, layout := img.Descriptor(), img.Layout()
	if d.Format.Class() != formats.ClassFloat {
		s.Linear, s.MipLinear = false, false
	}
	r := &Reader{stages: stages, sampler: s, axes: d.Type.Axes(), coords: d.Type.Coords(), layers: d.ArraySize, cube: d.Type.IsCube()}
	if s.H100 {
		r.unit = h100.Bind(img, s)
	}
	r.format = describe(layout.Codec(), r.unit != nil)
	if r.format == nil || !addressable(img) {
		return r
	}
	r.leavesBorder = s.Seamless || !r.format.zeroBorder
	r.samplerless = new(newGrid(img, 0, r.format.size))
	if s.FlushDenormals && d.Format.Type == formats.Float {
		return r
	}
	r.indexed = new(r.samplerless.through(&sampling.State{Mode: s.Mode}, r.axes))
	if s.Mode == sampling.Repeat {
		// An integer may lie any number of periods away, so those outside are left.
		r.indexed.wraps = r.samplerless.wraps
	}
	if r.coversFloats(d) {
		r.levels = make([]grid, layout.Levels())
		for level := range r.levels {
			r.levels[level] = r.levelGrid(img, level)
		}
	}
	return r
}

// coversFloats reports whether the stages give the reads at float coordinates.
func (r *Reader) coversFloats(d image.Descriptor) bool {
	const mostSlices = 1 << 24 // A cube's slice is a float.
	switch s := &r.sampler; {
	case r.cube && r.layers > mostSlices/sampling.Faces:
		return false
	case r.unit != nil:
		return max(d.Width, d.Height, d.Depth) <= widestFixed
	default:
		return !s.CoarseWeights || !s.Linear && !s.MipLinear
	}
}

func (r *Reader) levelGrid(img *image.Image, level int) grid {
	g := newGrid(img, level, r.format.size).through(&r.sampler, r.axes)
	if r.unit != nil {
		for k := range r.axes {
			g.useFixedPoint(k, r.unit.Axis(level, k), &r.sampler)
		}
	}
	return g
}

// Read samples level 0 of an image that is no cube, at float coordinates.
func (r *Reader) Read(a *Access, single func(lane int)) {
	if r.levels == nil {
		a.singly(0, single)
		return
	}
	a.inBlocks(func(s *scratch, lo, hi int) {
		r.levels[0].locate(r.stages, s, &s.located[0], cut(&s.from, a.Coords[:r.coords], lo, hi))
		r.sample(s, cut(&s.to, a.Color[:], lo, hi), &r.levels[0], &s.located[0])
	}, single)
}

// ReadInt reads level 0 at integer coordinates, by the sampler's addressing mode.
func (r *Reader) ReadInt(a *Access, single func(lane int)) {
	r.readIndices(a, r.indexed, r.sampler.Mode == sampling.Repeat, single)
}

// Fetch reads level 0 at integer coordinates with no sampler, and gives the border outside.
func (r *Reader) Fetch(a *Access, single func(lane int)) {
	r.readIndices(a, r.samplerless, false, single)
}

func (r *Reader) readIndices(a *Access, g *grid, leaveOutside bool, single func(lane int)) {
	if g == nil {
		a.singly(0, single)
		return
	}
	a.inBlocks(func(s *scratch, lo, hi int) {
		f := &s.located[0]
		g.place(r.stages, f, cut(&s.from, a.Coords[:g.coords], lo, hi))
		if leaveOutside {
			g.leaveBorder(f, &s.left)
		}
		r.sample(s, cut(&s.to, a.Color[:], lo, hi), g, f)
	}, single)
}

// sample gives the colors of a footprint in one level.
func (r *Reader) sample(s *scratch, color *columns, g *grid, f *footprint) {
	if r.leavesBorder {
		g.leaveBorder(f, &s.left)
	}
	if !r.sampleInOneStage(s, color, g, f, nil, f) {
		r.sampleInStages(s, color, g, f)
	}
}

func (r *Reader) sampleInStages(s *scratch, color *columns, g *grid, f *footprint) {
	switch {
	case g.blended == 0:
		r.pick(s, color, g, f)
	case r.unit != nil:
		quads := r.addQuads(s, 0, g, f, wholeShare[:f.lanes])
		r.blendQuads(s, color, quads)
	default:
		r.fetchTaps(s, s.taps[:], g, f)
		r.filter(s, color, g.blended, f)
	}
	r.format.fillConstants(color)
}

// sampleInOneStage reports false unless a single stage did all the work. That stage prefetches for
// the footprint ahead.
func (r *Reader) sampleInOneStage(s *scratch, color *columns, g *grid, f *footprint, stream []uint32, ahead *footprint) bool {
	if !r.format.alike {
		return false
	}
	fields, at := r.format.fields, f.at[0][:f.lanes]
	for i := range fields {
		s.words[i] = color[fields[i].stored.Component]
		if s.words[i] == nil {
			s.words[i] = s.taps[0][:]
		}
	}
	if read := r.stages.read[fields[0].decoding]; read != nil && g.blended == 0 {
		read(at, g.data, &s.words, stream, ahead.at[0][:])
		return true
	}
	bilinear, weights := r.stages.bilinear[fields[0].decoding], f.fractions[:]
	if r.unit != nil {
		bilinear, weights = r.stages.bilinearH100[fields[0].blender], s.weights[:]
	}
	if bilinear == nil || g.blended != 2 || !f.inner {
		return false
	}
	if r.unit != nil {
		r.stages.deal(wholeShare[:f.lanes], &f.fractions[0], &f.fractions[1], (*[4]plane)(weights))
	}
	return bilinear(at, g.data, &s.words, stream, ahead.at[0][:], int(g.axes[1].stride), weights)
}

// pick gives the stored components of a footprint of one tap.
func (r *Reader) pick(s *scratch, color *columns, g *grid, f *footprint) {
	words := firstLanes(&s.words, s.taps[:r.format.words], f.lanes)
	// Words that need no conversion are fetched straight into a column that wants them.
	for i, source := range &r.format.source {
		if source != nil && source.decoding == fromWord && color[i] != nil {
			words[source.word] = color[i]
		}
	}
	r.stages.fetch[r.format.size](f.at[0][:f.lanes], g.data, words)
	for i, source := range &r.format.source {
		if source != nil && color[i] != nil && &color[i][0] != &words[source.word][0] {
			r.stages.decode[source.decoding](color[i], words[source.word], &source.channel)
		}
	}
}

// upperHalves has the second element of a pair of 1 or 2 bytes each.
var upperHalves = [...]channel{1: {shift: 8, mask: math.MaxUint8}, 2: {shift: 16, mask: math.MaxUint16}}

// fetchTaps copies the words of every tap of a footprint.
func (r *Reader) fetchTaps(s *scratch, taps []plane, g *grid, f *footprint) {
	size, words, n := r.format.size, r.format.words, f.lanes
	// Two taps side by side are fetched as one element of twice the size.
	paired := f.inner && g.blended > 0 && size <= 8 && bits.OnesCount(uint(size)) == 1
	for tap := 0; tap < 1<<g.blended; tap++ {
		at, data := g.tap(f, tap)
		dst := taps[tap*words:]
		if !paired {
			r.stages.fetch[size](at, data, firstLanes(&s.words, dst[:words], n))
			continue
		}
		r.stages.fetch[2*size](at, data, firstLanes(&s.words, dst[:2*words], n))
		if size < len(upperHalves) {
			r.stages.decode[fromInteger](dst[1][:n], dst[0][:n], &upperHalves[size])
		}
		tap++
	}
}

// decodeTaps decodes one field of the first few taps into s.decoded.
func (r *Reader) decodeTaps(s *scratch, source *field, taps, n int) []plane {
	for tap := range taps {
		r.stages.decode[source.decoding](s.decoded[tap][:n], s.taps[tap*r.format.words+source.word][:n], &source.channel)
	}
	return s.decoded[:taps]
}

// filter blends the fetched taps along so many axes, as the reference does.
func (r *Reader) filter(s *scratch, color *columns, axes int, f *footprint) {
	for i, source := range &r.format.source {
		if source == nil || color[i] == nil {
			continue
		}
		filter, taps, step := r.stages.filter[source.decoding][axes], s.taps[source.word:], r.format.words
		if filter == nil {
			filter, taps, step = r.stages.filter[fromWord][axes], r.decodeTaps(s, source, 1<<axes, f.lanes), 1
		}
		filter(color[i], taps, step, &f.fractions, &source.channel)
	}
}

var wholeShare = filled(weightOne)

// addQuads appends the H100's quads for one level to those in s, and returns how many there are
// then. Their weights sum to share.
func (r *Reader) addQuads(s *scratch, quads int, g *grid, f *footprint, share []uint32) int {
	words, n := r.format.words, f.lanes
	taps := s.taps[4*quads*words:]
	r.fetchTaps(s, taps, g, f)
	// The blender takes whole quads. Along an axis that is not blended, the taps repeat with no weight.
	for i := words << g.blended; i < 4*words; i++ {
		copy(taps[i][:n], taps[i-words<<g.blended][:n])
	}
	fractions := [2]*plane{&zeros, &zeros}
	for k := range min(g.blended, 2) {
		fractions[k] = &f.fractions[k]
	}
	shares := [][]uint32{share, nil}[:1]
	if g.blended == 3 {
		// Slices share a weight as rows do.
		r.stages.deal(share, &zeros, &f.fractions[2], &s.shares)
		shares = append(shares[:0], s.shares[0][:n], s.shares[2][:n])
	}
	for _, share := range shares {
		r.stages.deal(share, fractions[0], fractions[1], (*[4]plane)(s.weights[4*quads:]))
		quads++
	}
	return quads
}

// blendQuads blends the quads in s, as the H100 does.
func (r *Reader) blendQuads(s *scratch, color *columns, quads int) {
	for i, source := range &r.format.source {
		if source == nil || color[i] == nil {
			continue
		}
		taps, step := s.taps[source.word:], r.format.words
		if source.blendInput != nil {
			taps, step = r.decodeTaps(s, source.blendInput, 4*quads, len(color[i])), 1
		}
		if r.stages.blend[source.blender](color[i], taps, step, s.weights[:4*quads], &source.channel) {
			continue
		}
		for lane, v := range floats(color[i]) {
			if v != v {
				s.left.add(lane)
			}
		}
	}
}
