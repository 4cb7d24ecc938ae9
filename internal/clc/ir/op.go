package ir

// Op is an instruction's operation. Unless its comment says otherwise, it has one result, of the
// type of its arguments.
type Op uint8

// The operations.
const (
	// Const has the bits in Imm. The address of an [Object] is a constant.
	Const Op = iota + 1
	// Undef is the value of the variable Name before it is set: 0, but unset to the sanitizer.
	Undef
	// Param is the pointer that is passed for parameter Imm.
	Param

	// The work-item functions give an I64 for dimension Imm, which is 0, 1 or 2. WorkDim gives an I32.
	GlobalID
	LocalID
	GroupID
	GlobalSize
	LocalSize
	NumGroups
	GlobalOffset
	WorkDim

	// Integer arithmetic wraps. And, Or and Xor also take Bools.
	Add
	Sub
	// Mul has the Name "mul24" if a device may ignore its arguments' top 8 bits.
	Mul
	MulHighS
	MulHighU
	// Division by 0 gives 0, and the lowest integer by −1 gives itself, with remainder 0. Both are
	// findings in a work-item that reaches them.
	DivS
	DivU
	RemS
	RemU
	And
	Or
	Xor
	// A shift takes its count modulo the type's width.
	Shl
	ShrS
	ShrU
	MinS
	MinU
	MaxS
	MaxU
	// LeadingZeros and TrailingZeros of 0 are the type's width.
	LeadingZeros
	TrailingZeros
	PopCount

	// Float arithmetic is IEEE 754's, to nearest even. A NaN that it gives has the same bits on every CPU.
	FAdd
	FSub
	FMul
	FDiv
	FMA
	Sqrt
	// FMin and FMax are fmin and fmax: a NaN yields to the other argument.
	FMin
	FMax
	Floor
	Ceil
	Trunc
	Rint
	// FNeg, FAbs and CopySign change the sign bit alone.
	FNeg
	FAbs
	CopySign

	// Comparisons give a Bool. Of those of floats, only FNe holds for a NaN.
	Eq
	Ne
	LtS
	LtU
	LeS
	LeU
	FEq
	FNe
	FLt
	FLe
	// Select takes a Bool, the value if it is true, and the value if not.
	Select

	// ExtendS and ExtendU widen an I32 to an I64, and Narrow keeps the low half of an I64.
	ExtendS
	ExtendU
	Narrow
	// Convert goes between an integer and a float, or between F32 and F64, with the [Rounding] in
	// Imm. A float too large for the integer gives the nearest limit, and a NaN gives 0.
	Convert
	// RoundHalf rounds an F32 or an F64 to a half, with the [Rounding] in Imm, and gives an F32.
	RoundHalf
	// Bitcast goes between an integer and a float of one width.
	Bitcast
	// HalfToBits and HalfFromBits go between a half and its 16 bits in an I32. A NaN keeps its payload.
	HalfToBits
	HalfFromBits

	// Call is the math, common or geometric function Name. A math or common one is called for each
	// component. A geometric one takes all of its first vector, and then all of its second. What a
	// function stores through a pointer is a second result here.
	Call
	// Advance moves a pointer by an I64 number of elements of Imm bytes, as [Pointer.Add] does.
	Advance
	// QueryImage gives the [ImageQuery] in Imm, as an I32.
	QueryImage

	// Get reads Var, and Set, which has no result, changes it.
	Get
	Set

	// Load takes a pointer, and has a result for each of some elements that lie side by side. Store
	// takes a pointer and the elements. An access outside its object loads 0, and stores nothing.
	Load
	Store
	// Atomic takes a pointer and the operands of the [AtomicOp] in Imm, and gives the old value.
	Atomic
	// Unset takes the address of a private object whose scope starts, and forgets its contents.
	Unset
	// CheckIndex takes an I64 index into the array Name, of Imm elements, which is a part of a larger
	// object. It only serves the sanitizer.
	CheckIndex
	// Check takes a Bool, and then what a finding needs to be worded. The executor adds it before it
	// optimizes, and reports a finding where the Bool holds.
	Check
	// Note takes a Bool, and tells the caller of a run the number in Imm if that ever holds. A profile adds it.
	Note

	// ReadImage takes the coordinates and the [Detail], and gives four components. WriteImage takes
	// the same and then four components. A depth is the first.
	ReadImage
	WriteImage

	// Barrier must be reached by all of a work-group or by none of it, and with the same arguments.
	// It orders the memory that the fence bits of the first name, which may be none.
	Barrier
	// Fence takes fence bits, and orders the accesses of one work-item.
	Fence
	// Print is printf, with the arguments that Format takes.
	Print

	// If runs Body or Else, by a Bool.
	If
	// Block runs Body once, and Loop runs it again and again. Break leaves Target, which holds it.
	// The Imm of a Loop is the number of turns that #pragma unroll asks to unroll, or 0.
	Block
	Loop
	Break

	ops
)

var opNames = [ops]string{
	Const: "const", Undef: "undef", Param: "param",
	GlobalID: "global_id", LocalID: "local_id", GroupID: "group_id", GlobalSize: "global_size",
	LocalSize: "local_size", NumGroups: "num_groups", GlobalOffset: "global_offset", WorkDim: "work_dim",
	Add: "add", Sub: "sub", Mul: "mul", MulHighS: "mul_high_s", MulHighU: "mul_high_u",
	DivS: "div_s", DivU: "div_u", RemS: "rem_s", RemU: "rem_u", And: "and", Or: "or", Xor: "xor",
	Shl: "shl", ShrS: "shr_s", ShrU: "shr_u", MinS: "min_s", MinU: "min_u", MaxS: "max_s", MaxU: "max_u",
	LeadingZeros: "leading_zeros", TrailingZeros: "trailing_zeros", PopCount: "pop_count",
	FAdd: "fadd", FSub: "fsub", FMul: "fmul", FDiv: "fdiv", FMA: "fma", Sqrt: "sqrt", FMin: "fmin", FMax: "fmax",
	Floor: "floor", Ceil: "ceil", Trunc: "trunc", Rint: "rint", FNeg: "fneg", FAbs: "fabs", CopySign: "copy_sign",
	Eq: "eq", Ne: "ne", LtS: "lt_s", LtU: "lt_u", LeS: "le_s", LeU: "le_u",
	FEq: "feq", FNe: "fne", FLt: "flt", FLe: "fle", Select: "select",
	ExtendS: "extend_s", ExtendU: "extend_u", Narrow: "narrow", Convert: "convert", RoundHalf: "round_half",
	Bitcast: "bitcast", HalfToBits: "half_to_bits", HalfFromBits: "half_from_bits",
	Call: "call", Advance: "advance", QueryImage: "query_image", Get: "get", Set: "set",
	Load: "load", Store: "store", Atomic: "atomic", Unset: "unset", CheckIndex: "check_index", Check: "check", Note: "note",
	ReadImage: "read_image", WriteImage: "write_image", Barrier: "barrier", Fence: "fence", Print: "print",
	If: "if", Block: "block", Loop: "loop", Break: "break",
}

func (op Op) String() string { return opNames[op] }

// Pure reports whether the results follow from the arguments and the work-item alone, and nothing
// else happens but perhaps a finding.
func (op Op) Pure() bool { return op < Get }
