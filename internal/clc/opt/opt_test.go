package opt_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/opt"
	"github.com/climage/climage/internal/kernel/scalar"
)

// That results stay the same is tested in package lanes, against an interpreter. These tests show
// that the work is done.

func lowered(t *testing.T, body string) *ir.Kernel {
	t.Helper()
	source := "kernel void k(global float *f, global int *n) { const int i = get_global_id(0); const float x = f[i]; " + body + " }"
	program, err := clc.Build(clc.Source{Name: "test.cl", Text: source}, clc.TargetOf([]string{"cl_khr_fp64"}, []int{120}, false))
	if err != nil {
		t.Fatal(err)
	}
	k, err := program.Kernels()[0].Lower()
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func count(list []*ir.Instr, op ir.Op) (n int) {
	ir.Walk(list, func(in *ir.Instr) {
		if in.Op == op {
			n++
		}
	})
	return n
}

func TestWhatIsLeftOfAnOperation(t *testing.T) {
	for _, c := range []struct {
		body           string
		op             ir.Op
		left, faithful int
	}{
		{"n[0] = i * i + i * i;", ir.Mul, 1, 1},
		{"float unused = sqrt(x);", ir.Sqrt, 0, 0},
		{"float y = 1; if (i > 3) y = x; f[i] = y;", ir.If, 0, 0},
		{"float a[3]; for (int k = 0; k < 3; k++) a[k] = x * k; f[i] = a[0] + a[2];", ir.Store, 1, 1},
		{"for (int k = 0; k < 4; k++) n[k] = k;", ir.Loop, 0, 0},
		{"for (int k = 0; k < 4000; k++) n[k] = k;", ir.Loop, 1, 1},
		{"for (int k = 0; k < i; k++, n += 3) *n = k;", ir.Add, 2, 2},
		{"for (;;) {}", ir.Loop, 1, 1},
		{"n[0] = i / 7;", ir.DivS, 0, 0},
		{"f[i] = x / 4;", ir.FDiv, 0, 1},
		{"f[i] = x / 3;", ir.FDiv, 1, 1},
		{"float y = 2; f[i] = sqrt(y);", ir.Sqrt, 0, 1},
		{"float y = 2; f[i] = exp(y);", ir.Call, 0, 1},
		{"float y = 0.1f; f[i] = y * y + x;", ir.FMul, 0, 1},
		{"f[i] = x * 0.5;", ir.Convert, 0, 2},
		{"f[i] = x * 0.1;", ir.Convert, 2, 2},
		{"float y; f[i] = y;", ir.Undef, 0, 1},
	} {
		k := lowered(t, c.body)
		before := k.String()
		if got := opt.Faithful(k, scalar.Of); count(got.Body, c.op) != c.faithful || k.String() != before {
			t.Errorf("%s: Faithful should leave %d of %v, and its argument alone:\n%v", c.body, c.faithful, c.op, got)
		}
		if got := opt.Kernel(k, scalar.Of); count(got.Body, c.op) != c.left {
			t.Errorf("%s: want %d of %v:\n%v", c.body, c.left, c.op, got)
		}
	}
}

func TestWhatALoopDoesNotChangeIsComputedBeforeIt(t *testing.T) {
	text := opt.Kernel(lowered(t, "for (int k = 0; k < i; k++) f[k] = sqrt(x);"), scalar.Of).String()
	if before, _, _ := strings.Cut(text, "loop"); !strings.Contains(before, "sqrt") {
		t.Error(text)
	}
}

func TestDivisionByAConstantIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		op, divisor := ir.DivS+ir.Op(r.IntN(4)), uint64(r.Uint32()>>r.IntN(32))
		b := ir.Builder{Kernel: new(ir.Kernel)}
		x := b.To(ir.I32, ir.WorkDim)
		// The sum hides that the dividend is no less than 0.
		b.Emit(&ir.Instr{Op: ir.Print, Args: []*ir.Value{b.Op(op, b.Op(ir.Add, x, b.Int(ir.I32, 1)), b.Bits(ir.I32, divisor))}})
		b.Kernel.Body = b.List
		body := opt.Kernel(b.Kernel, scalar.Of).Body
		multiple := uint64(r.Uint32()) / max(divisor, 1) * divisor
		for _, dividend := range []uint64{0, math.MaxInt32, 1 << 31, math.MaxUint32, multiple, multiple - 1, -multiple, 1 - multiple} {
			dividend &= math.MaxUint32
			got, want := evaluate(body[len(body)-1].Args[0], (dividend-1)&math.MaxUint32), scalar.For(op, ir.I32)(dividend, divisor, 0)
			if got != want {
				t.Fatalf("%v of %#x by %#x gives %#x, want %#x", op, dividend, divisor, got, want)
			}
		}
	}
}

// evaluate takes the value of WorkDim.
func evaluate(v *ir.Value, input uint64) uint64 {
	switch v.Def.Op {
	case ir.Const:
		return v.Def.Imm
	case ir.WorkDim:
		return input
	}
	return scalar.Of(v.Def, 0)(evaluate(v.Def.Args[0], input), evaluate(v.Def.Args[1], input), 0)
}
