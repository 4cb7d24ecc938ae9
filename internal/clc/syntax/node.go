// Package syntax is the tree that OpenCL C is parsed into.
//
// The parser knows which names are types and nothing else of their meaning. A tree is whole only if
// the log has no error; no other should be checked. No tree is deeper than MaxDepth, so code that
// walks one may recurse.
package syntax

import "github.com/climage/climage/internal/clc/source"

// MaxDepth bounds the depth of a tree. Each term of a sum and each else-if adds one level, and a pair
// of parentheses three.
const MaxDepth = 10000

// Node is any part of the tree.
type Node interface {
	// Pos is where a diagnostic about the node points: at its operator or name if it has one, or
	// else at its first token.
	Pos() source.Pos
}

// At is the position of a node.
type At source.Pos

// Pos returns the position.
func (a At) Pos() source.Pos { return source.Pos(a) }

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Stmt is a statement, or a declaration or pragma among statements.
type Stmt interface {
	Node
	stmt()
}

// Decl is what may stand at program scope: *Declaration, *FuncDef, *StaticAssert or *Pragma.
type Decl interface {
	Node
	decl()
}

// File is a translation unit.
type File struct {
	Decls []Decl
}
