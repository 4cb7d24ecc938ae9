// Package token defines the tokens of OpenCL C.
package token

import "github.com/climage/climage/internal/clc/source"

// Token is one token. Text is its spelling, less line splices.
type Token struct {
	Text  string
	Pos   source.Pos
	Kind  Kind
	Flags Flags
}

// Flags are what the preprocessor must know of a token besides its text.
type Flags uint8

// The flags.
const (
	LineStart   Flags = 1 << iota // the first token of its line
	SpaceBefore                   // white space or a comment comes before it
	NoExpand                      // a macro's name met inside its own expansion, which stays a name for good
)

// Kind is the kind of a token. Until the parser looks it up, a keyword is an Ident.
type Kind uint8

// The kinds that have no one spelling.
const (
	EOF Kind = iota
	Ident
	Number // a preprocessing number, which need not be a valid constant
	CharLit
	StringLit
	Other       // a stray character or an open quote, which is an error only if it reaches the parser
	PragmaStart // a pragma for the parser: its tokens follow, up to a PragmaEnd
	PragmaEnd
	firstPunctuator
)

// The punctuators.
const (
	LParen    Kind = firstPunctuator + iota // (
	RParen                                  // )
	LBracket                                // [
	RBracket                                // ]
	LBrace                                  // {
	RBrace                                  // }
	Dot                                     // .
	Arrow                                   // ->
	Ellipsis                                // ...
	Comma                                   // ,
	Semicolon                               // ;
	Colon                                   // :
	Question                                // ?
	Hash                                    // #
	HashHash                                // ##
	Inc                                     // ++
	Dec                                     // --
	Not                                     // !
	Tilde                                   // ~
	Add                                     // +
	Sub                                     // -
	Mul                                     // *
	Div                                     // /
	Rem                                     // %
	And                                     // &
	Or                                      // |
	Xor                                     // ^
	Shl                                     // <<
	Shr                                     // >>
	AndAnd                                  // &&
	OrOr                                    // ||
	Eq                                      // ==
	Ne                                      // !=
	Lt                                      // <
	Gt                                      // >
	Le                                      // <=
	Ge                                      // >=
	Assign                                  // =
	AddAssign                               // +=
	SubAssign                               // -=
	MulAssign                               // *=
	DivAssign                               // /=
	RemAssign                               // %=
	AndAssign                               // &=
	OrAssign                                // |=
	XorAssign                               // ^=
	ShlAssign                               // <<=
	ShrAssign                               // >>=
	firstKeyword
)

// The keywords. One kind serves all spellings, such as global and __global.
const (
	Break Kind = firstKeyword + iota
	Case
	Continue
	Default
	Do
	Else
	For
	Goto
	If
	Return
	Switch
	While
	Void
	Bool
	Char
	Short
	Int
	Long
	Half
	Float
	Double
	Signed
	Unsigned
	Struct
	Union
	Enum
	Typedef
	Extern
	Static
	Auto
	Register
	Inline
	Const
	Volatile
	Restrict
	Sizeof
	True
	False
	Kernel
	Global
	Local
	Constant
	Private
	Generic
	ReadOnly
	WriteOnly
	ReadWrite
	VecStep
	Typeof
	Alignof
	Alignas
	Noreturn
	StaticAssert
	GenericSelection
	Attribute
	Extension
	AutoType
	Offsetof
	Asm
	kinds
)
