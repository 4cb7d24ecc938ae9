package formats

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

func TestDirectDecodesEveryCodeAsTheDefinitionDoes(t *testing.T) {
	for _, channelType := range []ChannelType{UnormInt8, SnormInt8, SignedInt8, UnsignedInt8, UnormInt16, SnormInt16, SignedInt16, UnsignedInt16, HalfFloat} {
		c := codecs[Format{R, channelType}]
		if c.direct.word == 0 {
			t.Fatalf("%v has no direct path", c.format)
		}
		for code := range 1 << (8 * c.size) {
			row := []byte{byte(code), byte(code >> 8)}
			if got, want := c.Decode(row, 0), c.decode(row, 0); got != want {
				t.Fatalf("%v: code %#x reads as %#x, want %#x", c.format, code, got, want)
			}
		}
	}
}

func TestDirectAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	component := func() uint32 {
		switch rng.IntN(4) {
		case 0:
			return rng.Uint32()
		case 1: // near a tie between two codes
			top := []float32{255, 65535}[rng.IntN(2)]
			return math.Float32bits((float32(rng.IntN(int(top)))+0.5)/top) + rng.Uint32N(3) - 1
		case 2:
			return []uint32{0, 1, 1 << 31, 0x7F800000, 0xFF800000, 0x7F800001, 0xFFC00000}[rng.IntN(7)]
		}
		return math.Float32bits(3*rng.Float32() - 1.5)
	}
	if !codecs[Format{BGRA, UnormInt8}].direct.plainWrite {
		t.Fatal("BGRA/UNORM_INT8 has no direct write")
	}
	for _, f := range All() {
		c := codecs[f]
		for range 500 {
			row := make([]byte, 4*c.size)
			for i := range row {
				row[i] = byte(rng.Uint32())
			}
			x := rng.IntN(4)
			if got, want := c.Decode(row, x), c.decode(row, x); got != want {
				t.Fatalf("%v: pixel %d of %x reads as %#x, want %#x", f, x, row, got, want)
			}
			color, want := Color{component(), component(), component(), component()}, bytes.Clone(row)
			a := Arithmetic{HalfTowardZero: rng.IntN(6) == 0, FlushHalfDenormals: rng.IntN(6) == 0, FlushFloatDenormals: rng.IntN(6) == 0}
			c.Encode(row, x, color, a)
			c.encode(want, x, color, a)
			if !bytes.Equal(row, want) {
				t.Fatalf("%v: %#x at pixel %d gives %x, want %x", f, color, x, row, want)
			}
		}
	}
}
