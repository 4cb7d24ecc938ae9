package mathlib

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/simd"
	"github.com/climage/climage/internal/testkit/guard"
)

// anyBits draws an argument, with infinities, NaNs and zeros among them.
func anyBits(rng *rand.Rand, kind Kind, p Precision) uint64 {
	odd := []float64{0, math.Copysign(0, -1), 1, -1, 2, 3, -3, math.Inf(1), math.Inf(-1)}
	switch choice := rng.IntN(8); {
	case kind != Real:
		return toBits(float64(rng.IntN(41)-20), kind, p)
	case choice == 0:
		return toBits(odd[rng.IntN(len(odd))], kind, p)
	case choice == 1 && p == Float:
		return uint64(rng.Uint32() | rng.Uint32N(4)/3*0xFF<<23)
	}
	return toBits(anyReal(rng, p), kind, p)
}

func (c Column) at(lane int) uint64 {
	if c.Longs != nil {
		return c.Longs[lane]
	}
	return uint64(c.Words[lane])
}

// newColumn returns a column that ends at a guard page.
func newColumn(memory guard.Arena, long bool, n int, value func() uint64) (c Column) {
	if long {
		c.Longs = guard.Slice[uint64](memory, n, guard.After)
		for i := range n {
			c.Longs[i] = value()
		}
		return c
	}
	c.Words = guard.Slice[uint32](memory, n, guard.After)
	for i := range n {
		c.Words[i] = uint32(value())
	}
	return c
}

// The digest is the same on amd64, with GOAMD64=v3, on arm64 and on 386.
func TestColumnsGiveTheBitsOfLanesOnEveryCPU(t *testing.T) {
	const digest = "632d5ad1654be5c1"
	var memory [5]guard.Arena
	for i := range memory {
		memory[i] = guard.New(t, 1<<16)
	}
	rng, hash := rand.New(rand.NewPCG(2, 2)), sha256.New()
	for _, name := range Names() {
		f := Lookup(name)
		for p := range Double + 1 {
			r := f.In(p)
			if r == nil {
				continue
			}
			c := Call{N: 200 + rng.IntN(8)}
			if p == Float && slices.Contains(hot, name) {
				c.N *= 20
			}
			for i, kind := range f.Args {
				c.Args[i] = newColumn(memory[i], r.longArgs[i], c.N, func() uint64 { return anyBits(rng, kind, p) })
			}
			for i, long := range r.longResults {
				c.Results[i] = newColumn(memory[3+i], long, c.N, func() uint64 { return 0xBAD })
			}
			if r.longArgs[0] == r.longResults[0] && rng.IntN(2) == 0 {
				c.Results[0] = c.Args[0]
			}
			fmt.Fprint(hash, checkColumns(t, name, r, &c))
		}
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != digest {
		t.Errorf("the digest of all results is %s, want %s", got, digest)
	}
}

func checkColumns(t *testing.T, name string, r *Routine, c *Call) [][2]uint64 {
	args, want := make([][3]uint64, c.N), make([][2]uint64, c.N)
	for lane := range want {
		for i := range r.longArgs {
			args[lane][i] = c.Args[i].at(lane)
		}
		want[lane][0], want[lane][1] = r.Eval(args[lane][0], args[lane][1], args[lane][2])
	}
	r.Run(c)
	for lane := range want {
		for i := range r.longResults {
			if got := c.Results[i].at(lane); got != want[lane][i] {
				t.Fatalf("%s%#x gives %#x in a column, and %#x alone", name, args[lane], got, want[lane][i])
			}
		}
	}
	return want
}

var hot = []string{
	"acos", "asin", "atan", "atan2", "cbrt", "cos", "exp", "exp10", "exp2", "fmod", "hypot", "log", "log10", "log2",
	"pow", "pown", "powr", "rootn", "rsqrt", "sin", "tan", "tanh", "native_exp", "half_powr",
}

func TestVectorsLeaveOnlyUnusualLanesAndTheTail(t *testing.T) {
	if !simd.HasAVX2() {
		t.Skip("there is no assembly for this build or CPU")
	}
	for _, name := range hot {
		spied, lanes := *Lookup(name).In(Float), 0
		spied.scalar = func(_, _, _ uint64) (uint64, uint64) {
			lanes++
			return 0, 0
		}
		x := slices.Repeat([]uint32{math.Float32bits(0.7)}, 43)
		x[3], x[17] = 0x7FC00000, 0
		y := slices.Repeat([]uint32{math.Float32bits(2)}, 43)
		c := &Call{N: len(x), Args: [3]Column{{Words: x}, {Words: y}}, Results: [2]Column{{Words: make([]uint32, len(x))}}}
		spied.Run(c)
		if lanes != 4 {
			t.Errorf("%s computes %d lanes singly, want the NaN and the last 3", name, lanes)
		}
		if n := testing.AllocsPerRun(3, func() { spied.Run(c) }); n != 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func TestSincosRunsTheVectorsOfItsParts(t *testing.T) {
	if parts := Lookup("sincos").In(Float).parts; !slices.Equal(parts, []*Routine{Lookup("sin").In(Float), Lookup("cos").In(Float)}) {
		t.Errorf("its parts are %v", parts)
	}
}

func instr(op ir.Op, from, to ir.Type, flags ir.Flags, mode ir.Rounding) *ir.Instr {
	return &ir.Instr{Op: op, Args: []*ir.Value{{Type: from}}, Results: []*ir.Value{{Type: to}}, Flags: flags, Imm: mode}
}

func TestOfFindsACallsPrecision(t *testing.T) {
	for _, c := range []struct {
		name     string
		from, to ir.Type
		flags    ir.Flags
		want     *Routine
	}{
		{"sin", ir.F32, ir.F32, ir.Half, Lookup("sin").In(Half)},
		{"ilogb", ir.F64, ir.I32, 0, Lookup("ilogb").In(Double)},
		{"nan", ir.I64, ir.F64, 0, Lookup("nan").In(Double)},
		{"native_recip", ir.F32, ir.F32, 0, Lookup("half_recip").In(Float)},
		{"dot", ir.F32, ir.F32, 0, nil},
	} {
		in := instr(ir.Call, c.from, c.to, c.flags, 0)
		in.Name = c.name
		if Of(in) != c.want {
			t.Errorf("%s of %v has the wrong routine", c.name, c.from)
		}
	}
}

func BenchmarkFloat(b *testing.B) {
	const lanes = 256
	x, y := make([]uint32, lanes), make([]uint32, lanes)
	for i := range x {
		x[i], y[i] = math.Float32bits(float32(i+1)/lanes), math.Float32bits(2.2)
	}
	c := &Call{N: lanes, Args: [3]Column{{Words: x}, {Words: y}}, Results: [2]Column{{Words: make([]uint32, lanes)}}}
	for _, name := range slices.Concat(hot, []string{"erf", "log1p"}) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Lookup(name).In(Float).Run(c)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*lanes), "ns/lane")
		})
	}
}
