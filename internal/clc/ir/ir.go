// Package ir is the form in which a kernel is optimized, run and judged: scalar instructions in
// structured control flow, with every call inlined.
//
// A [Value] is defined once, and is visible to the later instructions of its list and to the lists
// nested in those. What changes, or must outlive its list, is in a [Var] or in memory. An
// instruction that is [Op.Pure] may be computed for work-items that do not reach it.
package ir

import "fmt"

// Type is what a value holds. Narrower types of OpenCL C live in wider ones: a char or a short in
// an I32, extended by its sign or with zeros, and a half in an F32.
type Type uint8

// The types.
const (
	Bool Type = iota + 1
	I32
	// I64 holds pointers too: see [Pointer].
	I64
	F32
	F64
)

var typeNames = [...]string{Bool: "bool", I32: "i32", I64: "i64", F32: "f32", F64: "f64"}

func (t Type) String() string { return typeNames[t] }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// Bits returns the type's width.
func (t Type) Bits() int { return [...]int{Bool: 1, I32: 32, I64: 64, F32: 32, F64: 64}[t] }

// Mask returns the bits that a value of the type may have set.
func (t Type) Mask() uint64 { return 1<<t.Bits() - 1 }

// Kernel is one kernel, with all that it calls and uses.
type Kernel struct {
	Name   string
	Site   *Site
	Params []Parameter
	// Objects are the variables that lie in memory. Objects[i] has the number i+1 in a [Pointer],
	// and the numbers past those are free for the arguments.
	Objects []*Object
	Body    []*Instr
	Options Options
	// Values and Vars are one more than the largest ID of each.
	Values, Vars int
}

// Options are the build options that bear on arithmetic.
type Options struct {
	// CorrectDivideSqrt is -cl-fp32-correctly-rounded-divide-sqrt.
	CorrectDivideSqrt bool
	// Unoptimized is -cl-opt-disable.
	Unoptimized bool
	// The rest are freedoms, which the reference does not use.
	FlushDenormals, MadEnable, NoSignedZeros, FiniteMath, UnsafeMath bool
}

// ParamKind says what is passed for a parameter.
type ParamKind uint8

// The kinds of parameter.
const (
	// ValueParam is a scalar, a vector or a struct. Its bytes fill the [Object] that names it.
	ValueParam ParamKind = iota + 1
	PointerParam
	ImageParam
	SamplerParam
)

// Parameter is one of a kernel's parameters.
type Parameter struct {
	Name string
	Kind ParamKind
	// Space is where a pointer points.
	Space Space
	// Size is the bytes of a value, or of what a pointer points to.
	Size int
	Site *Site
}

// Site is a place in the user's source. Inside a macro, it is where the macro is used.
type Site struct {
	File         string
	Line, Column int
	// Function holds the place, and Caller is the call that it was inlined at, or nil.
	Function string
	Caller   *Site
}

func (s *Site) String() string { return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Column) }

// Value is one result of an instruction.
type Value struct {
	ID   int
	Type Type
	Def  *Instr
}

// Constant returns the value's bits, if it is a constant.
func (v *Value) Constant() (bits uint64, ok bool) { return v.Def.Imm, v.Def.Op == Const }

// Var is a scalar variable of each work-item. It is [Set] before any [Get], if only to [Undef].
type Var struct {
	ID   int
	Type Type
	Name string
}

// Instr is an instruction. Its [Op] says which of the fields after Site it uses.
type Instr struct {
	Op      Op
	Args    []*Value
	Results []*Value
	Site    *Site

	Imm   uint64
	Flags Flags
	// Name is the built-in or the variable, as the source has it.
	Name string
	Var  *Var
	// Target is the Block or Loop that a Break leaves.
	Target     *Instr
	Body, Else []*Instr
	Access     *Access
	Image      *ImageCall
	Format     []Piece
}

// Flags qualify an instruction.
type Flags uint16

// The flags.
const (
	// NoOverflow marks an Add, Sub or Mul of signed integers, whose overflow is a finding. It wraps all the same.
	NoOverflow Flags = 1 << iota
	// Contract marks an FMul, FAdd or FSub that a device may fuse with another.
	Contract
	// Half marks a Call or a float operation on halves. A RoundHalf follows each float that it gives.
	Half
	// Saturate marks a conversion with _sat. One without it saturates too, but OpenCL leaves that open.
	Saturate
	// Unsigned marks a Convert or an Atomic whose integer has no sign.
	Unsigned
	// MayBeUnset marks a Store that copies a union's bytes, of which some may be padding.
	MayBeUnset
	// Shadowed marks an instruction that the executor has prepared for the sanitizer. The second
	// half of its arguments, and of any results but a color, are I32s that are not 0 where the first half is unset.
	// The Imm of such an Unset is the shadow that it gives.
	Shadowed
	// ToByte and ToShort mark a Convert with no _sat whose I32 is then cut to 8 or 16 bits. They change
	// no result, but OpenCL leaves open what a float past that range gives.
	ToByte
	ToShort
	// Async marks a Load or a Store of an asynchronous copy, which the work-item only does on its group's behalf.
	Async
	// Term marks an FMul that the source writes as an operand of + or −, with nothing between.
	Term
	// InVector marks an FDiv that is one component of a division of vectors.
	InVector
	// Signed24 and Unsigned24 mark the Mul of a mul24 or a mad24, which OpenCL leaves open for wider factors.
	Signed24
	Unsigned24
)

// Rounding is the Imm of a Convert or a RoundHalf.
type Rounding = uint64

// The rounding modes.
const (
	ToNearestEven Rounding = iota
	TowardZero
	TowardPositive
	TowardNegative
)

// Piece is a part of printf's format: some text, and then perhaps a conversion.
type Piece struct {
	Text string
	// Verb is the conversion's letter, or 0 for none. It takes the next Count arguments, which are
	// printed with commas between them. The argument of 's' and 'p' is a pointer.
	Verb  byte
	Count int
	// Flags holds any of "-+ #0". Width and Precision are −1 if not given.
	Flags            string
	Width, Precision int
	// Bits is the width of an integer argument.
	Bits int
}

// Walk calls visit for each instruction in order, and for one that holds others before those.
func Walk(list []*Instr, visit func(*Instr)) {
	for _, in := range list {
		visit(in)
		Walk(in.Body, visit)
		Walk(in.Else, visit)
	}
}
