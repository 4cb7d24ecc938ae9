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

func TestH100WeightsSumToTheirShare(t *testing.T) {
	for _, share := range []int32{1, 77, 255, 256} {
		for i := range int32(1 << 16) {
			a, b := i>>8, i&0xFF
			var q quad
			q.weigh(share, a, b)
			sum := int32(0)
			for tap, w := range q.weight {
				ideal := float64(share) * float64([2]int32{256 - a, a}[tap&1]*[2]int32{256 - b, b}[tap>>1]) / (1 << 16)
				if sum += w; w < 0 || math.Abs(float64(w)-ideal) > 1 {
					t.Fatalf("%d at (%d, %d): tap %d weighs %d, not about %g", share, a, b, tap, w, ideal)
				}
			}
			if sum != share {
				t.Fatalf("%d at (%d, %d): the weights sum to %d", share, a, b, sum)
			}
		}
	}
}

func TestH100FixedPointFloors(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 100000 {
		s := float32(math.Ldexp(r.Float64()*2-1, r.IntN(70)-40))
		if got, want := toFixed(s, coordBits), int64(math.Floor(math.Ldexp(float64(s), coordBits))); got != want {
			t.Fatalf("%g gives %d, want %d", s, got, want)
		}
	}
}

// NVIDIA documents its approximate reciprocal as right to 1 ulp.
func TestH100ReciprocalIsWithinOneULP(t *testing.T) {
	for bits := uint32(0x3F800000); bits < 0x40000000; bits += 5 {
		x := math.Float32frombits(bits)
		if got := h100Reciprocal(x); math.Abs(float64(got)-1/float64(x)) > 0x1p-24 {
			t.Fatalf("1/%g gives %g", x, got)
		}
	}
	if one, flushed := h100Reciprocal(1), h100Reciprocal(0x1p127); one != 1 || flushed != 0 {
		t.Errorf("1/1 gives %g, and 1/2^127 gives %g", one, flushed)
	}
}

func TestH100TablesFollowTheirFunctions(t *testing.T) {
	for i := range 256 {
		if want := 256 * math.Log2(1+float64(i)/256); math.Abs(float64(h100Logarithms[i])-want) > 1.5 {
			t.Errorf("logarithm %d is %d, not about %g", i, h100Logarithms[i], want)
		}
		linear := math.Ldexp(float64(h100SRGBSignificands[i]), int(h100SRGBExponents[i/8])-18)
		code := 255 * min(12.92*linear, 1.055*math.Pow(max(linear, 0.0031308), 1/2.4)-0.055+12.92*max(0.0031308-linear, 0))
		if math.Abs(code-float64(i)) > 0.5 {
			t.Errorf("sRGB code %d decodes to %g, which encodes as %g", i, linear, code)
		}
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
