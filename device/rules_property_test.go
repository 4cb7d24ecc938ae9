package device_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/sampler"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// summarize leaves out what differs between the two kinds of kernel.
func summarize(found []device.Finding) (lines []string) {
	for _, f := range found {
		lines = append(lines, fmt.Sprint(f.Rule, f.Count, *f.Item, f.Coords, f.Detail))
	}
	return lines
}

// OpenCL C has quick tests that clear many reads at once, and a Go kernel checks each by itself.
func TestBothKindsOfKernelHaveTheSameFindings(t *testing.T) {
	const items, width, height = 24, 9, 5
	random, seen := rand.New(rand.NewPCG(5, 6)), map[device.Rule]bool{}
	for _, profile := range []device.Profile{device.Reference(), device.H100()} {
		dev := device.New(device.WithProfile(profile), device.WithRules(device.RuleWeightlessTap))
		built := must(dev.Build("k.cl", `
			kernel void floats(read_only image2d_t src, sampler_t s, global float2 *c) { read_imagef(src, s, c[get_global_id(0)]); }
			kernel void ints(read_only image2d_t src, sampler_t s, global float2 *c) { read_imagef(src, s, convert_int2(c[get_global_id(0)])); }`, ""))
		for range 600 {
			img := must(dev.CreateImage(0, flat(oneOf(random, rgba8, r32f, r16f), width, height), nil))
			check(t, dev.FillImage(img, device.Rect(0, 0, width-random.IntN(4)/2*3, height-random.IntN(4)/3), formats.Color{}))
			check(t, dev.FillImage(img, device.Rect(random.IntN(width), random.IntN(height), 1, 1), formats.FloatColor([4]float32{oneOf(random, 1, 1, nan, inf)})))
			s := sampler.Sampler{
				Normalized: random.IntN(2) == 0, Filter: oneOf(random, sampler.Nearest, sampler.Linear),
				Addressing: oneOf(random, sampler.None, sampler.None, sampler.Clamp, sampler.ClampToEdge, sampler.Repeat, sampler.MirroredRepeat),
			}
			kernel, coords := oneOf(random, "floats", "floats", "ints"), make([][2]float32, items)
			for axis, n := range [...]int{width, height} {
				// In quarters of a texel, so that many fall on an edge or a centre.
				first, spread := random.IntN(4*n+6)-4, oneOf(random, 1, 3, 12)
				for i := range coords {
					coords[i][axis] = float32(first+random.IntN(spread)) / 4
					if s.Normalized {
						coords[i][axis] /= float32(n)
					}
				}
			}
			if kernel == "floats" && random.IntN(20) == 0 {
				coords[random.IntN(items)][0] = oneOf(random, nan, -inf, 3e38)
			}
			got := findingsOf(t, dev.Launch(t.Context(), built, kernel, device.Range(items), img, s, must(dev.CreateBuffer(input, 8*items, coords))))
			want := findingsOf(t, dev.Run(t.Context(), device.Range(items), func(it *device.Item) {
				if c := coords[it.Pos().X]; kernel == "floats" {
					it.ReadF(img, s, sampler.Coord{c[0], c[1]})
				} else {
					it.ReadPosF(img, s, xyz(int(c[0]), int(c[1]), 0))
				}
			}))
			equal(t, summarize(got), summarize(want))
			for _, f := range want {
				seen[f.Rule] = true
			}
		}
	}
	equal(t, len(seen), 7)
}

// step is one access of a work-item: none, or a load or a store of some bytes.
type step struct{ Kind, Offset, Size, Padding int32 }

const (
	loads = iota + 1
	stores
)

const replay = `
	#define MOVE(T) if (s.z == sizeof(T)) { if (s.x == 1) *(volatile SPACE T *)(data + s.y); else *(SPACE T *)(data + s.y) = n; }
	kernel void k(SPACE uchar *data, constant int4 *steps, constant int *barriers, int count) {
		for (int n = 0; n < count; n++) {
			int index = n * get_global_size(0) + get_global_id(0);
			int4 s = steps[index];
			if (s.x != 0) { MOVE(uchar) MOVE(int) MOVE(int4) }
			if (barriers[n]) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
		}
	}`

// hasRace compares every access with every other.
func hasRace(steps []step, barriers []int32, items, group int, local bool) bool {
	epochs := make([]int32, len(barriers)+1)
	for n, barrier := range barriers {
		epochs[n+1] = epochs[n] + barrier
	}
	for i, a := range steps {
		if a.Kind == 0 {
			continue
		}
		for j, b := range steps[:i] {
			if b.Kind == 0 || a.Kind+b.Kind == 2*loads || a.Offset >= b.Offset+b.Size || b.Offset >= a.Offset+a.Size {
				continue
			}
			together := i%items/group == j%items/group
			if together && i%items != j%items && epochs[i/items] == epochs[j/items] || !together && !local {
				return true
			}
		}
	}
	return false
}

func TestARaceIsFoundJustWhenThereIsOne(t *testing.T) {
	const items, group, count, size = 512, 128, 5, 8192
	random, races := rand.New(rand.NewPCG(7, 8)), 0
	dev := device.New(device.WithRules(device.RuleSameValueRace), device.WithWorkers(2))
	for _, space := range []string{"global", "local"} {
		built := must(dev.Build("k.cl", replay, "-DSPACE="+space))
		for range 300 {
			steps, barriers := make([]step, count*items), make([]int32, count)
			for n := range barriers {
				barriers[n] = random.Int32N(2)
			}
			base, sizes := oneOf[int32](random, 0, 4064), oneOf(random, []int32{4}, []int32{16}, []int32{1, 4, 16})
			for range 3 + random.IntN(8) {
				bytes, item := oneOf(random, sizes...), oneOf(random, 0, 1, 2, 127, oneOf(random, 3, 128, 300))
				steps[random.IntN(count)*items+item] = step{Kind: oneOf[int32](random, loads, loads, stores), Offset: base + random.Int32N(64)/bytes*bytes, Size: bytes}
			}
			var data any = device.LocalBytes(size)
			if space == "global" {
				data = must(dev.CreateBuffer(0, size, nil))
			}
			found := findingsOf(t, dev.Launch(t.Context(), built, "k", device.Range(items).Group(group), data,
				must(dev.CreateBuffer(input, 16*len(steps), steps)), must(dev.CreateBuffer(input, 4*count, barriers)), count))
			want := hasRace(steps, barriers, items, group, space == "local")
			if want != (len(found) > 0) {
				used := slices.DeleteFunc(steps, func(s step) bool { return s.Kind == 0 })
				t.Fatalf("in %s memory, %v with the barriers %v give %v", space, used, barriers, found)
			}
			races += min(len(found), 1)
		}
	}
	if races < 100 || races > 500 {
		t.Errorf("%d of 600 kernels have a race, which tests too little of one side", races)
	}
}
