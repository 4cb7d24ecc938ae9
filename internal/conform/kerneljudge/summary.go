package kerneljudge

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/launch"
)

// maxFailures is the number of failures that an Output describes.
const maxFailures = 8

func (o *output) summary() *Output {
	s := o.trial
	out := &Output{
		Param: o.param, Name: s.Kernel.Params[o.param].Name, Reference: (*launch.Memory)(&o.surveyed.memory), Written: o.isWritten,
		Tolerance: o.tolerance(o.spectrum),
	}
	var doubts []uint32
	out.Verdicts, doubts = o.byElement()
	var counts [texeldiff.Failed + 1]int
	reasons := map[uint32]int{}
	for i, verdict := range out.Verdicts {
		counts[verdict]++
		if verdict == texeldiff.Undecided {
			reasons[doubts[i]]++
		}
	}
	out.Exact, out.Permitted, out.Undecided, out.Failed = counts[texeldiff.Exact], counts[texeldiff.Permitted], counts[texeldiff.Undecided], counts[texeldiff.Failed]
	out.Untouched = o.untouched(out.Verdicts)
	for _, index := range slices.Sorted(maps.Keys(reasons)) {
		doubt := s.doubt(index)
		doubt.Count = reasons[index]
		out.Doubts = append(out.Doubts, doubt)
	}
	slices.SortStableFunc(out.Doubts, func(a, b Doubt) int { return b.Count - a.Count })
	if out.Tolerance.Share == 0 {
		out.Tolerance.Limit = max(out.Tolerance.Limit, o.furthest.size)
	}
	// Few decisions go the other way on any one device, and to allow for all could let every value pass.
	flipped := out.Undecided - reasons[neverWritten] - reasons[excused]
	out.Tolerance.Outliers = max(flipped, min(len(s.unsure), max(2*flipped, len(out.Verdicts)/1000)))
	if out.Failed > 0 {
		out.Failures = o.failures()
	}
	return out
}

// untouched counts the exact elements that no work-item stores to, and that no atomics change.
func (o *output) untouched(verdicts []texeldiff.Verdict) (count int) {
	element, cell := 1, 1
	if v, isBuffer := o.store.(*values); isBuffer {
		element, cell = v.element, v.cell
	}
	changedByAtomics := func(i int) bool {
		if o.Atomic == 0 {
			return false
		}
		before, after := o.trial.before(o.param).Buffer, o.surveyed.Buffer
		from, to := i*element, min((i+1)*element, len(after))
		return !bytes.Equal(before[from:to], after[from:to])
	}
	writers := o.surveyed.writers
	for i, verdict := range verdicts {
		own := writers[min(i*element/cell, len(writers)):min(((i+1)*element+cell-1)/cell, len(writers))]
		isStored := slices.ContainsFunc(own, func(writer uint32) bool { return writer != 0 })
		if verdict == texeldiff.Exact && !isStored && !changedByAtomics(i) {
			count++
		}
	}
	return count
}

// byElement gives each element of a buffer the worst verdict of its cells.
func (o *output) byElement() ([]texeldiff.Verdict, []uint32) {
	v, isBuffer := o.store.(*values)
	if !isBuffer || v.element == v.cell {
		return o.verdicts, o.doubts
	}
	elements := (len(o.got.Buffer) + v.element - 1) / v.element
	verdicts, doubts := make([]texeldiff.Verdict, elements), make([]uint32, elements)
	for cell, verdict := range o.verdicts {
		for i := cell * v.cell / v.element; i*v.element < (cell+1)*v.cell && i < elements; i++ {
			if verdict > verdicts[i] {
				verdicts[i], doubts[i] = verdict, o.doubts[cell]
			}
		}
	}
	return verdicts, doubts
}

// failures describes the values that lie furthest from their ranges.
func (o *output) failures() []Failure {
	type found struct {
		cell int
		reading
	}
	var worst []found
	var readings []reading
	for cell, verdict := range o.verdicts {
		if verdict != texeldiff.Failed || o.width(o.surveyed, cell) == 0 {
			continue
		}
		readings = o.compare(readings[:0], o.got, o.surveyed, cell)
		r := slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(a.miss(), b.miss()) })
		if len(worst) < maxFailures || r.miss() > worst[len(worst)-1].miss() {
			worst = append(worst, found{cell, r})
			slices.SortStableFunc(worst, func(a, b found) int { return cmp.Compare(b.miss(), a.miss()) })
			worst = worst[:min(len(worst), maxFailures)]
		}
	}
	failures := make([]Failure, len(worst))
	for i, f := range worst {
		failures[i] = o.failure(f.cell, f.reading)
	}
	return failures
}

func (o *output) failure(cell int, r reading) Failure {
	f := Failure{
		Index: cell, Where: o.where(cell, r.component),
		Got: r.format(r.got), Want: r.format(r.want), Low: r.format(r.allowed.Lo), High: r.format(r.allowed.Hi),
	}
	if v, isBuffer := o.store.(*values); isBuffer {
		f.Index = cell * v.cell / v.element
	}
	s := o.trial
	item, isWritten := o.surveyed.writer(cell)
	if !isWritten {
		f.Stored = placeOf(s.first.Notes[o.Atomic])
		return f
	}
	f.Stored = placeOf(s.first.Notes[o.surveyed.stores[cell]])
	p := s.position(item)
	for d := range s.items.Dims {
		f.Item = append(f.Item, p[d]+s.items.Offset[d])
	}
	return f
}
