package texeldiff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
	"github.com/climage/climage/sampler"
)

type painter = func(image.Point) [4]float32

func waves(p image.Point) [4]float32 {
	wave := func(x, y, phase float64) float32 {
		return float32(0.5 + 0.25*math.Sin(x*float64(p.X)+y*float64(p.Y)+phase) + 0.2*math.Sin(0.01*float64(p.X*p.Y)+0.7*float64(p.Z)+phase))
	}
	return [4]float32{wave(0.3, 0.1, 0), wave(-0.1, 0.4, 1), wave(0.2, -0.25, 2), wave(0.05, 0.1, 3)}
}

func noise(p image.Point) [4]float32 {
	random := rand.New(rand.NewPCG(uint64(p.X)<<32|uint64(uint32(p.Y)), uint64(p.Z)))
	return [4]float32{random.Float32(), random.Float32(), random.Float32(), random.Float32()}
}

func ramp(p image.Point) [4]float32 { return [4]float32{float32(p.X) / 64, float32(p.Y) / 64, 0.5, 1} }

// suspects returns them as "name: text" lines.
func suspects(t *testing.T, want, got *image.Image) string {
	t.Helper()
	var lines []string
	for _, s := range compared(t, want, got, Tolerance{}).Suspects {
		lines = append(lines, s.Name+": "+s.Text)
	}
	return strings.Join(lines, "\n")
}

func encodeSRGB(v float32) float32 {
	if v < 0.0031308 {
		return 12.92 * v
	}
	return float32(1.055*math.Pow(float64(v), 1/2.4) - 0.055)
}

func TestEachFaultIsNamedAlone(t *testing.T) {
	for i, c := range []struct {
		source painter
		d      image.Descriptor
	}{
		{waves, imagetest.Flat(t, "RGBA/UNORM_INT8", 8, 8)},
		{noise, imagetest.Flat(t, "RGBA/FLOAT", 8, 8)},
		{noise, imagetest.Flat(t, "RGBA/UNORM_INT8", 37, 23)},
		{waves, imagetest.Flat(t, "RGBA/FLOAT", 70, 50)},
	} {
		want := imagetest.Paint(t, c.d, c.source)
		for phrase, fault := range faults(want) {
			got := suspects(t, want, imagetest.Paint(t, c.d, fault))
			if !strings.HasPrefix(got, phrase) || strings.Contains(got, "\n") || phrase == "" && got != "" {
				t.Errorf("image %d: want %q, got %q", i, phrase, got)
			}
		}
	}
}

func faults(want *image.Image) map[string]painter {
	size := want.Size()
	at := func(x, y int) [4]float32 {
		return want.At(image.Point{X: min(max(x, 0), size.X-1), Y: min(max(y, 0), size.Y-1)}).Floats()
	}
	recolor := func(f func(r, g, b, a float32) [4]float32) painter {
		return func(p image.Point) [4]float32 { c := at(p.X, p.Y); return f(c[0], c[1], c[2], c[3]) }
	}
	linear, _ := sampler.Bind(want, sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Linear})
	return map[string]painter{
		"channel-order: channels are swapped: got's rgba are want's bgra": recolor(func(r, g, b, a float32) [4]float32 { return [4]float32{b, g, r, a} }),
		"srgb: got is want encoded":                                       recolor(func(r, g, b, a float32) [4]float32 { return [4]float32{encodeSRGB(r), encodeSRGB(g), encodeSRGB(b), a} }),
		"premultiplied: got's":                                            recolor(func(r, g, b, a float32) [4]float32 { return [4]float32{r * a, g * a, b * a, a} }),
		"missing-channel: all over got, a is 1":                           recolor(func(r, g, b, _ float32) [4]float32 { return [4]float32{r, g, b, 1} }),
		"scale: got is scaled or offset: g is 0.":                         recolor(func(r, g, b, a float32) [4]float32 { return [4]float32{r, g / 2, b, a} }),
		"flip: got is want flipped vertically":                            func(p image.Point) [4]float32 { return at(p.X, size.Y-1-p.Y) },
		"flip: got is want flipped horizontally":                          func(p image.Point) [4]float32 { return at(size.X-1-p.X, p.Y) },
		"shift: got is want shifted by (1, 0) texels":                     func(p image.Point) [4]float32 { return at(p.X-1, p.Y) },
		"shift: got is want shifted by (-2, 1)":                           func(p image.Point) [4]float32 { return at(p.X+2, p.Y-1) },
		"half-texel-shift: got is want shifted by about (0.5, 0.5)": func(p image.Point) [4]float32 {
			return linear.Read(sampler.Coord{float32(p.X), float32(p.Y)}).Floats()
		},
		"half-texel-shift: got is want shifted by about (0, -0.25)": func(p image.Point) [4]float32 {
			return linear.Read(sampler.Coord{float32(p.X) + 0.5, float32(p.Y) + 0.75}).Floats()
		},
		fmt.Sprintf("pitch: got holds want's rows %d bytes", (size.X+3)*want.Format().ElementSize()): func(p image.Point) [4]float32 {
			if i := p.Y*size.X + p.X; i%(size.X+3) < size.X {
				return at(i%(size.X+3), i/(size.X+3))
			}
			return [4]float32{}
		},
		"border: only the border differs, 1 texel deep": func(p image.Point) [4]float32 {
			if p.X == 0 || p.Y == 0 || p.X == size.X-1 || p.Y == size.Y-1 {
				return [4]float32{}
			}
			return at(p.X, p.Y)
		},
		"": func(p image.Point) [4]float32 { p.Z = 9; return noise(p) },
	}
}

func TestNoSuspectForOtherDifferences(t *testing.T) {
	d := imagetest.Flat(t, "RGBA/UNORM_INT8", 64, 64)
	flat := func(image.Point) [4]float32 { return [4]float32{0.5, 0.5, 0.5, 1} }
	spoil := func(source painter, where func(image.Point) bool) painter {
		return func(p image.Point) [4]float32 {
			if where(p) {
				return noise(image.Point{X: p.X, Y: p.Y, Z: 7})
			}
			return source(p)
		}
	}
	blur := func(source painter) painter {
		return func(p image.Point) (sum [4]float32) {
			for _, tap := range neighborsInSlice {
				for i, v := range source(plus(p, tap)) {
					sum[i] += v / 8
				}
			}
			return sum
		}
	}
	pairs := [][2]painter{{noise, blur(noise)}, {waves, blur(waves)}}
	for _, source := range []painter{flat, ramp, waves, noise} {
		for _, where := range []func(image.Point) bool{
			func(p image.Point) bool { return p.X == 20 && p.Y == 30 },
			func(p image.Point) bool { return p.X == 0 && p.Y == 30 },
			func(p image.Point) bool { return p.X/8 == 2 && p.Y/8 == 3 },
			func(p image.Point) bool { return p.Y >= 32 },
		} {
			pairs = append(pairs, [2]painter{source, spoil(source, where)}, [2]painter{spoil(source, where), source})
		}
	}
	for i, pair := range pairs {
		if got := suspects(t, imagetest.Paint(t, d, pair[0]), imagetest.Paint(t, d, pair[1])); got != "" {
			t.Errorf("pair %d: %s", i, got)
		}
	}
}

// A resize that leaves out its half texel, on the output's side or the source's.
func TestHalfTexelInAResize(t *testing.T) {
	for name, source := range map[string]painter{"waves": waves, "noise": noise, "ramp": ramp} {
		texture, _ := sampler.Bind(imagetest.Paint(t, imagetest.Flat(t, "RGBA/UNORM_INT8", 64, 64), source),
			sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Linear})
		for _, width := range []int{32, 48, 100, 128} {
			resize := func(before, after float32) *image.Image {
				return imagetest.Paint(t, imagetest.Flat(t, "RGBA/FLOAT", width, width), func(p image.Point) [4]float32 {
					scale := 64 / float32(width)
					return texture.Read(sampler.Coord{(float32(p.X)+before)*scale + after, (float32(p.Y)+before)*scale + after}).Floats()
				})
			}
			bugs := []*image.Image{resize(0, 0), resize(0.5, -0.5)}
			if name == "noise" && width == 32 {
				bugs = bugs[:1] // The other reads single texels, of which averages of noise tell nothing.
			}
			for i, bug := range bugs {
				if got := suspects(t, resize(0.5, 0), bug); !strings.Contains(got, "half") {
					t.Errorf("%s to %d, bug %d: %q", name, width, i, got)
				}
			}
		}
	}
}

func TestSuspectsInBytes(t *testing.T) {
	d := image.Descriptor{Type: image.Type3D, Format: imagetest.Format(t, "RGBA/FLOAT"), Width: 9, Height: 6, Depth: 5}
	want := imagetest.Paint(t, d, waves)
	swapped, truncated, padded := want.Clone(), want.Clone(), d
	for word := range slices.Chunk(swapped.Bytes(), 4) {
		slices.Reverse(word)
	}
	for word := range slices.Chunk(truncated.Bytes(), 4) {
		word[0] &^= 1
	}
	padded.SlicePitch = 8 * 9 * 16
	coarse := d
	coarse.Format.Type = formats.UnormInt8
	for phrase, got := range map[string]*image.Image{
		"byte-order":                                    swapped,
		"a few ulps, and got is always the lo":          truncated,
		"rounding: no value is off by more than 1 code": imagetest.Paint(t, coarse, waves),
		"slices 1152 bytes apart":                       imagetest.Wrap(t, d, imagetest.Paint(t, padded, waves).Bytes()...),
		"slices in reverse":                             imagetest.Paint(t, d, func(p image.Point) [4]float32 { p.Z = 4 - p.Z; return waves(p) }),
		"shifted by (0, 0, 1)":                          imagetest.Paint(t, d, func(p image.Point) [4]float32 { p.Z--; return waves(p) }),
	} {
		if found := suspects(t, want, got); !strings.Contains(found, phrase) || strings.Contains(found, "\n") {
			t.Errorf("want %q, got %q", phrase, found)
		}
	}
}

// FuzzCompare holds the verdict to a plain loop, and runs everything that follows a mismatch on odd shapes and values.
func FuzzCompare(f *testing.F) {
	for i := range 40 {
		f.Add(uint16(i*37), uint16(i*37+i%2), uint8(i), uint8(i*7), uint8(i*3), []byte{0xFF, 0x7F, byte(i), 0x80, 0})
	}
	all := formats.All()
	f.Fuzz(func(t *testing.T, formatA, formatB uint16, shape, width, height uint8, data []byte) {
		d := image.Descriptor{Type: image.Types()[shape%8], Width: int(width%12) + 1, Height: int(height%12) + 1, Depth: int(shape>>6) + 1, ArraySize: int(shape>>6) + 1}
		var images [2]*image.Image
		for i, format := range []uint16{formatA, formatB} {
			d.Format = all[int(format)%len(all)]
			img, err := image.New(d)
			if err != nil || len(data) == 0 {
				return
			}
			for j := range img.Bytes() {
				img.Bytes()[j] = data[(j+i*j/7)%len(data)]
			}
			images[i] = img
		}
		c := compared(t, images[0], images[1], Tolerance{})
		var differing int64
		imagetest.Each(images[0], func(p image.Point) {
			a, b := Values(images[0].Format(), images[0].At(p)), Values(images[1].Format(), images[1].At(p))
			if !slices.EqualFunc(a[:], b[:], func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }) {
				differing++
			}
		})
		if c.Mismatch == "" && c.Beyond != differing {
			t.Errorf("%d texels differ, not %d", differing, c.Beyond)
		}
		if c.Details() != "" && c.HeatMap() != nil {
			c.View(c.Slices()[0], 2, c.Scales())
		}
	})
}

func TestSwappedAxesOfAVolume(t *testing.T) {
	d := imagetest.Flat(t, "RGBA/UNORM_INT16", 9, 9)
	d.Type, d.Depth = image.Type3D, 9
	for axes, swap := range map[string]painter{
		"x and z": func(p image.Point) [4]float32 { return waves(image.Point{X: p.Z, Y: p.Y, Z: p.X}) },
		"y and z": func(p image.Point) [4]float32 { return waves(image.Point{X: p.X, Y: p.Z, Z: p.Y}) },
	} {
		if got := suspects(t, imagetest.Paint(t, d, waves), imagetest.Paint(t, d, swap)); got != "flip: got is want transposed, with "+axes+" swapped" {
			t.Errorf("%s: got %q", axes, got)
		}
	}
}

func TestNearlyConstantImagesGetNoFalseSuspect(t *testing.T) {
	d := imagetest.Flat(t, "R/FLOAT", 16, 16)
	for name, pair := range map[string][2]painter{
		"scale": {waves, func(p image.Point) [4]float32 { return [4]float32{0.7 + noise(p)[0]/100} }},
		"byte-order": {
			func(image.Point) [4]float32 { return [4]float32{} },
			func(p image.Point) [4]float32 { return [4]float32{float32(p.X / 15)} },
		},
	} {
		if got := suspects(t, imagetest.Paint(t, d, pair[0]), imagetest.Paint(t, d, pair[1])); strings.Contains(got, name) {
			t.Error(got)
		}
	}
	faint := func(p image.Point) [4]float32 { return [4]float32{waves(p)[0] / 255} }
	if got := suspects(t, imagetest.Paint(t, d, waves), imagetest.Paint(t, d, faint)); !strings.Contains(got, "0.00392·want") {
		t.Errorf("a gain of 1/255: got %q", got)
	}
}
