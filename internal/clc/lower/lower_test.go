package lower_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/conformance"
	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/testkit/drivertest"
)

// The programs of testdata check themselves. Each CHECK or SAME marks its line as held or as broken.
const (
	header = `#define MARKS global int *marks
#define CHECK(...) atomic_or(&marks[__LINE__], (__VA_ARGS__) ? 1 : 2)
#define SAME(a, b) CHECK(all((a) == (b)))
#line 1
`
	held = 1

	workItems, groupSize = 8, 4
)

// A program has a kernel named test. Its first line may give build options.
type program struct{ path, text, options string }

func eachProgram(t *testing.T, run func(t *testing.T, p program, marks []int32)) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.cl")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	checks := regexp.MustCompile(`\b(CHECK|SAME)\(`)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			must(t, err)
			lines := strings.Split(string(text), "\n")
			p := program{path: path, text: header + string(text)}
			if options, ok := strings.CutPrefix(lines[0], "// Options: "); ok {
				p.options = strings.TrimSpace(options)
			}
			marks := make([]int32, len(lines)+1)
			run(t, p, marks)
			for i, line := range lines {
				if checks.MatchString(line) && marks[i+1] != held {
					t.Errorf("%s:%d: mark %d: %s", path, i+1, marks[i+1], strings.TrimSpace(line))
				}
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emulate(options ...device.Option) func(*testing.T, program, []int32) {
	return func(t *testing.T, p program, marks []int32) {
		t.Helper()
		d := device.New(options...)
		built, err := d.Build(p.path, p.text, p.options)
		must(t, err)
		buffer, err := d.CreateBuffer(device.ReadWrite|device.CopyHostPtr, 4*len(marks), marks)
		must(t, err)
		must(t, d.Launch(t.Context(), built, "test", device.Range(workItems).Group(groupSize), buffer))
		must(t, d.ReadBuffer(buffer, 0, marks))
	}
}

func TestPrograms(t *testing.T) { eachProgram(t, emulate(device.WithoutSanitizer())) }

func TestProgramsHaveNoFindings(t *testing.T) { eachProgram(t, emulate()) }

// A driver must agree with what the programs expect.
func TestProgramsOnADriver(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("a driver is asked only under CI=true")
	}
	info := drivertest.Info(t)
	eachProgram(t, func(t *testing.T, p program, marks []int32) {
		t.Helper()
		if p.options != "" {
			t.Skip("PoCL has neither halves nor generic pointers")
		}
		k := conformance.Kernel{
			Device: info.Selector, Source: p.text, Name: "test", Options: "-w -cl-opt-disable", Global: []int{workItems}, Local: []int{groupSize},
		}
		must(t, k.Run(t.Context(), conformance.Buffer(marks)))
	})
}

func TestPrintf(t *testing.T) {
	const source = `constant char word[] = "word";
kernel void test(void) {
	int n = 0;
	printf("%d|%5u|%-4x|%+03d|%#o|%c|%%\n", -1, -1, 255, 7, 8, 'z');
	printf("%hhd %hu %ld %lX\n", 200, -1, -1L << 40, -1L);
	printf("%f %.1e %g %g %a %5.1f\n", 0.5f, 1234.5, 1e-5f, 100000.f, 1.5f, -INFINITY);
	printf("%v2d %.1v3hlf %v4hhx\n", (int2)(1, -2), (float3)(1, 2, 3), (uchar4)(1, 2, 254, 255));
	printf("%s|%6.2s|\n", "text", word, n++);
	printf(n ? "%d\n" : "%x?\n", n + 9);
}`
	const want = `-1|4294967295|ff  |+07|010|z|%
-56 65535 -1099511627776 FFFFFFFFFFFFFFFF
0.500000 1.2e+03 1e-05 100000 0x1.8p+0  -inf
1,-2 1.0,2.0,3.0 1,2,fe,ff
text|    wo|
10
`
	var got strings.Builder
	d := device.New(device.WithPrintf(&got))
	built, err := d.Build("printf.cl", source, "")
	must(t, err)
	must(t, d.Launch(t.Context(), built, "test", device.Range(1)))
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
