package typed

import "github.com/climage/climage/internal/clc/types"

// Place is an object or a part of one: an lvalue. Its type has the address
// space that it lies in. A Place is not an Expr; Load, Addr, Assign and Update
// are the only expressions that hold one.
type Place interface {
	Node
	place()
}

// PlaceOf is the position and type of a place.
type PlaceOf struct{ Info }

func (PlaceOf) place() {}

type (
	// VarRef is a whole variable.
	VarRef struct {
		PlaceOf
		Var *Var
	}

	// Temp is a private variable with no name, which is set to Init each time
	// that the node is reached: a compound literal, or a value that a member or
	// an element is taken from, as in f().x. Var is among the function's Locals.
	Temp struct {
		PlaceOf
		Var  *Var
		Init *Init
	}

	// Deref is *Pointer. p[i] is Deref(PointerAdd(p, i)), and p->f is Member(Deref(p)).
	Deref struct {
		PlaceOf
		Pointer Expr
	}

	// Member is a field of the struct or union X. Where packing leaves it less
	// aligned than its type is, the node's type has that lesser Align.
	Member struct {
		PlaceOf
		X     Place
		Field *types.Field
	}

	// Element is X[Index], where X is an array, or a vector as clang allows.
	// The Index is a long.
	Element struct {
		PlaceOf
		X     Place
		Index Expr
	}

	// Components is a swizzle of the vector X, which is never itself a
	// Components. It is only the target of an Assign or Update: a swizzle is
	// read by Swizzle(Load(X)). Index 3 of a vector of 3, which .hi and .odd
	// name, is padding: it reads as anything and a store to it may be dropped.
	Components struct {
		PlaceOf
		X       Place
		Indices []int // distinct
	}
)
