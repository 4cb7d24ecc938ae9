package simd

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
)

func builtWithTag(tag string) bool {
	info, _ := debug.ReadBuildInfo()
	return slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), tag)
	})
}

func TestBestFollowsTheCPUAndTheBuildTag(t *testing.T) {
	want := "portable"
	if runtime.GOARCH == "amd64" && !builtWithTag("purego") {
		info, err := os.ReadFile("/proc/cpuinfo")
		if err != nil || strings.Contains(os.Getenv("GODEBUG"), "cpu.") {
			t.Skip("no second source says what this CPU has")
		}
		if flags := strings.Fields(string(info)); slices.Contains(flags, "avx2") && slices.Contains(flags, "fma") && slices.Contains(flags, "f16c") {
			want = "avx2"
		}
	}
	if got := Best().String(); got != want {
		t.Errorf("the best stages are %s, want %s", got, want)
	}
}

// avo hands out AVX-512's registers when it runs short of others, and a CPU that has them would hide that.
func TestTheAssemblyKeepsToTheRegistersOfAVX2(t *testing.T) {
	for _, folder := range []string{".", "planar", "../kernel/mathlib"} {
		source, err := os.ReadFile(folder + "/avx2_amd64.s")
		if err != nil {
			t.Fatal(err)
		}
		if line := regexp.MustCompile(`.*\b[XY](1[6-9]|[23][0-9])\b.*`).Find(source); line != nil {
			t.Errorf("the assembly in %s has %q", folder, line)
		}
	}
}

func TestAConverterRunsItsOwnStagesOnAllButTheLastFewPixels(t *testing.T) {
	for _, total := range []int{0, bypassBytes} {
		var decoded, encoded, streamed int
		spy := portable
		spy.decode[half] = func(dst []uint32, _ []byte, _ []uint32) { decoded += len(dst) / 4 }
		spy.encode[unorm8] = func(_ []byte, src []uint32) { encoded += len(src) / 4 }
		spy.stream, spy.fence = func(dst, _ []byte) { streamed += len(dst) / 4 }, func() {}
		to := codecOf(t, formats.Format{Order: formats.BGRA, Type: formats.UnormInt8})
		from := codecOf(t, formats.Format{Order: formats.RGBA, Type: formats.HalfFloat})
		memory := newFenced(t)
		NewConverter(&spy, to, from, total).Convert(memory.dst, memory.src, 2*Block+21)
		if decoded != 2*Block+16 || encoded != decoded || streamed != min(total, 2*Block) {
			t.Errorf("of %d bytes in all: decoded %d pixels, encoded %d and streamed %d", total, decoded, encoded, streamed)
		}
	}
}
