package builtin

import (
	"bytes"
	"unsafe"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/sanitize"
)

// memory is a region as one worker uses it.
type memory struct {
	space ir.Space
	size  int
	data  []byte
	// own is set if the worker keeps the data: a copy for each lane or group, of which that of lane
	// i starts at bases[i].
	own   bool
	bases []int
	// binding is nil without the sanitizer.
	binding *sanitize.Binding
}

// copyAlign keeps the copies of a variable as aligned as the largest cell of a shadow.
const copyAlign = 16

func (m *memory) base(lane int32) int {
	if !m.own {
		return 0
	}
	return m.bases[lane]
}

// memory returns the memory of an object, or nil if no object has the number.
func (w *Worker) memory(number int) *memory {
	l := w.launch
	if number == 0 || number >= len(l.regions) {
		return nil
	}
	if w.memories == nil {
		w.memories = make([]*memory, len(l.regions))
	}
	if w.memories[number] == nil {
		w.memories[number] = w.newMemory(&l.regions[number], &l.named[number])
	}
	return w.memories[number]
}

func (w *Worker) newMemory(r *Region, n *namedObject) *memory {
	m := &memory{space: r.Space, size: r.Size, data: r.Data, own: r.Space == ir.Local || r.Space == ir.Private}
	stride, sharing := (r.Size+copyAlign-1)/copyAlign*copyAlign, 1
	if r.Space == ir.Local {
		sharing = w.launch.Range.GroupItems()
	}
	if m.own {
		m.bases = make([]int, w.capacity)
		for lane := range m.bases {
			m.bases[lane] = lane / sharing * stride
		}
		m.data = make([]byte, m.bases[w.capacity-1]+stride)
	}
	if w.check != nil {
		m.binding = w.bind(n)
		if m.own {
			w.check.AddVariable(m.binding, stride, len(m.data))
		}
	}
	return m
}

// String returns the text at a pointer to constant memory, for printf's %s.
func (w *Worker) String(p ir.Pointer) string {
	m := w.memory(p.Object())
	if m == nil || m.own || uint64(p.Offset()) >= uint64(m.size) {
		return ""
	}
	text, _, _ := bytes.Cut(m.data[p.Offset():m.size], []byte{0})
	return string(text)
}

func kindOf(in *ir.Instr) sanitize.Kind {
	switch {
	case in.Op == ir.Load:
		return sanitize.Read
	case in.Op == ir.Store:
		return sanitize.Write
	case in.Imm == ir.AtomicCompareExchange || in.Imm == ir.AtomicLoad:
		return sanitize.Exchange
	}
	return sanitize.Update
}

// transfer is a Load, a Store or an Atomic, for those lanes whose accesses lie within one object.
type transfer struct {
	sanitize.Accesses
	in              *ir.Instr
	memory          *memory
	values, results []Column
	// stored counts the lanes whose stores are carried out.
	stored int
}

// Repeats implements [sanitize.Stores].
func (t *transfer) Repeats(k int) bool {
	t.store(k)
	return holds(t.memory.data[t.At[k]:], t.in.Access.Elem, t.values, t.Lanes[k])
}

// store carries out the stores before that of index end.
func (t *transfer) store(end int) {
	size := t.in.Access.Elem.Size()
	for i := range t.values {
		scatter(t.memory.data[i*size:], t.in.Access.Elem, &t.values[i], t.Lanes[t.stored:end], t.At[t.stored:end])
	}
	t.stored = end
}

func (w *Worker) accessMemory(in *ir.Instr, active Lanes, args, results []Column) bool {
	lanes, t := w.list(active), &w.transfer
	*t = transfer{in: in, values: args[1:], results: results}
	t.Kind, t.Size = kindOf(in), in.Access.Elem.Size()*max(len(results), 1)
	t.Async = in.Flags&ir.Async != 0
	if in.Op == ir.Store {
		t.Size, t.Stores = t.Size*len(t.values), t
	}
	if w.check != nil && args[0].Unset != nil {
		w.start(in, nil)
		w.checkSet(in.Args, lanes, args[:1], sanitize.AsAddress)
	}
	if in.Op == ir.Load && len(lanes) > 0 && w.loadShared(t, lanes, args[0].U64) {
		return true
	}
	for len(lanes) > 0 {
		lanes = w.locate(t, lanes, &args[0])
		if len(t.Lanes) > 0 && !w.carryOut(t) {
			return false
		}
	}
	return true
}

// loadShared does a load in which all lanes have one valid address, of memory that cannot change
// and has been set. It reports whether the load is such a one.
func (w *Worker) loadShared(t *transfer, lanes []int32, pointers []uint64) bool {
	span := pointers[lanes[0] : lanes[len(lanes)-1]+1]
	p := ir.Pointer(span[0])
	m := w.memory(p.Object())
	if m == nil || m.own || m.binding == nil || m.binding.Written || m.binding.Blanks.Any() || !allEqual(span) {
		return false
	}
	if p.Offset() < 0 || p.Offset() > int64(m.size-t.Size) || p.Offset()%int64(max(t.in.Access.Align, 1)) != 0 {
		return false
	}
	w.start(t.in, m.binding)
	t.Lanes = lanes
	w.check.Access(&t.Accesses)
	for i := range t.results {
		t.results[i].fill(load(m.data[int(p.Offset())+i*t.in.Access.Elem.Size():], t.in.Access.Elem))
	}
	return true
}

func allEqual(values []uint64) bool {
	data := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values))
	return bytes.Equal(data[8:], data[:len(data)-8])
}

// locate takes the lanes that point to the same object as the first, and returns the others.
func (w *Worker) locate(t *transfer, lanes []int32, pointers *Column) (others []int32) {
	number := ir.Pointer(pointers.U64[lanes[0]]).Object()
	m := w.memory(number)
	t.memory, t.stored = m, 0
	var binding *sanitize.Binding
	if m != nil {
		binding = m.binding
	}
	if w.check != nil {
		w.start(t.in, binding)
	}
	if w.offsets == nil {
		w.offsets = make([]int, w.capacity)
	}
	if m != nil && locateAll(t, lanes, pointers.U64, uint64(ir.PointerTo(number)), w.offsets) {
		return nil
	}
	t.Lanes, t.At, others = w.inside[:0], w.offsets[:0], w.pending[:0]
	for _, lane := range lanes {
		switch p := ir.Pointer(pointers.U64[lane]); {
		case p.Object() != number:
			others = append(others, lane)
		case m != nil && p.Offset() >= 0 && p.Offset() <= int64(m.size-t.Size):
			t.Lanes, t.At = append(t.Lanes, lane), append(t.At, m.base(lane)+int(p.Offset()))
			if align := t.in.Access.Align; w.check != nil && align > 1 && int(p.Offset())%align != 0 {
				w.check.Misaligned(lane, p.Offset(), align)
			}
		default:
			for i := range t.results {
				t.results[i].set(lane, 0)
			}
			if w.check != nil && !pointers.Unset.Has(lane) {
				w.check.Outside(t.Kind, lane, p, t.Size)
			}
		}
	}
	w.inside, w.pending = t.Lanes, others
	return others
}

// locateAll is locate where every access is aligned and lies within the object that starts at an
// address. It reports whether that is so.
func locateAll(t *transfer, lanes []int32, pointers []uint64, start uint64, offsets []int) bool {
	m := t.memory
	if t.Size > m.size {
		return false
	}
	offsets = offsets[:len(lanes)]
	var farthest, lowBits uint64
	for k, lane := range lanes {
		offset := pointers[lane] - start
		farthest, lowBits, offsets[k] = max(farthest, offset), lowBits|offset, int(offset)
	}
	if farthest > uint64(m.size-t.Size) || lowBits%uint64(max(t.in.Access.Align, 1)) != 0 {
		return false
	}
	if m.own {
		for k, lane := range lanes {
			offsets[k] += m.bases[lane]
		}
	}
	t.Lanes, t.At = lanes, offsets
	return true
}

func (w *Worker) carryOut(t *transfer) bool {
	m, elem := t.memory, t.in.Access.Elem
	if m.space == ir.Global && t.in.Op == ir.Atomic {
		w.launch.exclusive.Lock()
		defer w.launch.exclusive.Unlock()
	}
	if w.check != nil && t.in.Op == ir.Atomic {
		w.checkAtomic(t)
	}
	if w.check != nil && !w.check.Access(&t.Accesses) {
		return false
	}
	switch {
	case t.in.Op == ir.Load:
		gatherVector(m.data, elem, t.results, t.Lanes, t.At)
		if w.check != nil {
			w.check.FindUnset(&t.Accesses, elem.Size(), func(lane int32, i int) { w.markUnset(t.results, i, lane) })
		}
	case t.in.Op == ir.Atomic:
		t.atomic()
	case m.space != ir.Constant:
		t.store(len(t.Lanes))
		if w.check != nil {
			w.checkStored(t)
		}
	}
	return true
}

func (w *Worker) markUnset(results []Column, i int, lane int32) {
	for len(w.unset) <= i {
		w.unset = append(w.unset, make(Lanes, w.words()))
	}
	if results[i].Unset == nil {
		clear(w.unset[i])
		results[i].Unset = w.unset[i]
	}
	results[i].Unset.add(lane)
}

// checkStored follows unset values: a variable may hold them, and a buffer may not.
func (w *Worker) checkStored(t *transfer) {
	binding, size := t.memory.binding, t.in.Access.Elem.Size()
	if !t.memory.own {
		if t.in.Flags&ir.MayBeUnset == 0 {
			w.checkSet(t.in.Args[1:], t.Lanes, t.values, sanitize.AsStored)
		}
		return
	}
	binding.MarkSet(t.At, t.Size)
	for i := range t.values {
		unset := t.values[i].Unset
		for k := 0; unset != nil && k < len(t.Lanes); k++ {
			if unset.Has(t.Lanes[k]) {
				binding.MarkUnset(t.At[k]+i*size, size)
			}
		}
	}
}

// checkAtomic comes before the atomic. A variable that it changes stays unset, and a buffer may not be.
func (w *Worker) checkAtomic(t *transfer) {
	m, replaces := t.memory, t.in.Imm == ir.AtomicExchange
	w.check.FindUnset(&t.Accesses, t.Size, func(lane int32, _ int) {
		switch {
		case !m.own && !replaces && t.in.Imm != ir.AtomicLoad:
			w.check.UpdatedUnset(lane)
		case m.own && !replaces && len(t.results) > 0:
			w.markUnset(t.results, 0, lane)
		}
	})
	if replaces {
		m.binding.MarkSet(t.At, t.Size)
	}
	w.checkSet(t.in.Args[1:], t.Lanes, t.values, sanitize.AsArgument)
}
