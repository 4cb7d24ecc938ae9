package column

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const testLanes = 3 * Strip

// awkward returns bits that are often a limit, as an integer or as a float of either width.
func awkward(r *rand.Rand) uint64 {
	words := []uint32{
		0, 1, 2, 31, 32, 63, 64, 1<<31 - 1, 1 << 31, 1<<32 - 1, 0x7F800000, 0xFF800000, 0x7FC00001, 0xFF800123, 0x3F000000,
		0x3FC00000, 0xBF800000, 0x4F000000, 0x4EFFFFFF, 0xCF000000, 0x4F7FFFFF, 0x4F800000, 0x477FF000, 0x7FF00000, 0xFFF80000, 0x3FF00000,
	}
	word := func() uint64 {
		switch r.IntN(3) {
		case 0:
			return uint64(r.Uint32())
		case 1:
			return uint64(math.Float32bits(float32(r.NormFloat64() * 100)))
		}
		return uint64(words[r.IntN(len(words))])
	}
	return word()<<32 | word()
}

// operands has three places of each kind, with gaps that no operation may touch.
func operands() (places map[Kind][]Operand, size int) {
	places = map[Kind][]Operand{}
	for _, kind := range []Kind{Uniform, Words, Longs, Bits} {
		for range 3 {
			places[kind] = append(places[kind], Operand{kind, int32(size)})
			size += kind.Size(testLanes) + 8
		}
	}
	return places, size
}

func randomInstrs(r *rand.Rand, places map[Kind][]Operand, op Op) []Instr {
	result, kinds := op.Kinds()
	in := Instr{Op: op, Dst: places[result][r.IntN(3)]}
	for i, kind := range kinds {
		if kind != Bits && r.IntN(4) == 0 {
			kind = Uniform
		}
		in.Args[i] = places[kind][r.IntN(3)]
	}
	if op != Select && op != Select64 {
		return []Instr{in}
	}
	in.Args[0] = places[Words][r.IntN(3)]
	return []Instr{{Op: Unpack, Dst: in.Args[0], Args: [3]Operand{places[Bits][0]}}, in}
}

func TestEveryUnitGivesThePortableBits(t *testing.T) {
	places, size := operands()
	r := rand.New(rand.NewPCG(1, 2))
	for op := Op(1); int(op) < len(infos); op++ {
		for range 30 {
			compareUnits(t, randomInstrs(r, places, op), awkwardArena(r, size))
		}
	}
}

func awkwardArena(r *rand.Rand, size int) Arena {
	a := NewArena(size)
	for i := range a {
		a[i] = awkward(r)
	}
	return a
}

func TestAFusedPairGivesTheBitsOfItsOperations(t *testing.T) {
	places, size := operands()
	r := rand.New(rand.NewPCG(3, 4))
	for _, p := range slices.SortedFunc(maps.Keys(pairs), func(a, b pair) int { return pairs[a] - pairs[b] }) {
		for uniforms := range 8 {
			arg := func(i int) Operand { return places[[]Kind{Words, Uniform}[uniforms>>i&1]][i] }
			dst := Operand{Words, int32(size)}
			second := Instr{Op: p.second, Dst: dst, Args: [3]Operand{arg(2), arg(2)}}
			second.Args[p.place] = dst
			instrs := []Instr{{Op: p.first, Dst: dst, Args: [3]Operand{arg(0), arg(1)}, Temporary: true}, second}
			if _, _, fused := fuse(instrs); !fused {
				t.Fatalf("%v is not fused", instrs)
			}
			compareUnits(t, instrs, awkwardArena(r, size+Words.Size(testLanes)+8))
		}
	}
}

func compareUnits(t *testing.T, instrs []Instr, start Arena) {
	t.Helper()
	var want Arena
	for _, u := range All() {
		got := NewArena(len(start))
		copy(got, start)
		u.Assemble(instrs, testLanes).Run(got, Strip, testLanes)
		if want == nil {
			want = got
		}
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("%v, %v: element %d is %016x, and %016x in Go", u, instrs, i, got[i], want[i])
			}
		}
	}
}

func TestGatherAndScatterStayInTheirObjects(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		const margin, lanes = 64, 2 * Strip
		s := Span{
			Size: r.IntN(300), Element: 1 << r.IntN(4), Bias: r.Uint32(), Active: []uint64{1<<64 - 1, r.Uint64() & r.Uint64()},
			Bases: make([]uint32, lanes), Offsets: make([]uint32, lanes),
		}
		columns := make([]Operand, 1+r.IntN(5))
		sharing, bytes := 1<<r.IntN(8), len(columns)*s.Element
		for i := range lanes {
			s.Bases[i], s.Offsets[i] = uint32(i/sharing*s.Size), uint32(r.IntN(s.Size+16)-8)-s.Bias
			if i%8 > 0 && r.IntN(12) > 0 {
				s.Offsets[i] = s.Offsets[i-1] + uint32(bytes*min(i/8%4, 1))
			}
		}
		memory := make([]byte, lanes/sharing*s.Size+2*margin)
		for i := range memory {
			memory[i] = byte(1 + i%255)
		}
		start := NewArena(len(columns) * (lanes + 8))
		for i := range start {
			start[i] = r.Uint64()
		}
		for i := range columns {
			columns[i] = Operand{[]Kind{Words, Longs}[s.Element/8], int32(i * (lanes + 8))}
		}
		for _, u := range All() {
			loaded, stored := slices.Clone(start), slices.Clone(memory)
			s.Data = stored[margin : len(stored)-margin]
			u.Gather(&s, loaded, columns)
			u.Scatter(&s, start, columns)
			checkTransfers(t, &s, columns, start, loaded, memory[margin:])
			if !slices.Equal(stored[:margin], memory[:margin]) || !slices.Equal(stored[len(stored)-margin:], memory[len(stored)-margin:]) {
				t.Fatalf("%v: %+v stores outside the data", u, s)
			}
		}
	}
}

// checkTransfers takes the arena before and after a gather, and the data before a scatter.
func checkTransfers(t *testing.T, s *Span, columns []Operand, before, after Arena, data []byte) {
	t.Helper()
	lane := func(a Arena, o Operand, i int) uint64 {
		if o.Kind == Words {
			return uint64(a.Words(o.Index, i+1)[i])
		}
		return a[int(o.Index)+i]
	}
	// Where the elements of two lanes overlap in part, either may stay.
	allowed := make([][]byte, len(s.Data))
	for i, offset := range s.Offsets {
		address := int64(offset + s.Bias)
		inside := address+int64(len(columns)*s.Element) <= int64(s.Size)
		for n := 0; s.Active[i/Strip]>>(i%Strip)&1 != 0 && n < len(columns); n++ {
			var want uint64
			for b := 0; inside && b < s.Element; b++ {
				at := int(s.Bases[i]) + int(address) + n*s.Element + b
				want |= uint64(data[at]) << (8 * b)
				if len(columns) == 1 {
					allowed[at] = nil
				}
				allowed[at] = append(allowed[at], byte(lane(before, columns[n], i)>>(8*b)))
			}
			if got := lane(after, columns[n], i); got != want {
				t.Fatalf("%+v: element %d of lane %d is %x, want %x", *s, n, i, got, want)
			}
		}
	}
	for at, b := range s.Data {
		if allowed[at] == nil && b != data[at] || allowed[at] != nil && !slices.Contains(allowed[at], b) {
			t.Fatalf("%+v: byte %d is %x, want one of %x, or %x if there are none", *s, at, b, allowed[at], data[at])
		}
	}
	for _, o := range columns {
		end := int(o.Index) + o.Kind.Size(len(s.Offsets))
		if !slices.Equal(before[end:][:8], after[end:][:8]) {
			t.Fatalf("%+v loads past the end of a column", *s)
		}
	}
}
