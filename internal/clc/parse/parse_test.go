package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/clc/preprocess"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/testkit/clangtest"
)

func parseText(text string) (*syntax.File, *source.Log) {
	log := source.NewLog(new(source.Set))
	tokens := preprocess.Run(preprocess.File{Name: "k.cl", Text: text}, preprocess.Config{}, log)
	if log.Failed() {
		return nil, log
	}
	isTypeName := func(name string) bool {
		return slices.Contains([]string{"uint", "float2", "float4", "image2d_t"}, name)
	}
	return File(tokens, isTypeName, log), log
}

// shape writes an expression with brackets around each operation.
func shape(x syntax.Expr) string {
	list := func(xs []syntax.Expr) string {
		var words []string
		for _, x := range xs {
			words = append(words, shape(x))
		}
		return strings.Join(words, " ")
	}
	node := func(op any, xs ...syntax.Expr) string { return fmt.Sprintf("[%v %s]", op, list(xs)) }
	switch x := x.(type) {
	case *syntax.Ident:
		return x.Name
	case *syntax.Paren:
		return shape(x.X)
	case *syntax.Unary:
		return node(x.Op, x.X)
	case *syntax.Postfix:
		return node("post"+x.Op.String(), x.X)
	case *syntax.Binary:
		return node(x.Op, x.X, x.Y)
	case *syntax.Assign:
		return node(x.Op, x.X, x.Y)
	case *syntax.Conditional:
		return node("?", x.Cond, x.Then, x.Else)
	case *syntax.Call:
		return node(shape(x.Func), x.Args...)
	case *syntax.Index:
		return node("index", x.X, x.Index)
	case *syntax.Member:
		return node("."+x.Name, x.X)
	case *syntax.Cast:
		return node("cast", x.X)
	case *syntax.VectorLit:
		return node("vector", x.Elems...)
	case *syntax.TypeQuery:
		return node(x.Op, x.X)
	case nil:
		return "_"
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", x), "*syntax.")
}

func TestExpressionShapes(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c * d":                      "[- [- a b] [* c d]]",
		"a || b && c | d ^ e & f == g":       "[|| a [&& b [| c [^ d [& e [== f g]]]]]]",
		"a == b < c << d + e":                "[== a [< b [<< c [+ d e]]]]",
		"a = b += c, d":                      "[, [= a [+= b c]] d]",
		"a ? b, c : d ? e : f":               "[? a [, b c] [? d e f]]",
		"a ?: b":                             "[? a _ b]",
		"*a++ = -b[c].x":                     "[= [* [post++ a]] [- [.x [index b c]]]]",
		"f(a, (b, c))":                       "[f a [, b c]]",
		"(float4)(a, b, c, d).x":             "[.x [vector a b c d]]",
		"(float4)(a).x":                      "[.x [cast a]]",
		"(float)(a).x":                       "[cast [.x a]]",
		"(int)(a, b)":                        "[cast [, a b]]",
		"(V)(a, b).x":                        "[.x [vector a b]]",
		"(float2){a, b}.x":                   "[.x CompoundLit]",
		"(T)-a + (a)-b":                      "[- [+ [cast [- a]] a] b]",
		"sizeof(T) * sizeof a * sizeof(a).x": "[* [* [sizeof _] [sizeof a]] [sizeof [.x a]]]",
		"({ a; }) + b":                       "[+ StmtExpr b]",
	} {
		file, log := parseText("typedef int T; typedef float2 V; void f() { " + text + "; }")
		if log.Failed() {
			t.Errorf("%s: %v", text, log)
			continue
		}
		if got := shape(file.Decls[2].(*syntax.FuncDef).Body.Stmts[0].(*syntax.ExprStmt).X); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestDeclaratorsReadInsideOut(t *testing.T) {
	for text, want := range map[string]string{
		"int *a[3];":      "Pointer Array",
		"int (*a)[3];":    "Array Pointer",
		"int *(a)(void);": "Pointer Function",
	} {
		file, _ := parseText(text)
		var got []string
		for _, d := range file.Decls[0].(*syntax.Declaration).Declarators[0].Derived {
			got = append(got, strings.TrimPrefix(fmt.Sprintf("%T", d), "*syntax."))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has %v, want %s", text, got, want)
		}
	}
}

func TestElseBelongsToTheNearestIf(t *testing.T) {
	file, _ := parseText("void f() { if (1) if (2) ; else ; }")
	outer := file.Decls[0].(*syntax.FuncDef).Body.Stmts[0].(*syntax.If)
	if outer.Else != nil || outer.Then.(*syntax.If).Else == nil {
		t.Error("the else went to the outer if")
	}
}

var valid = []string{
	"",
	";; kernel void k(void) {};",
	"typedef int T; void f(int x) { T * p; { int T = 1; T * x; } T q; }",
	"typedef int T; void f(T T) { T = 1; } struct s { T T; }; void g() { T: goto T; }",
	"typedef int T; void f() { for (int T = 0; T < 2; T++) ; T x; enum { T }; x = T; }",
	"long unsigned int constant a = 1; signed constant b = 2; short const constant c = 3;",
	"struct s { int a, b[2]; union { int i; float f; }; struct s *next; } __attribute__((packed));",
	"enum e { A, B = A + 2, }; constant int t[] = { [1] = B, [2 ... 3] = A, };",
	"struct s { int a[2]; }; constant struct s v = { .a[1] = 1 };",
	"__attribute__((reqd_work_group_size(1, 1, 1))) kernel __attribute__((vec_type_hint(float4))) void k() {}",
	"kernel void k(read_only image2d_t a, __global const float *restrict b, local int c[]) {}",
	"void f(int x) { switch (x) { case 1: case 2 ... 4: x++; default: ; } do x--; while (x); for (;;) break; }",
	"void f() {\n#pragma unroll 4\nfor (;;) ;\n__attribute__((opencl_unroll_hint)) while (1) ; }",
	"#pragma OPENCL EXTENSION all : disable\nvoid f() {\n#pragma OPENCL FP_CONTRACT OFF\n}",
	"#pragma pack(push, 1)\nstruct s { char c; int i; };\n#pragma pack(pop)",
	`_Static_assert(sizeof("a" "b") == 3, "joined"); void f(int x) { __typeof__(x) y = _Generic(x, int: 1, default: 2); }`,
	"static inline int f(int (x)) { return (x); } int g(int, float *, int [2]);",
}

var invalid = []struct{ text, want string }{
	{"void f() { int x = 1\nint y; }", "1:21: error: expected ';' at end of declaration"},
	{"void f(int x) { x++ }", "1:20: error: expected ';' after expression"},
	{"void f(int x) { x = (1 + 2; }", "1:27: error: expected ')'"},
	{"void f(int x) { x = 1 + ; }", "1:25: error: expected expression"},
	{"void f() {", "1:11: error: expected '}'"},
	{"}", "1:1: error: extraneous closing brace"},
	{"flaot4 f();", "1:1: error: unknown type name 'flaot4'"},
	{"int float x;", "1:5: error: cannot combine with previous"},
	{"void f() { if 1; }", "1:15: error: expected '(' after 'if'"},
	{"void f() { else; }", "1:12: error: expected expression"},
	{"void f() { goto 1; }", "1:17: error: expected identifier"},
	{"struct s { int a; } int x;", "error: "},
	{"typedef int T; int f() { return T; }", "1:33: error: unexpected type name 'T'"},
	{"void f() { int kernel; int local = 1; }", "error: "},
	{"void f() {\n#pragma unroll\nreturn; }", "3:1: error: expected a for, while, or do-while loop"},
}

func TestValidSources(t *testing.T) {
	for _, text := range valid {
		if _, log := parseText(text); log.Failed() {
			t.Errorf("%s\n%v", text, log)
		}
	}
}

func TestInvalidSources(t *testing.T) {
	for _, c := range invalid {
		if _, log := parseText(c.text); !strings.Contains(log.String(), c.want) {
			t.Errorf("%s\ngives %v\nwant %s", c.text, log, c.want)
		}
	}
}

func TestClangAgrees(t *testing.T) {
	flags := []string{"-fsyntax-only", "-cl-std=CL1.2"}
	for _, text := range valid {
		if _, messages, ok := clangtest.Run(t, text, flags...); !ok {
			t.Errorf("%s\nclang says %s", text, messages)
		}
	}
	for _, c := range invalid {
		if _, messages, _ := clangtest.Run(t, c.text, flags...); !strings.Contains(messages, c.want) {
			t.Errorf("%s\nclang says %s\nwant %s", c.text, messages, c.want)
		}
	}
}

func TestParsingGoesOnAfterAnError(t *testing.T) {
	_, log := parseText("void f(int x) {\nx = ;\nx = 1;\nif (x +) { x; }\n}\nvoid g() { ] }")
	var lines []int
	for _, d := range log.Diagnostics {
		lines = append(lines, log.Set.Position(d.Pos).Line)
	}
	if !slices.Equal(lines, []int{2, 4, 6}) {
		t.Errorf("want one error on each of the lines 2, 4 and 6:\n%v", log)
	}
}

func TestDepthIsBounded(t *testing.T) {
	for _, unit := range []string{"(", "{", "-", "1+", "x=", "1?1:", "(int)", "if(1)", "if(1);else ", "l:", "f(", "x[", "sizeof ", "struct{"} {
		_, log := parseText("void f() { " + strings.Repeat(unit+" ", syntax.MaxDepth+1))
		if !strings.Contains(log.String(), "nested more than") {
			t.Errorf("%s gives %.200v", unit, log)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range valid {
		f.Add(text)
	}
	for _, c := range invalid {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, log := parseText(text)
		if file == nil && !log.Failed() {
			t.Error("there is neither a tree nor an error")
		}
		_ = log.String()
	})
}
