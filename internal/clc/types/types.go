// Package types describes the types of OpenCL C and their layout in memory,
// for a little-endian device with 64-bit addresses.
package types

// Kind is the class of a type. For a scalar it is the whole type, less its
// qualifiers.
type Kind uint8

// The kinds. The integers are in order of rank, each signed kind before its
// unsigned twin.
const (
	Invalid Kind = iota // of an expression that has an error
	Void
	Bool // one byte that holds 0 or 1
	Char
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	Float
	Double
	Vector
	Pointer
	Array
	Struct
	Union
	Image
	Sampler
	Event
	Function // only while declarations are read
)

// IsInteger reports whether k is bool or one of the eight integer kinds.
func (k Kind) IsInteger() bool { return Bool <= k && k <= ULong }

// IsFloat reports whether k is half, float or double.
func (k Kind) IsFloat() bool { return Half <= k && k <= Double }

// IsArithmetic reports whether k is an integer or floating-point kind.
func (k Kind) IsArithmetic() bool { return Bool <= k && k <= Double }

// IsSigned reports whether k is a signed integer kind.
func (k Kind) IsSigned() bool { return k == Char || k == Short || k == Int || k == Long }

// Unsigned returns the unsigned twin of a signed kind, and any other kind as it is.
func (k Kind) Unsigned() Kind {
	if k.IsSigned() {
		return k + 1
	}
	return k
}

// Signed returns the signed integer kind that is as wide as the arithmetic kind k.
func (k Kind) Signed() Kind {
	return [...]Kind{1: Char, 2: Short, 4: Int, 8: Long}[k.Size()]
}

// Size returns the bytes of a kind that has no parts, and 0 for the others.
func (k Kind) Size() int64 { return kinds[k].size }

// Bits returns 8 × Size.
func (k Kind) Bits() uint { return 8 * uint(k.Size()) }

func (k Kind) String() string { return kinds[k].name }

var kinds = [...]struct {
	name string
	size int64
}{
	Invalid: {"<invalid>", 1}, Void: {"void", 1}, Bool: {"bool", 1},
	Char: {"char", 1}, UChar: {"uchar", 1}, Short: {"short", 2}, UShort: {"ushort", 2},
	Int: {"int", 4}, UInt: {"uint", 4}, Long: {"long", 8}, ULong: {"ulong", 8},
	Half: {"half", 2}, Float: {"float", 4}, Double: {"double", 8},
	Vector: {"vector", 0}, Pointer: {"pointer", 8}, Array: {"array", 0},
	Struct: {"struct", 0}, Union: {"union", 0},
	Image: {"image", 8}, Sampler: {"sampler_t", 8}, Event: {"event_t", 8}, Function: {"function", 1},
}

// Space is an address space.
type Space uint8

// The address spaces. In a checked program, every variable and everything
// that is pointed to has one.
const (
	NoSpace Space = iota // of a value, or not yet deduced
	Private
	Global
	Constant
	Local
	Generic // only pointed to: any of Private, Global and Local
)

func (s Space) String() string {
	return [...]string{"", "__private", "__global", "__constant", "__local", "__generic"}[s]
}

// Holds reports whether a pointer into s can point to whatever lies in inner.
func (s Space) Holds(inner Space) bool { return s == inner || s == Generic && inner != Constant }

// Qualifiers is a set of type qualifiers.
type Qualifiers uint8

// The qualifiers.
const (
	Const Qualifiers = 1 << iota
	Volatile
	Restrict
	Atomic // of atomic_int and the like
)

// Unsized is the Len of an array whose length is not yet known.
const Unsized = -1

// Type is a type. It is never changed once made, and two that are equal need
// not be the same pointer: compare with Same.
type Type struct {
	Kind Kind
	// Space and Qualifiers are those of an object of this type. What a pointer
	// points into is Elem.Space. An array has those of its elements.
	Space      Space
	Qualifiers Qualifiers

	Elem   *Type   // of a vector, pointer or array; a function's result
	Len    int64   // of a vector or array
	Record *Record // of a struct or union
	Enum   *Enum   // set if this integer type is an enumeration
	Shape  Shape   // of an image
	Access Access  // of an image

	Name    string // the typedef that it was named by, if any
	Aligned int64  // from a typedef's aligned attribute, or 0
}

// Enum is an enumeration. Its constants have been replaced by their values.
type Enum struct{ Tag string }

var (
	basics  [len(kinds)]Type
	vectors [Double + 1][17]*Type
)

// Widths lists the lengths that a vector can have.
var Widths = [...]int{2, 3, 4, 8, 16}

func init() {
	for k := range basics {
		basics[k].Kind = Kind(k)
	}
	for k := Char; k <= Double; k++ {
		for _, n := range Widths {
			vectors[k][n] = &Type{Kind: Vector, Elem: Basic(k), Len: int64(n)}
		}
	}
}

// Basic returns the unqualified type of a kind that has no parts.
func Basic(k Kind) *Type { return &basics[k] }

// VectorOf returns the vector of n components of kind k, the scalar if n is 1,
// and nil if there is no such vector.
func VectorOf(k Kind, n int) *Type {
	if n == 1 {
		return Basic(k)
	}
	if k > Double || n < 0 || n > 16 {
		return nil
	}
	return vectors[k][n]
}

// PointerTo returns the type of a pointer to elem.
func PointerTo(elem *Type) *Type { return &Type{Kind: Pointer, Elem: elem} }

// ArrayOf returns the type of an array of n elems.
func ArrayOf(elem *Type, n int64) *Type {
	return &Type{Kind: Array, Elem: elem, Len: n, Space: elem.Space, Qualifiers: elem.Qualifiers}
}

// Scalar returns the kind of a vector's components, and otherwise t.Kind.
func (t *Type) Scalar() Kind {
	if t.Kind == Vector {
		return t.Elem.Kind
	}
	return t.Kind
}

// Width returns the number of a vector's components, and otherwise 1.
func (t *Type) Width() int {
	if t.Kind == Vector {
		return int(t.Len)
	}
	return 1
}

// IsRecord reports whether t is a struct or a union.
func (t *Type) IsRecord() bool { return t.Kind == Struct || t.Kind == Union }

// Is reports whether t has any of the qualifiers q.
func (t *Type) Is(q Qualifiers) bool { return t.Qualifiers&q != 0 }

// With returns t in the given space with exactly the qualifiers q.
func (t *Type) With(space Space, q Qualifiers) *Type {
	if t.Space == space && t.Qualifiers == q {
		return t
	}
	u := *t
	u.Space = space
	u.Qualifiers = q
	if t.Kind == Array {
		u.Elem = t.Elem.With(space, q)
	}
	return &u
}

// Unqualified returns the type of a value that is read from an object of type t.
func (t *Type) Unqualified() *Type { return t.With(NoSpace, 0) }

// Same reports whether a and b are compatible in C's sense, apart from their
// own qualifiers and address spaces. Those of what they point to must agree.
func Same(a, b *Type) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Vector:
		return a.Len == b.Len && a.Elem.Kind == b.Elem.Kind
	case Pointer:
		return a.Elem.Space == b.Elem.Space && a.Elem.Qualifiers == b.Elem.Qualifiers && Same(a.Elem, b.Elem)
	case Array:
		return (a.Len == b.Len || a.Len == Unsized || b.Len == Unsized) && Same(a.Elem, b.Elem)
	case Struct, Union:
		return a.Record == b.Record
	case Image:
		return a.Shape == b.Shape && a.Access == b.Access
	}
	return true
}
