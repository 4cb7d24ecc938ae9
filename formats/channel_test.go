package formats_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/climage/climage/formats"
)

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

// field is one channel of a real format, reached through its codec.
type field struct {
	formats.Channel
	codec *formats.Codec
}

// fields returns one channel for each pair of channel type and width, of the given encodings.
func fields(encodings ...formats.Encoding) []field {
	type kind struct {
		formats.ChannelType
		bits int
	}
	var found []field
	seen := map[kind]bool{}
	for _, f := range formats.All() {
		codec, _ := f.Codec()
		for _, ch := range codec.Channels() {
			if k := (kind{f.Type, ch.Bits}); slices.Contains(encodings, ch.Encoding) && !seen[k] {
				seen[k] = true
				found = append(found, field{ch, codec})
			}
		}
	}
	return found
}

func (f field) read(code uint32) uint32 {
	var row [16]byte
	var codes formats.Codes
	codes[f.Component] = code
	f.codec.SetCodes(row[:], 0, codes)
	return f.codec.Decode(row[:], 0)[f.Component]
}

func (f field) write(bits uint32, a formats.Arithmetic) uint32 {
	var row [16]byte
	f.codec.Encode(row[:], 0, formats.Color{bits, bits, bits, bits}, a)
	return f.codec.Codes(row[:], 0)[f.Component]
}

func (f field) readFloat(code uint32) float32 { return math.Float32frombits(f.read(code)) }

func (f field) writeFloat(v float32) uint32 {
	return f.write(math.Float32bits(v), formats.Arithmetic{})
}

// codes returns the lowest and highest number that the field holds.
func (f field) codes() (lowest, highest int64) {
	if f.Encoding == formats.EncodingSnorm || f.Encoding == formats.EncodingSigned {
		return -1 << (f.Bits - 1), 1<<(f.Bits-1) - 1
	}
	return 0, 1<<f.Bits - 1
}

func (f field) code(n int64) uint32 { return uint32(n & (1<<f.Bits - 1)) }

func TestEveryNormalizedCode(t *testing.T) {
	for _, f := range fields(formats.EncodingUnorm, formats.EncodingSnorm) {
		lowest, top := f.codes()
		// Every code up to 16 bits, and a prime stride through 24.
		for n := lowest; n <= top; n += 1 + 250*int64(f.Bits/24) {
			want, _ := big.NewRat(max(n, -top), top).Float32()
			if got := f.readFloat(f.code(n)); math.Float32bits(got) != math.Float32bits(want) {
				t.Fatalf("%v: code %d reads as %g, want %g", f.codec.Format(), n, got, want)
			}
			if got := f.writeFloat(want); got != f.code(max(n, -top)) {
				t.Fatalf("%v: %g is stored as %#x, want %d", f.codec.Format(), want, got, n)
			}
			for _, off := range []float64{-0.49, 0.49} {
				v := float32((float64(n) + off) / float64(top))
				if got := f.writeFloat(v); got != f.code(n) && f.Bits <= 16 {
					t.Fatalf("%v: %g is stored as %#x, want %d", f.codec.Format(), v, got, n)
				}
			}
		}
		for v, want := range map[float32]int64{nan: 0, inf: top, 2: top, math.MaxFloat32: top, -inf: lowest, -2: lowest} {
			if got := f.writeFloat(v); got != f.code(want) {
				t.Errorf("%v: %g is stored as %#x, want %d", f.codec.Format(), v, got, want)
			}
		}
	}
}

func TestNormalizedTiesGoToEven(t *testing.T) {
	f := field{formats.Channel{Bits: 8}, codecOf(t, "R/UNORM_INT8")}
	ties := 0
	for n := range uint32(255) {
		if v := (float32(n) + 0.5) / 255; float32(v*255) == float32(n)+0.5 {
			ties++
			if got := f.writeFloat(v); got != n+n&1 {
				t.Errorf("%g, a tie after %d, is stored as %d", v, n, got)
			}
		}
	}
	if got := f.writeFloat(0.25); got != 64 || ties < 100 {
		t.Errorf("0.25 is stored as %d, want 64; %d ties were tried", got, ties)
	}
}

func TestEveryIntegerCode(t *testing.T) {
	for _, f := range fields(formats.EncodingSigned, formats.EncodingUnsigned) {
		lowest, top := f.codes()
		for n := lowest; n <= top; n += 1 + 65536*int64(f.Bits/32) {
			if got := f.read(f.code(n)); got != uint32(n) {
				t.Fatalf("%v: code %d reads as %#x", f.codec.Format(), n, got)
			}
			if got := f.write(uint32(n), formats.Arithmetic{}); got != f.code(n) {
				t.Fatalf("%v: %d is stored as %#x", f.codec.Format(), n, got)
			}
		}
		beyond := map[int64]int64{top + 1: top, math.MaxUint32: top}
		if lowest < 0 {
			beyond = map[int64]int64{top + 1: top, math.MaxInt32: top, lowest - 1: lowest, math.MinInt32: lowest}
		}
		for n, want := range beyond {
			if got := f.write(uint32(n), formats.Arithmetic{}); got != f.code(want) && f.Bits < 32 {
				t.Errorf("%v: %d is stored as %#x, want %d", f.codec.Format(), n, got, want)
			}
		}
	}
}

// halfValue follows IEEE 754's definition of a finite, positive binary16.
func halfValue(code uint32) float32 {
	exponent, fraction := int(code>>10), float64(code&0x3FF)
	if exponent == 0 {
		return float32(math.Ldexp(fraction, -24))
	}
	return float32(math.Ldexp(1024+fraction, exponent-25))
}

func TestEveryHalfInBothRoundings(t *testing.T) {
	f := fields(formats.EncodingHalf)[0]
	for code := range uint32(0x7C00) {
		v, middle := halfValue(code), (halfValue(code)+halfValue(code+1))/2
		for _, sign := range []uint32{0, 1} {
			if got := f.read(code | sign<<15); got != math.Float32bits(v)|sign<<31 {
				t.Fatalf("%#x reads as %#x, want %g", code|sign<<15, got, v)
			}
			for _, c := range []struct{ bits, nearest uint32 }{
				{math.Float32bits(v), code},
				{math.Float32bits(middle) - 1, code},
				{math.Float32bits(middle), code + code&1},
				{math.Float32bits(middle) + 1, code + 1},
				{math.Float32bits(halfValue(code+1)) - 1, code + 1},
			} {
				nearest, cut := f.write(c.bits|sign<<31, formats.Arithmetic{}), f.write(c.bits|sign<<31, formats.Arithmetic{HalfTowardZero: true})
				if nearest != c.nearest|sign<<15 || cut != code|sign<<15 {
					t.Fatalf("%#x is stored as %#x and %#x, want ±%#x and ±%#x", c.bits|sign<<31, nearest, cut, c.nearest, code)
				}
			}
		}
	}
	for code := uint32(0x7C01); code <= 0x7FFF; code++ {
		for _, code := range []uint32{code, code | 0x8000} {
			if v := f.readFloat(code); v == v || f.writeFloat(v)&0x7FFF <= 0x7C00 {
				t.Fatalf("the NaN %#x reads as %g, which is stored as %#x", code, v, f.writeFloat(v))
			}
		}
	}
	if f.readFloat(0x7C00) != inf || f.readFloat(0xFC00) != -inf {
		t.Error("an infinity does not read as one")
	}
}

func TestStoreChoices(t *testing.T) {
	half, float := fields(formats.EncodingHalf)[0], fields(formats.EncodingFloat)[0]
	cut := formats.Arithmetic{HalfTowardZero: true}
	for _, c := range []struct {
		f    field
		a    formats.Arithmetic
		v    float32
		want uint32
	}{
		{half, formats.Arithmetic{}, 0.3, 0x34CD}, {half, cut, 0.3, 0x34CC},
		{half, formats.Arithmetic{}, 1e9, 0x7C00}, {half, cut, 1e9, 0x7BFF}, {half, cut, -inf, 0xFC00},
		{half, formats.Arithmetic{}, 0x1p-20, 0x0010}, {half, formats.Arithmetic{FlushHalfDenormals: true}, -0x1p-20, 0x8000},
		{half, formats.Arithmetic{FlushHalfDenormals: true}, 0x1p-14, 0x0400},
		{float, formats.Arithmetic{}, 0x1p-149, 1}, {float, formats.Arithmetic{FlushFloatDenormals: true}, 0x1p-127, 0},
		{float, formats.Arithmetic{FlushFloatDenormals: true}, 0x1p-126, 0x00800000},
	} {
		if got := c.f.write(math.Float32bits(c.v), c.a); got != c.want {
			t.Errorf("%v with %+v: %g is stored as %#x, want %#x", c.f.codec.Format(), c.a, c.v, got, c.want)
		}
	}
	// The payload lies in bits that a half drops.
	if got := half.write(0x7F800001, cut); got&0x7FFF <= 0x7C00 {
		t.Errorf("a NaN is stored as %#x", got)
	}
}

// compareSRGB tells whether y lies below, at or above the linear value of code/510, in exact
// arithmetic: y = b^2.4 when y^5 = b^12.
func compareSRGB(y float64, halfCodes int64) int {
	x, linear := big.NewRat(halfCodes, 510), new(big.Rat).SetFloat64(y)
	if x.Cmp(big.NewRat(4045, 100000)) <= 0 {
		return linear.Cmp(x.Quo(x, big.NewRat(1292, 100)))
	}
	power := func(r *big.Rat, n int64) *big.Rat {
		return new(big.Rat).SetFrac(new(big.Int).Exp(r.Num(), big.NewInt(n), nil), new(big.Int).Exp(r.Denom(), big.NewInt(n), nil))
	}
	base := x.Quo(x.Add(x, big.NewRat(55, 1000)), big.NewRat(1055, 1000))
	return power(linear, 5).Cmp(power(base, 12))
}

func TestEverySRGBCode(t *testing.T) {
	f := fields(formats.EncodingSRGB)[0]
	for code := range uint32(256) {
		v := f.readFloat(code)
		below, above := float64(math.Nextafter32(v, -1)), float64(math.Nextafter32(v, 2))
		if compareSRGB((below+float64(v))/2, 2*int64(code)) > 0 || compareSRGB((above+float64(v))/2, 2*int64(code)) < 0 {
			t.Errorf("code %d reads as %g, which is not the nearest float32", code, v)
		}
		if got := f.writeFloat(v); got != code {
			t.Errorf("%g is stored as %d, want %d", v, got, code)
		}
		if code == 255 {
			break
		}
		// Positive floats sort as their bits do, so this finds the first one of the next code.
		lo, hi := math.Float32bits(v), math.Float32bits(f.readFloat(code+1))
		for hi-lo > 1 {
			if mid := lo + (hi-lo)/2; compareSRGB(float64(math.Float32frombits(mid)), 2*int64(code)+1) < 0 {
				lo = mid
			} else {
				hi = mid
			}
		}
		if last, first := f.write(lo, formats.Arithmetic{}), f.write(hi, formats.Arithmetic{}); last != code || first != code+1 {
			t.Errorf("the floats around the step after %d are stored as %d and %d", code, last, first)
		}
	}
	for v, want := range map[float32]uint32{nan: 0, -1: 0, -inf: 0, 0.5: 188, 2: 255, inf: 255} {
		if got := f.writeFloat(v); got != want {
			t.Errorf("%g is stored as %d, want %d", v, got, want)
		}
	}
}
