package simd

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/testkit/guard"
)

func codecOf(tb testing.TB, f formats.Format) *formats.Codec {
	codec, err := f.Codec()
	if err != nil {
		tb.Fatal(err)
	}
	return codec
}

func rowBytes(codec *formats.Codec, n int) int {
	group, size := codec.Group()
	return (n + group - 1) / group * size
}

// fenced puts a conversion's two rows each against a guard page.
type fenced struct{ dst, src guard.Arena }

func newFenced(tb testing.TB) fenced { return fenced{guard.New(tb, 1<<22), guard.New(tb, 1<<22)} }

// check holds the conversion of n pixels by every set of stages to the codecs.
func (f fenced) check(tb testing.TB, to, from *formats.Codec, row []byte, n int, side guard.Side) {
	src, got := guard.Slice[byte](f.src, rowBytes(from, n), side), guard.Slice[byte](f.dst, rowBytes(to, n), side)
	copy(src, row[:len(src)])
	before := bytes.Repeat([]byte{0xA5}, len(got))
	want := bytes.Clone(before)
	for x := range n {
		to.Encode(want, x, from.Decode(src, x), formats.Arithmetic{})
	}
	for _, stages := range All() {
		copy(got, before)
		if fault := guard.Catch(func() { NewConverter(stages, to, from, n%2*bypassBytes).Convert(got, src, n) }); fault != nil {
			tb.Fatalf("%d pixels of %v to %v by %v: %v", n, from.Format(), to.Format(), stages, fault)
		}
		if bytes.Equal(got, want) {
			continue
		}
		for x := range n {
			if to.Codes(got, x) != to.Codes(want, x) {
				tb.Fatalf("%v to %v by %v: pixel %d of %d, %#x, gives %#x, want %#x",
					from.Format(), to.Format(), stages, x, n, from.Decode(src, x), to.Codes(got, x), to.Codes(want, x))
			}
		}
		tb.Fatalf("%v to %v by %v: the padding differs", from.Format(), to.Format(), stages)
	}
}

// widest returns the format that holds a whole color of a class.
func widest(class formats.Class) formats.Format {
	types := [...]formats.ChannelType{formats.ClassFloat: formats.Float, formats.ClassInt: formats.SignedInt32, formats.ClassUint: formats.UnsignedInt32}
	return formats.Format{Order: formats.RGBA, Type: types[class]}
}

func anyOfClass(rng *rand.Rand, all []formats.Format, class formats.Class) formats.Format {
	for {
		if f := all[rng.IntN(len(all))]; f.Class() == class {
			return f
		}
	}
}

// noise returns words among which are floats between −1 and 1, and small integers.
func noise(rng *rand.Rand, size int) (b []byte) {
	for len(b) < size {
		words := [...]uint32{rng.Uint32(), math.Float32bits(2*rng.Float32() - 1), uint32(rng.IntN(600) - 300)}
		b = binary.LittleEndian.AppendUint32(b, words[rng.IntN(len(words))])
	}
	return b
}

func TestConversionGivesTheCodecsBitsWithinGuardPages(t *testing.T) {
	rng, all, memory := rand.New(rand.NewPCG(7, 7)), formats.All(), newFenced(t)
	for _, f := range all {
		for i := range 12 {
			pair := [2]formats.Format{f, anyOfClass(rng, all, f.Class())}
			if i < 2 {
				pair[1] = widest(f.Class())
			}
			n := []int{0, 3, 8, 64, 77, 128, 136, 301}[rng.IntN(8)]
			memory.check(t, codecOf(t, pair[i%2]), codecOf(t, pair[1-i%2]), noise(rng, 16*n), n, rng.IntN(2) == 0)
		}
	}
}

// kindFormats returns a format for each way to decode.
func kindFormats(t *testing.T) (list []formats.Format) {
	seen := map[formats.Channel]bool{}
	for _, f := range formats.All() {
		codec := codecOf(t, f)
		ch := codec.Channels()[0]
		if key := (formats.Channel{Encoding: ch.Encoding, Bits: ch.Bits, Offset: ch.Offset % ch.Bits}); describe(codec).kind != other && !seen[key] {
			seen[key], list = true, append(list, f)
		}
	}
	return list
}

func TestEveryCodeDecodesAsTheCodecDoes(t *testing.T) {
	memory := newFenced(t)
	var codes []byte
	for code := range 1 << 16 {
		codes = binary.LittleEndian.AppendUint16(codes, uint16(code))
	}
	for _, f := range kindFormats(t) {
		memory.check(t, codecOf(t, widest(f.Class())), codecOf(t, f), codes, len(codes)/f.ElementSize(), guard.After)
	}
}

func TestFloatsAtEveryThresholdEncodeAsTheCodecDoes(t *testing.T) {
	memory, from := newFenced(t), codecOf(t, formats.Format{Order: formats.RGBA, Type: formats.Float})
	for _, name := range []string{"RGBA/UNORM_INT8", "RGBA/SNORM_INT8", "sRGBA/UNORM_INT8", "RGBA/UNORM_INT16", "RGBA/SNORM_INT16", "RGBA/HALF_FLOAT"} {
		f, err := formats.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		to := codecOf(t, f)
		var row []byte
		for _, bits := range thresholds(to.Channels()[0]) {
			for _, v := range []uint32{bits - 1, bits, bits | 1<<31, bits - 1 | 1<<31} {
				row = binary.LittleEndian.AppendUint32(row, v)
			}
		}
		// The second pass brings each value to another lane, since sRGB's fourth is linear.
		memory.check(t, to, from, row, len(row)/16, guard.After)
		memory.check(t, to, from, row[4:], len(row)/16-1, guard.After)
	}
}

// thresholds returns the bits of each positive float or NaN that stores another code than the one before.
func thresholds(ch formats.Channel) (found []uint32) {
	var between func(lo, hi uint32)
	between = func(lo, hi uint32) {
		switch {
		case ch.Encode(lo, formats.Arithmetic{}) == ch.Encode(hi, formats.Arithmetic{}):
		case hi == lo+1:
			found = append(found, hi)
		default:
			between(lo, lo+(hi-lo)/2)
			between(lo+(hi-lo)/2, hi)
		}
	}
	const infinity = 0x7F800000
	between(0, infinity)
	return append(found, 1, infinity, infinity+1, infinity+1<<13, infinity+1<<22, math.MaxInt32, 1, 1, 1, 1, 1, 1, 1, 1)
}

func FuzzConvert(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(seed, noise(rand.New(rand.NewPCG(seed, 1)), 300))
	}
	all, memory := formats.All(), newFenced(f)
	f.Fuzz(func(t *testing.T, seed uint64, row []byte) {
		rng := rand.New(rand.NewPCG(seed, 0))
		from := all[rng.IntN(len(all))]
		n := min(len(row)/from.ElementSize(), 4096) &^ 3
		memory.check(t, codecOf(t, anyOfClass(rng, all, from.Class())), codecOf(t, from), row, n, rng.IntN(2) == 0)
	})
}

func TestCommonFormatsAreNotLeftToTheCodec(t *testing.T) {
	for name, want := range map[string]kind{
		"R/UNORM_INT8": unorm8, "BGRA/UNORM_INT8": unorm8, "RG/SNORM_INT8": snorm8, "sBGRA/UNORM_INT8": srgb8,
		"DEPTH/UNORM_INT16": unorm16, "RGBA/SNORM_INT16": snorm16, "RGBA/HALF_FLOAT": half, "LUMINANCE/FLOAT": words,
		"RGBA/UNSIGNED_INT8": uint8s, "R/SIGNED_INT8": int8s, "RG/UNSIGNED_INT16": uint16s, "A/SIGNED_INT16": int16s,
		"RGBA/SIGNED_INT32": words, "RGB/UNORM_SHORT_565": packed16, "RGBA/UNORM_INT_101010_2": packed32,
	} {
		f, err := formats.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(codecOf(t, f)).kind; got != want {
			t.Errorf("%v is of kind %d, want %d", f, got, want)
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	for _, pair := range [][2]string{
		{"RGBA/UNORM_INT8", "RGBA/FLOAT"}, {"RGBA/FLOAT", "RGBA/UNORM_INT8"}, {"RGBA/UNORM_INT8", "BGRA/UNORM_INT8"},
		{"RGBA/FLOAT", "RGBA/HALF_FLOAT"}, {"RGBA/FLOAT", "sRGBA/UNORM_INT8"},
	} {
		from, _ := formats.Parse(pair[0])
		to, _ := formats.Parse(pair[1])
		const n = 4096
		dst, src := make([]byte, 16*n), bytes.Repeat([]byte{0x3E}, 16*n)
		for _, stages := range All() {
			b.Run(pair[0]+" to "+pair[1]+"/"+stages.String(), func(b *testing.B) {
				c := NewConverter(stages, codecOf(b, to), codecOf(b, from), 0)
				for b.Loop() {
					c.Convert(dst, src, n)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/texel")
			})
		}
	}
}
