package formats_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
)

func floats(r, g, b, a float32) formats.Color { return formats.FloatColor([4]float32{r, g, b, a}) }

func TestOrders(t *testing.T) {
	// The element holds 5, 6, 7, 8, as far as it reaches.
	for order, want := range map[string]struct {
		read   formats.Color
		alpha  uint32 // of the border
		stored []byte // after a write of (11, 12, 13, 14)
	}{
		"R":         {formats.Color{5, 0, 0, 1}, 1, []byte{11}},
		"A":         {formats.Color{0, 0, 0, 5}, 0, []byte{14}},
		"RG":        {formats.Color{5, 6, 0, 1}, 1, []byte{11, 12}},
		"RA":        {formats.Color{5, 0, 0, 6}, 0, []byte{11, 14}},
		"RGB":       {formats.Color{5, 6, 7, 1}, 1, []byte{11, 12, 13}},
		"RGBA":      {formats.Color{5, 6, 7, 8}, 0, []byte{11, 12, 13, 14}},
		"BGRA":      {formats.Color{7, 6, 5, 8}, 0, []byte{13, 12, 11, 14}},
		"ARGB":      {formats.Color{6, 7, 8, 5}, 0, []byte{14, 11, 12, 13}},
		"ABGR":      {formats.Color{8, 7, 6, 5}, 0, []byte{14, 13, 12, 11}},
		"INTENSITY": {formats.Color{5, 5, 5, 5}, 0, []byte{11}},
		"LUMINANCE": {formats.Color{5, 5, 5, 1}, 1, []byte{11}},
		"Rx":        {formats.Color{5, 0, 0, 1}, 0, []byte{11}},
		"RGx":       {formats.Color{5, 6, 0, 1}, 0, []byte{11, 12}},
		"RGBx":      {formats.Color{5, 6, 7, 1}, 0, []byte{11, 12, 13, 0}},
	} {
		codec := codecOf(t, order+"/UNSIGNED_INT8")
		element := []byte{5, 6, 7, 8}[:len(want.stored)]
		if got := codec.Decode(element, 0); got != want.read {
			t.Errorf("%s reads as %v, want %v", order, got, want.read)
		}
		if got := codec.Border(); got != (formats.Color{3: want.alpha}) {
			t.Errorf("%s has the border %v, want alpha %d", order, got, want.alpha)
		}
		if got := codecOf(t, order+"/HALF_FLOAT").Border(); got != floats(0, 0, 0, float32(want.alpha)) {
			t.Errorf("%s has the float border %v, want alpha %d", order, got.Floats(), want.alpha)
		}
		codec.Encode(element, 0, formats.Color{11, 12, 13, 14}, formats.Arithmetic{})
		if !bytes.Equal(element, want.stored) {
			t.Errorf("%s stores %v, want %v", order, element, want.stored)
		}
	}
}

// Each vector holds in both directions, for the last pixel of its row.
func TestVectors(t *testing.T) {
	for _, v := range []struct {
		format string
		row    []byte
		x      int
		color  formats.Color
	}{
		{"RGB/UNORM_SHORT_565", []byte{0x00, 0xF8}, 0, floats(1, 0, 0, 1)},
		{"RGBx/UNORM_SHORT_565", []byte{0, 0, 0x43, 0x08}, 1, floats(1.0/31, 2.0/63, 3.0/31, 1)},
		{"RGB/UNORM_SHORT_555", []byte{0x43, 0x04}, 0, floats(1.0/31, 2.0/31, 3.0/31, 1)},
		{"RGB/UNORM_INT_101010", []byte{0x03, 0x08, 0x10, 0x00}, 0, floats(1.0/1023, 2.0/1023, 3.0/1023, 1)},
		{"RGBA/UNORM_INT_101010_2", []byte{0x0D, 0x20, 0x40, 0x00}, 0, floats(1.0/1023, 2.0/1023, 3.0/1023, 1.0/3)},
		{"ABGR/UNORM_INT_2_101010_EXT", []byte{0x01, 0x08, 0x30, 0x80}, 0, floats(1.0/1023, 2.0/1023, 3.0/1023, 2.0/3)},
		{"DEPTH_STENCIL/UNORM_INT24", []byte{0, 0xFF, 0xFF, 0xFF}, 0, floats(1, 0, 0, 1)},
		{"DEPTH_STENCIL/UNORM_INT24", []byte{0, 0x55, 0x55, 0x55}, 0, floats(1.0/3, 0, 0, 1)},
		{"DEPTH_STENCIL/FLOAT", []byte{0, 0, 0, 0x3F, 0, 0, 0, 0}, 0, floats(0.5, 0, 0, 1)},
		{"DEPTH/UNORM_INT16", []byte{0x33, 0x33}, 0, floats(0.2, 0, 0, 1)},
		{"RG/UNSIGNED_INT10X6_EXT", []byte{0x40, 0x00, 0xC0, 0xFF}, 0, formats.Color{1, 1023, 0, 1}},
		{"RG/UNSIGNED_INT12X4_EXT", []byte{0x10, 0x00, 0xF0, 0xFF}, 0, formats.Color{1, 4095, 0, 1}},
		{"RG/UNORM_INT14X2_EXT", []byte{0x04, 0x00, 0xFC, 0xFF}, 0, floats(1.0/16383, 1, 0, 1)},
		{"R/UNSIGNED_INT_RAW10_EXT", []byte{0, 0, 0, 0, 0, 0, 0, 0xAB, 0, 0x20}, 6, formats.Color{4*0xAB + 2, 0, 0, 1}},
		{"R/UNSIGNED_INT_RAW12_EXT", []byte{0, 0, 0, 0, 0xAB, 0xC0}, 3, formats.Color{0xABC, 0, 0, 1}},
		{"R/UNSIGNED_INT_RAW12_EXT", []byte{0xAB, 0, 0x0C}, 0, formats.Color{0xABC, 0, 0, 1}},
		{"RG/SIGNED_INT32", []byte{0, 0, 0, 0x80, 0xFF, 0xFF, 0xFF, 0x7F}, 0, formats.IntColor([4]int32{math.MinInt32, math.MaxInt32, 0, 1})},
		{"R/UNSIGNED_INT32", []byte{0xFE, 0xFF, 0xFF, 0xFF}, 0, formats.Color{math.MaxUint32 - 1, 0, 0, 1}},
		{"RA/FLOAT", []byte{1, 0, 0, 0, 0, 0, 0, 0x80}, 0, formats.Color{1, 0, 0, 1 << 31}},
		{"A/FLOAT", []byte{0, 0, 0, 0x3F}, 0, floats(0, 0, 0, 0.5)},
		{"INTENSITY/HALF_FLOAT", []byte{0, 0x38}, 0, floats(0.5, 0.5, 0.5, 0.5)},
		{"LUMINANCE/FLOAT", []byte{0, 0, 0, 0x3F}, 0, floats(0.5, 0.5, 0.5, 1)},
		{"sBGRA/UNORM_INT8", []byte{255, 0, 0, 128}, 0, floats(0, 0, 1, 128.0/255)},
		{"sRGBx/UNORM_INT8", []byte{0, 255, 0, 0}, 0, floats(0, 1, 0, 1)},
	} {
		codec := codecOf(t, v.format)
		if got := codec.Decode(v.row, v.x); got != v.color {
			t.Errorf("%s: % x reads as %#x, want %#x", v.format, v.row, got, v.color)
		}
		got := make([]byte, len(v.row))
		codec.Encode(got, v.x, v.color, formats.Arithmetic{})
		if !bytes.Equal(got, v.row) {
			t.Errorf("%s: %#x is stored as % x, want % x", v.format, v.color, got, v.row)
		}
	}
}

func TestPaddingBitsAreNotRead(t *testing.T) {
	for name, padding := range map[string][]byte{
		"RGB/UNORM_SHORT_555": {0, 0x80}, "RGBx/UNORM_INT_101010": {0, 0, 0, 0xC0}, "R/UNORM_INT10X6_EXT": {0x3F, 0},
		"RGBx/UNORM_INT8": {0, 0, 0, 0x7F}, "DEPTH_STENCIL/UNORM_INT24": {0xFF, 0, 0, 0},
	} {
		if got := codecOf(t, name).Decode(padding, 0); got != floats(0, 0, 0, 1) {
			t.Errorf("%s: % x reads as %v", name, padding, got.Floats())
		}
	}
}

func TestAWriteKeepsTheStencil(t *testing.T) {
	for name, want := range map[string][]byte{
		"DEPTH_STENCIL/UNORM_INT24": {9, 0, 0, 0}, "DEPTH_STENCIL/FLOAT": {0, 0, 0, 0, 9, 9, 9, 9},
	} {
		got := bytes.Repeat([]byte{9}, len(want))
		codecOf(t, name).Encode(got, 0, formats.Color{}, formats.Arithmetic{})
		if !bytes.Equal(got, want) {
			t.Errorf("%s: got % x, want % x", name, got, want)
		}
	}
}

func TestAWriteLeavesItsNeighboursAlone(t *testing.T) {
	const width = 8
	rng := rand.New(rand.NewPCG(1, 1))
	for _, f := range formats.All() {
		codec, _ := f.Codec()
		pixels, size := codec.Group()
		row := make([]byte, width/pixels*size)
		for x := range width {
			for i := range row {
				row[i] = byte(rng.Uint32())
			}
			before := bytes.Clone(row)
			codec.Encode(row, x, formats.Color{rng.Uint32(), rng.Uint32(), rng.Uint32(), rng.Uint32()}, formats.Arithmetic{})
			for other := range width {
				if other != x && codec.Codes(row, other) != codec.Codes(before, other) {
					t.Fatalf("%v: a write of pixel %d changed pixel %d", f, x, other)
				}
			}
		}
	}
}
