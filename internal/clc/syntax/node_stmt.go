package syntax

import "github.com/climage/climage/internal/clc/source"

// Attributes of statements are hints that change no result: the parser checks their form and drops them.
type (
	// Block is { Stmts }.
	Block struct {
		At
		Stmts []Stmt
		End   source.Pos // the closing brace
	}

	// Empty is a lone semicolon.
	Empty struct{ At }

	// ExprStmt is X;.
	ExprStmt struct {
		At
		X Expr
	}

	// If is if (Cond) Then else Else. Else may be nil.
	If struct {
		At
		Cond       Expr
		Then, Else Stmt
	}

	// Switch is switch (Tag) Body.
	Switch struct {
		At
		Tag  Expr
		Body Stmt
	}

	// Case is case Value: Body, GNU's case Value ... Last: Body, or default: Body if Value is nil.
	// Body is the one statement after the colon.
	Case struct {
		At
		Value, Last Expr
		Body        Stmt
	}

	// While is while (Cond) Body.
	While struct {
		At
		Cond Expr
		Body Stmt
	}

	// DoWhile is do Body while (Cond);.
	DoWhile struct {
		At
		Body Stmt
		Cond Expr
	}

	// For is for (Init; Cond; Post) Body. Init is a *Declaration or an *ExprStmt. All but Body may be nil.
	For struct {
		At
		Init       Stmt
		Cond, Post Expr
		Body       Stmt
		// Unroll is the number of turns that a pragma asks to unroll: 0 with none, and very many for all.
		Unroll int
	}

	// Labeled is Label: Body.
	Labeled struct {
		At
		Label string
		Body  Stmt
	}

	// Goto is goto Label;. Its position is that of Label.
	Goto struct {
		At
		Label string
	}

	// Break is break;.
	Break struct{ At }

	// Continue is continue;.
	Continue struct{ At }

	// Return is return X;. X may be nil.
	Return struct {
		At
		X Expr
	}
)

func (*Block) stmt()        {}
func (*Empty) stmt()        {}
func (*ExprStmt) stmt()     {}
func (*If) stmt()           {}
func (*Switch) stmt()       {}
func (*Case) stmt()         {}
func (*While) stmt()        {}
func (*DoWhile) stmt()      {}
func (*For) stmt()          {}
func (*Labeled) stmt()      {}
func (*Goto) stmt()         {}
func (*Break) stmt()        {}
func (*Continue) stmt()     {}
func (*Return) stmt()       {}
func (*Declaration) stmt()  {}
func (*StaticAssert) stmt() {}
func (*Pragma) stmt()       {}
