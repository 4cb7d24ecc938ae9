package sampler

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// bindH100 binds an image whose bytes are the given values, or zeros.
func bindH100[T uint8 | uint16 | float32](t *testing.T, d image.Descriptor, s Sampler, values ...T) *Texture {
	t.Helper()
	img, err := image.New(d)
	if err == nil {
		_, err = binary.Encode(img.Bytes(), binary.LittleEndian, values)
	}
	if err != nil {
		t.Fatal(err)
	}
	texture, err := H100().Bind(img, s)
	if err != nil {
		t.Fatal(err)
	}
	return texture
}

func redRow(channelType formats.ChannelType, width int) image.Descriptor {
	return image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.R, Type: channelType}, Width: width}
}

var edgeLinear = Sampler{Addressing: ClampToEdge, Filter: Linear}

// These values come from reports of what NVIDIA's GPUs return.
func TestH100WeightsHaveEightBits(t *testing.T) {
	normalized := edgeLinear
	normalized.Normalized = true
	ramp := bindH100[float32](t, redRow(formats.Float, 2), normalized, 0, 100)
	steps := bindH100[float32](t, redRow(formats.Float, 4), edgeLinear, 0, 10, 20, 30)
	got := [4]float32{ramp.Read(Coord{0.2}).Floats()[0], ramp.Read(Coord{0.3}).Floats()[0], ramp.Read(Coord{0.4}).Floats()[0], steps.Read(Coord{1.6}).Floats()[0]}
	if want := [4]float32{0, 10.15625, 30.078125, 11.015625}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Where no tap is cut, the blend is the exact sum, rounded once with ties away from zero.
func TestH100RoundsAFloatBlendOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		a, b, weight := 1+r.Float32(), 1+r.Float32(), float64(r.IntN(256))/256
		want := math.Floor(((1-weight)*float64(a)+weight*float64(b))*0x1p23+0.5) * 0x1p-23
		got := bindH100(t, redRow(formats.Float, 2), edgeLinear, -a, -b).Read(Coord{float32(0.5 + weight)}).Floats()[0]
		if float64(got) != -want {
			t.Fatalf("−%g and −%g at %g give %g, want −%g", a, b, weight, got, want)
		}
	}
}

func TestH100BlendsUnormAs16BitCodes(t *testing.T) {
	texture := bindH100[uint8](t, redRow(formats.UnormInt8, 2), edgeLinear, 3, 200)
	for weight := range 256 {
		code := math.Floor(257*float64(3*(256-weight)+200*weight)/256 + 0.5)
		if got := texture.Read(Coord{0.5 + float32(weight)/256}).Floats()[0]; got != float32(code/65535) {
			t.Fatalf("weight %d gives %g, want code %g", weight, got, code)
		}
	}
}

func TestKnownExact(t *testing.T) {
	mipmapped := redRow(formats.Float, 4)
	mipmapped.MipLevels = 3
	unmeasured := redRow(formats.SnormInt8, 4)
	unmeasured.Format.Order = formats.A
	for _, test := range []struct {
		d    image.Descriptor
		s    Sampler
		lod  LOD
		want bool
	}{
		{redRow(formats.UnormInt8, 32768), edgeLinear, LOD{}, true},
		{redRow(formats.UnormInt8, 32769), edgeLinear, LOD{}, false},
		{redRow(formats.SignedInt8, 4), Sampler{}, LOD{}, true},
		{redRow(formats.SignedInt8, 4), edgeLinear, LOD{}, false},
		{unmeasured, Sampler{}, LOD{}, false},
		{mipmapped, Sampler{Normalized: true}, AtLevel(1), true},
		{mipmapped, Sampler{}, AtLevel(1), false},
	} {
		texture := bindH100[uint8](t, test.d, test.s)
		if got := texture.KnownExact(test.lod); got != test.want {
			t.Errorf("%v, %v: got %v", test.d, test.s, got)
		}
		if plain, _ := (Arithmetic{WeightBits: 8}).Bind(texture.image, test.s); plain.KnownExact(test.lod) {
			t.Errorf("%v: plain choices claim to be a device's", test.d)
		}
	}
}

func TestH100TracesWhatItReadsWithoutAllocating(t *testing.T) {
	rgba := formats.Format{Order: formats.RGBA, Type: formats.HalfFloat}
	r, taps := rand.New(rand.NewPCG(3, 3)), make([]Tap, 0, 16)
	for _, imageType := range []image.Type{image.Type1D, image.Type2DArray, image.Type3D, image.TypeCube} {
		d := image.Descriptor{Type: imageType, Format: rgba, Width: 4, Height: 4, Depth: 4, ArraySize: 2, MipLevels: 3}
		texture := bindH100[uint16](t, d, Sampler{Normalized: true, Filter: Linear, MipFilter: Linear, Seamless: true}, 0x3C00, 0x4321, 0xB123, 0x0001)
		allocations := testing.AllocsPerRun(500, func() {
			c := Coord{r.Float32(), r.Float32(), r.Float32()}
			lod := Gradients(Coord{r.Float32()}, Coord{0, r.Float32()})
			color, traced := texture.Trace(taps, c, lod)
			sum := float32(0)
			for _, tap := range traced {
				sum += tap.Weight
			}
			if color != texture.ReadLOD(c, lod) || sum != 1 {
				t.Fatalf("%v at %v: the trace gives %v, with weights that sum to %g", imageType, c, color, sum)
			}
		})
		if allocations != 0 {
			t.Errorf("%v: %g allocations a read", imageType, allocations)
		}
	}
}
