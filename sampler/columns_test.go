package sampler

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/simd/planar"
	"github.com/climage/climage/internal/testkit/guard"
)

// lanes holds the operands of every kind of read by some lanes.
type lanes struct {
	planar.Access
	floats, ints, dx, dy [3][]uint32
	levels               []uint32
}

// A columnRead is a way to read columns, and the definition of one lane of it.
type columnRead struct {
	name    string
	integer bool
	read    func(r *planar.Reader, l *lanes, axes int, single func(lane int))
	define  func(t *Texture, l *lanes, lane int) formats.Color
}

func (l *lanes) intsAt(lane int) (c [3]int) {
	for k, column := range l.ints {
		c[k] = int(int32(column[lane]))
	}
	return c
}

var columnReads = []columnRead{
	{"Read", false,
		func(r *planar.Reader, l *lanes, _ int, single func(int)) { r.Read(&l.Access, single) },
		func(t *Texture, l *lanes, i int) formats.Color {
			return t.path.read(planar.Floats(l.floats[:], i), LOD{})
		}},
	{"ReadInt", true,
		func(r *planar.Reader, l *lanes, _ int, single func(int)) { r.ReadInt(&l.Access, single) },
		func(t *Texture, l *lanes, i int) formats.Color { return t.ReadInt(l.intsAt(i)) }},
	{"Fetch", true,
		func(r *planar.Reader, l *lanes, _ int, single func(int)) { r.Fetch(&l.Access, single) },
		func(t *Texture, l *lanes, i int) formats.Color {
			color, _ := t.arithmetic.Fetch(t.image, l.intsAt(i))
			return color
		}},
	{"ReadLevel", false,
		func(r *planar.Reader, l *lanes, _ int, single func(int)) { r.ReadLevel(&l.Access, l.levels, single) },
		func(t *Texture, l *lanes, i int) formats.Color {
			return t.path.read(planar.Floats(l.floats[:], i), AtLevel(math.Float32frombits(l.levels[i])))
		}},
	{"ReadGradients", false,
		func(r *planar.Reader, l *lanes, axes int, single func(int)) {
			r.ReadGradients(&l.Access, l.dx[:axes], l.dy[:axes], single)
		},
		func(t *Texture, l *lanes, i int) formats.Color {
			return t.path.read(planar.Floats(l.floats[:], i), Gradients(planar.Floats(l.dx[:], i), planar.Floats(l.dy[:], i)))
		}},
}

func column(n int, value func() float32) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = math.Float32bits(value())
	}
	return words
}

// anyDetail returns levels or gradients up to about most: all alike, in a few runs, or any.
func anyDetail(rng *rand.Rand, n, change int, most float32) []uint32 {
	v, lane := float32(0), 0
	return column(n, func() float32 {
		if lane%change == 0 {
			v = most * oneOf(rng, rng.Float32(), rng.Float32(), rng.Float32()-0.5, float32(rng.IntN(9))/8)
			if rng.IntN(20) == 0 {
				v = oneOf(rng, float32(math.NaN()), float32(math.Inf(1)), 1e30, 1e-42)
			}
		}
		lane++
		return v
	})
}

func anyLanes(rng *rand.Rand, t *Texture, n int) *lanes {
	change := oneOf(rng, 1, 50, n)
	l, coordinate := &lanes{Access: planar.Access{N: n}, levels: anyDetail(rng, n, change, 4)}, anyCoordinates(rng, t)
	size := t.image.Size()
	for k, extent := range []int{size.X, size.Y, size.Z} {
		l.floats[k] = column(n, func() float32 { return coordinate(k) })
		l.dx[k], l.dy[k] = anyDetail(rng, n, change, 0.25), anyDetail(rng, n, change, 0.25)
		for _, bits := range l.floats[k] {
			v := math.Float32frombits(bits)
			if t.sampler.Normalized {
				v *= float32(extent)
			}
			if v > -0x1p31 && v < 0x1p31 {
				bits = uint32(int32(v))
			}
			l.ints[k] = append(l.ints[k], bits)
		}
	}
	for i := 0; i < n && change == 1; i += 64 {
		l.Active = append(l.Active, oneOf(rng, 0, math.MaxUint64, rng.Uint64()))
	}
	return l
}

// checkColumns holds one kind of read, by every set of stages, to its definition. It returns the
// most lanes that a set left to the scalar path.
func (f fenced) checkColumns(tb testing.TB, t *Texture, kind columnRead, l *lanes, wanted uint) (left int) {
	l.Coords = l.floats
	if kind.integer {
		l.Coords = l.ints
	}
	// The columns lie end to end against a guard page, so a stray store spoils one or faults.
	colors := guard.Slice[uint32](f.results, 4*l.N, guard.After)
	for i := range l.Color {
		l.Color[i] = nil
		if wanted>>i&1 != 0 {
			l.Color[i] = colors[i*l.N:][:l.N]
		}
	}
	want := make([]formats.Color, l.N)
	for lane := range want {
		want[lane] = kind.define(t, l, lane)
	}
	for k, stages := range planar.All() {
		clear(colors)
		singly := map[int]bool{}
		fault := guard.Catch(func() { kind.read(t.withStages(k).blocks, l, t.axes, func(lane int) { singly[lane] = true }) })
		what := func() string {
			return fmt.Sprintf("%s of %v, %v, %+v by %v", kind.name, t.image, t.sampler, t.arithmetic, stages)
		}
		if fault != nil {
			tb.Fatalf("%s: %v", what(), fault)
		}
		for lane := range want {
			active := l.Active == nil || l.Active[lane/64]>>(lane%64)&1 != 0
			if singly[lane] && !active {
				tb.Fatalf("%s: idle lane %d is read", what(), lane)
			}
			for i, column := range l.Color {
				if active && !singly[lane] && column != nil && column[lane] != want[lane][i] {
					tb.Fatalf("%s: lane %d of %d, at %v or %v and level %g, has %#x in component %d, want %#x", what(), lane, l.N,
						planar.Floats(l.floats[:], lane), l.intsAt(lane), math.Float32frombits(l.levels[lane]), column[lane], i, want[lane])
				}
			}
		}
		left = max(left, len(singly))
	}
	return left
}

// checkAnyColumns reads a random texture of a format in every way.
func (f fenced) checkAnyColumns(tb testing.TB, rng *rand.Rand, format formats.Format) {
	t := f.texture(tb, rng, format, oneOf(rng, guard.Before, guard.After))
	if t.cube {
		return
	}
	switch rng.IntN(8) {
	case 0, 1, 2, 3:
		t = rebindH100(tb, rng, t)
	case 4:
		var err error
		t, err = oneOf(rng, Arithmetic{WeightBits: 5}, Arithmetic{FlushDenormals: true}).Bind(t.image, t.sampler)
		if err != nil {
			tb.Fatal(err)
		}
	}
	l := anyLanes(rng, t, oneOf(rng, 1, 8, 29, 64, 77, 136, 330))
	for _, kind := range columnReads {
		f.checkColumns(tb, t, kind, l, oneOf(rng, 0b1111, rng.UintN(16)))
	}
}

func TestColumnsGiveTheScalarBitsWithinGuardPages(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 12)), newFenced(t)
	for _, f := range formats.All() {
		rounds := 5
		if f.Type == formats.Float || f.Type == formats.HalfFloat || f.Order == formats.SRGBA {
			rounds = 25
		}
		for range rounds {
			memory.checkAnyColumns(t, rng, f)
		}
	}
}

func FuzzColumns(f *testing.F) {
	f.Add(uint64(1))
	all, memory := formats.All(), newFenced(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		rng := rand.New(rand.NewPCG(seed, 0))
		memory.checkAnyColumns(t, rng, oneOf(rng, all...))
	})
}

func TestTheStagesDoEveryLaneOfTheCommonFormats(t *testing.T) {
	rng, memory := rand.New(rand.NewPCG(7, 13)), newFenced(t)
	for _, name := range []string{
		"R/UNORM_INT8", "RG/SNORM_INT8", "BGRA/UNORM_INT8", "sRGBA/UNORM_INT8", "RGBA/UNORM_INT16", "R/SNORM_INT16",
		"RG/HALF_FLOAT", "RGBA/HALF_FLOAT", "R/FLOAT", "RGBA/FLOAT", "RGBA/UNSIGNED_INT8", "RG/SIGNED_INT16", "R/UNSIGNED_INT32",
	} {
		for _, imageType := range []image.Type{image.Type1D, image.Type1DArray, image.Type2D, image.Type2DArray, image.Type3D} {
			img := plainImage(t, name, image.Descriptor{Type: imageType, Width: 12, Height: 6, Depth: 4, ArraySize: 3, MipLevels: 3})
			for _, a := range []Arithmetic{{}, H100()} {
				texture, err := a.Bind(img, Sampler{
					Normalized: true, Addressing: oneOf(rng, None, ClampToEdge, Clamp, MirroredRepeat),
					Filter: oneOf(rng, Nearest, Linear), MipFilter: oneOf(rng, Nearest, Linear),
				})
				if err != nil {
					t.Fatal(err)
				}
				l := anyLanes(rng, texture, 64)
				for _, kind := range columnReads {
					if left := memory.checkColumns(t, texture, kind, l, 0b1111); left > 0 {
						t.Errorf("%s of %v, %v, %+v leaves %d lanes to the scalar path", kind.name, img, texture.sampler, a, left)
					}
				}
			}
		}
	}
}

// BenchmarkColumns reads a row of lanes, as a kernel does.
func BenchmarkColumns(b *testing.B) {
	const n = 256
	for _, name := range []string{"RGBA/UNORM_INT8", "RGBA/FLOAT", "R/FLOAT"} {
		img := plainImage(b, name, image.Descriptor{Type: image.Type2D, Width: 2 * n, Height: 8, MipLevels: 3})
		t, _ := Bind(img, Sampler{Addressing: ClampToEdge, Filter: Linear, MipFilter: Linear})
		l := anyLanes(rand.New(rand.NewPCG(1, 1)), t, n)
		l.Active, l.Color = nil, [4][]uint32{make([]uint32, n), make([]uint32, n), make([]uint32, n), make([]uint32, n)}
		for lane := range uint32(n) {
			l.ints[0][lane], l.floats[0][lane], l.levels[lane] = lane, math.Float32bits(1+0.7*float32(lane)), math.Float32bits(float32(lane)/n)
			l.ints[1][lane], l.floats[1][lane], l.dx[0][lane] = 1, math.Float32bits(1.3), math.Float32bits(float32(lane)/n/n)
		}
		for _, kind := range columnReads {
			b.Run(name+"/"+kind.name, func(b *testing.B) {
				l.Coords = l.floats
				if kind.integer {
					l.Coords = l.ints
				}
				for b.Loop() {
					kind.read(t.blocks, l, 2, nil)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/read")
			})
		}
	}
}
