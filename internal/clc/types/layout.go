package types

// MaxSize is the most bytes that a type may have. Sums and small multiples of
// sizes therefore do not overflow.
const MaxSize = 1 << 40

// Record is the body of a struct or union, which all mentions of it share.
type Record struct {
	Tag      string
	Fields   []*Field
	Complete bool // false until Lay has been called
	size     int64
	align    int64
}

// Field is a member of a struct or union.
type Field struct {
	Name    string // empty for an anonymous struct or union
	Type    *Type
	Offset  int64 // in bytes; set by Lay
	Packed  bool  // the member, or its record, has the packed attribute
	Aligned int64 // from the member's aligned attribute, or 0
}

// Lay completes r by giving each field its offset. aligned is the value of the
// record's own aligned attribute, and pack that of #pragma pack. Either may be 0.
func (r *Record) Lay(kind Kind, aligned, pack int64) {
	r.align = max(aligned, 1)
	for _, f := range r.Fields {
		align := f.Align()
		if pack != 0 {
			align = min(align, pack)
		}
		if kind == Struct {
			f.Offset = roundUp(r.size, align)
		}
		r.size = min(max(r.size, f.Offset+f.Type.Size()), 2*MaxSize)
		r.align = max(r.align, align)
	}
	r.size = roundUp(r.size, r.align)
	r.Complete = true
}

// Align returns the alignment that the field has within its record.
func (f *Field) Align() int64 {
	if f.Packed {
		return max(f.Aligned, 1)
	}
	return max(f.Aligned, f.Type.Align())
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// Size returns sizeof(t). A vector of 3 takes the room of 4, and void counts
// as 1, as in GNU C's pointer arithmetic.
func (t *Type) Size() int64 {
	switch t.Kind {
	case Vector:
		if t.Len == 3 {
			return 4 * t.Elem.Size()
		}
		return t.Len * t.Elem.Size()
	case Array:
		return max(t.Len, 0) * t.Elem.Size()
	case Struct, Union:
		return t.Record.size
	}
	return t.Kind.Size()
}

// Align returns the alignment of t in bytes, a power of two.
func (t *Type) Align() int64 {
	switch {
	case t.Aligned != 0:
		return t.Aligned
	case t.Kind == Array:
		return t.Elem.Align()
	case t.IsRecord():
		return max(t.Record.align, 1)
	}
	return t.Size()
}

// IsComplete reports whether an object can have type t.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Array:
		return t.Len != Unsized
	case Struct, Union:
		return t.Record.Complete
	}
	return true
}
