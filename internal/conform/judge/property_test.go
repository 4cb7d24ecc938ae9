package judge_test

import (
	"math"
	"slices"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/sampler"
)

func tolerance(t *testing.T, name string) judge.Tolerance {
	t.Helper()
	tolerance, err := judge.ParseTolerance(name)
	if err != nil {
		t.Fatal(err)
	}
	return tolerance
}

func judged(t *testing.T, c *cases.Case, tolerance judge.Tolerance) judge.Result {
	t.Helper()
	r, err := judge.Case(c, tolerance)
	if err != nil {
		t.Fatalf("%s: %v", c.ID, err)
	}
	return r
}

// run fills in what a device with the given arithmetic returns.
func run(t *testing.T, c *cases.Case, reads sampler.Arithmetic, writes formats.Arithmetic) *cases.Case {
	t.Helper()
	var err error
	c.Outcome, err = model.Kernel(c, reads, writes)
	if err != nil {
		t.Fatalf("%s: %v", c.ID, err)
	}
	return c
}

func TestTheReferenceIsAlwaysExact(t *testing.T) {
	source, exact := casetest.NewSource(1), 0
	for i := range 3000 {
		source.Wild = i%2 == 0
		for _, c := range []*cases.Case{source.Read(24), source.Write(8)} {
			run(t, c, sampler.Arithmetic{}, formats.Arithmetic{})
			for _, tolerance := range judge.Tolerances() {
				r := judged(t, c, tolerance)
				exact += r.Samples.Exact
				if r.Samples.Failed+r.Samples.Permitted > 0 {
					t.Fatalf("%s, %v, %v, under %s: %+v: %v", c.ID, c.Image, c.Sampler, tolerance.Name, r.Samples, r.Failures)
				}
			}
		}
	}
	if exact < 200_000 {
		t.Errorf("only %d samples were defined", exact)
	}
}

func TestEveryLegalChoiceOfArithmeticIsAccepted(t *testing.T) {
	source := casetest.NewSource(2)
	writes := formats.Arithmetic{HalfTowardZero: true, FlushHalfDenormals: true, FlushFloatDenormals: true}
	for i := range 2000 {
		source.Wild = i%2 == 0
		for _, reads := range []sampler.Arithmetic{{WeightBits: 8, CubeTies: sampler.PreferX}, {WeightBits: 8, TruncateWeights: true, FlushDenormals: true}} {
			for _, c := range []*cases.Case{source.Read(24), source.Write(8)} {
				if r := judged(t, run(t, c, reads, writes), judge.Default()); r.Verdict.Fails() {
					t.Fatalf("%s, %v, %v, with %+v: %v", c.ID, c.Image, c.Sampler, reads, r.Failures[0])
				}
			}
		}
	}
}

func TestAWiderToleranceNeverRejectsMore(t *testing.T) {
	wide := judge.Default()
	wide.Position, wide.Weight, wide.LOD = 0x1p-5, 0x1p-6, 0x1p-2
	widening := []judge.Tolerance{tolerance(t, "strict"), judge.Default(), wide}
	source, rejected := casetest.NewSource(3), make([]int, len(widening))
	for i := range 1500 {
		c := run(t, source.Read(24), sampler.Arithmetic{WeightBits: 2 + i%8}, formats.Arithmetic{})
		var narrower []int
		for k, tolerance := range widening {
			failed := judged(t, c, tolerance).Failed
			if k > 0 && slices.ContainsFunc(failed, func(i int) bool { return !slices.Contains(narrower, i) }) {
				t.Fatalf("%s: tolerance %d rejects %v, and the narrower one only %v", c.ID, k, failed, narrower)
			}
			narrower, rejected[k] = failed, rejected[k]+len(failed)
		}
	}
	if rejected[0] <= rejected[1] || rejected[1] <= rejected[2] || rejected[2] == 0 {
		t.Errorf("the tolerances rejected %v samples", rejected)
	}
}

// informative returns cases for which want holds, on images large enough to show a fault.
func informative(seed uint64, op cases.Op, want func(*cases.Case) bool) []*cases.Case {
	source := casetest.NewSource(seed)
	var found []*cases.Case
	for len(found) < 100 {
		var c *cases.Case
		if op == cases.OpRead {
			c = source.Read(96)
		} else {
			c = source.Write(96)
		}
		if d := c.Image; d.Format.Class() == formats.ClassFloat && d.Width > 3 && d.Height != 1 && d.Depth != 1 && d.MipLevels == 0 && want(c) {
			found = append(found, c)
		}
	}
	return found
}

func TestNearMissesAreRejected(t *testing.T) {
	expect := func(t *testing.T, c *cases.Case, want judge.Verdict) {
		t.Helper()
		if r := judged(t, c, judge.Default()); r.Verdict != want {
			t.Errorf("%s, %v, %v: %s, want %s", c.ID, c.Image, c.Sampler, r.Verdict, want)
		}
	}
	linear := func(c *cases.Case) bool {
		return c.Sampler.Filter == sampler.Linear && c.Sampler.Addressing != sampler.None
	}

	t.Run("a shift of 1/16 texel", func(t *testing.T) {
		for _, c := range informative(4, cases.OpRead, func(c *cases.Case) bool { return linear(c) && !c.Image.Type.IsCube() }) {
			shifted, step := *c, float32(1.0/16)
			if c.Sampler.Normalized {
				step /= float32(c.Image.Width)
			}
			shifted.Coords = slices.Clone(c.Coords)
			for i := range shifted.Coords {
				shifted.Coords[i][0] += step
			}
			c.Outcome = run(t, &shifted, sampler.Arithmetic{}, formats.Arithmetic{}).Outcome
			expect(t, c, judge.OutsideTolerance)
		}
	})
	t.Run("4-bit weights", func(t *testing.T) {
		for _, c := range informative(5, cases.OpRead, linear) {
			expect(t, run(t, c, sampler.Arithmetic{WeightBits: 4}, formats.Arithmetic{}), judge.OutsideTolerance)
		}
	})
	t.Run("a nearest read 4 ulp off", func(t *testing.T) {
		for _, c := range informative(6, cases.OpRead, func(c *cases.Case) bool {
			return c.Sampler.Filter == sampler.Nearest && firstChannel(c).Encoding != formats.EncodingSRGB
		}) {
			run(t, c, sampler.Arithmetic{}, formats.Arithmetic{})
			for i := range c.Results {
				c.Results[i][firstChannel(c).Component] += 4
			}
			if c.Sampler.Normalized || !specified(c) {
				expect(t, c, judge.OutsideTolerance)
			} else {
				expect(t, c, judge.Violation)
			}
		}
	})
	t.Run("truncated writes", func(t *testing.T) {
		for _, c := range informative(7, cases.OpWrite, func(c *cases.Case) bool {
			ch := firstChannel(c)
			return (ch.Encoding == formats.EncodingUnorm || ch.Encoding == formats.EncodingSnorm) && ch.Bits > 2 && ch.Bits <= 16 && len(c.Values) > 60
		}) {
			cut, ch := *c, firstChannel(c)
			cut.Values = slices.Clone(c.Values)
			for i, color := range cut.Values {
				top := float64(ch.Max())
				cut.Values[i][ch.Component] = math.Float32bits(float32(math.Trunc(float64(color.Floats()[ch.Component])*top) / top))
			}
			c.Outcome = run(t, &cut, sampler.Arithmetic{}, formats.Arithmetic{}).Outcome
			if specified(c) && !slices.Contains(storedByNoRule, c.Image.Format.Type) && !isGray(c.Image.Format.Order) {
				expect(t, c, judge.Violation)
			} else if r := judged(t, c, judge.Default()); !r.Verdict.Fails() {
				t.Errorf("%s, %v: %s", c.ID, c.Image, r.Verdict)
			}
		}
	})
}

var (
	convertedByNoRule = []formats.ChannelType{formats.UnormShort565, formats.UnormShort555, formats.UnormInt24, formats.UnormIntA2101010}
	storedByNoRule    = []formats.ChannelType{formats.UnormInt101010A2}
)

func isGray(order formats.Order) bool {
	return order == formats.Luminance || order == formats.Intensity
}

// specified reports whether OpenCL says where the case's texels lie, and how they convert.
func specified(c *cases.Case) bool {
	f := c.Image.Format
	return !c.Image.Type.IsCube() && f.Order != formats.Rx && f.Order != formats.RGx && !slices.Contains(convertedByNoRule, f.Type)
}

func firstChannel(c *cases.Case) formats.Channel {
	codec, _ := c.Image.Format.Codec()
	return codec.Channels()[0]
}
