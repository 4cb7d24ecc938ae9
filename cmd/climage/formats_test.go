package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestFormatsListsLayouts(t *testing.T) {
	got := climage(t, "", "formats", "cl_unorm_short_565", "BGRA/UNORM_INT8", "UNSIGNED_INT_RAW10").squeezed()
	got.expect(t, exitOK,
		"RGB/UNORM_SHORT_565 2 read_imagef r 15:11, g 10:5, b 4:0 (r, g, b, 1) (0, 0, 0, 1)",
		"RGBx/UNORM_SHORT_565 2",
		"BGRA/UNORM_INT8 4 read_imagef b 7:0, g 15:8, r 23:16, a 31:24 (r, g, b, a) (0, 0, 0, 0)",
		"R/UNSIGNED_INT_RAW10_EXT 5 per 4 read_imageui")
	if strings.Contains(got.stdout, "FLOAT") {
		t.Errorf("a format that was not asked for is listed: %s", got.stdout)
	}
	climage(t, "", "formats", "RGBAA").expect(t, exitTrouble, "the nearest is RGBA")
	climage(t, "", "formats", "sRGBA/FLOAT").expect(t, exitTrouble, "goes only with UNORM_INT8")
}

func TestFormatsAsJSON(t *testing.T) {
	var list struct{ Formats []formatLayout }
	if err := json.Unmarshal([]byte(climage(t, "", "formats", "--json", "-", "A/FLOAT").stdout), &list); err != nil {
		t.Fatal(err)
	}
	if len(list.Formats) != 1 || list.Formats[0].OrderNumber != 0x10B1 || strings.Join(list.Formats[0].Read, "") != "000a" {
		t.Errorf("got %+v", list.Formats)
	}
}
