package formats_test

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
)

func mustParse(t testing.TB, name string) formats.Format {
	t.Helper()
	f, err := formats.Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func codecOf(t testing.TB, name string) *formats.Codec {
	t.Helper()
	codec, err := mustParse(t, name).Codec()
	if err != nil {
		t.Fatal(err)
	}
	return codec
}

// The names run in the order of their numbers in cl.h and cl_ext.h.
func TestEnumsCarryOpenCLsNumbers(t *testing.T) {
	orders := "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR"
	for i, name := range strings.Fields(orders) {
		want := formats.Order(0x10B0 + i)
		if got, err := formats.ParseOrder("cl_" + strings.ToLower(name)); got != want || err != nil || want.String() != name {
			t.Errorf("%s parses as %#x (%v), and %#x prints as %v", name, uint32(got), err, uint32(want), want)
		}
	}
	types := `SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010
		SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24
		UNORM_INT_101010_2 UNORM_INT10X6_EXT reserved UNSIGNED_INT_RAW10_EXT UNSIGNED_INT_RAW12_EXT UNORM_INT_2_101010_EXT
		UNSIGNED_INT10X6_EXT UNSIGNED_INT12X4_EXT UNSIGNED_INT14X2_EXT UNORM_INT12X4_EXT UNORM_INT14X2_EXT`
	for i, name := range strings.Fields(types) {
		want := formats.ChannelType(0x10D0 + i)
		if got, err := formats.ParseChannelType("CL_" + name); name != "reserved" && (got != want || err != nil || want.String() != name) {
			t.Errorf("%s parses as %#x (%v), and %#x prints as %v", name, uint32(got), err, uint32(want), want)
		}
	}
	if got := (formats.Format{Order: 0x4076, Type: 0x10E2}).String(); got != "invalid channel order 0x4076/invalid channel type 0x10E2" {
		t.Errorf("an unknown format prints as %q", got)
	}
	if got := mustParse(t, "4277/0x10DE"); got != (formats.Format{Order: formats.RGBA, Type: formats.Float}) {
		t.Errorf("numbers parse as %v", got)
	}
}

func TestFormatHasTheLayoutOfCLImageFormat(t *testing.T) {
	f := formats.Format{Order: formats.BGRA, Type: formats.UnormInt8}
	if got := *(*[2]uint32)(unsafe.Pointer(&f)); unsafe.Sizeof(f) != 8 || got != [2]uint32{0x10B6, 0x10D2} {
		t.Errorf("%d bytes that hold %#x", unsafe.Sizeof(f), got)
	}
}

func TestLegalPairs(t *testing.T) {
	// Plain types in 14 orders; three packed types in 2; two 10-10-10-2 types; six padded types
	// in 3; two RAW types; two each for DEPTH and DEPTH_STENCIL; four sRGB orders.
	if got, want := len(formats.All()), 12*14+3*2+2+6*3+2+2+2+4; got != want {
		t.Errorf("%d legal formats, want %d", got, want)
	}
	for name, want := range map[string]clerr.Code{
		"RGBA/UNORM_SHORT_565":        clerr.InvalidImageFormatDescriptor,
		"RGB/UNORM_INT_101010_2":      clerr.InvalidImageFormatDescriptor,
		"RGBA/UNORM_INT_2_101010_EXT": clerr.InvalidImageFormatDescriptor,
		"RG/UNSIGNED_INT_RAW10_EXT":   clerr.InvalidImageFormatDescriptor,
		"BGRA/UNORM_INT10X6_EXT":      clerr.InvalidImageFormatDescriptor,
		"R/UNORM_INT24":               clerr.InvalidImageFormatDescriptor,
		"DEPTH_STENCIL/UNORM_INT16":   clerr.InvalidImageFormatDescriptor,
		"DEPTH/UNORM_INT8":            clerr.ImageFormatNotSupported,
		"sRGBA/FLOAT":                 clerr.ImageFormatNotSupported,
	} {
		if f, err := formats.Parse(name); !errors.Is(err, want) || f.ElementSize() != 0 {
			t.Errorf("%s: got %v and size %d, want %v", name, err, f.ElementSize(), want)
		}
	}
}

func TestElementSizes(t *testing.T) {
	for name, want := range map[string]int{
		"R/UNORM_INT8": 1, "RA/HALF_FLOAT": 4, "RGB/UNORM_INT8": 3, "RGB/FLOAT": 12, "RGBA/FLOAT": 16,
		"Rx/FLOAT": 4, "RGx/UNORM_INT16": 4, "RGBx/UNORM_INT8": 4, "sRGB/UNORM_INT8": 3, "sRGBx/UNORM_INT8": 4,
		"RGBx/UNORM_SHORT_565": 2, "RGB/UNORM_SHORT_555": 2, "RGBx/UNORM_INT_101010": 4, "ABGR/UNORM_INT_2_101010_EXT": 4,
		"DEPTH/UNORM_INT16": 2, "DEPTH_STENCIL/UNORM_INT24": 4, "DEPTH_STENCIL/FLOAT": 8, "INTENSITY/SNORM_INT16": 2,
		"RGBA/UNORM_INT10X6_EXT": 8, "R/UNSIGNED_INT_RAW10_EXT": 2, "R/UNSIGNED_INT_RAW12_EXT": 2,
	} {
		if got := mustParse(t, name).ElementSize(); got != want {
			t.Errorf("%s takes %d bytes, want %d", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"RGBA/FLOAT", "cl_srgba/CL_UNORM_INT8", "0x10B0/4306", "R/", "/", "R/UNORM_INT10X6"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if format, err := formats.Parse(s); err == nil && mustParse(t, format.String()) != format {
			t.Errorf("%q parses as %v, which does not parse back", s, format)
		}
	})
}
