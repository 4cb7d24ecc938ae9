package column

import (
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
		for range 60 {
			// A copy goes first, so that any argument may be in the registers.
			instrs := slices.Concat(randomInstrs(r, places, Copy), randomInstrs(r, places, op))
			start := NewArena(size)
			for i := range start {
				start[i] = awkward(r)
			}
			compareUnits(t, instrs, start)
		}
	}
}

func TestTemporaryResultsReachTheirReaders(t *testing.T) {
	places, size := operands()
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var instrs []Instr
		for range 12 {
			instrs = append(instrs, randomInstrs(r, places, []Op{Add, Sub, Xor, FMA, Copy, Select, Pack, Narrow, ExtendS, DivU}[r.IntN(10)])...)
		}
		for i := range instrs {
			instrs[i].Temporary = slices.ContainsFunc(instrs[i+1:], func(later Instr) bool { return later.Dst == instrs[i].Dst })
		}
		start := NewArena(size)
		for i := range start {
			start[i] = r.Uint64()
		}
		compareUnits(t, instrs, start)
	}
}

func compareUnits(t *testing.T, instrs []Instr, start Arena) {
	t.Helper()
	var want Arena
	for _, u := range All() {
		got := NewArena(len(start))
		copy(got, start)
		u.Assemble(instrs, testLanes).Run(got, []uint64{1, 0, 1 << 63})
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

func TestGatherAndScatterStayInTheirData(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		const margin, lanes = 64, 24
		size, length := 1<<r.IntN(3), r.IntN(120)
		memory := make([]byte, length+2*margin)
		for i := range memory {
			memory[i] = byte(1 + r.IntN(255))
		}
		at, values := make([]uint32, lanes), make([]uint32, lanes)
		for i := range at {
			at[i], values[i] = uint32(r.IntN(length+16)-8), r.Uint32()
			if i%8 > 0 && r.IntN(12) > 0 {
				at[i] = at[i-1] + uint32(size)
			}
		}
		loaded, stored := make([]uint32, lanes), slices.Clone(memory)
		for i, offset := range at {
			for b := 0; b < size && int64(offset)+int64(size) <= int64(length); b++ {
				loaded[i] |= uint32(memory[margin+int(offset)+b]) << (8 * b)
				stored[margin+int(offset)+b] = byte(values[i] >> (8 * b))
			}
		}
		for _, u := range All() {
			got, changed := slices.Clone(values), slices.Clone(memory)
			u.Gather(got, changed[margin:][:length], at, size)
			u.Scatter(values, changed[margin:][:length], at, size)
			if !slices.Equal(got, loaded) || !slices.Equal(changed, stored) {
				t.Fatalf("%v: elements of %d bytes at %v in %d bytes: loaded %x, want %x", u, size, at, length, got, loaded)
			}
		}
	}
}
