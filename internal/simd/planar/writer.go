package planar

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// A Writer writes one level of an image. It is safe for concurrent use on different texels.
type Writer struct {
	stages     *Stages
	arithmetic formats.Arithmetic
	// format is nil if the stages cannot do the writes.
	format *format
	grid   grid
}

// NewWriter returns a writer that runs the given stages.
func NewWriter(stages *Stages, img *image.Image, level int, a formats.Arithmetic) *Writer {
	w, layout := &Writer{stages: stages, arithmetic: a}, img.Layout()
	known := a == formats.Arithmetic{} || a == formats.H100()
	// A write must leave a stencil as it is.
	if !known || !addressable(img) || uint(level) >= uint(layout.Levels()) || img.Format().Order == formats.DepthStencil {
		return w
	}
	f := describe(layout.Codec(), a == formats.H100())
	if f != nil && stages.store[f.size] != nil {
		w.format, w.grid = f, newGrid(img, level, f.size)
	}
	return w
}

// Write stores colors at integer coordinates, in the order of the lanes. It skips those outside the image.
func (w *Writer) Write(a *Access, single func(lane int)) {
	if w.format == nil {
		a.singly(0, single)
		return
	}
	a.inBlocks(func(s *scratch, lo, hi int) {
		w.grid.place(w.stages, &s.located[0], cut(&s.from, a.Coords[:w.grid.coords], lo, hi))
		at := s.located[0].at[0][:hi-lo]
		if a.Active != nil {
			w.stages.mask(at, a.Active[lo/maskLanes:(hi+maskLanes-1)/maskLanes])
		}
		write := w.stages.write[w.format.fields[0].encoding]
		if write == nil || !w.format.alike {
			w.stages.store[w.format.size](at, w.grid.data, w.encode(s, &a.Color, lo, hi))
			return
		}
		for i := range w.format.fields {
			s.words[i] = a.Color[w.format.fields[i].stored.Component][lo:hi]
		}
		write(at, w.grid.data, &s.words)
	}, single)
}

// encode returns the words of the elements that the lanes from lo to hi store.
func (w *Writer) encode(s *scratch, color *columns, lo, hi int) *columns {
	words := &s.words
	for i := range w.format.words {
		words[i] = zeros[:hi-lo]
	}
	for i := range w.format.fields {
		f := &w.format.fields[i]
		src, dst, before := color[f.stored.Component][lo:hi], s.taps[f.word][:hi-lo], words[f.word]
		switch stage := w.stages.encode[f.encoding]; {
		case f.encoding == toWord:
			dst = src
		case f.encoding == toSRGB:
			stage(dst, before, src, f.buckets)
		case stage != nil:
			stage(dst, before, src, &f.channel)
		default:
			for lane, component := range src {
				dst[lane] = before[lane] | f.stored.Encode(component, w.arithmetic)<<f.shift
			}
		}
		words[f.word] = dst
	}
	return words
}
