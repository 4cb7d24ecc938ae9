package image

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
)

// noisy returns an image full of noise, padding included.
func noisy(tb testing.TB, rng *rand.Rand, d Descriptor, padded bool) *Image {
	if padded && d.MipLevels == 0 {
		d.RowPitch = (d.Width + 4) * d.Format.ElementSize()
		d.SlicePitch = d.RowPitch * (d.Height + 1)
	}
	m, err := New(d)
	if err != nil {
		tb.Fatal(err)
	}
	for i := range m.data {
		m.data[i] = byte(rng.Uint32())
	}
	return m
}

// byTexel returns the bytes that dst would have after a call of set for each texel.
func byTexel(dst, src *Image, set func(dstRow, srcRow []byte, x int)) []byte {
	want := &Image{dst.layout, bytes.Clone(dst.data)}
	for i := range dst.layout.Levels() {
		to, from := want.level(i), src.level(i)
		size := to.Size()
		for row := range size.Y * size.Z {
			dstRow, srcRow := to.Row(row%size.Y, row/size.Y), from.Row(row%size.Y, row/size.Y)
			for x := range size.X {
				set(dstRow, srcRow, x)
			}
		}
	}
	return want.data
}

func TestTransfersMatchALoopOverTexels(t *testing.T) {
	rng, reference := rand.New(rand.NewPCG(7, 8)), formats.Arithmetic{}
	for _, names := range [][2]string{
		{"RGBA/UNORM_INT8", "RGBA/FLOAT"}, {"RGBA/FLOAT", "sBGRA/UNORM_INT8"}, {"RGB/UNORM_INT8", "DEPTH_STENCIL/UNORM_INT24"},
		{"R/HALF_FLOAT", "RGB/SNORM_INT16"}, {"R/UNSIGNED_INT16", "R/UNSIGNED_INT_RAW10_EXT"}, {"R/UNSIGNED_INT_RAW12_EXT", "RG/UNSIGNED_INT8"},
	} {
		from, _ := formats.Parse(names[0])
		to, _ := formats.Parse(names[1])
		shapes := []Descriptor{{Type: Type2DArray, Width: 12, Height: 3, ArraySize: 2}, {Type: Type3D, Width: 204, Height: 51, Depth: 7}}
		if from.Class() == formats.ClassFloat {
			shapes = append(shapes, Descriptor{Type: Type2D, Width: 37, Height: 9, MipLevels: 4})
		}
		for _, d := range shapes {
			for pitches := range 3 {
				d.Format = from
				src, twin := noisy(t, rng, d, pitches == 1), noisy(t, rng, d, pitches == 2)
				d.Format = to
				dst := noisy(t, rng, d, pitches == 2)
				reader, writer := src.layout.codec, dst.layout.codec

				want := byTexel(dst, src, func(d, s []byte, x int) { writer.Encode(d, x, reader.Decode(s, x), reference) })
				if err := Convert(dst, src); err != nil || !bytes.Equal(dst.data, want) {
					t.Errorf("converting %v to %v gives other bytes, or the error %v", src, dst, err)
				}
				color := src.At(Point{})
				want = byTexel(dst, dst, func(d, _ []byte, x int) { writer.Encode(d, x, color, reference) })
				dst.Fill(color)
				if !bytes.Equal(dst.data, want) {
					t.Errorf("filling %v gives other bytes", dst)
				}
				want = byTexel(twin, src, func(d, s []byte, x int) { reader.SetCodes(d, x, reader.Codes(s, x)) })
				if err := Copy(twin, src); err != nil || !bytes.Equal(twin.data, want) {
					t.Errorf("copying %v to %v gives other bytes, or the error %v", src, twin, err)
				}
			}
		}
	}
}
