// Package typed is the tree of a checked OpenCL C program. Nothing in it is
// implicit: each conversion, splat, load and array decay is a node, and the
// operands of an operation already have the type that it works in.
//
// A tree is not changed after linking, so goroutines may share it. Every
// expression node has one parent.
package typed

import (
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/types"
)

// Program is a linked program: every function that a kernel can reach has a
// body, and none reaches itself.
type Program struct {
	Kernels []*Func // in the order of their definitions
	Funcs   []*Func // all that are defined, kernels included
	Globals []*Var  // every Static variable, string literals included
}

// Func is a function of the user's.
type Func struct {
	Name   string
	Pos    source.Pos
	Result *types.Type
	Params []*Var
	Body   *Block
	End    source.Pos // the closing brace, which a function may reach without a value

	Locals    []*Var // its variables in private and local memory, less Params
	Calls     int64  // how many there are once all are inlined; the count stops at MaxInt32
	HasLabels bool   // the body holds a Goto

	Kernel *Kernel // nil unless it is a kernel
}

// Kernel is what the host can ask about a kernel.
type Kernel struct {
	RequiredSize [3]int // reqd_work_group_size, or zeros
	SizeHint     [3]int // work_group_size_hint, or zeros
	Attributes   string // CL_KERNEL_ATTRIBUTES
	Args         []Arg  // one for each of Params
}

// Arg is what clGetKernelArgInfo tells of a parameter.
type Arg struct {
	Name       string
	TypeName   string           // such as "uint", "float4*" or "image2d_t"
	Space      types.Space      // what a pointer points into; Global for an image; else Private
	Access     types.Access     // NoAccess unless it is an image
	Qualifiers types.Qualifiers // Const and Volatile of what is pointed to, Restrict of the pointer
}

// Var is a variable, a parameter, or an object with no name: a compound
// literal, a string or a temporary.
type Var struct {
	Name  string // for messages; not unique
	Pos   source.Pos
	Type  *types.Type // complete; Type.Space is where the variable lives
	Align int64       // at least Type.Align()

	// AddressTaken is set if an Addr node points into the variable. Otherwise
	// it is reached only by VarRef, Member, Element and Components.
	AddressTaken bool
	// Indexed is set if an Element node picks from it by an index that is not
	// a Const, or is out of range.
	Indexed bool
	// Assigned is set if an Assign or an Update changes the variable or a part of it.
	Assigned bool

	// Data is the initial value of a Static variable, Type.Size() bytes long.
	// The 8 bytes of each pointer in Relocs are zero there.
	Data   []byte
	Relocs []Reloc
}

// Static reports whether v lives as long as the program: it is in constant or
// global memory. It may be declared inside a function all the same.
func (v *Var) Static() bool {
	return v.Type.Space == types.Constant || v.Type.Space == types.Global
}

// Reloc says that the pointer at Offset in a variable's Data points Addend
// bytes into Target.
type Reloc struct {
	Offset int64
	Target *Var
	Addend int64
}

// Init is the initial value of a private variable. All of the variable is set
// to zero first if Zero is set, and then the parts are stored in order.
type Init struct {
	Zero  bool // false only if there is one part, with the variable's own type
	Parts []Part
}

// Part is a scalar, vector, pointer or whole struct within an initializer.
type Part struct {
	Offset int64 // bytes from the start of the variable
	Value  Expr  // its type is the part's
}
