package kerneljudge

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/opt"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/lanes"
	"github.com/climage/climage/internal/kernel/mathlib"
	"github.com/climage/climage/internal/kernel/scalar"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/testkit/kerneltest"
)

// sloppy is a device that is as bad as OpenCL allows: it fuses what it can, and each division and
// function is off by nearly its bound, up or down by the result's own bits.
func sloppy(t *testing.T, k kerneltest.Kernel) map[int]*launch.Memory {
	t.Helper()
	l, outputs := k.Launch(t, device.Reference())
	lowered, err := l.Kernel.Lower()
	if err != nil {
		t.Fatal(err)
	}
	code := ir.Rewrite(opt.Faithful(lowered, scalar.Of), sloppyInstr)
	got, args := map[int]*launch.Memory{}, make([]builtin.Arg, len(l.Args))
	for _, param := range outputs {
		got[param] = l.Args[param].Memory
	}
	for i, arg := range l.Args {
		args[i] = builtin.Arg{Value: arg.Value, LocalBytes: arg.LocalBytes}
		if arg.Memory != nil {
			args[i] = memoryOf(arg.Memory).argument()
		}
	}
	ready, err := builtin.Prepare(code).Launch(rangeOf(l, device.Reference().Kernels), args, builtin.Device{})
	if err == nil {
		err = lanes.New(code, nil).Run(t.Context(), ready, lanes.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func sloppyInstr(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
	if len(in.Results) == 0 || in.Results[0].Type != ir.F32 || in.Flags&ir.Half != 0 {
		return nil, false
	}
	if (in.Op == ir.FAdd || in.Op == ir.FSub) && in.Args[0].Def.Op == ir.FMul && in.Args[0].Def.Flags&ir.Contract != 0 {
		other := in.Args[1]
		if in.Op == ir.FSub {
			other = b.Op(ir.FNeg, other)
		}
		return []*ir.Value{b.Op(ir.FMA, in.Args[0].Def.Args[0], in.Args[0].Def.Args[1], other)}, true
	}
	// The reference's own result may be half an ulp off, or a function's one.
	ulps := map[ir.Op]float64{ir.FDiv: 2, ir.Sqrt: 2}[in.Op]
	if f := mathlib.Lookup(in.Name); in.Op == ir.Call && f != nil {
		ulps = f.ULPs[mathlib.Float] - 1
	}
	if ulps < 1 || math.IsInf(ulps, 1) {
		return nil, false
	}
	results := append([]*ir.Value(nil), b.Emit(in)...)
	bits := b.To(ir.I32, ir.Bitcast, results[0])
	up := b.Test(ir.LtS, b.Op(ir.Mul, bits, b.Int(ir.I32, 0x2545F491)), b.Int(ir.I32, 0))
	nudged := b.Op(ir.Add, bits, b.Op(ir.Select, up, b.Int(ir.I32, int64(ulps)), b.Int(ir.I32, -int64(ulps))))
	size := b.Op(ir.FAbs, results[0])
	ordinary := b.Op(ir.And, b.Test(ir.FLt, b.Float(ir.F32, 1e-30), size), b.Test(ir.FLt, size, b.Float(ir.F32, 1e30)))
	results[0] = b.Op(ir.Select, ordinary, b.To(ir.F32, ir.Bitcast, nudged), results[0])
	return results, true
}

func TestTheWorstCorrectDeviceIsNotAccused(t *testing.T) {
	t.Parallel()
	for _, k := range kerneltest.All() {
		if o := judged(t, k, sloppy(t, k)); o.Failed > 0 {
			t.Errorf("%s: %d values failed: %+v", k.Name, o.Failed, o.Failures)
		}
	}
}

// ofInexact returns a kernel that stores an expression of x, y and z. Those are inexact, and often on
// a whole number, where functions break off and jump.
func ofInexact(expression string) kerneltest.Kernel {
	return kerneltest.Of(`// args: src=numbers dst=1000
// global: 1000
float near(float v, int i) { return (i % 3 ? v * 5 - 1.5f : floor(v * 12) / 2 - 2) * 3 / 3.0f; }
kernel void k(global const float *src, global float *dst) {
    int i = get_global_id(0), n;
    float x = near(src[i], i), y = near(src[i + 1000], i / 3), z = near(src[i + 2000], i / 9), w;
    dst[i] = ` + expression + `;
}`)
}

func TestEveryFunctionOfInexactArguments(t *testing.T) {
	t.Parallel()
	expressions := []string{
		"x / y", "x < y ? 1 : 2", "x == 1", "x < 0 ? -x : x", "x > y ? x : y", "(int)x", "convert_uchar_sat(x * 100)", "(float)(half)x",
		"mix(x, y, z)", "smoothstep(x, x + 2, y)", "step(x, y)", "sign(x)", "degrees(x)", "clamp(x, -1.0f, y + 3)", "(float)((double)x * y)",
		"dot((float2)(x, y), (float2)(z, x))", "length((float3)(x, y, z))", "normalize((float3)(x, y, z)).y", "fast_distance(x, y)",
		"cross((float3)(x, y, z), (float3)(z, 1, x)).x", "as_float(as_int(x) + 64)", "(float)((half)x * (half)y + (half)z)",
		"native_divide(x, y)", "half_recip(x)", "x + (y - x) * z", "x - x * y", "x * y - z - x",
	}
	for _, name := range mathlib.Names() {
		f := mathlib.Lookup(name)
		args := []string{"x", "y", "z"}[:len(f.Args)]
		if f.Args[len(args)-1] != mathlib.Real {
			args[len(args)-1] = "3u"
		}
		if len(f.Results) > 1 {
			args = append(args, map[mathlib.Kind]string{mathlib.Real: "&w", mathlib.Int: "&n"}[f.Results[1]])
		}
		if !strings.HasPrefix(name, "half_") {
			expressions = append(expressions, fmt.Sprintf("%s(%s)", name, strings.Join(args, ", ")))
		}
	}
	for _, expression := range expressions {
		k := ofInexact(expression)
		k.Source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + k.Source
		if o := judged(t, k, sloppy(t, k)); o.Failed > 0 {
			t.Errorf("%s: %d values failed: %+v", expression, o.Failed, o.Failures[0])
		}
		// A bound that admits everything would pass too. lgamma has none, and nan gives nothing to be wrong in.
		if strings.HasPrefix(expression, "lgamma") || strings.HasPrefix(expression, "nan") {
			continue
		}
		wrong := kerneltest.Of(strings.Replace(k.Source, "dst[i] = ", "dst[i] = 0.01f + 1.01f * (", 1))
		wrong.Source = strings.Replace(wrong.Source, ";\n}", ");\n}", 1)
		if o := judged(t, k, sloppy(t, wrong)); o.Failed < 150 {
			t.Errorf("%s: an error of 1 %% fails only %d values, and leaves %d undecided", expression, o.Failed, o.Undecided)
		}
	}
}
