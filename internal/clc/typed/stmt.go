package typed

import "github.com/climage/climage/internal/clc/source"

// Stmt is a statement.
type Stmt interface {
	Pos() source.Pos
	stmt()
}

// StmtAt is the position of a statement.
type StmtAt struct{ At source.Pos }

// Pos returns where the statement starts.
func (s StmtAt) Pos() source.Pos { return s.At }
func (StmtAt) stmt()             {}

type (
	// Block runs its statements in order. It is not a scope: names have been resolved.
	Block struct {
		StmtAt
		List []Stmt
	}

	// Declare is reached where a private variable is declared. With no Init,
	// the variable becomes unset. A jump may pass over it. Variables in other
	// address spaces, and samplers, have no Declare.
	Declare struct {
		StmtAt
		Var  *Var
		Init *Init
	}

	// Eval computes X and drops its value.
	Eval struct {
		StmtAt
		X Expr
	}

	// If has a Cond of type bool. Else may be nil.
	If struct {
		StmtAt
		Cond       Expr
		Then, Else *Block
	}

	// Loop is for, while and do. A for's first clause stands before it.
	// Continue goes on with Post, and then Cond.
	Loop struct {
		StmtAt
		Cond      Expr // of type bool; nil is true
		Body      *Block
		Post      Expr // may be nil
		BodyFirst bool // do … while
		Unroll    int  // as in the syntax of a for
	}

	// Switch enters the clause that lists Tag's value, or else the default one,
	// and runs on through the later clauses. A case label that the source has
	// deeper in a statement has become a clause with a Goto to a Label there.
	Switch struct {
		StmtAt
		Tag     Expr // int, uint, long or ulong
		Clauses []*Clause
	}

	// Break leaves the innermost Loop or Switch.
	Break struct{ StmtAt }

	// Continue ends this turn of the innermost Loop.
	Continue struct{ StmtAt }

	// Return has a Value of the function's result type, or nil in a void function.
	Return struct {
		StmtAt
		Value Expr
	}

	// Label marks a place in a Block's List or a Clause's Body. Labels that no
	// Goto names have been dropped if the function has no Goto at all.
	Label struct {
		StmtAt
		Name string
	}

	// Goto jumps within its function: forward or back, and out of or into
	// blocks, loops and switches. It never enters a StmtExpr.
	Goto struct {
		StmtAt
		Target *Label
	}
)

// Clause is a run of case labels and the statements up to the next run. What
// stands before the first label is a clause that no value enters.
type Clause struct {
	Cases   []Case
	Default bool
	Body    []Stmt
}

// Case is the values from Low to High, both included, in the order of the tag's
// type and in the form of Const.Bits. They differ only in GNU's "case 1 ... 5".
type Case struct{ Low, High uint64 }
