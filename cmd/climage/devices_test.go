package main

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/climage/climage/internal/driver/inventory"
	"github.com/climage/climage/internal/testkit/drivertest"
)

func TestDevices(t *testing.T) {
	info := drivertest.Info(t)
	climage(t, "", "devices", "--formats").expect(t, exitOK, info.Selector+"\n", info.Name, info.OpenCL.Driver, "limits", "RGBA ", " UNORM_INT8")
	climage(t, "", "devices", "--device", "opencl:no such device").expect(t, exitTrouble, "no device matches", info.Name)

	var got inventory.Inventory
	out := climage(t, "", "devices", "--device", info.Selector, "--json", "-")
	if err := json.Unmarshal([]byte(out.stdout), &got); err != nil || len(got.Devices) != 1 {
		t.Fatalf("%v in %s%s", err, out.stdout, out.stderr)
	}
	// OpenCL requires both of every device with images.
	d := got.Devices[0]
	if d.LimitsByKey["width_2d"] < 2048 || !slices.ContainsFunc(d.Formats, func(l inventory.List) bool {
		return l.Type == "2d" && l.Access == "READ_ONLY" && slices.Contains(l.Formats, "RGBA/UNORM_INT8")
	}) {
		t.Errorf("got %+v", d)
	}
}

func TestDevicesOfAMissingDriver(t *testing.T) {
	climage(t, "", "devices", "--icd", "absent.icd").expect(t, exitTrouble, "absent.icd")
	climage(t, "", "devices", "--icd", "libabsent.so.1").expect(t, exitTrouble, "libabsent.so.1")
}
