package sampler

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/simd"
	"github.com/climage/climage/internal/simd/planar"
	"github.com/climage/climage/internal/testkit/guard"
)

// fenced puts a batch's image, coordinates and results each against a guard page.
type fenced struct{ texels, coords, results guard.Arena }

func newFenced(tb testing.TB) fenced {
	return fenced{guard.New(tb, 1<<22), guard.New(tb, 1<<16), guard.New(tb, 1<<16)}
}

// texture returns any texture of the format, whose storage ends with its last texel.
func (f fenced) texture(tb testing.TB, rng *rand.Rand, format formats.Format, side guard.Side) *Texture {
	d := anyDescriptor(rng, format)
	layout, err := image.NewLayout(d)
	if err != nil {
		tb.Fatal(err)
	}
	level := layout.Level(layout.Levels() - 1)
	img, err := image.Wrap(d, guard.Slice[byte](f.texels, level.Row(level.Size.Y-1, level.Size.Z-1)+level.RowBytes, side))
	if err != nil {
		tb.Fatal(err)
	}
	return anyTexture(tb, rng, img)
}

// withStages returns a copy of t that runs the i-th set of stages.
func (t *Texture) withStages(i int) *Texture {
	staged := *t
	staged.blocks = planar.NewReader(planar.All()[i], t.image, t.state())
	staged.surface = t.newSurface(simd.All()[i])
	return &staged
}

// check holds n reads by every set of stages to the scalar path.
func (f fenced) check(tb testing.TB, t *Texture, n int, side guard.Side, coordinate func(axis int) float32) {
	coords, got := guard.Slice[float32](f.coords, n*t.coords, side), guard.Slice[formats.Color](f.results, n, side)
	want := make([]formats.Color, n)
	for i := range want {
		var c Coord
		for k := range t.coords {
			c[k] = coordinate(k)
		}
		copy(coords[i*t.coords:], c[:t.coords])
		want[i] = t.path.read(c, LOD{})
	}
	for k, stages := range planar.All() {
		staged := t.withStages(k)
		for i := range got {
			got[i] = formats.Color{0xBAD, 0xBAD, 0xBAD, 0xBAD}
		}
		if fault := guard.Catch(func() { staged.readMany(got, coords, n%2<<26) }); fault != nil {
			tb.Fatalf("%v, %v, %d reads by %v: %v", t.image, t.sampler, n, stages, fault)
		}
		for i := range got {
			if got[i] == want[i] {
				var c Coord
				copy(c[:t.coords], coords[i*t.coords:])
				got[i] = staged.Read(c)
			}
			if got[i] != want[i] {
				tb.Fatalf("%v, %v, read %d of %d by %v at %v:\ngot  %#x\nwant %#x",
					t.image, t.sampler, i, n, stages, coords[i*t.coords:][:t.coords], got[i], want[i])
			}
		}
	}
}

func TestBatchesGiveTheScalarBitsWithinGuardPages(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 2)), newFenced(t)
	for _, f := range formats.All() {
		for range 16 {
			side := oneOf(rng, guard.Before, guard.After)
			texture := memory.texture(t, rng, f, side)
			memory.check(t, texture, oneOf(rng, 0, 1, 7, 8, 9, 31, 64, 77, 128, 143, 264), side, anyCoordinates(rng, texture))
		}
	}
}

// Above 2²⁴ an extent is not a float32, so a position can lie well past the last texel.
func TestBatchesOfWideImagesGiveTheScalarBits(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 3)), newFenced(t)
	const width = 1<<25 + 7
	texels := guard.Slice[byte](guard.New(t, width), width, guard.After)
	for i := range 64 {
		texels[i], texels[width-1-i] = byte(1+i), byte(255-i)
	}
	img, err := image.Wrap(image.Descriptor{Type: image.Type1DBuffer, Format: formats.Format{Order: formats.R, Type: formats.UnormInt8}, Width: width}, texels)
	if err != nil {
		t.Fatal(err)
	}
	for mode := None; mode <= MirroredRepeat; mode++ {
		for _, filter := range []Filter{Nearest, Linear} {
			texture, err := Bind(img, Sampler{Normalized: true, Addressing: mode, Filter: filter})
			if err != nil {
				t.Fatal(err)
			}
			memory.check(t, texture, 256, guard.After, func(int) float32 { return float32(rng.IntN(3)-1) + float32(rng.IntN(65)-32)*0x1p-26 })
		}
	}
}

// rebindH100 binds a texture's image and sampler with the H100's arithmetic. Half the time it first
// stores floats of both signs, whose sizes differ by enough for the blender to cut bits off.
func rebindH100(tb testing.TB, rng *rand.Rand, t *Texture) *Texture {
	if size := t.image.Size(); rng.IntN(2) == 0 {
		exponent, spread := oneOf(rng, -149, -126, -80, -30, -16, -3, 8, 96), oneOf(rng, 1, 8, 32)
		value := func() float32 {
			return float32(math.Ldexp(oneOf(rng, 0, 1, rng.Float64(), rng.Float64(), rng.Float64())*oneOf[float64](rng, 1, -1), exponent+rng.IntN(spread)))
		}
		for i := range size.X * size.Y * size.Z {
			p := image.Point{X: i % size.X, Y: i / size.X % size.Y, Z: i / size.X / size.Y}
			t.image.Set(p, formats.FloatColor([4]float32{value(), value(), value(), value()}))
		}
	}
	rebound, err := H100().Bind(t.image, t.sampler)
	if err != nil {
		tb.Fatal(err)
	}
	return rebound
}

func TestH100BatchesGiveTheScalarBitsWithinGuardPages(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 9)), newFenced(t)
	for _, f := range formats.All() {
		rounds := 6
		if f.Type == formats.Float || f.Type == formats.HalfFloat {
			rounds = 40
		}
		for i := 0; i < rounds && h100.FormatOf(f) != nil; i++ {
			side := oneOf(rng, guard.Before, guard.After)
			texture := rebindH100(t, rng, memory.texture(t, rng, f, side))
			memory.check(t, texture, oneOf(rng, 9, 77, 128, 143, 264), side, anyCoordinates(rng, texture))
		}
	}
}

// Texels of four like channels have stages of their own, which large batches run in another way.
func TestBatchesOfRGBAGiveTheScalarBits(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 14)), newFenced(t)
	for round := range 360 {
		f := formats.Format{Order: oneOf(rng, formats.RGBA, formats.RGBA, formats.ABGR), Type: oneOf(rng, formats.UnormInt8, formats.HalfFloat, formats.Float)}
		img, err := image.Wrap(image.Descriptor{Type: image.Type2D, Format: f, Width: 11, Height: 3}, guard.Slice[byte](memory.texels, 33*f.ElementSize(), guard.After))
		if err != nil {
			t.Fatal(err)
		}
		texture := anyTexture(t, rng, img)
		if round%2 == 0 {
			texture = rebindH100(t, rng, texture)
		}
		memory.check(t, texture, oneOf(rng, 8, 9, 17, 64, 265), guard.Before, anyCoordinates(rng, texture))
	}
}

func FuzzBatch(f *testing.F) {
	f.Add(uint64(1), uint16(0), []byte{})
	for i, v := range []float32{0.5, -1e-9, 1, 0x1p31, float32(math.Inf(-1)), float32(math.NaN())} {
		f.Add(uint64(i), uint16(37*i+8), binary.LittleEndian.AppendUint32(nil, math.Float32bits(v)))
	}
	all, memory := formats.All(), newFenced(f)
	f.Fuzz(func(t *testing.T, seed uint64, n uint16, coords []byte) {
		rng := rand.New(rand.NewPCG(seed, 0))
		side := oneOf(rng, guard.Before, guard.After)
		texture := memory.texture(t, rng, oneOf(rng, all...), side)
		if seed%2 == 1 {
			texture = rebindH100(t, rng, texture)
		}
		memory.check(t, texture, int(n%300), side, func(int) float32 {
			if len(coords) < 4 {
				return anyCoordinate(rng, texture)
			}
			bits := binary.LittleEndian.Uint32(coords)
			coords = coords[4:]
			return math.Float32frombits(bits)
		})
	})
}

// Past 8192 texels the H100 keeps more bits of a coordinate, and past 65536 its stages cannot multiply.
func TestH100BatchesOfWideImagesGiveTheScalarBits(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 11)), newFenced(t)
	for _, width := range []int{8193, 16385, 65535, 65536, 65537} {
		img, err := image.New(redRow(formats.UnormInt8, width))
		if err != nil {
			t.Fatal(err)
		}
		for range 12 {
			texture, err := H100().Bind(img, anyTexture(t, rng, img).sampler)
			if err != nil {
				t.Fatal(err)
			}
			memory.check(t, texture, 512, guard.After, anyCoordinates(rng, texture))
		}
	}
}

// The block reader is given another image than the scalar path, so each result tells which read it.
func TestReadBatchRunsTheStagesOnAllButTheLastFewReads(t *testing.T) {
	texture := batchTexture(t, "RGBA/FLOAT", image.Type2D, 4, Sampler{Addressing: ClampToEdge})
	marked := batchTexture(t, "RGBA/FLOAT", image.Type2D, 4, Sampler{Addressing: ClampToEdge})
	mark := [4]float32{7, 7, 7, 7}
	marked.image.Fill(formats.FloatColor(mark))
	texture.blocks = marked.blocks
	for _, n := range []int{7, 8, 1001, 3*batchGrain + 13} {
		dst := make([][4]float32, n)
		if err := ReadBatch(texture, dst, make([]float32, 2*n)); err != nil {
			t.Fatal(err)
		}
		for i, color := range dst {
			if staged := color == mark; staged != (i < n&^7) {
				t.Fatalf("read %d of %d: staged is %v", i, n, staged)
			}
		}
	}
}

func TestSingleBilinearReadsUseTheSurfaceAndGiveTheScalarBits(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 10)), newFenced(t)
	for _, f := range formats.All() {
		if size := f.ElementSize(); f.Type != formats.UnormInt8 && f.Type != formats.HalfFloat && f.Type != formats.Float || size < 4 {
			continue
		}
		for range 20 {
			img, err := image.Wrap(image.Descriptor{Type: image.Type2D, Format: f, Width: 3, Height: 2}, guard.Slice[byte](memory.texels, 6*f.ElementSize(), guard.After))
			if err != nil {
				t.Fatal(err)
			}
			texture := anyTexture(t, rng, img)
			memory.check(t, texture, 64, guard.After, anyCoordinates(rng, texture))
		}
	}
	texture := batchTexture(t, "BGRA/UNORM_INT8", image.Type2D, 4, Sampler{Filter: Linear})
	marked := batchTexture(t, "BGRA/UNORM_INT8", image.Type2D, 4, Sampler{Filter: Linear})
	clear(marked.data)
	texture.surface = marked.surface
	if inner, edge := texture.Read(Coord{2, 2}), texture.Read(Coord{0, 2}); inner != (formats.Color{}) || edge == inner {
		t.Errorf("the surface, of zeros, should give just the inner read, but that is %#x and the edge's %#x", inner, edge)
	}
}

func TestLargeBatchesGiveTheScalarBits(t *testing.T) {
	texture := batchTexture(t, "RGBA/UNORM_INT8", image.Type2D, 64, Sampler{Normalized: true, Addressing: Repeat, Filter: Linear})
	rng, n := rand.New(rand.NewPCG(7, 5)), 17*batchGrain+5
	// The words are offset so that results start at every alignment.
	words, coords := make([]float32, 4*n+8), make([]float32, 2*n)
	for i := range coords {
		coords[i] = 3*rng.Float32() - 1
	}
	want := make([][4]float32, n)
	for i := range want {
		want[i] = texture.Read(Coord{coords[2*i], coords[2*i+1]}).Floats()
	}
	for _, offset := range []int{0, 1, 4} {
		dst := unsafe.Slice((*[4]float32)(words[offset:]), n)
		if err := ReadBatch(texture, dst, coords); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(dst, want) {
			t.Errorf("results that start at word %d differ from single reads", offset)
		}
	}
}

func TestReadsDoNotAllocate(t *testing.T) {
	texture := batchTexture(t, "RGBA/HALF_FLOAT", image.TypeCube, 4, Sampler{Filter: Linear, Seamless: true})
	dst, coords := make([][4]float32, 1001), make([]float32, 3003)
	if n := testing.AllocsPerRun(50, func() {
		texture.Read(Coord{1, 2, 3})
		if err := ReadBatch(texture, dst, coords); err != nil {
			t.Fatal(err)
		}
	}); n != 0 {
		t.Errorf("a read and a small batch allocate %v times", n)
	}
}

// plainImage returns an image in a format, with values between 0 and 1.
func plainImage(tb testing.TB, name string, d image.Descriptor) *image.Image {
	format, err := formats.Parse(name)
	if err != nil {
		tb.Fatal(err)
	}
	d.Format = format
	img, err := image.New(d)
	if err != nil {
		tb.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(7, 6))
	for i := range img.Bytes() {
		img.Bytes()[i] = byte(rng.Uint32())&0x03 | 0x38
	}
	return img
}

// batchTexture binds a plain image of n texels along each axis.
func batchTexture(tb testing.TB, name string, imageType image.Type, n int, s Sampler) *Texture {
	t, err := Bind(plainImage(tb, name, image.Descriptor{Type: imageType, Width: n, Height: n, Depth: n}), s)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// BenchmarkBatch keeps its data in cache, so a profile shows the stages and not memory.
func BenchmarkBatch(b *testing.B) {
	for _, bench := range []struct {
		name, format string
		imageType    image.Type
		mode         Addressing
		filter       Filter
	}{
		{"bilinear-rgba8", "RGBA/UNORM_INT8", image.Type2D, ClampToEdge, Linear},
		{"nearest-rgba8", "RGBA/UNORM_INT8", image.Type2D, Clamp, Nearest},
		{"bilinear-rgba32f", "RGBA/FLOAT", image.Type2D, Repeat, Linear},
		{"bilinear-rgba16f", "RGBA/HALF_FLOAT", image.Type2D, MirroredRepeat, Linear},
		{"trilinear-r32f", "R/FLOAT", image.Type3D, ClampToEdge, Linear},
		{"bilinear-r8", "R/UNORM_INT8", image.Type2D, ClampToEdge, Linear},
		{"bilinear-srgba8", "sRGBA/UNORM_INT8", image.Type2D, ClampToEdge, Linear},
		{"bilinear-rgb565", "RGB/UNORM_SHORT_565", image.Type2D, ClampToEdge, Linear},
		{"cube-rgba8", "RGBA/UNORM_INT8", image.TypeCube, ClampToEdge, Linear},
	} {
		t := batchTexture(b, bench.format, bench.imageType, 32, Sampler{Normalized: true, Addressing: bench.mode, Filter: bench.filter})
		dst, coords := make([]formats.Color, 4096), make([]float32, 4096*t.coords)
		for i := range coords {
			coords[i] = float32(i/t.coords+1000*(i%t.coords)+500) / 8192
		}
		onH100, _ := H100().Bind(t.image, t.sampler)
		for k, stages := range planar.All() {
			for arithmetic, t := range []*Texture{t.withStages(k), onH100.withStages(k)} {
				b.Run(bench.name+"/"+stages.String()+[]string{"", "-h100"}[arithmetic], func(b *testing.B) {
					for b.Loop() {
						t.readMany(dst, coords, len(dst))
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(dst)), "ns/read")
				})
			}
		}
	}
}
