package typed

import (
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/types"
)

// Node is an expression or a place.
type Node interface {
	Pos() source.Pos
	Type() *types.Type
}

// Info is the position and type of a node. The position of an operation is
// that of its operator, and that of a call is the function's name.
type Info struct {
	At source.Pos
	T  *types.Type
}

// Pos returns where the node is reported.
func (n Info) Pos() source.Pos { return n.At }

// Type returns the node's type.
func (n Info) Type() *types.Type { return n.T }

// Expr is a value: void, a scalar, vector, pointer, struct, union, event, image
// or sampler, and never an array. Operands are computed from left to right.
//
// An image is always Load(VarRef) of a parameter, and a sampler is that or a
// Sampler node, so that both are known once calls are inlined.
type Expr interface {
	Node
	expr()
}

// ExprOf is the position and type of an expression.
type ExprOf struct{ Info }

func (ExprOf) expr() {}

type (
	// Const is a scalar. Bits holds an integer extended to 64 bits as its type
	// asks, or the IEEE bits of a half, float or double. A Const of pointer or
	// event type is null. A constant vector is a Splat or a Compose.
	Const struct {
		ExprOf
		Bits uint64
	}

	// Sampler is a sampler constant, with clang's values of the CLK_ flags.
	Sampler struct {
		ExprOf
		Bits uint32
		Name string     // of the variable, if it has one
		Decl source.Pos // where the flags are written
	}

	// Load reads a place, which is neither an array nor a Components.
	Load struct {
		ExprOf
		From Place
	}

	// Addr points to the start of a place: &x, or an array that decays.
	Addr struct {
		ExprOf
		Of Place
	}

	// Convert changes a value's type: a cast, an implicit conversion or a call
	// of convert_T. Both sides have the same width. It is one of
	//   - arithmetic to arithmetic, by component; to bool is X != 0;
	//   - pointer to pointer, to bool or to ulong, and ulong to pointer;
	//   - anything to void.
	Convert struct {
		ExprOf
		X        Expr
		Rounding Rounding
		Saturate bool
	}

	// Reinterpret is as_T: the bytes of the scalar or vector X as another of
	// the same Size. Either may be a vector of 3.
	Reinterpret struct {
		ExprOf
		X Expr
	}

	// Splat is the vector whose components all equal the scalar X.
	Splat struct {
		ExprOf
		X Expr
	}

	// Compose is the vector made of Parts, which are scalars and vectors of its
	// own component type whose widths add up to its own.
	Compose struct {
		ExprOf
		Parts []Expr
	}

	// Swizzle picks components of the vector X; one index gives a scalar.
	// Index 3 of a vector of 3 may give anything.
	Swizzle struct {
		ExprOf
		X       Expr
		Indices []int
	}

	// Unary is Neg, Complement or Not. X has the node's type. Not is for bool only.
	Unary struct {
		ExprOf
		Op Op
		X  Expr
	}

	// Binary is Add to Shr, by component. X and Y have the node's type, also in
	// a shift, whose count is still to be taken modulo the bits of a component.
	// Scalar integers have been promoted, and vectors have not.
	Binary struct {
		ExprOf
		Op       Op
		X, Y     Expr
		Contract bool // of floats: FP_CONTRACT is on here
		// Wraps marks signed arithmetic whose overflow is no fault: that on
		// vectors of char and short, whose scalars would have been promoted.
		Wraps bool
	}

	// Compare is Eq to Ge on two scalars, vectors or pointers of one type. The
	// result is a bool, or for vectors a signed vector of -1 and 0. The
	// operators !, && and || on vectors are written with Compare and Binary.
	Compare struct {
		ExprOf
		Op   Op
		X, Y Expr
	}

	// Logical is && (And) or || (Or) on bools. Y is computed only if needed.
	Logical struct {
		ExprOf
		Op   Op
		X, Y Expr
	}

	// Conditional computes one of Then and Else, which have the node's type, by
	// the bool Cond. With a vector condition, ?: is the built-in select.
	Conditional struct {
		ExprOf
		Cond, Then, Else Expr
	}

	// PointerAdd is Pointer + Index × Scale bytes. The Index is a long. Scale
	// is the size of an element, and negative for a subtraction.
	PointerAdd struct {
		ExprOf
		Pointer, Index Expr
		Scale          int64
	}

	// PointerDiff is the long (X - Y) / Scale, with X and Y in bytes. Scale > 0.
	PointerDiff struct {
		ExprOf
		X, Y  Expr
		Scale int64
	}

	// Assign stores Value, which has the place's type, and yields it.
	Assign struct {
		ExprOf
		To    Place
		Value Expr
	}

	// Update is a compound assignment, ++ or --. It finds the place once, loads
	// it, computes Value and stores that. Value holds the operation with its
	// conversions, around one Old node: for a char c, c += 1.5f has the Value
	// Convert(char, Binary(Add, Convert(float, Old), 1.5f)).
	Update struct {
		ExprOf
		To      Place
		Value   Expr
		Postfix bool // it yields the old value instead of the new
	}

	// Old is what the innermost Update whose Value holds it has loaded.
	Old struct{ ExprOf }

	// Comma computes X, drops it and yields Y.
	Comma struct {
		ExprOf
		X, Y Expr
	}

	// StmtExpr is GNU's ({ Body; Value; }). Value is nil if the type is void.
	// Break, Continue, Return and Goto may leave it.
	StmtExpr struct {
		ExprOf
		Body  *Block
		Value Expr
	}

	// Call calls a function of the user's. Args have the parameters' types.
	Call struct {
		ExprOf
		Func *Func
		Args []Expr
	}
)

// Op is an operator.
type Op uint8

// The operators.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Neg
	Complement
	Not
)

func (op Op) String() string {
	return [...]string{"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">=", "-", "~", "!"}[op]
}

// Rounding is the rounding mode that a built-in's name asks for.
type Rounding uint8

// The rounding modes.
const (
	DefaultRounding Rounding = iota // toward zero into an integer, to nearest even into a float
	ToNearestEven                   // _rte
	TowardZero                      // _rtz
	TowardPositive                  // _rtp
	TowardNegative                  // _rtn
)
