package token

var spellings = [kinds]string{
	EOF: "end of file", Ident: "identifier", Number: "number", CharLit: "character constant",
	StringLit: "string literal", Other: "stray character", PragmaStart: "#pragma", PragmaEnd: "end of #pragma",

	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}", Dot: ".",
	Arrow: "->", Ellipsis: "...", Comma: ",", Semicolon: ";", Colon: ":", Question: "?", Hash: "#",
	HashHash: "##", Inc: "++", Dec: "--", Not: "!", Tilde: "~", Add: "+", Sub: "-",
	Mul: "*", Div: "/", Rem: "%", And: "&", Or: "|", Xor: "^", Shl: "<<",
	Shr: ">>", AndAnd: "&&", OrOr: "||", Eq: "==", Ne: "!=", Lt: "<", Gt: ">",
	Le: "<=", Ge: ">=", Assign: "=", AddAssign: "+=", SubAssign: "-=", MulAssign: "*=", DivAssign: "/=",
	RemAssign: "%=", AndAssign: "&=", OrAssign: "|=", XorAssign: "^=", ShlAssign: "<<=", ShrAssign: ">>=",

	Break: "break", Case: "case", Continue: "continue", Default: "default", Do: "do",
	Else: "else", For: "for", Goto: "goto", If: "if", Return: "return",
	Switch: "switch", While: "while", Void: "void", Bool: "bool", Char: "char",
	Short: "short", Int: "int", Long: "long", Half: "half", Float: "float",
	Double: "double", Signed: "signed", Unsigned: "unsigned", Struct: "struct", Union: "union",
	Enum: "enum", Typedef: "typedef", Extern: "extern", Static: "static", Auto: "auto",
	Register: "register", Inline: "inline", Const: "const", Volatile: "volatile", Restrict: "restrict",
	Sizeof: "sizeof", True: "true", False: "false", Kernel: "__kernel", Global: "__global",
	Local: "__local", Constant: "__constant", Private: "__private", Generic: "__generic", ReadOnly: "__read_only",
	WriteOnly: "__write_only", ReadWrite: "__read_write", VecStep: "vec_step", Typeof: "typeof", Alignof: "_Alignof",
	Alignas: "_Alignas", Noreturn: "_Noreturn", StaticAssert: "_Static_assert", GenericSelection: "_Generic", Attribute: "__attribute__",
	Extension: "__extension__", AutoType: "__auto_type", Offsetof: "__builtin_offsetof", Asm: "__asm__",
}

// String returns the spelling of a punctuator or keyword, and a description of any other kind.
func (k Kind) String() string { return spellings[k] }

var keywords = func() map[string]Kind {
	m := map[string]Kind{
		"kernel": Kernel, "global": Global, "local": Local, "constant": Constant, "private": Private,
		"read_only": ReadOnly, "write_only": WriteOnly, "read_write": ReadWrite, "generic": Generic,
		"_Bool": Bool, "__fp16": Half, "__attribute": Attribute, "__asm": Asm,
	}
	for k := firstKeyword; k < kinds; k++ {
		m[spellings[k]] = k
	}
	gnu := map[string]Kind{
		"const": Const, "volatile": Volatile, "restrict": Restrict, "signed": Signed,
		"inline": Inline, "typeof": Typeof, "alignof": Alignof,
	}
	for word, k := range gnu {
		m["__"+word] = k
		m["__"+word+"__"] = k
	}
	return m
}()

// Lookup returns the keyword that name spells, or Ident.
func Lookup(name string) Kind {
	if k, ok := keywords[name]; ok {
		return k
	}
	return Ident
}

// IsKeyword reports whether k is a keyword.
func (k Kind) IsKeyword() bool { return k >= firstKeyword }

// IsAssignment reports whether k is = or a compound assignment.
func (k Kind) IsAssignment() bool { return Assign <= k && k <= ShrAssign }

// Operator returns the operator of a compound assignment: Add for AddAssign.
func (k Kind) Operator() Kind { return k - AddAssign + Add }

var precedences = [kinds]uint8{
	OrOr: 1, AndAnd: 2, Or: 3, Xor: 4, And: 5, Eq: 6, Ne: 6, Lt: 7, Gt: 7, Le: 7, Ge: 7,
	Shl: 8, Shr: 8, Add: 9, Sub: 9, Mul: 10, Div: 10, Rem: 10,
}

// Precedence returns how tightly a binary operator binds, from 1 for ||. It is 0 for other kinds.
func (k Kind) Precedence() int { return int(precedences[k]) }
