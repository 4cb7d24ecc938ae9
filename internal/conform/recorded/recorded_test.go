package recorded

import (
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/suite"
)

func TestTheRecordingIsTheSuitesOwn(t *testing.T) {
	plan, err := suite.New(model.New(device.H100()).Device(), suite.Options{Seed: suite.DefaultSeed})
	if err != nil {
		t.Fatal(err)
	}
	specs := map[string]suite.Spec{}
	for _, spec := range plan.Specs {
		specs[spec.ID] = spec
	}
	r, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	n := 0
	for c, err := range r.All() {
		if err != nil {
			t.Fatal(err)
		}
		spec, ok := specs[c.ID]
		n++
		if !ok {
			t.Errorf("the suite has no case %s", c.ID)
			continue
		}
		c.Outcome = cases.Outcome{}
		recorded, _ := c.MarshalJSON()
		if generated, _ := spec.Case().MarshalJSON(); string(generated) != string(recorded) {
			t.Errorf("the suite makes\n%.300s\nand the recording holds\n%.300s", generated, recorded)
		}
	}
	if n < 500 || len(recording) > 1_000_000 {
		t.Errorf("%d cases in %d bytes", n, len(recording))
	}
}
