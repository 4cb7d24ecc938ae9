package syntax

import "github.com/climage/climage/internal/clc/token"

// Declaration declares variables, functions, typedefs or fields. With no declarator it declares a
// tag, or an anonymous struct or union member.
type Declaration struct {
	At
	Specs       *Specifiers
	Declarators []*Declarator
}

// FuncDef is a function with its body. The last of Declarator.Derived is a *Function.
type FuncDef struct {
	At
	Specs      *Specifiers
	Declarator *Declarator
	Body       *Block
}

// StaticAssert is _Static_assert(Cond, Message);.
type StaticAssert struct {
	At
	Cond    Expr
	Message string
}

// Pragma is #pragma OPENCL EXTENSION or FP_CONTRACT. It stands among declarations or statements.
type Pragma struct {
	At
	Extension string // its name or "all"; empty for FP_CONTRACT
	On        bool   // enable; ON or DEFAULT
}

func (*Declaration) decl()  {}
func (*FuncDef) decl()      {}
func (*StaticAssert) decl() {}
func (*Pragma) decl()       {}

// Keyword is a keyword and its place.
type Keyword struct {
	At
	Kind token.Kind
}

// Specifiers is what comes before the declarators. The parser has refused two types, two storage
// classes and impossible sets of type keywords. Qualifiers may repeat or conflict.
type Specifiers struct {
	At
	Type       TypeSpec
	Storage    token.Kind // Typedef, Extern, Static, Auto or Register; 0 for none
	Kernel     bool
	Inline     bool
	Qualifiers []Keyword // const, volatile, restrict, address spaces and access qualifiers
	Attributes []*Attribute
}

// TypeSpec is *BasicType, *NamedType, *RecordType, *EnumType, *TypeofType or *AutoType.
type TypeSpec interface {
	Node
	typeSpec()
}

type (
	// BasicType is a type made of keywords. Where the source names no type, it is Int, with a warning.
	BasicType struct {
		At
		Kind     token.Kind // Void, Bool, Char, Short, Int, Long, Half, Float or Double
		Unsigned bool
		Long     bool // long long if Kind is Long, long double if it is Double
	}

	// NamedType is a typedef's name, or a predeclared one such as uint, float4 or image2d_t.
	NamedType struct {
		At
		Name string
	}

	// RecordType is a struct or a union.
	RecordType struct {
		At
		Union      bool
		Tag        string // may be empty
		Defined    bool   // has braces
		Members    []Decl // *Declaration and *StaticAssert
		Pack       int64  // no field is aligned to more, by #pragma pack; 0 for no bound
		Attributes []*Attribute
	}

	// EnumType is an enum.
	EnumType struct {
		At
		Tag         string // may be empty
		Defined     bool   // has braces
		Enumerators []*Enumerator
		Attributes  []*Attribute
	}

	// TypeofType is typeof(Type) or typeof(X).
	TypeofType struct {
		At
		Type *TypeName
		X    Expr
	}

	// AutoType is __auto_type: the type of the initializer.
	AutoType struct{ At }
)

func (*BasicType) typeSpec()  {}
func (*NamedType) typeSpec()  {}
func (*RecordType) typeSpec() {}
func (*EnumType) typeSpec()   {}
func (*TypeofType) typeSpec() {}
func (*AutoType) typeSpec()   {}

// Enumerator is Name = Value. Value may be nil.
type Enumerator struct {
	At
	Name  string
	Value Expr
}

// Declarator gives a name its type. Its position is that of the name, or of where one would stand.
type Declarator struct {
	At
	Name string // empty in a type name, an unnamed parameter or an unnamed bit-field

	// Derived is applied in order to the type of the specifiers. int *a[3] has a pointer and then
	// an array; int (*a)[3] has an array and then a pointer.
	Derived    []Derivation
	Attributes []*Attribute // from anywhere in the declarator
	Init       Expr         // nil, an *InitList or an expression
	BitWidth   Expr         // of a bit-field, which OpenCL C forbids
}

// Derivation is *Pointer, *Array or *Function.
type Derivation interface {
	Node
	derivation()
}

type (
	// Pointer is * Qualifiers. They qualify the pointer itself.
	Pointer struct {
		At
		Qualifiers []Keyword
	}

	// Array is [Qualifiers Len]. Len may be nil.
	Array struct {
		At
		Qualifiers []Keyword
		Len        Expr
	}

	// Function is (Params). Both () and (void) have no Params.
	Function struct {
		At
		Params   []*TypeName
		Variadic bool
	}
)

func (*Pointer) derivation()  {}
func (*Array) derivation()    {}
func (*Function) derivation() {}

// TypeName is a type as a cast or a parameter spells it. Declarator is never nil, and only a
// parameter's may have a name.
type TypeName struct {
	At
	Specs      *Specifiers
	Declarator *Declarator
}

// Attribute is one attribute of an __attribute__((...)). _Alignas becomes "aligned".
type Attribute struct {
	At
	Name string    // "aligned" for __aligned__ too
	Args []Expr    // a bare word, as in endian(host), is an *Ident
	Type *TypeName // in place of Args, as in vec_type_hint(float4)
}
