package main

import (
	"bytes"
	"encoding/binary"
	stdimage "image"
	"image/jpeg"
	"os"
	"strings"
	"testing"

	"github.com/climage/climage/internal/base/npy"
)

// array returns a .npy file of numbers, whose class is NumPy's letter for them.
func array[T uint8 | uint16 | int32 | float32 | float64](t *testing.T, class byte, shape []int, numbers ...T) string {
	t.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, numbers)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := (&npy.Array{Class: class, Bytes: len(data) / len(numbers), Shape: shape, Data: data}).Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestResultsAsPeopleSaveThem(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, stdimage.NewRGBA(stdimage.Rect(0, 0, 2, 1)), nil); err != nil {
		t.Fatal(err)
	}
	inKernelFolder(t, map[string]string{
		"tint.cl":   "kernel void k(write_only image2d_t dst) { write_imagef(dst, (int2)(get_global_id(0), 0), (float4)(1, 0, get_global_id(0), 0)); }",
		"halves.cl": "kernel void k(global float *x) { x[get_global_id(0)] = 0.5f + get_global_id(0); }",
		"rgb.ppm":   "P6 2 1 255 \xff\x00\x00\xff\x00\xff", "wrong.ppm": "P6 2 1 255 \xff\x09\x00\xff\x00\xff", "photo.jpg": photo.String(),
		"dump.bin": "\xff\x00\x00\x00\xff\x00\xff\x00", "gray.ppm": "P6 1 1 255 \x3c\x3c\x3c", "clear.bin": "\x3c\x3c\x3c\x00",
		"flat.npy":   array[float32](t, 'f', []int{8}, 1, 0, 0, 0, 1, 0, 1, 0),
		"ints.npy":   array[int32](t, 'i', []int{8}, 1, 0, 0, 0, 1, 0, 1, 0),
		"planes.npy": array[float32](t, 'f', []int{4, 1, 2}, 1, 1, 0, 0, 0, 1, 0, 0),
		"halves.npy": array[uint16](t, 'f', []int{2}, 0x3800, 0x3E00),
		"wide.npy":   array(t, 'f', []int{2}, 0.5, 1.5),
		"finer.npy":  array(t, 'f', []int{2}, 0.5, 1.5+1e-12),
	})
	const bytesOut, floatsOut = "kernel tint.cl dst=2x1,RGBA/UNORM_INT8 --got dst=", "kernel tint.cl dst=2x1,RGBA/FLOAT --got dst="
	const buffer, sample = "kernel halves.cl --global 2 x=", "sample clear.bin,1x1,RGBA/UNORM_INT8 --sampler normalized,clamp,nearest --resize 1x1 "
	for _, c := range []struct {
		line   string
		code   int
		phrase string
	}{
		{bytesOut + "rgb.ppm", exitOK, "has no alpha, so that channel is not judged"},
		{bytesOut + "wrong.ppm", exitFindings, "allowed 0\n"},
		{bytesOut + "photo.jpg", exitTrouble, "may not keep every value"},
		{bytesOut + "dump.bin,2x1,RGBA/UNORM_INT8", exitOK, "2 exact"},
		{bytesOut + "dump.bin,1x2,RGBA/UNORM_INT8", exitTrouble, "size is 2x1, and not 1x2"},
		{floatsOut + "flat.npy", exitOK, "2 exact"},
		{floatsOut + "ints.npy", exitTrouble, "and not 2d RGBA/FLOAT 2×1"},
		{floatsOut + "planes.npy", exitTrouble, "and not 2d RGBA/FLOAT 2×1"},
		{buffer + "2 --got x=wide.npy", exitOK, "2 exact"},
		{buffer + "2 --got x=finer.npy", exitTrouble, "float cannot hold 1 of its values"},
		{buffer + "2 --got x=halves.npy", exitTrouble, "it holds half, and not float"},
		{buffer + "rgb.ppm", exitTrouble, "climage convert rgb.ppm"},
		{"kernel tint.cl dst=dump.bin,RGBA/UNORM_INT8", exitTrouble, "as in dump.bin,WxH,RGBA/UNORM_INT8"},
		{"kernel tint.cl dst=2x1,R/FLOAT --against=", exitTrouble, "is empty"},
		{sample + "--format UNORM_INT8 --got gray.ppm", exitOK, "1 exact"},
		{sample + "--out out.npy --got=", exitTrouble, "is empty"},
	} {
		t.Run(c.line, func(t *testing.T) { typed(t, c.line).expect(t, c.code, c.phrase) })
	}
}

func TestWhatAKernelLeavesAloneChecksNothing(t *testing.T) {
	inKernelFolder(t, map[string]string{
		"gain.cl":    gainKernel,
		"tickets.cl": "kernel void k(global int *next, global int2 *out) { out[get_global_id(0)].y = atomic_inc(next); }",
		"other.npy":  array[int32](t, 'i', []int{5, 2}, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0),
		"same.npy":   array[int32](t, 'i', []int{5, 2}, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0),
	})
	const tickets = "kernel tickets.cl next=1 out=5 --global 2 --got out="
	typed(t, tickets+"other.npy").expect(t, exitTrouble, "mostly undecided", "untouched, 3 elements")
	typed(t, tickets+"same.npy").expect(t, exitOK, "5 exact", "untouched, 3 elements")
	typed(t, gain+"--global 1").expect(t, exitOK, "leaves 3 texels of dst unwritten")
	if got := typed(t, gain); got.stderr != "" {
		t.Errorf("a whole image gets the note %q", got.stderr)
	}
}

func TestAKernelThatFailsPrintsOnce(t *testing.T) {
	inKernelFolder(t, map[string]string{"k.cl": `kernel void k(global char *p) { printf("hello"); *p = 1; }`, "got.bin": "\x02"})
	stray, err := os.Create("stdout")
	if err != nil {
		t.Fatal(err)
	}
	stdout := os.Stdout
	os.Stdout = stray
	got := typed(t, "kernel k.cl p=1 --global 1 --got p=got.bin")
	os.Stdout = stdout
	if err := stray.Close(); err != nil {
		t.Fatal(err)
	}
	got.expect(t, exitFindings)
	if printed, err := os.ReadFile("stdout"); err != nil || len(printed) > 0 || !strings.HasPrefix(got.stdout, "hello") {
		t.Errorf("judging printed %q (%v), after %q", printed, err, got.stdout)
	}
}
