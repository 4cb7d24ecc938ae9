package clc

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/internal/testkit/clangtest"
)

var (
	wide   = TargetOf([]string{"cl_khr_fp16", "cl_khr_fp64"}, []int{100, 110, 120, 200, 300}, true)
	narrow = TargetOf(nil, []int{110, 120, 300}, false)
)

func build(t *testing.T, src Source) *Program {
	t.Helper()
	p, err := Build(src, wide)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// writeFiles makes files in a new folder, and returns that.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAnErrorLeadsThroughIncludesAndMacros(t *testing.T) {
	_, err := Build(Source{
		Name: "k.cl", Text: "\n#include \"h.h\"\n",
		Headers: map[string]string{"h.h": "#define TWICE(x) (2 * x + y)\nint f(int a) {\n\treturn TWICE(a); // \x1b[2J\n}"},
	}, wide)
	want := `In file included from k.cl:2:
h.h:3:9: error: use of undeclared identifier 'y'
        return TWICE(a); // \x1b[2J
               ^
h.h:1:27: note: expanded from macro 'TWICE'
#define TWICE(x) (2 * x + y)
                          ^
1 error generated.
`
	if diff := cmp.Diff(want, LogOf(err)); diff != "" || clerr.Of(err) != clerr.BuildProgramFailure {
		t.Errorf("%v: %s", clerr.Of(err), diff)
	}
}

func TestWarningOptions(t *testing.T) {
	src := Source{Name: "k.cl", Text: "#warning look"}
	if log := build(t, src).Log(); !strings.Contains(log, "k.cl:1:2: warning: look") {
		t.Errorf("the log is %q", log)
	}
	src.Options = "-w -Werror"
	if log := build(t, src).Log(); log != "" {
		t.Errorf("under -w the log is %q", log)
	}
	src.Options = "-Werror"
	if _, err := Build(src, wide); err == nil {
		t.Error("-Werror let a warning pass")
	}
}

func TestOptionsAreSplitAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string][]string{
		`-I dir -Idir2`:                        {"dir", "dir2"},
		`-I "a b" -I"c d" "-Ie f"`:             {"a b", "c d", "e f"},
		`-I 'a b' -I'c d' -I e\ f -I o'clock`:  {"a b", "c d", "e f", "o'clock"},
		`-I C:\src\cl -I "C:\My Kernels\inc"`:  {`C:\src\cl`, `C:\My Kernels\inc`},
		"\t-DA\n-D B=2 -DC= -UA\r\n":           {"#define A 1", "#define B 2", "#define C ", "#undef A"},
		`-D "F(x)=(x + 1)" -DC='x' -DS=\"s\"`:  {"#define F(x) (x + 1)", "#define C 'x'", `#define S "s"`},
		`-DT="unsigned int" -cl-std=cl1.2 -g`:  {"#define T unsigned int"},
		"-D\"A=1\n#error more\" -DB=-cl-std=c": {"#define A 1", "#define B -cl-std=c"},
	} {
		o, err := parseOptions(text, compilerOptions)
		if err != nil || !slices.Equal(slices.Concat(o.includeDirs, o.directives), want) {
			t.Errorf("%s gives %+v and %v, want %q", text, o, err, want)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for options, want := range map[string]string{
		"-cl-fast-relax-math":             "the nearest is -cl-fast-relaxed-math",
		"-O2":                             `unknown option "-O2"`,
		"-create-library":                 "unknown option",
		"-cl-std=CL1.3":                   "unknown option",
		"-cl-std=CLC++":                   "C++ for OpenCL",
		"-x spir":                         "SPIR",
		"-I my kernels":                   "double quotes",
		`-I "open`:                        "not closed",
		"-D":                              "needs a value",
		strings.Repeat(" ", MaxOptions+1): "the limit is",
	} {
		_, err := Build(Source{Options: options}, wide)
		if clerr.Of(err) != clerr.InvalidBuildOptions || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s gives %v, want %q", options, err, want)
		}
	}
}

func FuzzOptions(f *testing.F) {
	f.Add(`-D A=1 -D"F(x)=x x" -I 'a b' -U A -cl-std=CL3.0 -cl-fast-relaxed-math -w -DS=\"s\"`)
	f.Fuzz(func(t *testing.T, options string) {
		_, err := Build(Source{Text: "kernel void k(void) {}", Options: options, Files: map[string]string{}}, wide)
		if code := clerr.Of(err); err != nil && code != clerr.InvalidBuildOptions && code != clerr.BuildProgramFailure {
			t.Errorf("the error has no code: %v", err)
		}
	})
}

func TestMacrosFollowTheTargetAndTheOptions(t *testing.T) {
	for _, c := range []struct {
		target             Target
		options, condition string
	}{
		{wide, "", "__OPENCL_C_VERSION__ == CL_VERSION_1_2 && cl_khr_fp64 && defined M_PI && !defined __opencl_c_images"},
		{wide, "", "!defined __FAST_RELAXED_MATH__ && !defined CLK_IMAGE_MEM_FENCE && !defined cl_khr_subgroups"},
		{wide, "-cl-std=CL3.0", "__opencl_c_read_write_images && __opencl_c_fp64 && !defined __opencl_c_pipes"},
		{wide, "-cl-fast-relaxed-math", "__FAST_RELAXED_MATH__ && __FINITE_MATH_ONLY__"},
		{wide, "-U cl_khr_fp64 -DN=2 -DN=3", "!defined cl_khr_fp64 && N == 3"},
		{narrow, "", "!defined cl_khr_fp64 && !defined DBL_MAX && !defined HALF_MAX && cl_khr_byte_addressable_store"},
		{narrow, "-cl-std=CL3.0", "__opencl_c_images && !defined __opencl_c_read_write_images"},
	} {
		if _, err := Build(Source{Text: "#if !(" + c.condition + ")\n#error\n#endif", Options: c.options}, c.target); err != nil {
			t.Errorf("under %q, %s does not hold: %v", c.options, c.condition, err)
		}
	}
	if _, err := Build(Source{Options: "-cl-std=CL2.0"}, narrow); err == nil || !strings.Contains(err.Error(), "no OpenCL C 2.0") {
		t.Errorf("got %v, want a refusal of the version", err)
	}
}

// Each macro that clang's header has too must have the same value and the same size there.
func TestClangHasTheSameConstants(t *testing.T) {
	flags := []string{"-cl-std=CL2.0", "-fsyntax-only"}
	const preamble = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	text := preamble
	constant := regexp.MustCompile(`^(CLK?|M|FLT|DBL|HALF|FP|[SU]?(CHAR|SHRT|INT|LONG))_`)
	for name, m := range macros() {
		if constant.MatchString(name) {
			text += fmt.Sprintf("#ifdef %s\nvoid is_%[1]s() { switch (0) { case 0: case %[1]s == (%s) && sizeof(%[1]s) == sizeof(%[2]s): ; } }\n#endif\n", name, m.definition)
		}
	}
	if _, messages, ok := clangtest.Run(t, text, flags...); !ok {
		t.Error(messages)
	}
}

func TestEveryConstantIsOne(t *testing.T) {
	text := "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	for name, m := range macros() {
		if strings.HasPrefix(m.definition, " ") && !strings.HasPrefix(name, "__") && name != "NULL" {
			text += fmt.Sprintf("constant double is_%s = %[1]s;\n", name)
		}
	}
	build(t, Source{Text: text, Options: "-cl-std=CL3.0 -Werror"})
}

func TestIncludesAreSearchedInOrder(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"my kernels/a.h": "kernel void a_beside() {}", "my kernels/b.h": "kernel void b_beside() {}", "my kernels/c.h": "kernel void c_beside() {}",
		"in c/a.h": "kernel void a_listed() {}", "in c/b.h": "kernel void b_listed() {}", "in c/e.h": "kernel void e_listed() {}",
		"in c/sub/d.h": "#pragma once\n#include \"f.h\"", "in c/sub/f.h": "kernel void f_beside_d() {}", "g.h": "kernel void g_working() {}",
		"my kernels/g.h/x": "",
	})
	p := build(t, Source{
		Name: "my kernels/k.cl", Dir: dir, Options: `-I absent -I "in c"`, Headers: map[string]string{"e.h": "kernel void e_embedded() {}"},
		Text: "#include \"a.h\"\n#include <b.h>\n#include <c.h>\n#include \"sub/d.h\"\n#include \"../in c/sub/d.h\"\n#include \"e.h\"\n#include \"g.h\"",
	})
	want := []string{"a_beside", "b_listed", "c_beside", "f_beside_d", "e_embedded", "g_working"}
	if !slices.Equal(p.KernelNames(), want) {
		t.Errorf("got %v, want %v", p.KernelNames(), want)
	}

	var stored Source
	data, err := json.Marshal(p.Sources()[0])
	if err := errors.Join(err, json.Unmarshal(data, &stored), os.RemoveAll(dir)); err != nil {
		t.Fatal(err)
	}
	if got := build(t, stored).KernelNames(); !slices.Equal(got, want) {
		t.Errorf("without its files the source gives %v, want %v", got, want)
	}
}

func TestAStandaloneSourceKeepsItsPlaces(t *testing.T) {
	src := Source{
		Name: `k "1".cl`, Options: "-Werror",
		Text: "\uFEFF/* a */ # include \\\n \"a.h\" // b\r\n#include \"a.h\"\n#if 0\n#include \"absent.h\"\n#endif\nkernel void k() {}\n#include \"c.h\"",
		Headers: map[string]string{
			"a.h": "\uFEFF#pragma once\n#line 70\n#include \"b.h\"\n  kernel void a() {}", "b.h": "\nkernel void b() {} // \\", "c.h": "kernel void c() {}",
		},
	}
	p := build(t, src)
	text, err := p.Standalone()
	if err != nil {
		t.Fatal(err)
	}
	want := `[b.h:2:13 kernel void b() {} // \ a.h:71:15   kernel void a() {} k "1".cl:7:13 kernel void k() {} c.h:1:13 kernel void c() {}]`
	for _, p := range []*Program{p, build(t, Source{Name: "other.cl", Text: text, Options: "-Werror", Files: map[string]string{}})} {
		var places []string
		for _, k := range p.Kernels() {
			places = append(places, k.Position.String(), k.SourceLine(k.Position.File, k.Position.Line))
		}
		if got := fmt.Sprint(places); got != want {
			t.Errorf("got  %s\nwant %s\nfrom\n%s", got, want, text)
		}
	}
}

func TestSourcesAsPeopleSaveThemCompileAlike(t *testing.T) {
	const plain = "#define N \\\n 3\n// size\nkernel void k(global int *p) {\n\t*p = N * __LINE__;\n}\n#if 1\n#endif\n"
	utf16 := "\xff\xfe"
	for _, c := range []byte(plain) {
		utf16 += string([]byte{c, 0})
	}
	lowered := func(saved string) string {
		dir := writeFiles(t, map[string]string{"k.cl": saved})
		k, err := build(t, Source{Text: `#include "k.cl"`, Dir: dir, Options: "-Werror"}).Kernels()[0].Lower()
		if err != nil {
			t.Fatal(err)
		}
		return k.String()
	}
	want := lowered(plain)
	for name, saved := range map[string]string{
		"a byte order mark": "\uFEFF" + plain,
		"UTF-16":            utf16,
		"CRLF":              strings.ReplaceAll(plain, "\n", "\r\n"),
		"Latin-1":           strings.ReplaceAll(plain, "size", "Gr\xf6\xdfe"),
		"no final newline":  strings.TrimSpace(plain),
	} {
		if got := lowered(saved); got != want {
			t.Errorf("with %s: %s", name, cmp.Diff(want, got))
		}
	}
}

func TestCompileAndLink(t *testing.T) {
	compile := func(text string) Source {
		object, _, err := Compile(Source{Name: "unit.cl", Text: text, Headers: map[string]string{"f.h": "int f(int);"}}, wide)
		if err != nil {
			t.Fatal(err)
		}
		return object
	}
	user := compile("#include \"f.h\"\nkernel void k(global int *p) { *p = f(1); }")
	library := compile("int f(int x) { return x + 1; }")
	for range 2 {
		p, err := Link([]Source{user, library}, "-cl-finite-math-only", wide)
		if err != nil {
			t.Fatal(err)
		}
		if k, err := p.Kernels()[0].Lower(); err != nil || k.Options != (ir.Options{FiniteMath: true}) {
			t.Fatalf("got %v and %v", k, err)
		}
	}
	for _, c := range []struct {
		objects []Source
		options string
		want    clerr.Code
	}{
		{[]Source{user}, "", clerr.LinkProgramFailure},
		{[]Source{user, library, library}, "", clerr.LinkProgramFailure},
		{[]Source{user}, "-create-library -enable-link-options", clerr.Success},
		{[]Source{user}, "-enable-link-options", clerr.InvalidLinkerOptions},
		{[]Source{user}, "-DN", clerr.InvalidLinkerOptions},
	} {
		if _, err := Link(c.objects, c.options, wide); clerr.Of(err) != c.want {
			t.Errorf("%d objects under %q give %v, want %v", len(c.objects), c.options, err, c.want)
		}
	}
	for src, want := range map[*Source]clerr.Code{{Text: "?"}: clerr.CompileProgramFailure, {Options: "-?"}: clerr.InvalidCompilerOptions} {
		if _, _, err := Compile(*src, wide); clerr.Of(err) != want {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestKernelsDescribeThemselves(t *testing.T) {
	k := build(t, Source{Text: `
		typedef struct { char c; float3 v; short s[2]; } options;
		kernel __attribute__((reqd_work_group_size(8, 4, 1)))
		void k(write_only image2d_t dst, sampler_t s, const global uint *restrict in, options o) {
			local float tile[8][4];
			int table[5];
			table[in[0]] = tile[0][in[1]];
		}`}).Kernels()[0]
	want := "[__write_only image2d_t dst sampler_t s __global uint* in options o]"
	if got := fmt.Sprint(k.Params); got != want || k.RequiredSize != [3]int{8, 4, 1} || k.Params[2].Qualifiers != types.Const|types.Restrict {
		t.Errorf("got %s, %v and %v", got, k.RequiredSize, k.Params[2].Qualifiers)
	}
	if m, err := k.Memory(); m != (Memory{Local: 128, Private: 20}) || err != nil {
		t.Errorf("got %+v and %v", m, err)
	}
	layout := []Scalar{{0, types.Char}, {16, types.Float}, {20, types.Float}, {24, types.Float}, {32, types.Short}, {34, types.Short}}
	if got := Scalars(k.Params[3].Type); !slices.Equal(got, layout) || k.Params[3].Type.Size() != 48 {
		t.Errorf("got %v in %d bytes", got, k.Params[3].Type.Size())
	}
}

func TestALimitOfOneKernelHasItsPlace(t *testing.T) {
	p := build(t, Source{Name: "k.cl", Text: "kernel void k(global int *p) {\nint a[1 << 20]; a[p[0]] = 1; }"})
	_, err := p.Kernels()[0].Memory()
	if clerr.Of(err) != clerr.OutOfResources || !strings.HasPrefix(err.Error(), "k.cl:2:5: error: ") {
		t.Errorf("got %v", err)
	}
}
