package main

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/base/npy"
)

func rawFloats(values []float32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

func floatArray(values []float32, shape ...int) string {
	return string(npy.AppendHeader(nil, 'f', 4, shape)) + rawFloats(values)
}

func TestSampleGrids(t *testing.T) {
	inKernelFolder(t, map[string]string{"points.npy": floatArray([]float32{1, 0.5, 3.25, 0.5, -9, 0}, 1, 3, 2)})
	for words, want := range map[string][]byte{
		"--sampler unnormalized,clamp_to_edge,linear --resize 2x1":                 {30, 180},
		"--sampler normalized,repeat,linear --resize 8x1":                          {60, 15, 45, 75, 105, 150, 210, 180},
		"--sampler normalized,clamp,nearest --affine 1,0,1,0,1,0":                  {60, 120, 240, 0},
		"--sampler unnormalized,clamp,nearest --affine 0,-1,4,1,0,0 --size 1x4":    {240, 120, 60, 0},
		"--sampler unnormalized,clamp_to_edge,linear --coords points.npy":          {30, 210, 0},
		"--sampler linear,clamp_to_edge,normalized --resize 2x1 --profile minimum": {30, 180},
	} {
		typed(t, "sample ramp.pgm --format UNORM_INT8 --out out.png "+words).expect(t, exitOK)
		expectCodes(t, want...)
	}
}

func TestSampleReadsCubesAndLevels(t *testing.T) {
	inKernelFolder(t, map[string]string{
		"cube.npy":       floatArray([]float32{1, 2, 3, 4, 5, 6}, 6, 1, 1),
		"directions.npy": floatArray([]float32{0, -1, 0, 0.1, 0, 1}, 2, 3),
		"levels.bin":     rawFloats([]float32{1, 1, 1, 1, 5}),
		"points.npy":     floatArray([]float32{0.5, 0.5, 0, 0.5, 0.5, 0.25}, 2, 3),
	})
	const cube, levels = "cube.npy --type cube --sampler normalized,clamp,nearest ", "levels.bin,2x2,R/FLOAT,levels=2 --sampler normalized,repeat,linear,mip_linear "
	for words, want := range map[string][]float32{
		cube + "--coords directions.npy":      {4, 5},
		cube + "--resize 1x1":                 {1, 2, 3, 4, 5, 6},
		cube + "--affine -1,0,0,0,1,0,0,0,-1": {2, 1, 3, 4, 6, 5},
		levels + "--coords points.npy":        {1, 2},
		levels + "--resize 1x1 --lod 0.5":     {3},
	} {
		typed(t, "sample --out out.npy "+words).expect(t, exitOK)
		saved, err := os.ReadFile("out.npy")
		if err != nil || !strings.HasSuffix(string(saved), "\n"+rawFloats(want)) {
			t.Errorf("%s gives %q and %v, want %v", words, saved, err, want)
		}
		typed(t, "sample --got out.npy "+words).expect(t, exitOK, " 0 permitted, 0 undecided")
	}
}

func TestSampleJudges(t *testing.T) {
	inKernelFolder(t, map[string]string{
		"row.npy": floatArray([]float32{0, 10, 20, 30}, 4), "point.npy": floatArray([]float32{1.6}, 1), "outside.npy": floatArray([]float32{9}, 1),
		"exact.npy": floatArray([]float32{11}, 1), "gpu.npy": floatArray([]float32{11.015625}, 1), "shifted.npy": floatArray([]float32{12.25}, 1),
		"even.pgm": "P5 2 1 255 \x00\x78", "odd.pgm": "P5 2 1 255 \x3c\xf0", "near.pgm": "P5 2 1 255 \x1e\xb5", "far.pgm": "P5 2 1 255 \x1e\xb7",
	})
	const point, half = "row.npy --sampler unnormalized,none,linear --coords ", "ramp.pgm --resize 2x1 --format UNORM_INT8 --sampler unnormalized,clamp_to_edge,"
	for _, c := range []struct {
		words  string
		code   int
		counts [4]int64
		phrase string
	}{
		{point + "point.npy --got exact.npy", exitOK, [4]int64{1, 0, 0, 0}, "passes"},
		{point + "point.npy --got gpu.npy", exitOK, [4]int64{0, 1, 0, 0}, "8 bits"},
		{point + "point.npy --got gpu.npy --profile nvidia-h100", exitOK, [4]int64{1, 0, 0, 0}, "passes"},
		{point + "point.npy --got gpu.npy --tolerance strict", exitFindings, [4]int64{0, 0, 0, 1}, "(11.015625)"},
		{point + "point.npy --got shifted.npy", exitFindings, [4]int64{0, 0, 0, 1}, "the read at (1.6)"},
		{point + "outside.npy --got exact.npy", exitTrouble, [4]int64{0, 0, 1, 0}, "U5"},
		{half + "linear --got near.pgm", exitOK, [4]int64{1, 1, 0, 0}, "--codes 1"},
		{half + "linear --got far.pgm", exitFindings, [4]int64{1, 0, 0, 1}, "(179 to 181)"},
		{half + "nearest --got odd.pgm", exitOK, [4]int64{2, 0, 0, 0}, "passes"},
		{half + "nearest --got even.pgm", exitTrouble, [4]int64{0, 0, 2, 0}, "edge"},
		{half + "nearest --got far.pgm", exitFindings, [4]int64{0, 0, 0, 2}, "(240)"},
	} {
		got := typed(t, "sample --json - --html page.html "+c.words)
		got.expect(t, c.code, c.phrase)
		if r := parseLaunchReport(t, got); r.Sample != 1 || len(r.Outputs) != 1 || counts(r.Outputs[0]) != c.counts {
			t.Errorf("%s gives %s", c.words, got.stdout)
		}
	}
}

func TestSampleMisuse(t *testing.T) {
	inKernelFolder(t, map[string]string{"points.npy": floatArray(slices.Repeat([]float32{1}, 5), 1, 5)})
	const sample = "sample ramp.pgm --sampler normalized,clamp,linear "
	for line, want := range map[string]string{
		"sample ramp.pgm --resize 2x1 --out a.npy":                                       "--sampler",
		sample + "--out a.npy":                                                           "exactly one of",
		sample + "--resize 2x1":                                                          "--out",
		sample + "--resize 2 --out a.npy":                                                "has 2 numbers",
		sample + "--affine 1,0,0 --out a.npy":                                            "6 finite numbers",
		sample + "--coords points.npy --out a.npy":                                       "the shape is [1 5]",
		sample + "--resize 4x1 --got ramp.pgm":                                           "--format",
		sample + "--resize 4x1 --out a.npy --format SIGNED_INT8":                         "another kind",
		sample + "--resize 99999x99999 --out a.npy":                                      "--max-image-mib",
		"sample ramp.pgm --sampler unnormalized,repeat,nearest --resize 2x1 --out a.npy": "undefined",
	} {
		typed(t, line).expect(t, exitTrouble, want)
	}
	if exists("a.npy") {
		t.Error("a command that failed left its output")
	}
}
