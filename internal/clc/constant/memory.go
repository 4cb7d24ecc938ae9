package constant

import (
	"slices"

	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// inOneObject returns the offsets of two pointers, if they have one base.
func (e *Evaluator) inOneObject(x, y typed.Expr) (a, b uint64, ok bool) {
	p, ok := e.Eval(x)
	if !ok {
		return 0, 0, false
	}
	q, ok := e.Eval(y)
	if !ok {
		return 0, 0, false
	}
	return p.Lanes[0], q.Lanes[0], p.Base == q.Base
}

func (v Value) plus(bytes int64) Value {
	return Value{Lanes: []uint64{v.Lanes[0] + uint64(bytes)}, Base: v.Base}
}

func (e *Evaluator) advance(p Value, index typed.Expr, scale int64) (Value, bool) {
	i, ok := e.Eval(index)
	if !ok {
		return i, false
	}
	return p.plus(int64(i.Lanes[0]) * scale), true
}

func (e *Evaluator) address(p typed.Place) (Value, bool) {
	switch p := p.(type) {
	case *typed.VarRef:
		return Value{Lanes: []uint64{0}, Base: p.Var}, p.Var.Static()
	case *typed.Deref:
		return e.Eval(p.Pointer)
	case *typed.Member:
		if v, ok := e.address(p.X); ok {
			return v.plus(p.Field.Offset), true
		}
	case *typed.Element:
		if v, ok := e.address(p.X); ok {
			return e.advance(v, p.Index, p.T.Size())
		}
	}
	return Value{}, false
}

func (e *Evaluator) load(p typed.Place) (Value, bool) {
	if ref, isVar := p.(*typed.VarRef); isVar {
		v, ok := e.known[ref.Var]
		return v, ok
	}
	from, start, ok := e.constantBytes(p)
	if !ok || len(from.Relocs) > 0 {
		return Value{}, false
	}
	return decode(from.Data[start:], p.Type()), true
}

// constantBytes finds a place within the data of a variable in constant memory.
func (e *Evaluator) constantBytes(p typed.Place) (v *typed.Var, start int64, ok bool) {
	at, ok := e.address(p)
	if !ok || at.Base == nil || at.Base.Type.Space != types.Constant || p.Type().Is(types.Volatile) {
		return nil, 0, false
	}
	start = int64(at.Lanes[0])
	return at.Base, start, start >= 0 && start <= int64(len(at.Base.Data))-p.Type().Size()
}

// String returns the text that the constant pointer x points to, up to its NUL.
func (e *Evaluator) String(x typed.Expr) (string, bool) {
	at, ok := e.Eval(x)
	if !ok || at.Base == nil || at.Base.Type.Space != types.Constant || at.Lanes[0] >= uint64(len(at.Base.Data)) {
		return "", false
	}
	text := at.Base.Data[at.Lanes[0]:]
	end := slices.Index(text, 0)
	return string(text[:max(end, 0)]), end >= 0
}

// Data is the initial value of a static variable.
type Data struct {
	Bytes  []byte
	Relocs []typed.Reloc
	end    int64 // of the furthest part stored
}

// Store puts the parts of an initializer into d, offset bytes further on than they say. It returns
// the first that is not constant, or nil.
func (e *Evaluator) Store(d *Data, offset int64, parts []typed.Part) typed.Expr {
	for _, part := range parts {
		start := offset + part.Offset
		t := part.Value.Type()
		if start < d.end {
			overwritten := func(r typed.Reloc) bool { return start <= r.Offset && r.Offset < start+t.Size() }
			d.Relocs = slices.DeleteFunc(d.Relocs, overwritten)
		}
		if culprit := e.store(d, start, part.Value); culprit != nil {
			return culprit
		}
		d.end = max(d.end, start+t.Size())
	}
	return nil
}

func (e *Evaluator) store(d *Data, start int64, x typed.Expr) (culprit typed.Expr) {
	size := x.Type().Size()
	if v, ok := e.Eval(x); ok {
		if v.Base != nil {
			d.Relocs = append(d.Relocs, typed.Reloc{Offset: start, Target: v.Base, Addend: int64(v.Lanes[0])})
			v = scalar(0)
		}
		v.encode(d.Bytes[start:], x.Type())
		return nil
	}
	load, isLoad := x.(*typed.Load)
	if !isLoad {
		return x
	}
	if literal, isLiteral := load.From.(*typed.Temp); isLiteral {
		return e.Store(d, start, literal.Init.Parts)
	}
	from, first, ok := e.constantBytes(load.From)
	if !ok {
		return x
	}
	copy(d.Bytes[start:], from.Data[first:first+size])
	for _, r := range from.Relocs {
		if first <= r.Offset && r.Offset < first+size {
			r.Offset += start - first
			d.Relocs = append(d.Relocs, r)
		}
	}
	return nil
}

func (v Value) encode(bytes []byte, t *types.Type) {
	size := int(t.Scalar().Size())
	for i := range size * len(v.Lanes) {
		bytes[i] = byte(v.Lanes[i/size] >> (i % size * 8))
	}
}

func decode(bytes []byte, t *types.Type) Value {
	k := t.Scalar()
	size := int(k.Size())
	lanes := make([]uint64, t.Width())
	for i := range lanes {
		for j := range size {
			lanes[i] |= uint64(bytes[i*size+j]) << (8 * j)
		}
		lanes[i] = Wrap(k, lanes[i])
	}
	return Value{Lanes: lanes}
}
