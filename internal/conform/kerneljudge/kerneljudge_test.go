package kerneljudge

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/testkit/kerneltest"
)

// A variant is a kernel in which EDIT is one text for the judge, and another for the device.
type variant struct {
	source, judge, device string
}

func (v variant) judged(t *testing.T) *Output {
	t.Helper()
	edited := func(text string) kerneltest.Kernel { return kerneltest.Of(strings.ReplaceAll(v.source, "EDIT", text)) }
	return judged(t, edited(v.judge), onProfile(device.Reference())(t, edited(v.device)))
}

// ofEight has a body at line 5. In it, third is i / 3, which a device may find a little off.
func ofEight(element, body string) string {
	return "// args: dst=8\n// global: 8\ntypedef struct { char c; int n; } padded;\nkernel void k(global " + element +
		" *dst) { int i = get_global_id(0); float third = i / 3.0f;\n" + body + "\n}"
}

type counts struct{ Exact, Permitted, Undecided, Failed int }

func TestVerdicts(t *testing.T) {
	const relaxed = "\n// options: -cl-fast-relaxed-math"
	const justBelow = "nextafter(third, 0.0f)"
	for name, c := range map[string]struct {
		variant
		want  counts
		doubt string
	}{
		"exact operations leave no room": {
			variant{ofEight("float", "dst[i] = EDIT;"), "i + 1.5f", "nextafter(i + 1.5f, 99.0f)"}, counts{Failed: 8}, "",
		},
		"a division may be 2.5 ulps off": {
			variant{ofEight("float", "dst[i] = as_float(as_int((i + 1) / 3.0f) EDIT);"), "", "+ 2"}, counts{Permitted: 8}, "",
		},
		"but not 7": {
			variant{ofEight("float", "dst[i] = as_float(as_int((i + 1) / 3.0f) EDIT);"), "", "+ 7"}, counts{Failed: 8}, "",
		},
		"a product that is exact gains nothing by fusion": {
			variant{ofEight("float", "dst[i] = floor(i * 0.5f + EDIT);"), "0.5f", "0.4999f"}, counts{Exact: 4, Failed: 4}, "",
		},
		"a comparison that may go either way": {
			variant{ofEight("float", "dst[i] = EDIT < 1 ? 10 : 20;"), "third", justBelow}, counts{Exact: 7, Undecided: 1}, "comparison",
		},
		"a value that neither way gives": {
			variant{ofEight("float", "dst[i] = third < 1 ? 10 : EDIT;"), "20", "i == 3 ? 15 : 20"}, counts{Exact: 7, Failed: 1}, "",
		},
		"a seam of a continuous function": {
			variant{ofEight("float", "float x = EDIT; dst[i] = x < 1 ? 4 * x - 3 : 1;"), "third", "i == 3 ? " + justBelow + " : third"},
			counts{Exact: 7, Permitted: 1}, "",
		},
		"an index that may round either way": {
			variant{ofEight("int", "int table[] = {5, 70, 900}; dst[i] = table[(int)EDIT];"), "third", justBelow},
			counts{Exact: 6, Undecided: 2}, "round either way",
		},
		"a store that a decision may skip": {
			variant{ofEight("int", "if (EDIT >= 1) dst[i] = 1;"), "third", justBelow}, counts{Exact: 7, Undecided: 1}, "comparison",
		},
		"a store that a decision may add": {
			variant{ofEight("int", "if (EDIT < 1) dst[i] = 1;"), "third", justBelow}, counts{Exact: 7, Undecided: 1}, "comparison",
		},
		"a store that no decision adds": {
			variant{ofEight("int", "if (third < 1 EDIT) dst[i] = 1;"), "", "|| i == 6"}, counts{Exact: 7, Failed: 1}, "",
		},
		"a stored integer has a range": {
			variant{ofEight("uchar", "dst[i] = convert_uchar_sat(EDIT * 100);"), "third", justBelow}, counts{Exact: 6, Permitted: 2}, "",
		},
		"an exponential made of a float's bits": {
			variant{ofEight("float", "int n = 0x3F800000 - (i + 1) / 3.0f * 1e7f; dst[i] = as_float(n > 0 ? n : 0) EDIT;"), "", "* (i < 4 ? 1.000001f : 1.001f)"},
			counts{Permitted: 4, Failed: 4}, "",
		},
		"a float past an integer's range": {
			variant{ofEight("uint", "dst[i] = EDIT;"), "(uint)(i - 2.0f)", "i - 2"}, counts{Exact: 6, Undecided: 2}, "may not fit",
		},
		"a fast sine past 2¹⁶": {
			variant{ofEight("float", "dst[i] = EDIT;"), "half_sin(i * 1e4f + 1e4f)", "NAN"}, counts{Undecided: 2, Failed: 6}, "half_sin",
		},
		"a fast_normalize whose squares overflow or vanish": {
			variant{ofEight("float", "float2 p = (float2)(i < 2 ? 1e30f : i < 4 ? 1e-25f : 1, 0); dst[i] = EDIT;"), "fast_normalize(p).x", "i < 2 ? 1 : p.x / 2"},
			counts{Undecided: 4, Failed: 4}, "fast_normalize",
		},
		"mul24 past 24 bits": {
			variant{ofEight("int", "int n = (i - 4) << 22; dst[i] = EDIT;"), "mul24(n, 3)", "(n << 8 >> 8) * 3 + (i == 2)"},
			counts{Exact: 3, Undecided: 4, Failed: 1}, "mul24",
		},
		"an unsigned mad24 past 24 bits": {
			variant{ofEight("uint", "uint n = i << 22; dst[i] = EDIT;"), "mad24(4u, n, 1u)", "n % (1 << 24) * 4 + (i != 3)"},
			counts{Exact: 3, Undecided: 4, Failed: 1}, "mul24",
		},
		"the exponent of 0": {
			variant{ofEight("int", "dst[i] = EDIT;"), "ilogb((float)i)", "INT_MIN + 9"}, counts{Undecided: 1, Failed: 7}, "ilogb",
		},
		"a relaxed power of what is not positive": {
			variant{ofEight("float", "dst[i] = EDIT;") + relaxed, "pow(i - 1.5f, 2.0f)", "7"}, counts{Undecided: 2, Failed: 6}, "pow",
		},
		"a relaxed direction of nothing": {
			variant{ofEight("float", "dst[i] = EDIT;") + relaxed, "normalize((float2)(i, i)).x", "7"}, counts{Undecided: 1, Failed: 7}, "normalize",
		},
		"a relaxed length whose squares overflow": {
			variant{ofEight("float", "dst[i] = EDIT;") + relaxed, "length((float2)(i < 3 ? 1e30f : 1, i))", "-7"}, counts{Undecided: 3, Failed: 5}, "length",
		},
		"a smoothstep whose edges are not in order": {
			variant{ofEight("float", "dst[i] = EDIT;"), "smoothstep((float)i, 6.0f, 2.0f)", "7"}, counts{Undecided: 2, Failed: 6}, "smoothstep",
		},
		"a fast division whose reciprocal is denormal": {
			variant{ofEight("float", "float x = i < 2 ? 1e38f : 3; dst[i] = EDIT;"), "native_divide(x, x)", "0"},
			counts{Undecided: 2, Failed: 6}, "native_divide",
		},
		"the order of atomics": {
			variant{ofEight("int", "local int n; n = 0; barrier(CLK_LOCAL_MEM_FENCE); dst[EDIT atomic_inc(&n)] = i;"), "", "7 -"},
			counts{Undecided: 8}, "order of atomics",
		},
		"a list that shares its buffer with its count": {
			variant{ofEight("int", "if (i < 4) dst[1 + EDIT atomic_inc(dst)] = 100 * i;"), "", "3 -"},
			counts{Exact: 4, Undecided: 4}, "order of atomics",
		},
		"a list beside its count, which a decision may lengthen": {
			variant{ofEight("int", "if (EDIT < 1) dst[1 + atomic_inc(dst)] = 100 * i;"), "third", justBelow},
			counts{Exact: 6, Undecided: 2}, "",
		},
		"a decided value beside a count": {
			variant{ofEight("int", "if (i) dst[i] = EDIT < 1 ? 100 : 200; else atomic_inc(dst);"), "third", justBelow},
			counts{Exact: 7, Undecided: 1}, "comparison",
		},
		"a value beside a count that neither way gives": {
			variant{ofEight("int", "if (i) dst[i] = third < 1 ? 100 : EDIT; else atomic_inc(dst);"), "200", "i == 3 ? 150 : 200"},
			counts{Exact: 7, Failed: 1}, "",
		},
		"atomics whose order leaves no trace": {
			variant{ofEight("int", "atomic_add(&dst[i / 4], EDIT);"), "i", "i + i / 7"}, counts{Exact: 7, Failed: 1}, "",
		},
		"a decision that the group shares": {
			variant{ofEight("int", "local int n; if (i == 3) n = EDIT < 1; barrier(CLK_LOCAL_MEM_FENCE); dst[i] = n;"), "third", justBelow},
			counts{Undecided: 8}, "comparison",
		},
		"a bound that shows nothing": {
			variant{ofEight("float", "float x = (i + 1) / 3.0f; dst[i] = sin(1e7f * EDIT);"), "x", "nextafter(x, 0.0f)"},
			counts{Undecided: 8}, "too wide",
		},
		"the fourth part of a vector of three": {
			variant{ofEight("float3", "dst[i] = i; EDIT"), "", "((global float *)dst)[4 * i + 3] = 9;"}, counts{Exact: 8}, "",
		},
		"a struct's padding": {
			variant{ofEight("padded", "padded p = {1, i}; dst[i] = p; EDIT"), "", "(&dst[i].c)[1] = 9; dst[i].n += i == 2;"},
			counts{Exact: 7, Failed: 1}, "",
		},
		"floats in a buffer of bytes": {
			variant{ofEight("uchar", "if (i < 2) ((global float *)dst)[i] = EDIT;"), "third", justBelow}, counts{Exact: 4, Permitted: 4}, "",
		},
		"what the kernel leaves undefined": {
			variant{ofEight("int", "int a[4] = {0}; dst[i] = EDIT;"), "a[i]", "i > 3"}, counts{Exact: 4, Undecided: 4}, "out of range",
		},
		"more than the undefined can excuse": {
			variant{ofEight("int", "int a[7] = {0}; dst[i] = EDIT;"), "a[i]", "1"}, counts{Failed: 8}, "",
		},
		"a look at the work-group that changes nothing": {
			variant{ofEight("int", "dst[i] = get_group_id(0) * get_local_size(0) + get_local_id(0) EDIT;"), "", "+ i / 7"}, counts{Exact: 7, Failed: 1}, "",
		},
		"a flushed denormal": {
			variant{ofEight("float", "float x = 1e-20f * (i + 1); dst[i] = i ? EDIT : 1;"), "x * x * 0.01f", "0"}, counts{Exact: 1, Permitted: 7}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := c.judged(t)
			if diff := cmp.Diff(c.want, counts{o.Exact, o.Permitted, o.Undecided, o.Failed}); diff != "" {
				t.Errorf("%s%+v %#v", diff, o.Failures, o.Doubts)
			}
			if c.doubt != "" && (len(o.Doubts) != 1 || !strings.Contains(o.Doubts[0].Why, c.doubt) || o.Doubts[0].Line != 5) {
				t.Errorf("the doubts are %#v, and not one on %q at line 5", o.Doubts, c.doubt)
			}
		})
	}
}

func TestAFailureSaysWhereAndWhatIsAllowed(t *testing.T) {
	o := variant{`// args: dst=4x3,RGBA/UNORM_INT8
kernel void k(write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p.yx.yx, (float4)(0, EDIT, 0, 1));
}`, "0.5f", "p.x == 3 && p.y == 1 ? 0.6f : 0.5f"}.judged(t)
	want := []Failure{{
		Index: 7, Where: "texel (3, 1), green", Item: []int{3, 1}, Stored: Place{"test.cl", 4}, Got: "153", Want: "128", Low: "127", High: "128",
	}}
	if diff := cmp.Diff(want, o.Failures); diff != "" {
		t.Error(diff)
	}
}

func TestTexelsThatAreNeverWrittenAreNotChecked(t *testing.T) {
	o := variant{`// args: dst=4x3,R/FLOAT
// global: 4,2
kernel void k(write_only image2d_t dst) { write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), 1); }`, "", ""}.judged(t)
	if o.Exact != 8 || o.Undecided != 4 || !o.Written {
		t.Errorf("%d texels are exact and %d undecided", o.Exact, o.Undecided)
	}
	if o := (variant{ofEight("int", "if (i > 8) dst[i] = 1;"), "", ""}).judged(t); o.Written {
		t.Error("a kernel that writes nothing has written")
	}
}

// Otherwise the rest of a long buffer would make a pass of a sum or a list that is all undecided.
func TestWhatAtomicsLeaveAloneIsUntouched(t *testing.T) {
	for body, want := range map[string]int{
		"atomic_inc(&dst[i / 4]);":                 6,
		"if (i < 4) dst[1 + atomic_inc(dst)] = i;": 3,
		"atomic_xchg(dst, EDIT + i);":              7,
	} {
		if o := (variant{ofEight("int", body), "1", "2"}).judged(t); o.Untouched != want {
			t.Errorf("%s leaves %d elements untouched, want %d", body, o.Untouched, want)
		}
	}
}

func TestLevelsAndPitches(t *testing.T) {
	const source = `// args: dst=4x4,R/FLOAT,levels=3
// options: -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable
kernel void k(write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    for (int level = 0; all(p < 4 >> level) && level < 3; level++) write_imagef(dst, p, level, EDIT);
}`
	o := variant{source, "1", "1 + (level == 1 && p.x == 1 && p.y == 0)"}.judged(t)
	if o.Exact != 20 || o.Failed != 1 || o.Failures[0].Where != "texel (1, 0) of level 1, red" {
		t.Errorf("%d texels are exact: %+v", o.Exact, o.Failures)
	}

	k := named(t, "luma.cl")
	tight := onProfile(device.Reference())(t, k)[1].Image
	d := tight.Descriptor()
	d.RowPitch = 512
	padded, err := image.New(d)
	if err == nil {
		err = image.Copy(padded, tight)
	}
	if o := judged(t, k, map[int]*launch.Memory{1: {Image: padded}}); err != nil || o.Exact != len(o.Verdicts) {
		t.Errorf("%d texels of a padded copy are exact: %v", o.Exact, err)
	}
}

func named(t *testing.T, name string) kerneltest.Kernel {
	t.Helper()
	for _, k := range kerneltest.All() {
		if k.Name == name {
			return k
		}
	}
	t.Fatalf("there is no kernel %s", name)
	return kerneltest.Kernel{}
}

func TestTheCauseOfAPassAndAToleranceThatServes(t *testing.T) {
	for _, c := range []struct {
		kernel string
		run    runner
		what   string
		line   int
	}{
		{"rotate.cl", onProfile(device.H100()), "8-bit filter weights", 12},
		{"luma.cl", sloppy, "a fused multiply-add", 7},
		{"fast.cl", sloppy, "a fast approximation of ", 6},
	} {
		k := named(t, c.kernel)
		got := c.run(t, k)
		o := judged(t, k, got)
		if o.Cause == nil || !strings.HasPrefix(o.Cause.What, c.what) || o.Cause.Line != c.line {
			t.Errorf("%s: the cause is %#v", c.kernel, o.Cause)
			continue
		}
		largest, admitted, want := 0.0, true, o.Reference.Image.Bytes()
		for at := 0; at < len(want); at += 4 {
			value := func(data []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at:]))) }
			difference := math.Abs(value(want) - value(got[1].Image.Bytes()))
			largest = max(largest, difference)
			admitted = admitted && difference <= max(o.Tolerance.Limit, o.Tolerance.Share*math.Abs(value(want)))
		}
		if o.Cause.Difference != largest || o.Tolerance.Limit > 20*largest || !admitted {
			t.Errorf("%s differs by %g: the cause has %g, and the tolerance is %g", c.kernel, largest, o.Cause.Difference, o.Tolerance.Limit)
		}
	}
}

func TestTheCauseOfCodesThatDifferByOne(t *testing.T) {
	k := named(t, "resize8.cl")
	if o := judged(t, k, onProfile(device.H100())(t, k)); o.Cause == nil || o.Cause.What != "8-bit filter weights" || o.Cause.Difference != 1 {
		t.Errorf("the cause is %#v", o.Cause)
	}
}

func TestOneBrightValueDoesNotHideTheRest(t *testing.T) {
	const source = "// args: dst=100\n// global: 100\nkernel void k(global float *dst) { int i = get_global_id(0); dst[i] = EDIT; }"
	const bright = "(i ? 1 : 1e17f) * "
	o := variant{source, bright + "(i + 1) / 300.0f", bright + "(i + 1) / 300.0f"}.judged(t)
	if tolerance := o.Tolerance; tolerance.Limit > 1e-6 || tolerance.Share > 1e-5 || tolerance.Share < 3*0x1p-23 {
		t.Errorf("the tolerance is %+v", tolerance)
	}
	o = variant{source, "i ? (i < 50 ? sin(1e7f * (i / 3.0f)) : 1) : 1e17f", "i ? (i < 50 ? 0.123f : 1) : 1e17f"}.judged(t)
	if o.Undecided < 45 || o.Permitted > 0 {
		t.Errorf("of 49 values that could be anything, %d are undecided and %d permitted", o.Undecided, o.Permitted)
	}
}

func TestAToleranceDoesNotAdmitEveryValueThatHasADecision(t *testing.T) {
	k := named(t, "bilinear.cl") // Over half of its work-items round a whole number.
	if o := judged(t, k, sloppy(t, k)); o.Tolerance.Outliers == 0 || o.Tolerance.Outliers > len(o.Verdicts)/100 {
		t.Errorf("%d of %d values may be outliers", o.Tolerance.Outliers, len(o.Verdicts))
	}
}

func TestAWorkGroupOfTheDevicesChoiceIsNeitherPassedNorFailed(t *testing.T) {
	l, _ := kerneltest.Of(ofEight("int", "dst[i] = get_local_id(0);")).Launch(t, device.Reference())
	got := onProfile(device.Reference())(t, kerneltest.Of(ofEight("int", "dst[i] = i % 4;")))
	_, err := Judge(t.Context(), l, Options{Got: got, Profile: device.Reference()})
	if err == nil || !strings.Contains(err.Error(), "test.cl:5: ") || !strings.Contains(err.Error(), "--local") {
		t.Error(err)
	}
}

func TestAResultOfAnotherShapeIsRefused(t *testing.T) {
	l, _ := kerneltest.Of(ofEight("int", "")).Launch(t, device.Reference())
	_, err := Judge(t.Context(), l, Options{Got: map[int]*launch.Memory{0: {Buffer: make([]byte, 31)}}})
	if err == nil || err.Error() != "dst: the result is 31 bytes, but the argument is 32 bytes" {
		t.Error(err)
	}
}
