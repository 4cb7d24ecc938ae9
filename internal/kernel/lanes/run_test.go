package lanes

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/mathlib"
	"github.com/climage/climage/internal/kernel/scalar"
	"github.com/climage/climage/internal/sanitize"
)

// withBody returns a kernel that has a buffer of ints, out, and its global id in i. Its body is on line 2.
func withBody(t *testing.T, body string) *ir.Kernel {
	t.Helper()
	return lowered(t, "kernel void k(global int *out) { const int i = get_global_id(0);\n"+body+"\n}")[0]
}

func printed(t *testing.T, body string, r builtin.Range, sanitized bool) string {
	t.Helper()
	k := withBody(t, body)
	var text strings.Builder
	launch := launchOf(t, k, r, sanitized, builtin.Buffer(make([]byte, 4)))
	if err := New(k, nil).Run(t.Context(), launch, Options{Workers: 4, Printf: &text}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// The scalar conversions are those of glibc's printf.
func TestPrintfFormatsAsCDoes(t *testing.T) {
	for args, want := range map[string]string{
		`"%d|%5d|%-5d|%05d|%+d|% d|%.3d|%08.3d|%.0d|", -1, 2, 3, -4, 5, 6, 7, 8, 0`:                     "-1|    2|3    |-0004|+5| 6|007|     008||",
		`"%u %x %#X %#o %#x %#o %#06x", -1, 255, 255, 8, 0, 0, 1`:                                       "4294967295 ff 0XFF 010 0 0 0x0001",
		`"%hhd %hhu %hd %hx %ld %lu", 200, -1, 40000, -1, LONG_MIN, -1L`:                                "-56 255 -25536 ffff -9223372036854775808 18446744073709551615",
		`"%f %.0f %#.0f %8.2f %-8.2f|%+08.2f %f", 1.5f, 2.5f, 2.0f, 3.14159f, 1.0f, 1.0f, -0.0f`:        "1.500000 2 2.     3.14 1.00    |+0001.00 -0.000000",
		`"%e %.0E %g %g %g %G %#g %.0g %g", 1234.5, 5e100, 100000.0, 1e6, 0.0001, 1e-5, 1.0, 25.0, 0.0`: "1.234500e+03 5E+100 100000 1e+06 0.0001 1E-05 1.00000 2e+01 0",
		`"%a %A %.2a %a %010a", 1.0, -0.1, 1.0f / 3, 0.0, 3.0`:                                          "0x1p+0 -0X1.999999999999AP-4 0x1.55p-2 0x0p+0 0x001.8p+1",
		`"%f %F %06f %+e %g", INFINITY, -INFINITY, INFINITY, NAN, -NAN`:                                 "inf -INF    inf +nan -nan",
		`"%c|%3c|%s|%5s|%-5s|%.2s|100%%", 'a', 'b', "é", "é", "ab", "abc"`:                              "a|  b|é|   é|ab   |ab|100%",
		`"%2.2v4hlf %#v2hhx", (float4)(1, 2, 3, 4), (uchar2)(0xFA, 0xFB)`:                               "1.00,2.00,3.00,4.00 0xfa,0xfb",
	} {
		if got := printed(t, "printf("+args+");", line1D(1, 1), false); got != want {
			t.Errorf("printf(%s) gives %q, want %q", args, got, want)
		}
	}
}

func TestOutputGoesByGroupThenBarrierThenWorkItem(t *testing.T) {
	const body = `if (i % 2) printf("a%d ", i); printf("b%d ", i); barrier(CLK_LOCAL_MEM_FENCE); printf("c%d ", i);`
	var want strings.Builder
	for i := 0; i < 1200; i += 2 {
		fmt.Fprintf(&want, "b%d a%d b%[2]d c%[1]d c%[2]d ", i, i+1)
	}
	for _, sanitized := range []bool{false, true} {
		if got := printed(t, body, line1D(1200, 2), sanitized); got != want.String() {
			t.Errorf("sanitized %v: got %.80s", sanitized, got)
		}
	}
}

// cancelling ends a context when a kernel first prints.
type cancelling func()

func (cancel cancelling) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestAStopNamesTheLoopAndAWorkItemInIt(t *testing.T) {
	// So much output is passed on at once, from inside the loop.
	k := withBody(t, `if (i == 7) for (;;) printf("%4000d", i);`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, want := range []string{
		"stopped with work-item (7, 0, 0) in the loop at test.cl:2:13: context canceled",
		"stopped with work-item (0, 0, 0) before its start: context canceled",
	} {
		launch := launchOf(t, k, line1D(9, 1), false, builtin.Buffer(make([]byte, 4)))
		err := New(k, nil).Run(ctx, launch, Options{Printf: cancelling(cancel)})
		if fmt.Sprint(err) != want || !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func results(t *testing.T, k *ir.Kernel, routines scalar.Routines, r builtin.Range, n int) []int32 {
	t.Helper()
	data, out := make([]byte, 4*n), make([]int32, n)
	runner(t, New(k, routines), 2)(launchOf(t, k, r, false, builtin.Buffer(data)))
	if _, err := binary.Decode(data, binary.LittleEndian, out); err != nil {
		t.Fatal(err)
	}
	return out
}

func TestGroupsMayWaitForALock(t *testing.T) {
	k := withBody(t, `while (atomic_cmpxchg(out, 0, 1)) {} atomic_add(out + 1, i); atomic_xchg(out, 0);`)
	if got := results(t, k, nil, line1D(100, 1), 2); !slices.Equal(got, []int32{0, 4950}) {
		t.Errorf("got %v", got)
	}
}

func TestIDsPastThirtyTwoBits(t *testing.T) {
	r := line1D(3, 1)
	r.Offset[0] = math.MaxInt32 - 3
	k := withBody(t, `(out - get_global_offset(0))[get_global_id(0)] = (get_global_id(0) + 2) * 2 >> 31;`)
	if got := results(t, k, nil, r, 3); !slices.Equal(got, []int32{1, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestAProfileMayAddRoutines(t *testing.T) {
	k := withBody(t, `out[i] = sqrt(i * 9.0f) + sqrt(-16.0f);`)
	k = ir.Rewrite(k, func(_ *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
		if in.Op == ir.Sqrt {
			in.Op, in.Name = ir.Call, "own"
		}
		return nil, false
	})
	launch := launchOf(t, k, line1D(2, 1), false, builtin.Buffer(make([]byte, 8)))
	if err := New(k, nil).Run(t.Context(), launch, Options{}); !strings.Contains(fmt.Sprint(err), "no call own") {
		t.Errorf("with no routine, got the error %v", err)
	}
	own := func(*ir.Instr) scalar.Routine { return mathlib.Lookup("fabs").In(mathlib.Float) }
	if got := results(t, k, own, line1D(2, 1), 2); !slices.Equal(got, []int32{16, 25}) {
		t.Errorf("got %v", got)
	}
}

func TestFindingsOutliveTheOptimizer(t *testing.T) {
	const clean = sanitize.Rule("")
	for body, want := range map[string]sanitize.Rule{
		`int unused = INT_MAX - 5 + i;`:                                     sanitize.SignedOverflow,
		`int unused = INT_MAX - 9 + i;`:                                     clean,
		`out[i] = -9 - i - (INT_MAX - 17);`:                                 clean,
		`out[i] = -9 - i - (INT_MAX - 16);`:                                 sanitize.SignedOverflow,
		`out[i] = i * 238609295;`:                                           sanitize.SignedOverflow,
		`out[i] = i * -238609294;`:                                          clean,
		`out[i] = (long)i * (LONG_MAX / 8);`:                                sanitize.SignedOverflow,
		`out[i] = INT_MIN / (i - 10);`:                                      sanitize.SignedOverflow,
		`out[i] = 1u % (i - 3);`:                                            sanitize.DivisionByZero,
		`out[i] = i != 3 ? 1 / (i - 3) : 0;`:                                clean,
		`int x; if (i) x = 1; out[i] = x;`:                                  sanitize.UnsetValue,
		`int x; if (i) x = 1; int y = x; out[i] = i ? y : 0;`:               clean,
		`int x; if (i != 4) x = 1; if (x + 1) out[i] = 1;`:                  sanitize.UnsetValue,
		`float4 v; v.xyz = i; out[i] = length(cross(v, v.zxyw));`:           clean,
		`float4 v; v.xy = i; out[i] = cross(v, v).x;`:                       sanitize.UnsetValue,
		`int x; out[i] = bitselect(x, i, -1) + select(x, i, 1);`:            clean,
		`int x; out[i] = (x & 0) + 0 * x;`:                                  clean,
		`int a[3]; a[0] = a[1] = 1; out[i] = a[2];`:                         sanitize.UnsetValue,
		`int a[3]; a[0] = a[1] = 1; out[i] = a[i % 2];`:                     clean,
		`int a[3]; a[0] = a[1] = 1; out[i] = a[i % 3];`:                     sanitize.UnsetValue,
		`for (int k = 0; k < i; k++) { int x; if (!k) x = 1; out[i] = x; }`: sanitize.UnsetValue,
	} {
		k := withBody(t, body)
		launch := launchOf(t, k, line1D(10, 1), true, builtin.Buffer(make([]byte, 40)))
		runner(t, New(k, nil), 1)(launch)
		got := launch.Finish()
		if want == clean && len(got) != 0 || want != clean && (len(got) != 1 || got[0].Rule != want) {
			t.Errorf("%s: got %v", body, got)
		}
	}
}
