package ir

// Space is an address space.
type Space uint8

// The address spaces. An access through a generic pointer has the space of the object that it finds.
const (
	Private Space = iota + 1
	Local
	Constant
	Global
	Generic
)

var spaceNames = [...]string{Private: "private", Local: "local", Constant: "constant", Global: "global", Generic: "generic"}

func (s Space) String() string { return spaceNames[s] }

// Object is a variable in memory. Each work-item has its own of a private one, and each work-group
// of a local one. Those start unset.
type Object struct {
	Name string
	// Space is Constant for all that is never written: a constant variable, a string, a value
	// parameter, or a private table that is const.
	Space       Space
	Size, Align int
	// Init holds a constant object's bytes, unless it is a parameter's.
	Init []byte
	// Param is one more than the index of the value parameter whose bytes it holds, or 0.
	Param int
	Site  *Site
}

// OffsetBits is the width of a pointer's offset.
const OffsetBits = 40

// origin is the offset of an object's first byte. It lies in the middle, so that pointers a little
// outside an object still compare and subtract as addresses do.
const origin = 1 << (OffsetBits - 1)

// Pointer is the number of an object and a byte offset. The null pointer is 0, and no object has number 0.
type Pointer uint64

// PointerTo returns the address of an object's first byte.
func PointerTo(object int) Pointer { return Pointer(object)<<OffsetBits | origin }

// Object returns the object's number, which may be one that no object has.
func (p Pointer) Object() int { return int(p >> OffsetBits) }

// Offset returns the distance from the object's first byte.
func (p Pointer) Offset() int64 { return int64(p%(1<<OffsetBits)) - origin }

// Add moves the pointer. It never leaves its object for another.
func (p Pointer) Add(bytes int64) Pointer {
	const offset = 1<<OffsetBits - 1
	return p&^offset | (p+Pointer(bytes))&offset
}

// Elem is a scalar as it lies in memory, lowest byte first.
type Elem uint8

// The elements. A Float16 is loaded as its F32, and stored from an F32 that holds a half.
const (
	Int8 Elem = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Int64
	Float16
	Float32
	Float64
)

var elems = [...]struct {
	name  string
	size  int
	value Type
}{
	Int8: {"s8", 1, I32}, Uint8: {"u8", 1, I32}, Int16: {"s16", 2, I32}, Uint16: {"u16", 2, I32},
	Int32: {"i32", 4, I32}, Int64: {"i64", 8, I64},
	Float16: {"f16", 2, F32}, Float32: {"f32", 4, F32}, Float64: {"f64", 8, F64},
}

func (e Elem) String() string { return elems[e].name }

// Size returns the element's bytes.
func (e Elem) Size() int { return elems[e].size }

// Type returns the type of the value that is loaded or stored.
func (e Elem) Type() Type { return elems[e].value }

// Access describes a Load, a Store or an Atomic.
type Access struct {
	Space Space
	Elem  Elem
	// Align is what the address must be a multiple of.
	Align int
}

// AtomicOp is the Imm of an Atomic.
type AtomicOp = uint64

// The atomic operations. AtomicLoad has no operand, and AtomicCompareExchange has the value
// expected and then the new one.
const (
	AtomicAdd AtomicOp = iota
	AtomicSub
	AtomicMin
	AtomicMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicExchange
	AtomicCompareExchange
	AtomicLoad
)

// The bits of a Barrier's or a Fence's flags.
const (
	LocalFence  = 1
	GlobalFence = 2
	ImageFence  = 4
)
