package randomcl_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/climage/climage/conformance"
	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/testkit/drivertest"
	"github.com/climage/climage/internal/testkit/randomcl"
)

var (
	first    = flag.Int("first", 0, "the first seed to compare with the driver")
	programs = flag.Int("programs", 0, "how many programs to compare with the driver; 300 under CI=true")
)

// emulate returns the results of one program. They must be the same with the sanitizer, which must
// have no finding, without it, and after the H100's rewriting.
func emulate(t *testing.T, seed int) []uint64 {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	var results [3][randomcl.WorkItems]uint64
	for i, d := range []*device.Device{device.New(), device.New(device.WithoutSanitizer()), device.New(device.WithProfile(device.H100()))} {
		program, err := d.Build("random.cl", randomcl.Source(seed, 1), "")
		must(err)
		out, err := d.CreateBuffer(device.WriteOnly, 8*randomcl.WorkItems, nil)
		must(err)
		input := randomcl.Input()
		in, err := d.CreateBuffer(device.ReadOnly|device.CopyHostPtr, 8*len(input), input)
		must(err)
		must(d.Launch(t.Context(), program, randomcl.Kernel, device.Range(randomcl.WorkItems).Group(randomcl.GroupSize), out, in))
		must(d.ReadBuffer(out, 0, results[i][:]))
	}
	if results[0] != results[1] || results[0] != results[2] {
		t.Errorf("seed %d: the sanitizer or the profile changes the results", seed)
	}
	return results[0][:]
}

func TestProgramsGiveWhatPoCLGave(t *testing.T) {
	// The CRC-32 of each seed's results on PoCL 3.1. They change with the generator.
	recorded := []uint32{
		0x5911fed6, 0x7e897bbe, 0x9c91e828, 0x3e23a57c, 0xfe763e5c, 0x776fbeda, 0x93e61c01, 0xfb9ee0be, 0x5157e1f9, 0x6a722b0a,
		0x60d3b058, 0xc4e76c6f, 0x29cefa08, 0x37214f41, 0x9aba1071, 0x9daa2746, 0xb414e24c, 0x42872db6, 0x7825abd4, 0xb76ef43d,
		0xa95a9fc7, 0x5486b5b9, 0x48c7b008, 0x29c42a6e, 0x615793e8, 0x1ad12813, 0xd0c247de, 0xcdfce2e1, 0x67aa8b15, 0x03d3d9f4,
	}
	for seed, want := range recorded {
		hash := crc32.NewIEEE()
		if err := binary.Write(hash, binary.LittleEndian, emulate(t, seed)); err != nil {
			t.Fatal(err)
		}
		if got := hash.Sum32(); got != want {
			t.Errorf("seed %d gives %#x, want %#x", seed, got, want)
		}
	}
}

// compare runs some programs on a driver, and returns how many it has compared. A driver that fails
// on a batch gets it again in parts, so that only the programs which it cannot build are left out.
func compare(t *testing.T, selector string, first, count int) int {
	t.Helper()
	want := make([]uint64, count*randomcl.WorkItems)
	k := conformance.Kernel{
		Device: selector, Source: randomcl.Source(first, count), Name: randomcl.Kernel, Options: "-w -cl-opt-disable",
		Global: []int{randomcl.WorkItems}, Local: []int{randomcl.GroupSize}, Timeout: 2 * time.Minute,
	}
	err := k.Run(t.Context(), conformance.Buffer(want), conformance.Buffer(randomcl.Input()))
	switch {
	case err != nil && count == 1:
		t.Logf("seed %d is left out: %v", first, err)
		return 0
	case err != nil:
		return compare(t, selector, first, count/2) + compare(t, selector, first+count/2, count-count/2)
	}
	for i, results := range slices.Collect(slices.Chunk(want, randomcl.WorkItems)) {
		if got := emulate(t, first+i); !slices.Equal(got, results) {
			t.Errorf("seed %d gives\n%x\nand on the driver\n%x", first+i, got, results)
		}
	}
	return count
}

func TestProgramsGiveWhatADriverGives(t *testing.T) {
	const batch = 50
	total := *programs
	if total == 0 && os.Getenv("CI") == "true" {
		total = 300
	}
	if total == 0 {
		t.Skip("a driver is asked only under CI=true, or with -programs")
	}
	selector := drivertest.Info(t).Selector
	var compared atomic.Int64
	t.Cleanup(func() {
		t.Logf("compared %d of %d programs on %s", compared.Load(), total, selector)
		if compared.Load() < int64(total)*98/100 {
			t.Error("the driver has run too few of them")
		}
	})
	for start := 0; start < total; start += batch {
		t.Run(fmt.Sprint(*first+start), func(t *testing.T) {
			t.Parallel()
			compared.Add(int64(compare(t, selector, *first+start, min(batch, total-start))))
		})
	}
}
