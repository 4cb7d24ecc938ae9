package preprocess

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/testkit/clangtest"
)

var headers = map[string]string{
	"once.h":  "#pragma once\nonce",
	"where.h": "__FILE__ __LINE__ __INCLUDE_LEVEL__",
	"self.h":  `#include "self.h"`,
	"twice.h": "#if __INCLUDE_LEVEL__ < 100\n#include \"twice.h\"\n#include \"twice.h\"\n#endif",
	"open.h":  "#if 1",
}

// run returns the tokens of a source, with a space between each two.
func run(text string) (string, *source.Log) {
	log := source.NewLog(new(source.Set))
	tokens := Run(File{Name: "k.cl", Text: text}, Config{Include: func(name string, _ bool, _ string) (File, error) {
		if content, ok := headers[name]; ok {
			return File{Name: name, Text: content, ID: name}, nil
		}
		return File{}, fs.ErrNotExist
	}}, log)
	var words []string
	for _, t := range tokens {
		words = append(words, t.Text)
	}
	return strings.TrimSpace(strings.Join(words, " ")), log
}

var expansions = []struct{ text, want string }{
	{"#define N 3\nN N1 \"N\"", `3 N1 "N"`},
	{"#define N 3\n#undef N\nN", "N"},
	{"#define N (1)\n#define N  (1) /* the same */\nN", "( 1 )"},
	{"#define F (x) x\nF(1)", "( x ) x ( 1 )"},
	{"#define F(x) [x]\nF + F\n\n(1) F((a, b)) F()", "F + [ 1 ] [ ( a , b ) ] [ ]"},
	{"#define A B\n#define B A\nA B", "A B"},
	{"#define w(x) w(x + 1)\nw(w(0))", "w ( w ( 0 + 1 ) + 1 )"},
	{"#define I(x) x\n#define S I(S)\nI(I(S))", "S"},
	{"#define L(a) a * R\n#define R(a) L(a)\nL(2)(9)", "2 * 9 * R"},
	{"#define I(x) x\n#define OPEN I(\nOPEN 1)", "1"},
	{"#define E\n#define F(x) x\nF E (1)", "F ( 1 )"},
	{"#define C a, b\n#define TWO(x, y) y x\n#define VIA(x) TWO(x)\nVIA(C)", "b a"},
	{"#define S(x) #x\nS( a  +\n\"b\\n\" /**/ '\"' ) S()", `"a + \"b\\n\" '\"'" ""`},
	{"#define S(x) #x\n#define X(x) S(x)\n#define N 4\nS(N) X(N) X(a N+N)", `"N" "4" "a 4+4"`},
	{"#define J(a, b) a ## b\n#define N 4\nJ(float, N) J(, N) J(N, ) J(,) J(<, <=) J(1, e5)", "floatN 4 4 <<= 1e5"},
	{"#define J(a, b) a ## b\n#define ab 7\nJ(a, b) J(x a, b y)", "7 x 7 y"},
	{"#define T(a, b, c) a ## b ## c\nT(1,,3) T(,,3) T(,2,) T(,,)", "13 3 2"},
	{"#define H # ## #\nH", "##"},
	{"#define V(f, ...) f(__VA_ARGS__) #__VA_ARGS__\nV(g, 1,2, 3) V(g)", `g ( 1 , 2 , 3 ) "1,2, 3" g ( ) ""`},
	{"#define P(s, ...) p(s, ## __VA_ARGS__)\nP(a) P(a, b)", "p ( a ) p ( a , b )"},
	{"#define P(rest...) rest\nP(a, b)", "a , b"},
	{"#define O(a, ...) a __VA_OPT__(+ __VA_ARGS__)\nO(1) O(1, 2)", "1 1 + 2"},
	{"#define F(x) x\nF(\n#if 0\na\n#else\nb\n#endif\n)", "b"},
	{"#define D #\nx D define N 1\nN", "x # define N 1 N"},
	{"/* c */ # /* c\n */ define N \\\n 1\n#\nN", "1"},
	{"#if 0\n#bad '\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1 / 0\nd\n#else\ne\n#endif", "c"},
	{"#define N\n#if defined N && defined(N) && !defined M && M == 0\na\n#endif", "a"},
	{"#ifdef N\na\n#endif\n#ifndef N\nb\n#endif", "b"},
	{"#if -1 < 0u\na\n#endif\n#if (1 ? -1 : 0u) > 0\nb\n#endif\n#if -1 >> 1 == -1\nc\n#endif", "b c"},
	{"#if 1 << 40 > 0 && 0xffffffffffffffff > 0 && -7 / 2 == -3 && -7 % 2 == -1\na\n#endif", "a"},
	{"#if 0 && 1 / 0 || 1 || 1 % 0\na\n#endif", "a"},
	{"#if 2 + 3 * 4 == 14 && (6 & 3 ^ 1 | 8) == 11 && ~0 == -1 && 'a' == 97 && '\\377' < 0\na\n#endif", "a"},
	{"#if true && !false\na\n#endif", "a"},
	{"\n__LINE__\n#line 40 \"x.cl\"\n__LINE__ __FILE__", `2 40 "x.cl"`},
	{"#define L __LINE__\n\nL __COUNTER__ __COUNTER__", "3 0 1"},
	{"#define N 1\n#pragma push_macro(\"N\")\n#undef N\nN\n#pragma pop_macro(\"N\")\nN", "N 1"},
	{"#if __has_include(\"absent.h\")\na\n#else\nb\n#endif", "b"},
	{"\uFEFF#define N 1\r\n// caf\xe9\r\nN", "1"},
}

func TestExpansion(t *testing.T) {
	for _, c := range expansions {
		if got, log := run(c.text); got != c.want || log.Failed() {
			t.Errorf("%s\ngives %s\nwant  %s\n%v", c.text, got, c.want, log)
		}
	}
}

func TestIncludes(t *testing.T) {
	got, log := run("#include \"once.h\"\n#include <once.h>\n#define H \"where.h\"\n#include H\n#if __has_include(<once.h>)\nyes\n#endif")
	if want := `once "where.h" 1 1 yes`; got != want {
		t.Errorf("got %s, want %s\n%v", got, want, log)
	}
}

var faults = []struct{ text, want string }{
	{"#bad", "1:2: error: invalid preprocessing directive"},
	{"#error no  way", "1:2: error: no  way"},
	{"#if 1", "1:2: error: unterminated conditional directive"},
	{"#endif", "1:2: error: #endif without #if"},
	{"#if 1\n#else\n#else\n#endif", "3:2: error: #else after #else"},
	{"#if 1 / 0\n#endif", "1:7: error: division by zero"},
	{"#if 1.5\n#endif", "1:5: error: floating point literal"},
	{"#if 1 +\n#endif", "1:8: error: expected value in expression"},
	{"#if (1\n#endif", "1:7: error: expected ')'"},
	{"#define 1", "1:9: error: macro name must be an identifier"},
	{"#define defined", "1:9: error: 'defined' cannot be used as a macro name"},
	{"#define F(a, a)", "1:14: error: duplicate macro parameter name 'a'"},
	{"#define F(a) #b", "error: '#' is not followed by a macro parameter"},
	{"#define F(a) a ##", "1:16: error: '##' cannot appear at"},
	{"#define F(a) a\nF(1", "2:1: error: unterminated function-like macro invocation"},
	{"#define F(a) a\nF(1, 2)", "error: too many arguments"},
	{"#define F(a, b) a\nF(1)", "error: too few arguments"},
	{"#define J(a, b) a ## b\nJ(+, -)", "error: pasting formed '+-'"},
	{`#include "absent.h"`, "1:10: fatal error: 'absent.h' file not found"},
	{"#include absent", `1:10: error: expected "FILENAME" or <FILENAME>`},
	{"#line x", "1:7: error: #line directive requires a positive integer argument"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		if _, log := run(c.text); !log.Failed() || !strings.Contains(log.String(), c.want) {
			t.Errorf("%s\ngives %v\nwant %s", c.text, log, c.want)
		}
	}
}

func TestClangAgrees(t *testing.T) {
	flags := []string{"-E", "-P", "-cl-no-stdinc"}
	for _, c := range expansions {
		output, messages, _ := clangtest.Run(t, c.text, flags...)
		// The first token keeps a # from starting a directive.
		if got, _ := run("; " + strings.ReplaceAll(output, "\n", " ")); got != "; "+c.want {
			t.Errorf("%s\nclang gives %s\nwant %s\n%s", c.text, got, c.want, messages)
		}
	}
	for _, c := range faults {
		if _, messages, ok := clangtest.Run(t, c.text, flags...); ok || !strings.Contains(messages, c.want) {
			t.Errorf("%s\nclang says %s\nwant %s", c.text, messages, c.want)
		}
	}
}

// doubling returns macros of which each stands for the one before it twice.
func doubling(first string) string {
	text := "#define M0 " + first + "\n"
	for i := range 64 {
		text += fmt.Sprintf("#define M%d M%d M%[2]d\n", i+1, i)
	}
	return text + "M64"
}

func TestLimits(t *testing.T) {
	const deep = MaxNesting + 2
	for _, c := range []struct{ text, want string }{
		{`#include "self.h"`, "nested more than 200 deep"},
		{`#include "twice.h"`, "larger than 32 MiB"},
		{`#include "open.h"` + "\n#endif", "unterminated conditional"},
		{doubling(""), "macros expand to more than"},
		{"#define F(x) x\n" + strings.Repeat("F(", deep) + strings.Repeat(")", deep), "nested more than 1000 deep"},
		{"#if " + strings.Repeat("(", deep), "nested more than 1000 deep"},
		{"#define J(x) x ## x\n#define D(x) J(x)\n" + strings.Repeat("D(", 64) + "a" + strings.Repeat(")", 64), "macros expand to more than"},
	} {
		if _, log := run(c.text); !strings.Contains(log.String(), c.want) {
			t.Errorf("%.60s\ngives %.300v\nwant %s", c.text, log, c.want)
		}
	}
}

func FuzzPreprocess(f *testing.F) {
	for _, c := range expansions {
		f.Add(c.text)
	}
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Add("#include \"once.h\"\n_Pragma(\"unroll 2\")\n#pragma OPENCL FP_CONTRACT ON\n#pragma message \"m\"\n# 3 \"f\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, log := run(text)
		if strings.ContainsAny(log.String(), "\x1b\r\x00") {
			t.Errorf("the log can steer a terminal: %q", log)
		}
	})
}
