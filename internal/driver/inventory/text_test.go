package inventory

import (
	"strings"
	"testing"
)

func TestTextMergesEqualListsAndStaysText(t *testing.T) {
	few, more := []string{"R/FLOAT"}, []string{"R/FLOAT", "R/UNORM_INT8", "RG/FLOAT"}
	inv := Inventory{Devices: []Device{{Selector: "opencl:odd", Name: "odd\x1b[2J\nname", Formats: []List{
		{"1d", "READ_ONLY", few}, {"1d", "WRITE_ONLY", few},
		{"2d", "READ_ONLY", more}, {"2d", "WRITE_ONLY", few},
		{"3d", "READ_ONLY", few}, {"3d", "WRITE_ONLY", few},
	}}}}
	got := strings.Join(strings.Fields(inv.Text(true)), " ")
	for _, want := range []string{
		`device odd\x1b[2J\nname`,
		"1 for 1d, 3d: READ_ONLY, WRITE_ONLY R FLOAT 3 for 2d: READ_ONLY R FLOAT UNORM_INT8 RG FLOAT 1 for 2d: WRITE_ONLY",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}
