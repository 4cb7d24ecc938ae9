package driver

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	pocl    = Info{API: OpenCL, Platform: "Portable Computing Language", Name: "cpu-skylake-Intel(R) Xeon(R) Processor"}
	intel   = Info{API: OpenCL, Platform: "Intel(R) OpenCL", Name: "Intel(R) Xeon(R) Processor"}
	rusticl = Info{API: OpenCL, Platform: "rusticl", Name: "llvmpipe (LLVM 15.0.6, 256 bits)"}
	nvidia  = Info{API: OpenCL, Platform: "NVIDIA CUDA", Name: "NVIDIA H100 80GB HBM3"}
	h100    = Info{API: CUDA, Name: "NVIDIA H100 80GB HBM3"}
)

func pickFrom(text string, devices ...Info) (Info, error) {
	s, err := parseSelector(text)
	if err != nil {
		return Info{}, err
	}
	nameSelectors(devices)
	return s.pick(Listing{Devices: devices})
}

func TestSelectorsPick(t *testing.T) {
	for text, want := range map[string]Info{
		"opencl:pocl": pocl, "OpenCL:PORTABLE": pocl, "opencl:skylake": pocl, pocl.String(): pocl,
		"opencl:Intel(R) OpenCL": intel, "opencl:intel#2": intel,
		"opencl:rusticl": rusticl, "opencl: llvmpipe ": rusticl,
		"opencl:nvidia": nvidia, "opencl:h100": nvidia, "cuda:h100": h100, "cuda:": h100,
	} {
		if got, err := pickFrom(text, pocl, intel, rusticl, nvidia, h100); err != nil || got.String() != want.String() {
			t.Errorf("%s picked %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestNoMatchAndSeveralListTheDevices(t *testing.T) {
	for text, phrase := range map[string]string{
		"opencl:intel": "2 devices match", "opencl:": "2 devices match",
		"opencl:nvidia": "libnvidia-opencl.so.1", "opencl:intel#3": "no device matches", "cuda:intel": "no device matches",
	} {
		_, err := pickFrom(text, pocl, intel)
		if err == nil || errors.Is(err, ErrNoDevice) == strings.HasPrefix(phrase, "2") {
			t.Fatalf("%s: got %v", text, err)
		}
		for _, want := range []string{phrase, pocl.Platform, intel.Platform} {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: the error lacks %q: %v", text, want, err)
			}
		}
	}
	if _, err := pickFrom("pocl", pocl); err == nil {
		t.Error("a selector with no API was taken")
	}
}

func TestAnotherVendorsDriverIsPointedOut(t *testing.T) {
	s := selector{api: OpenCL, text: "Intel"}
	if !strings.Contains(s.surprise(pocl), pocl.Platform) || s.surprise(intel) != "" {
		t.Errorf("got %q for PoCL and %q for Intel", s.surprise(pocl), s.surprise(intel))
	}
}

func TestEachDeviceGetsASelectorOfItsOwn(t *testing.T) {
	odd := Info{API: OpenCL, Platform: "\x1b[2J $(é)", Name: "'"}
	devices := []Info{pocl, intel, nvidia, nvidia, odd, h100, h100}
	nameSelectors(devices)
	for i, d := range devices {
		s, err := parseSelector(d.Selector)
		if err != nil || !slices.Equal(s.matches(devices), []int{i}) || strings.ContainsAny(d.Selector, " $'(\x1b") {
			t.Errorf("device %d has the selector %q, which picks %v, %v", i, d.Selector, s.matches(devices), err)
		}
	}
}

func TestICDsNameLibraries(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "pilotes é")
	if err := os.MkdirAll(filepath.Join(folder, "empty"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"a.icd": "liba.so\n", "B.ICD": "\uFEFF libb.so \r\n", "libc.so": "\x7fELF"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := libraries([]string{filepath.Join(folder, "a.icd"), folder, filepath.Join(folder, "libc.so"), "libsearched.so.1"})
	if want := []string{"liba.so", "libb.so", filepath.Join(folder, "libc.so"), "libsearched.so.1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, bad := range []string{filepath.Join(folder, "empty"), filepath.Join(folder, "absent.so"), "absent.icd"} {
		if _, err := libraries([]string{bad}); err == nil || !strings.Contains(err.Error(), filepath.Base(bad)) {
			t.Errorf("%s: got %v, want an error that names it", bad, err)
		}
	}
}
