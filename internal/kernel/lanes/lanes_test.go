package lanes

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/opt"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/scalar"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/internal/simd/column"
	"github.com/climage/climage/internal/testkit/randomcl"
)

//go:embed testdata/kernels.cl
var kernelsSource string

// lowered returns the kernels of a source.
func lowered(t *testing.T, source string) (kernels []*ir.Kernel) {
	t.Helper()
	target := clc.TargetOf([]string{"cl_khr_fp64", "cl_khr_fp16"}, []int{120}, false)
	program, err := clc.Build(clc.Source{Name: "test.cl", Text: source}, target)
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range program.Kernels() {
		code, err := k.Lower()
		if err != nil {
			t.Fatal(err)
		}
		kernels = append(kernels, code)
	}
	return kernels
}

func launchOf(t *testing.T, k *ir.Kernel, r builtin.Range, sanitized bool, args ...builtin.Arg) *builtin.Launch {
	t.Helper()
	var d builtin.Device
	if sanitized {
		d.Finds = func(rule sanitize.Rule) bool { return !rule.Optional() }
	}
	launch, err := builtin.Prepare(k).Launch(r, args, d)
	if err != nil {
		t.Fatal(err)
	}
	return launch
}

func line1D(items, group int) builtin.Range {
	return builtin.Range{Dims: 1, Size: [3]int{items, 1, 1}, Group: [3]int{group, 1, 1}}
}

// ranges have blocks that are parts of a row, several rows, one row, one large group, and not full.
var ranges = []builtin.Range{
	line1D(1, 1),
	line1D(601, 1),
	{Dims: 2, Size: [3]int{21, 30, 1}, Group: [3]int{7, 3, 1}, Offset: [3]int{2, 1, 0}},
	{Dims: 2, Size: [3]int{300, 2, 1}, Group: [3]int{4, 1, 1}},
	{Dims: 2, Size: [3]int{80, 8, 1}, Group: [3]int{40, 8, 1}},
}

// outputOf runs a kernel of kernels.cl, and returns what it wrote.
func outputOf(t *testing.T, k *ir.Kernel, r builtin.Range, sanitized bool, run func(*builtin.Launch)) []byte {
	t.Helper()
	const words = 700
	in, out := make([]byte, 4*words), make([]byte, 4*16*words)
	_, _ = rand.NewChaCha8([32]byte{}).Read(in)
	n := builtin.Arg{Value: binary.LittleEndian.AppendUint32(nil, 9)}
	launch := launchOf(t, k, r, sanitized, builtin.Buffer(in), builtin.Buffer(out), n)
	run(launch)
	if findings := launch.Finish(); sanitized && (len(findings) > 0) != (k.Name == "outside") {
		t.Errorf("%s: findings: %v", k.Name, findings)
	}
	return out
}

func runner(t *testing.T, k *Kernel, workers int) func(*builtin.Launch) {
	return func(launch *builtin.Launch) {
		if err := k.Run(t.Context(), launch, Options{Workers: workers}); err != nil {
			t.Fatal(err)
		}
	}
}

func compareWords(t *testing.T, what string, got, want []byte) {
	t.Helper()
	for at := 0; at < len(want); at += 4 {
		if !bytes.Equal(got[at:at+4], want[at:at+4]) {
			t.Fatalf("%s: word %d is %x, want %x", what, at/4, binary.LittleEndian.Uint32(got[at:]), binary.LittleEndian.Uint32(want[at:]))
		}
	}
}

// TestKernelsGiveTheInterpretersBytes also has the digest by which CI compares CPUs.
func TestKernelsGiveTheInterpretersBytes(t *testing.T) {
	digest := sha256.New()
	for _, k := range lowered(t, kernelsSource) {
		ways := map[string]*Kernel{
			"after Faithful": New(opt.Faithful(k, scalar.Of), nil),
		}
		for _, unit := range column.All() {
			ways[unit.String()] = New(k, nil)
			ways[unit.String()].unit = unit
		}
		for _, r := range ranges {
			want := outputOf(t, k, r, false, interpret)
			if !slices.ContainsFunc(want, func(b byte) bool { return b != 0 }) {
				t.Errorf("%s writes nothing", k.Name)
			}
			digest.Write(want)
			for name, kernel := range ways {
				for _, sanitized := range []bool{false, true} {
					for _, workers := range []int{1, 3} {
						what := fmt.Sprintf("%s, %s, %v, sanitized %v, %d workers", k.Name, name, r, sanitized, workers)
						compareWords(t, what, outputOf(t, k, r, sanitized, runner(t, kernel, workers)), want)
					}
				}
			}
		}
	}
	const everywhere = "f520a7b8b3eb1d6c"
	if got := fmt.Sprintf("%x", digest.Sum(nil)[:8]); got != everywhere {
		t.Errorf("the digest of all results is %s here, and %s on amd64, amd64 v3 and arm64", got, everywhere)
	}
}

func TestRandomProgramsGiveTheInterpretersBytes(t *testing.T) {
	// With several strips of lanes, some have none that is active.
	const items = 17 * randomcl.GroupSize
	input, err := binary.Append(nil, binary.LittleEndian, randomcl.Input())
	if err != nil {
		t.Fatal(err)
	}
	for seed := range 4 {
		k := lowered(t, randomcl.Source(seed, 1))[0]
		output := func(sanitized bool, run func(*builtin.Launch)) []byte {
			out := make([]byte, 8*items)
			run(launchOf(t, k, line1D(items, randomcl.GroupSize), sanitized, builtin.Buffer(out), builtin.Buffer(input)))
			return out
		}
		want := output(false, interpret)
		for _, sanitized := range []bool{false, true} {
			what := fmt.Sprintf("seed %d, sanitized %v", seed, sanitized)
			compareWords(t, what, output(sanitized, runner(t, New(k, nil), 1)), want)
		}
	}
}
