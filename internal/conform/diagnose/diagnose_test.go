package diagnose_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/internal/testkit/drivertest"
)

// Package seeded tests each cause on planted faults. These tests hold real drivers' faults, and the edges.

func diagnosed(t *testing.T, c *cases.Case) diagnose.Diagnosis {
	t.Helper()
	result, err := judge.Case(c, judge.Default())
	if err != nil {
		t.Fatal(err)
	}
	return diagnose.Case(c, result, judge.Default())
}

func TestPoCLsFaultsAreNamed(t *testing.T) {
	const (
		border  = "border-color: border alpha is 0 and should be 1"
		missing = "missing-channel: where the format lacks the channel, alpha is 0 and should be 1"
	)
	for name, want := range map[string]map[string]int{
		"pocl-3.1": {
			border: 54, missing: 36,
			"layer-index: the layer is scaled as if it were normalized":                 72,
			"layer-index: a layer halfway between two is rounded up, not to even":       41,
			"constant-result: every texel reads as one value, whatever the image holds": 22,
			"lost-write: the color is not stored":                                       2,
		},
		"pocl-7.1": {border: 80, missing: 72},
	} {
		got := map[string]int{}
		for _, c := range casetest.Recording(t, name) {
			d := diagnosed(t, c)
			if d.Cause != "" {
				got[string(d.Cause)+": "+d.Summary]++
			}
			// Only its integer reads lose their alpha inside the image.
			if d.Cause == diagnose.MissingChannel && !strings.Contains(c.Image.Format.Type.String(), "SIGNED") {
				t.Errorf("%s: %s: %v", name, c.ID, d)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// The layers hold 0, 1/3, 2/3 and 1.
const layered = `{"id":"a","op":"read","image":{"type":"1d_array","order":"R","channel_type":"UNORM_INT8","width":1,"array_size":4,"data":"AFWq/w=="},
	"sampler":{"normalized":false,"addressing":"CLAMP","filter":"NEAREST"},
	"coords":[[0.5,0],[0.5,3],[0.5,0.5],[0.5,2.5],[-1,0],[-1,1],[2,3]],"results":[[0,0,0,1],[1,0,0,1],`

func TestOneFaultTwoAndNone(t *testing.T) {
	const (
		even, up       = `[0,0,0,1],[0.6666667,0,0,1],`, `[0.33333334,0,0,1],[1,0,0,1],`
		opaque, hollow = `[0,0,0,1],[0,0,0,1],[0,0,0,1]]}`, `[0,0,0,0],[0,0,0,0],[0,0,0,0]]}`
	)
	for results, want := range map[string]diagnose.Diagnosis{
		even + opaque: {},
		up + opaque:   {Cause: diagnose.LayerIndex},
		even + hollow: {Cause: diagnose.BorderColor},
		up + hollow:   {Cause: diagnose.BorderColor, Mixed: true},
		`[0.123,7,0,1],[0.9,0,0,1],[5,0,0,1],[0,0,0,1],[0,0,0,1]]}`: {Cause: diagnose.Unknown},
	} {
		if got := diagnosed(t, casetest.Parse(t, layered+results)[0]); got.Cause != want.Cause || got.Mixed != want.Mixed {
			t.Errorf("%s: got %+v, want %+v", results, got, want)
		}
	}
}

func TestACodeThatComesBackUnconverted(t *testing.T) {
	const fetch = `{"id":"a","op":"read","image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":3,"data":"/8hA"},"int_coords":[[0],[1],[2]],"results":`
	// The codes are 255, 200 and 64: as numbers, and as the bits of floats.
	for _, results := range []string{`[[255,0,0,1],[200,0,0,1],[64,0,0,1]]}`, `[[3.57e-43,0,0,1],[2.8e-43,0,0,1],[9e-44,0,0,1]]}`} {
		if got := diagnosed(t, casetest.Parse(t, fetch+results)[0]); got.Cause != diagnose.ChannelType || !strings.Contains(got.Summary, "unconverted") {
			t.Errorf("%s: got %+v", results, got)
		}
	}
}

// Judging every texel again for each hypothesis would allocate some hundred times the image.
func TestALargeFillIsDiagnosedFromAnExcerpt(t *testing.T) {
	const side = 1024
	right, truncated := []byte{64, 64, 64, 255}, []byte{63, 63, 63, 255}
	for want, after := range map[diagnose.Cause][]byte{
		diagnose.Rounding: bytes.Repeat(truncated, side*side),
		diagnose.Region:   append(bytes.Repeat(right, side*side-1), 0, 0, 0, 0),
	} {
		c := casetest.Parse(t, `{"id":"a","op":"fill","image":{"type":"2d","order":"RGBA","channel_type":"UNORM_INT8","width":1024,"height":1024},
			"origin":[0,0,0],"region":[1024,1024,1],"color":[0.25,0.25,0.25,1]}`)[0]
		c.Bytes = after
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		got := diagnosed(t, c)
		runtime.ReadMemStats(&end)
		if images := int(end.TotalAlloc-start.TotalAlloc) / len(after); got.Cause != want || images > 10 {
			t.Errorf("got %+v for the memory of %d images, want %s", got, images, want)
		}
	}
}

// Reads 2 and 3 take the wrong layer, and reads 4 to 6 have the wrong border, which is the fault that is named.
func TestTheSampleShownHasTheFaultThatIsNamed(t *testing.T) {
	c := casetest.Parse(t, layered+`[0.33333334,0,0,1],[1,0,0,1],[0,0,0,0],[0,0,0,0],[0,0,0,0]]}`)[0]
	result, err := judge.Case(c, judge.Default())
	if err != nil {
		t.Fatal(err)
	}
	result = diagnosed(t, c).Focus(c, result, judge.Default())
	var shown []int
	for _, sample := range result.Failures {
		shown = append(shown, sample.Index)
	}
	if diff := cmp.Diff([]int{4, 2, 3}, shown); diff != "" {
		t.Errorf("the samples shown (-want +got):\n%s", diff)
	}
	if d := diagnosed(t, diagnose.Minimal(c, result)); d.Cause != diagnose.BorderColor || d.Mixed {
		t.Errorf("the minimal case is diagnosed as %+v", d)
	}
}

// FuzzWildOutcomes spoils the reference's outcome of a random case. Whatever comes of it, a failure must get a
// cause, and its minimal case must still fail.
func FuzzWildOutcomes(f *testing.F) {
	for seed := range uint64(200) {
		f.Add(seed, uint8(seed*seed))
	}
	reference := model.New(device.Reference())
	f.Fuzz(func(t *testing.T, seed uint64, damage uint8) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := wildCase(seed, rng)
		var err error
		c.Outcome, err = reference.Run(t.Context(), c)
		if err != nil {
			t.Skip(err)
		}
		for range 1 + damage>>(damage&7) {
			for _, b := range [][]byte{c.Bytes, c.HostBytes} {
				if len(b) > 0 {
					b[rng.IntN(len(b))] = byte(rng.Uint32())
				}
			}
			if n := len(c.Results); n > 0 {
				c.Results[rng.IntN(n)] = c.Results[rng.IntN(n)]
				c.Results[rng.IntN(n)][rng.IntN(4)] ^= 1 << rng.IntN(64)
			}
		}
		result, err := judge.Case(c, judge.Default())
		if err != nil {
			t.Skip(err)
		}
		minimal, err := judge.Case(diagnose.Minimal(c, result), judge.Default())
		if d := diagnose.Case(c, result, judge.Default()); err != nil || (d.Cause != "") != result.Verdict.Fails() || minimal.Verdict.Fails() != result.Verdict.Fails() {
			t.Errorf("%s is %s, its minimal case %s, and the diagnosis %+v; %v", c.ID, result.Verdict, minimal.Verdict, d, err)
		}
	})
}

func wildCase(seed uint64, rng *rand.Rand) *cases.Case {
	source := casetest.NewSource(seed)
	source.Wild = seed%2 == 0
	c := source.Read(1 + rng.IntN(24))
	switch maker := drivertest.NewMaker(); rng.IntN(4) {
	case 0:
		return source.Write(1 + rng.IntN(12))
	case 1:
		if c.Image.Type.IsCube() {
			break
		}
		commands := maker.Commands(c.Image)
		return commands[rng.IntN(len(commands))]
	case 2:
		if rng.IntN(2) == 0 {
			c.Sampler = nil
		}
		return maker.Fetch(c.Image, c.Sampler)
	}
	return c
}
