package syntax

import "github.com/climage/climage/internal/clc/token"

type (
	// Ident is a name. __func__ is one too.
	Ident struct {
		At
		Name string
	}

	// IntLit is an integer constant.
	IntLit struct {
		At
		Value    uint64
		Decimal  bool // octal, hexadecimal and binary constants may take an unsigned type unasked
		Unsigned bool // has the suffix u
		Longs    int  // 1 for the suffix l, 2 for ll
	}

	// FloatLit is a floating constant. Its type decides how it is rounded, so it stays text.
	FloatLit struct {
		At
		Text   string // without the suffix; strconv.ParseFloat reads it
		Suffix byte   // 0, 'f', 'h' or 'l'
	}

	// CharLit is a character constant, whose type is int.
	CharLit struct {
		At
		Value int32
	}

	// BoolLit is true or false.
	BoolLit struct {
		At
		Value bool
	}

	// StringLit is a run of string literals, joined and unescaped, without the final NUL.
	StringLit struct {
		At
		Value string
	}

	// Paren is (X).
	Paren struct {
		At
		X Expr
	}

	// Unary is Op X, for + - ! ~ * & ++ --.
	Unary struct {
		At
		Op token.Kind
		X  Expr
	}

	// Postfix is X++ or X--.
	Postfix struct {
		At
		Op token.Kind
		X  Expr
	}

	// Binary is X Op Y, the comma, && and || included.
	Binary struct {
		At
		Op   token.Kind
		X, Y Expr
	}

	// Assign is X = Y, or a compound assignment such as X += Y.
	Assign struct {
		At
		Op   token.Kind
		X, Y Expr
	}

	// Conditional is Cond ? Then : Else. Then is nil in GNU's Cond ?: Else.
	Conditional struct {
		At
		Cond, Then, Else Expr
	}

	// Call is Func(Args). Its position is that of Func.
	Call struct {
		At
		Func Expr
		Args []Expr
	}

	// Index is X[Index].
	Index struct {
		At
		X, Index Expr
	}

	// Member is X.Name or X->Name: a field or a swizzle. Its position is that of Name.
	Member struct {
		At
		X     Expr
		Name  string
		Arrow bool
	}

	// Cast is (Type)X.
	Cast struct {
		At
		Type *TypeName
		X    Expr
	}

	// VectorLit is (Type)(Elems) with two elements or more; with one it is a Cast of a Paren.
	// If Type comes from typeof and is no vector after all, it is a cast of a comma expression.
	VectorLit struct {
		At
		Type  *TypeName
		Elems []Expr
	}

	// CompoundLit is (Type){...}, of a vector, struct, union, array or scalar.
	CompoundLit struct {
		At
		Type *TypeName
		Init *InitList
	}

	// TypeQuery is sizeof, _Alignof or vec_step, of either Type or X.
	TypeQuery struct {
		At
		Op   token.Kind // Sizeof, Alignof or VecStep
		Type *TypeName
		X    Expr
	}

	// Offsetof is __builtin_offsetof(Type, Path).
	Offsetof struct {
		At
		Type *TypeName
		Path []Designator
	}

	// GenericSelection is _Generic(X, Cases).
	GenericSelection struct {
		At
		X     Expr
		Cases []GenericCase
	}

	// StmtExpr is GNU's ({ ... }), whose value is that of its last statement.
	StmtExpr struct {
		At
		Body *Block
	}

	// InitList is { Items }. It stands only as an initializer.
	InitList struct {
		At
		Items []InitItem
	}
)

// GenericCase is Type: Value. Type is nil for default.
type GenericCase struct {
	Type  *TypeName
	Value Expr
}

// InitItem is one initializer of a list. Value may be an *InitList.
type InitItem struct {
	Designators []Designator
	Value       Expr
}

// Designator is .Field, [Index], or GNU's [Index ... Last].
type Designator struct {
	At
	Field       string
	Index, Last Expr
}

func (*Ident) expr()            {}
func (*IntLit) expr()           {}
func (*FloatLit) expr()         {}
func (*CharLit) expr()          {}
func (*BoolLit) expr()          {}
func (*StringLit) expr()        {}
func (*Paren) expr()            {}
func (*Unary) expr()            {}
func (*Postfix) expr()          {}
func (*Binary) expr()           {}
func (*Assign) expr()           {}
func (*Conditional) expr()      {}
func (*Call) expr()             {}
func (*Index) expr()            {}
func (*Member) expr()           {}
func (*Cast) expr()             {}
func (*VectorLit) expr()        {}
func (*CompoundLit) expr()      {}
func (*TypeQuery) expr()        {}
func (*Offsetof) expr()         {}
func (*GenericSelection) expr() {}
func (*StmtExpr) expr()         {}
func (*InitList) expr()         {}
