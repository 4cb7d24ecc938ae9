package planar

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/simd"
	"github.com/climage/climage/internal/testkit/guard"
)

func oneOf[T any](rng *rand.Rand, values ...T) T { return values[rng.IntN(len(values))] }

// checkWrite holds a write by every set of stages to the codec. It returns the most lanes that a
// set left to that.
func checkWrite(t *testing.T, img *image.Image, level int, a *Access, arithmetic formats.Arithmetic) (left int) {
	t.Helper()
	v, imageType := img.Layout().Level(level), img.Descriptor().Type
	single := func(lane int) {
		var c [3]int
		for k := range imageType.Coords() {
			c[k] = int(int32(a.Coords[k][lane]))
		}
		if p := imageType.Point(c); v.Contains(p) {
			color := formats.Color{a.Color[0][lane], a.Color[1][lane], a.Color[2][lane], a.Color[3][lane]}
			img.Layout().Codec().Encode(img.Bytes()[v.Row(p.Y, p.Z):], p.X, color, arithmetic)
		}
	}
	before := bytes.Repeat([]byte{0xA5}, len(img.Bytes()))
	copy(img.Bytes(), before)
	for lane := range a.N {
		if a.Active == nil || a.Active[lane/64]>>(lane%64)&1 != 0 {
			single(lane)
		}
	}
	want := bytes.Clone(img.Bytes())
	for _, stages := range All() {
		copy(img.Bytes(), before)
		singly := 0
		fault := guard.Catch(func() {
			NewWriter(stages, img, level, arithmetic).Write(a, func(lane int) {
				singly++
				single(lane)
			})
		})
		if fault != nil {
			t.Fatalf("%v by %v: %v", img, stages, fault)
		}
		for i, b := range img.Bytes() {
			if b != want[i] {
				t.Fatalf("%d lanes to level %d of %v, %+v, by %v: byte %d is %#x, want %#x", a.N, level, img, arithmetic, stages, i, b, want[i])
			}
		}
		left = max(left, singly)
	}
	return left
}

// anyWrite returns lanes that walk along rows, or jump about and often meet.
func anyWrite(rng *rand.Rand, n, width int) *Access {
	a, walks, strays := &Access{N: n}, rng.IntN(2) == 0, rng.IntN(2) == 0
	for lane := range n {
		c := [3]int{rng.IntN(width), rng.IntN(2), rng.IntN(2)}
		if walks {
			c = [3]int{lane % width, lane / width % 2, 0}
		}
		if strays && rng.IntN(12) == 0 {
			c[rng.IntN(3)] = oneOf(rng, -1, width, math.MinInt32, math.MaxInt32)
		}
		for k := range c {
			a.Coords[k] = append(a.Coords[k], uint32(c[k]))
		}
		for i := range a.Color {
			a.Color[i] = append(a.Color[i], oneOf(rng, rng.Uint32(), math.Float32bits(3*rng.Float32()-1.5), uint32(rng.IntN(600)-300)))
		}
	}
	for i := 0; i < n && strays; i += 64 {
		a.Active = append(a.Active, oneOf(rng, 0, math.MaxUint64, rng.Uint64()))
	}
	return a
}

func TestWritesGiveTheCodecsBytesWithinGuardPages(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(8, 1)), guard.New(t, 1<<16)
	for _, f := range formats.All() {
		for range 12 {
			d := image.Descriptor{
				Type:   oneOf(rng, image.Type1D, image.Type1DArray, image.Type2D, image.Type2DArray, image.Type3D),
				Format: f, Width: oneOf(rng, 4, 20, 32), Height: 2, Depth: 2, ArraySize: 2, MipLevels: 2,
			}
			layout, err := image.NewLayout(d)
			if err != nil {
				d.MipLevels = 1 // Pixels that share bytes have no levels.
				layout, _ = image.NewLayout(d)
			}
			img, err := image.Wrap(d, guard.Slice[byte](memory, layout.ByteSize(), oneOf(rng, guard.Before, guard.After)))
			if err != nil {
				t.Fatal(err)
			}
			arithmetic := oneOf(rng, formats.Arithmetic{}, formats.Arithmetic{}, formats.H100(), formats.H100(), formats.Arithmetic{FlushFloatDenormals: true})
			checkWrite(t, img, oneOf(rng, 0, 0, 0, 1, 2), anyWrite(rng, oneOf(rng, 3, 8, 64, 77, 330), d.Width), arithmetic)
		}
	}
}

// edges returns the bits on either side of each step in a channel's codes, with both signs.
func edges(ch formats.Channel, a formats.Arithmetic) (found []uint32) {
	var between func(lo, hi uint32)
	between = func(lo, hi uint32) {
		switch {
		case ch.Encode(lo, a) == ch.Encode(hi, a):
		case hi == lo+1:
			found = append(found, lo, hi, lo|1<<31, hi|1<<31)
		default:
			between(lo, lo+(hi-lo)/2)
			between(lo+(hi-lo)/2, hi)
		}
	}
	between(0, exponentField)
	between(exponentField, math.MaxInt32)
	for len(found)%vector != 0 {
		found = append(found, exponentField+1)
	}
	return found
}

func TestTheStagesStoreEveryStepOfTheCommonFormats(t *testing.T) {
	for _, name := range []string{
		"BGRA/UNORM_INT8", "R/SNORM_INT8", "sRGBA/UNORM_INT8", "R/UNORM_INT16", "R/SNORM_INT16", "R/HALF_FLOAT", "RG/UNSIGNED_INT8", "RG/SIGNED_INT8",
	} {
		f, err := formats.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		codec, _ := f.Codec()
		for _, arithmetic := range []formats.Arithmetic{{}, formats.H100()} {
			values := edges(codec.Channels()[0], arithmetic)
			a := &Access{N: len(values), Color: [4][]uint32{values, values, values, values}}
			for x := range values {
				a.Coords[0] = append(a.Coords[0], uint32(x))
			}
			img, err := image.New(image.Descriptor{Type: image.Type1DBuffer, Format: f, Width: a.N})
			if err != nil {
				t.Fatal(err)
			}
			if left := checkWrite(t, img, 0, a, arithmetic); left > 0 {
				t.Errorf("%v, %+v: %d lanes are left to the codec", f, arithmetic, left)
			}
		}
	}
}

func TestBestIsTheAssemblyWhereThatCanRun(t *testing.T) {
	if got, want := Best().String(), simd.Best().String(); got != want {
		t.Errorf("the best stages are %s, want %s", got, want)
	}
}
