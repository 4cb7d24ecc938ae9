package judge

import (
	"math"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/sampler"
)

// farthestAdmitted moves one component of an admitted result as far as the shortcut follows.
func farthestAdmitted(s *search, i int, got formats.Color, k int, toward float32) formats.Color {
	near, far := got.Floats()[k], toward
	for range 200 {
		middle := near/2 + far/2
		got[k] = math.Float32bits(middle)
		if middle == near || middle == far {
			break
		}
		if s.plainlyAdmits(i, got) {
			near = middle
		} else {
			far = middle
		}
	}
	got[k] = math.Float32bits(near)
	return got
}

func TestTheSearchAdmitsAllThatTheShortcutDoes(t *testing.T) {
	source, admitted := casetest.NewSource(7), 0
	for round := range 1500 {
		source.Wild = round%3 == 0
		c := source.Read(8)
		c.Sampler.Filter, c.LODs, c.Gradients = sampler.Linear, nil, nil
		j, err := newReadJudge(c, Tolerances()[round%len(Tolerances())])
		if round%2 == 0 && err == nil {
			j, err = newReadJudge(c, Default())
		}
		if err != nil {
			t.Fatal(err)
		}
		s := &search{readJudge: j}
		for i := 0; i < c.Accesses() && j.hasShortcut(); i++ {
			got := j.model(i)
			if !s.plainlyAdmits(i, got) {
				continue
			}
			admitted++
			for k := range got {
				got = farthestAdmitted(s, i, got, k, float32(1-2*(i>>(k%3)&1))*math.MaxFloat32)
			}
			if v := s.verdict(i, got); !v.Passes() {
				t.Fatalf("%v, %v: the shortcut admits what is %s: %v", c.Image.Descriptor, c.Sampler, v, j.explain(i, got))
			}
		}
	}
	if admitted < 1000 {
		t.Errorf("the shortcut admitted only %d of the model's results", admitted)
	}
}
