package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/clc"
)

var target = clc.TargetOf(strings.Fields(`cl_khr_fp16 cl_khr_fp64 cl_khr_3d_image_writes cl_khr_depth_images cl_khr_mipmap_image
	cl_khr_mipmap_image_writes cl_khr_int64_base_atomics cl_khr_int64_extended_atomics`), []int{100, 110, 120, 200, 300}, true)

// build compiles a program and lowers its kernels. It returns the messages.
func build(text, options string, target clc.Target) (log string, ok bool) {
	// With Files set, no #include reaches the disk.
	program, err := clc.Build(clc.Source{Name: "a.cl", Text: text, Options: options, Files: map[string]string{}}, target)
	if err != nil {
		return err.Error(), false
	}
	for _, k := range program.Kernels() {
		if _, err := k.Lower(); err != nil {
			return err.Error(), false
		}
	}
	return program.Log(), true
}

var (
	expectation = regexp.MustCompile(`/\* (ERROR|WARNING) "(.*)" \*/`)
	diagnostic  = regexp.MustCompile(`(?m)^a\.cl:(\d+):\d+: (?:fatal )?(error|warning): (.*)`)
)

// sample is a file of testdata. Its first line may give build options.
type sample struct {
	name, options string
	lines         []string
}

func samples(t testing.TB) []sample {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.cl")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	var all []sample
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := sample{name: filepath.Base(path), lines: strings.Split(string(text), "\n")}
		if options, ok := strings.CutPrefix(s.lines[0], "// Options: "); ok {
			s.options = strings.TrimSpace(options)
		}
		all = append(all, s)
	}
	return all
}

// with returns the source less every line that expects a message, but for the one at index.
func (s sample) with(index int) string {
	lines := slices.Clone(s.lines)
	for i, line := range lines {
		if i != index && strings.Contains(line, "/* ") && expectation.MatchString(line) {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// Each line with an ERROR or WARNING comment is compiled apart from the others of its kind, and must
// give that message and no other. Without those lines, a sample must give none.
func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			if log, _ := build(s.with(-1), s.options, target); log != "" {
				t.Fatalf("the valid lines give:\n%s", log)
			}
			for i, line := range s.lines {
				want := expectation.FindStringSubmatch(line)
				if want == nil {
					continue
				}
				log, _ := build(s.with(i), s.options, target)
				got := diagnostic.FindAllStringSubmatch(log, -1)
				if len(got) != 1 || got[0][1] != fmt.Sprint(i+1) || got[0][2] != strings.ToLower(want[1]) || !strings.Contains(got[0][3], want[2]) {
					t.Errorf("line %d: %s\ngives:\n%s", i+1, line, log)
				}
			}
		})
	}
}

func TestADeviceRefusesWhatItLacks(t *testing.T) {
	bare := clc.TargetOf(nil, []int{120, 300}, false)
	for source, want := range map[string]string{
		"double d(void);":                               "requires cl_khr_fp64",
		"double2 d(void);":                              "requires cl_khr_fp64",
		"half4 h(void);":                                "requires cl_khr_fp16",
		"constant float f = 0.5;":                       "warning: double precision constant requires cl_khr_fp64",
		"void f(write_only image3d_t i);":               "requires cl_khr_3d_image_writes",
		"void f(read_write image2d_t i);":               "__opencl_c_read_write_images",
		"void f(image2d_depth_t i);":                    "requires cl_khr_depth_images",
		"void f(global long *p) { atom_inc(p); }":       "requires cl_khr_int64_base_atomics",
		"#pragma OPENCL EXTENSION cl_khr_fp16 : enable": "warning: unsupported OpenCL extension",

		"void f(image2d_t i, sampler_t s) { read_imagef(i, s, (float2)0, 1.0f); }": "requires cl_khr_mipmap_image",
	} {
		if log, _ := build(source, "-cl-std=CL3.0", bare); !strings.Contains(log, want) {
			t.Errorf("%s\nwant %q, got:\n%s", source, want, log)
		}
	}
}

// chain returns n lines, each with its number and the one before as the arguments of format.
func chain(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i+1, i)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	for want, source := range map[string]string{
		"take more than 67108864 bytes": "constant char a[1L << 39] = {1};",
		"array is too large":            "typedef char a[1L << 39][1L << 39];",
		"nested more than 128 levels":   "typedef int " + strings.Repeat("*", 200) + "p;",
		"more than 65536 fields":        "struct s0 { int a; };\n" + chain(40, "struct s%d { struct s%d a, b; };"),
		"bytes of private memory":       "kernel void k(int i) { int a[1 << 20]; a[i] = 0; }",
		"nested more than 256 deep":     "void f0(void) {}\n" + chain(300, "void f%d(void) { f%d(); }") + "kernel void k(void) { f300(); }",
		"once its calls are inlined":    "void f0(void) {}\n" + chain(40, "void f%d(void) { f%d(); f%[2]d(); }") + "kernel void k(void) { f40(); }",
		"nested more than 32768 deep": "int f0(int x) { return x; }\n" + chain(20, "int f%d(int x) { return "+strings.Repeat("~", 2000)+"f%d(x); }") +
			"kernel void k(int x) { f20(x); }",
		"values in all": "constant char a[] = {[0 ... 1 << 30] = 1};",
	} {
		if log, ok := build(source, "", target); ok || !strings.Contains(log, want) {
			t.Errorf("want %q, got:\n%.500s", want, log)
		}
	}
}

func TestLinking(t *testing.T) {
	const user = "struct p { int x; }; int get(struct p *); extern constant int table[]; kernel void k(struct p a) { a.x = get(&a) + table[1]; }"
	const table = "constant int table[2] = {1, 2};"
	const get = "struct p { int x; }; int get(struct p *a) { return a->x; }"
	for _, test := range []struct{ library, want string }{
		{table + get, ""},
		{table, "undefined reference to function 'get'"},
		{get, "undefined reference to variable 'table'"},
		{"static " + table + get, "undefined reference to variable 'table'"},
		{"constant float table[2] = {1, 2};" + get, "conflicting types for 'table'"},
		{table + strings.Replace(get, "int x", "float x", 1), "conflicting types for 'get'"},
		{table + get + "kernel void k(void) {}", "symbol 'k' is multiply defined"},
	} {
		_, err := clc.Link([]clc.Source{{Name: "a.cl", Text: user}, {Name: "b.cl", Text: test.library}}, "", target)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s\nwant %q, got %v", test.library, test.want, err)
		}
	}
}
