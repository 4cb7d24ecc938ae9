package kerneljudge

import (
	"math"
	"slices"
	"sync"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/kernel/bound"
)

// An output is an argument that is being judged.
type output struct {
	store
	trial *trial
	// param is the one that was asked for, and same the first that has its memory.
	param, same int
	*bound.Output
	// These are tight. before is made when it is first needed.
	got, predicted, before memory
	surveyed               *written

	// verdicts and doubts go by the cell. A doubt is an index in the trial's reasons.
	verdicts []texeldiff.Verdict
	doubts   []uint32
	spectrum *spectrum
	// scale is the magnitude of the larger values.
	scale     float64
	isWritten bool

	mu sync.Mutex
	// open has the cells that their own work-item's other paths may explain, and loose those that any's may.
	open, loose []int
	// furthest is the permitted cell that differs most from the reference's.
	furthest difference
}

type difference struct {
	cell int
	size float64
	// decision is the note of the decision that explains it, or 0 if its radius does.
	decision int
}

func (d *difference) raise(other difference) {
	if other.size > d.size || other.size == d.size && other.cell < d.cell {
		*d = other
	}
}

// grain is the number of cells in a goroutine's piece of work.
const grain = 1 << 14

func (s *trial) newOutput(param int) *output {
	same := s.bounds.Args[param].Same
	o := &output{trial: s, param: param, same: same, Output: s.first.Outputs[same], surveyed: s.first.written[same]}
	o.got, o.predicted = memoryOf(s.Got[param]).tight(), memoryOf(s.Predicted[param]).tight()
	if o.Output == nil {
		o.Output, o.surveyed = &bound.Output{Cell: 1}, &written{memory: s.before(param).tight()}
	}
	var cells int
	if img := o.surveyed.Image; img != nil {
		o.store, cells = newTexels(img, o.Components), bound.Texels(img.Layout(), img.Layout().Levels())
	} else {
		o.store, cells = newValues(s.Kernel.Params[param].Type.Elem, o.Cell, s.first.Notes), (len(o.got.Buffer)+o.Cell-1)/o.Cell
	}
	o.verdicts, o.doubts = make([]texeldiff.Verdict, cells), make([]uint32, cells)
	o.isWritten = o.Atomic != 0 || slices.ContainsFunc(o.surveyed.writers, func(writer uint32) bool { return writer != 0 })
	o.spectrum = o.measureAll(math.Inf(1))
	o.scale = o.spectrum.scale()
	if o.spectrum.widestBelow(bands) > wideShare*o.scale {
		o.spectrum = o.measureAll(o.scale)
	}
	return o
}

func (o *output) measureAll(scale float64) *spectrum {
	all := new(spectrum)
	parallel.For(len(o.surveyed.writers), grain, func(from, to int) {
		var part spectrum
		o.measure(&part, o.surveyed, from, to, scale)
		o.mu.Lock()
		defer o.mu.Unlock()
		all.merge(&part)
	})
	return all
}

func (o *output) isWide(r *reading) bool {
	scale := o.scale
	if r.digits != 0 && math.Abs(r.want) > scale {
		scale = math.Abs(r.want)
	}
	return !(r.radius <= wideShare*scale) || math.IsInf(r.radius, 1)
}

// writer returns the work-item that wrote a cell in a run.
func (w *written) writer(cell int) (item uint32, ok bool) {
	if cell >= len(w.writers) || w.writers[cell] == 0 {
		return 0, false
	}
	return w.writers[cell] - 1, true
}

// settle gives a verdict to all the cells of a value.
func (o *output) settle(cell int, verdict texeldiff.Verdict, doubt int) {
	for i := range o.width(o.surveyed, cell) {
		o.verdicts[cell+i], o.doubts[cell+i] = verdict, uint32(doubt)
	}
}

// A scanner judges one piece of an output by the survey.
type scanner struct {
	*output
	readings    []reading
	open, loose []int
	furthest    difference
}

// scan settles each value that it can, and leaves the others failed until probes have run.
func (o *output) scan() {
	parallel.For(len(o.verdicts), grain, func(from, to int) {
		s := scanner{output: o}
		s.cells(from, to)
		o.mu.Lock()
		defer o.mu.Unlock()
		o.open, o.loose = append(o.open, s.open...), append(o.loose, s.loose...)
		o.furthest.raise(s.furthest)
	})
	slices.Sort(o.open)
	slices.Sort(o.loose)
	if o.trial.before(o.param).Blank {
		for cell := range o.verdicts {
			if _, isWritten := o.surveyed.writer(cell); !isWritten {
				o.settle(cell, texeldiff.Undecided, neverWritten)
			}
		}
	}
}

func (s *scanner) cells(from, to int) {
	// A value that starts in this piece may end in the next.
	const widestValue = 8
	end := min(to+widestValue, len(s.verdicts))
	for cell := from; cell < to; {
		differs := cell + s.equal(s.got, s.surveyed.memory, cell, end)
		if differs >= end {
			return
		}
		start := differs
		for s.width(s.surveyed, start) == 0 {
			start--
		}
		width := s.width(s.surveyed, start)
		if start >= from && start < to {
			s.value(start, width)
		}
		cell = start + width
	}
}

func (s *scanner) value(cell, width int) {
	s.readings = s.compare(s.readings[:0], s.got, s.surveyed, cell)
	isPredicted := !s.predicted.isNull() && s.equal(s.got, s.predicted, cell, cell+width) == width
	if isPredicted || !s.differs() {
		return
	}
	item, isWritten := s.surveyed.writer(cell)
	if !isWritten && s.trial.before(s.param).Blank {
		return
	}
	if isWritten && allInside(s.readings) {
		s.within(cell, item)
		return
	}
	s.settle(cell, texeldiff.Failed, 0)
	switch record := s.trial.record(item); {
	case s.Atomic != 0 && s.atomicsMayExplain():
		s.settle(cell, texeldiff.Undecided, s.trial.record(s.trial.unsure[0]).Note())
	case s.Atomic != 0 && !s.Plain:
		// No other path stores here, so the value has failed.
	case isWritten && record.Count() == bound.Countless:
		s.settle(cell, texeldiff.Undecided, record.Note())
	case isWritten && record.Count() > 0 && !s.Scattered:
		s.open = append(s.open, cell)
	case len(s.trial.unsure) > 0 && s.trial.first.Outputs[s.same] != nil && (s.Scattered || !isWritten):
		s.loose = append(s.loose, cell)
	}
}

func (s *scanner) differs() bool {
	for i := range s.readings {
		if s.readings[i].differs() {
			return true
		}
	}
	return false
}

// within settles a value that lies in its range.
func (s *scanner) within(cell int, item uint32) {
	size := 0.0
	for i := range s.readings {
		r := &s.readings[i]
		if r.differs() && s.isWide(r) {
			s.settle(cell, texeldiff.Undecided, s.tooWide(cell, item, r))
			return
		}
		if d := math.Abs(r.got - r.want); d > size {
			size = d
		}
	}
	s.settle(cell, texeldiff.Permitted, 0)
	s.furthest.raise(difference{cell: cell, size: size})
}

// tooWide returns the note of what left a value with a useless range, or else that of its store.
func (o *output) tooWide(cell int, item uint32, r *reading) int {
	if note := o.trial.record(item).Note(); o.trial.first.Notes[note].Reason == bound.Unbounded {
		return note
	}
	if !num.Finite(r.want) {
		return notFinite
	}
	return int(o.surveyed.stores[cell])
}

// atomicsMayExplain reports whether a buffer's atomics could give the value that was just read. Those
// that leave no trace of their order give every device the same, unless some work-item has a decision.
func (s *scanner) atomicsMayExplain() bool {
	unsure := len(s.trial.unsure)
	r := s.readings[0]
	return unsure > 0 && (s.Step == 0 || s.Cell < 4 || math.Abs(r.got-r.want) <= float64(unsure)*float64(s.Step))
}
