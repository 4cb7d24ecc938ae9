package launch

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/base/npy"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/testkit/drivertest"
)

const preamble = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { char c; float f; } mixed;
`

func compile(t testing.TB, src clc.Source) *Launch {
	t.Helper()
	p, err := clc.Build(src, TargetOf(device.Reference()))
	if err != nil {
		t.Fatal(err)
	}
	return &Launch{Program: p, Kernel: p.Kernels()[0]}
}

// loadOne reads the one argument of a kernel.
func loadOne(t *testing.T, declaration, value string) (Arg, []string, error) {
	t.Helper()
	l, r := compile(t, clc.Source{Text: preamble + "kernel void k(" + declaration + " x) {}"}), Loader{MaxBytes: 1 << 20}
	if err := r.Arguments(l, []string{"x=" + value}); err != nil {
		return Arg{}, nil, err
	}
	return l.Args[0], r.Notices, nil
}

func encode(values ...any) (data []byte) {
	for _, v := range values {
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

// folderOfFiles returns a new folder that holds some arrays and pictures.
func folderOfFiles(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, a := range map[string]npy.Array{
		"f64.npy":  {Class: 'f', Bytes: 8, Shape: []int{2, 3}, Data: encode([]float64{1, 2, 3, 4, 5, 0.1})},
		"i64.npy":  {Class: 'i', Bytes: 8, Shape: []int{1, 1, 1, 1, 2}, Data: encode([]int64{-1, 300})},
		"u8.npy":   {Class: 'u', Bytes: 1, Shape: []int{1, 2, 4}, Data: []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		"rgb8.npy": {Class: 'u', Bytes: 1, Shape: []int{1, 1, 3}, Data: []byte{1, 2, 3}},
	} {
		if err := atomicfile.Write(filepath.Join(dir, name), a.Write); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range map[string]string{"rgb.ppm": "P6 1 1 255 \x0a\x14\x1e", "a,b.pgm": "P5 2 1 255 \x33\xff", "bytes.bin": "abcdefgh"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestValuesAndBuffers(t *testing.T) {
	t.Chdir(folderOfFiles(t))
	for _, c := range []struct {
		declaration, value string
		want               []byte
	}{
		{"int", "-010", encode(int32(-10))},
		{"uint", "0xFFFFFFFF", encode(uint32(1<<32 - 1))},
		{"ulong", "18446744073709551615", encode(uint64(1<<64 - 1))},
		{"float", "1.5f", encode(float32(1.5))},
		{"float", "-inf", encode(uint32(0xFF800000))},
		{"double", "0.1", encode(0.1)},
		// Just above the middle between 1 and the next half, which rounding twice would miss.
		{"half", "1.000488281251", encode(uint16(0x3C01))},
		{"short3", "1, 2, 3", encode([]int16{1, 2, 3, 0})},
		{"mixed", "7,2", encode([]byte{7, 0, 0, 0}, float32(2))},
		{"mixed", "bytes.bin", []byte("abcdefgh")},
		{"global short2 *", "3", make([]byte, 12)},
		{"constant float *", "0.5,2", encode([]float32{0.5, 2})},
		{"constant int *", "3,", encode(int32(3))},
		{"global int *", "bytes.bin", []byte("abcdefgh")},
		{"global float *", "f64.npy", encode([]float32{1, 2, 3, 4, 5, 0.1})},
		{"global float3 *", "f64.npy", encode([]float32{1, 2, 3, 0, 4, 5, 0.1, 0})},
		{"global short *", "i64.npy", encode([]int16{-1, 300})},
		{"global mixed *", "u8.npy", []byte{1, 2, 3, 4, 5, 6, 7, 8}},
	} {
		arg, _, err := loadOne(t, c.declaration, c.value)
		got := arg.Value
		if arg.Memory != nil {
			got = arg.Memory.Buffer
		}
		if err != nil || !bytes.Equal(got, c.want) {
			t.Errorf("%s from %s: got %x and %v, want %x", c.declaration, c.value, got, err, c.want)
		}
	}
	if arg, _, err := loadOne(t, "local float4 *", "3"); arg.LocalBytes != 48 {
		t.Errorf("got %d bytes of local memory and %v", arg.LocalBytes, err)
	}
	if _, notices, _ := loadOne(t, "global float *", "f64.npy"); len(notices) != 1 || !strings.Contains(notices[0], "changed 1 of them") {
		t.Errorf("the rounding is told as %q", notices)
	}
}

func TestImages(t *testing.T) {
	t.Chdir(folderOfFiles(t))
	for _, c := range []struct {
		declaration, value, described string
		want                          []byte
	}{
		{"image2d_t", "rgb.ppm", "2d RGBA/UNORM_INT8 1×1", []byte{10, 20, 30, 255}},
		{"image2d_t", "rgb.ppm,BGRA/UNORM_INT8", "2d BGRA/UNORM_INT8 1×1", []byte{30, 20, 10, 255}},
		{"image2d_t", "rgb.ppm,sRGBA/UNORM_INT8", "2d sRGBA/UNORM_INT8 1×1", []byte{10, 20, 30, 255}},
		{"image2d_t", "a,b.pgm", "2d R/UNORM_INT8 2×1", []byte{0x33, 255}},
		{"image2d_t", "a,b.pgm,R/FLOAT", "2d R/FLOAT 2×1", encode([]float32{0.2, 1})},
		{"image2d_t", "a,b.pgm,r/unsigned_int8", "2d R/UNSIGNED_INT8 2×1", []byte{0x33, 255}},
		{"image1d_buffer_t", "a,b.pgm", "1d_buffer R/UNORM_INT8 2", []byte{0x33, 255}},
		{"image2d_t", "u8.npy,BGRA/UNORM_INT8", "2d BGRA/UNORM_INT8 2×1", []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		{"image2d_t", "rgb8.npy,RGBA/UNORM_INT8", "2d RGBA/UNORM_INT8 1×1", []byte{1, 2, 3, 255}},
		{"image3d_t", "u8.npy,R/UNORM_INT8", "3d R/UNORM_INT8 4×2×1", []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		{"image1d_array_t", "u8.npy", "1d_array RGBA/UNSIGNED_INT8 2, 1 layer", []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		{"image2d_t", "bytes.bin,2x2,RG/UNORM_INT8", "2d RG/UNORM_INT8 2×2", []byte("abcdefgh")},
		{"image2d_depth_t", "f64.npy", "2d DEPTH/FLOAT 3×2", encode([]float32{1, 2, 3, 4, 5, 0.1})},
		{"image2d_array_t", "2x1x3,R/UNORM_INT8", "2d_array R/UNORM_INT8 2×1, 3 layers", make([]byte, 6)},
		{"image2d_t", "2x2,R/UNORM_INT8,levels=2", "2d R/UNORM_INT8 2×2, 2 levels", make([]byte, 5)},
	} {
		arg, _, err := loadOne(t, c.declaration, c.value)
		if err != nil {
			t.Errorf("%s: %v", c.value, err)
			continue
		}
		img, blank := arg.Memory.Image, c.value[0] == '2'
		if img.String() != c.described || !bytes.Equal(img.Bytes(), c.want) || arg.Memory.Blank != blank {
			t.Errorf("%s gives %v with %x, want %s with %x", c.value, img, img.Bytes(), c.described, c.want)
		}
	}
}

func TestBadValuesAreNamed(t *testing.T) {
	t.Chdir(folderOfFiles(t))
	for _, c := range [][3]string{
		{"int", "1.5", `"1.5" is no int`},
		{"int", "1,2", "takes 1 number"},
		{"uchar", "256", "outside the range of uchar"},
		{"uint", "-1", "outside the range of uint"},
		{"float", "1e39", "outside the range of float"},
		{"half", "70000", "outside the range of half"},
		{"float", "big", `"big" is no float`},
		{"float4", "1,2", "has 4 numbers"},
		{"mixed", "rgb.ppm", "takes one value of 8 bytes"},
		{"global int *", "0", "not a count"},
		{"global int *", "99999999999999999999", "past the limit"},
		{"global int *", "f64.npy", "holds 0.1, which is no int"},
		{"global uchar *", "i64.npy", "holds -1, which is no uchar"},
		{"global int *", "absent.bin", "absent.bin"},
		{"global int *", "@x", "no memory"},
		{"local int *", "bytes.bin", "not a count"},
		{"sampler_t", "normalized,linear", "lacks its addressing mode"},
		{"sampler_t", "normalized,clamp,repeat,linear", "addressing mode twice"},
		{"sampler_t", "normalised,clamp,linear", "no word of a sampler"},
		{"image2d_t", "8x8", "WxH,ORDER/TYPE"},
		{"image3d_t", "8x8,R/FLOAT", "WxHxD,ORDER/TYPE"},
		{"image2d_t", "60000x60000,RGBA/FLOAT", "past the limit"},
		{"image2d_t", "rgb.ppm,RGBA/UNORM8", "unknown channel type"},
		{"image2d_t", "bytes.bin", "bytes.bin,WxH,ORDER/TYPE"},
		{"image2d_t", "rgb.ppm,2x2,RGBA/UNORM_INT8", "and not 2d RGBA/UNORM_INT8 2×2"},
	} {
		if _, _, err := loadOne(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s from %s gives %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestAResultMustBeWhatTheDeviceLeft(t *testing.T) {
	t.Chdir(folderOfFiles(t))
	for _, c := range []struct {
		file, format string
		width        int
		want         string
	}{
		{"a,b.pgm", "R/UNORM_INT8", 2, ""},
		{"a,b.pgm", "R/FLOAT", 2, "not in the format that the device wrote"},
		{"a,b.pgm", "RGBA/UNORM_INT8", 2, "not in the format that the device wrote"},
		{"u8.npy", "RG/UNORM_INT8", 2, "not in the format that the device wrote"},
		{"a,b.pgm", "R/UNORM_INT8", 3, "and not 2d R/UNORM_INT8 3×1"},
		{"f64.npy", "R/FLOAT", 3, "float64"},
	} {
		format, _ := formats.Parse(c.format)
		r := Loader{MaxBytes: 1 << 20}
		_, err := r.Result(c.file, image.Descriptor{Type: image.Type2D, Format: format, Width: c.width, Height: 1})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %s gives %v, want %q", c.file, c.format, err, c.want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	dir := folderOfFiles(f)
	l := compile(f, clc.Source{Text: preamble + `kernel void k(image2d_t a, image1d_array_t b, sampler_t c, global float3 *d, local int *e,
		half2 f, mixed g, global void *h, long i) {}`})
	for _, value := range []string{"u8.npy,BGRA/UNORM_INT8", "4x4,R/FLOAT,levels=2", "normalized,repeat,linear,lod=0:1", "1,2.5f,0x3", "12", "f64.npy"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		// A path could lead out of the folder.
		if first, _, _ := strings.Cut(value, ","); strings.ContainsAny(first, `/\`) || strings.Contains(value, "..") {
			return
		}
		t.Chdir(dir)
		for _, p := range l.Kernel.Params {
			r := Loader{MaxBytes: 1 << 16}
			arg, err := r.argument(p, value)
			if err != nil || arg.Sampler == nil {
				continue
			}
			if again, err := ParseSampler(FormatSampler(*arg.Sampler)); err != nil || again.WithDefaults() != arg.Sampler.WithDefaults() {
				t.Errorf("%v comes back as %v and %v", arg.Sampler, again, err)
			}
		}
	})
}

// everyKind has an argument of each kind. Work-item i adds 1000·i to a sum that takes a digit from each.
func everyKind(t *testing.T) *Launch {
	t.Helper()
	t.Chdir(folderOfFiles(t))
	l := compile(t, clc.Source{Name: "k.cl", Options: `-D "SUM(a, b)=a + b"`, Headers: map[string]string{"mixed.h": "typedef struct { char c; float f; } mixed;"}, Text: `
		#include "mixed.h"
		kernel void k(image2d_t src, sampler_t s, write_only image2d_t dst, global int *out, global int *same, global int *none,
		              local int *shared, mixed m, float2 größe) {
			int i = get_global_id(0);
			shared[get_local_id(0)] = 1000 * i;
			barrier(CLK_LOCAL_MEM_FENCE);
			out[i] = SUM(shared[get_local_id(0)], m.c) + 10 * m.f + 100 * größe.y;
			same[i] += none == 0 ? 10000 : 0;
			write_imagef(dst, (int2)(i - 1, 0), read_imagef(src, s, (int2)(i, 0)));
		}`})
	l.Global, l.Local, l.Offset = []int{2}, []int{2}, []int{1}
	r := Loader{MaxBytes: 1 << 20}
	err := r.Arguments(l, strings.Fields("same=@out src=u8.npy,RGBA/UNORM_INT8 s=unnormalized,clamp,nearest dst=2x1,RGBA/UNORM_INT8 out=3 none=null shared=2 m=1,2 größe=0.1,3"))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func checkEveryKind(t *testing.T, result Result, err error) {
	t.Helper()
	if err != nil || len(result.Findings)+len(result.Unwritten) > 0 {
		t.Fatal(err, result.Findings, result.Unwritten)
	}
	if got, want := result.Outputs[2].Image.Bytes(), []byte{5, 6, 7, 8, 0, 0, 0, 0}; !bytes.Equal(got, want) {
		t.Errorf("the image holds %d, want %d", got, want)
	}
	if got, want := result.Outputs[4].Buffer, encode([]int32{0, 11321, 12321}); !bytes.Equal(got, want) {
		t.Errorf("the buffer holds %d, want %d", got, want)
	}
}

func TestOnReference(t *testing.T) {
	l := everyKind(t)
	result, err := l.OnReference(t.Context(), nil, l.Writable()...)
	checkEveryKind(t, result, err)
	if !bytes.Equal(l.Args[3].Memory.Buffer, make([]byte, 12)) {
		t.Error("the run changed its argument")
	}
}

func TestOnDriver(t *testing.T) {
	d := drivertest.Open(t)
	result, err := everyKind(t).OnDriver(t.Context(), d)
	checkEveryKind(t, result, err)
}

func TestASavedLaunchRunsTheSame(t *testing.T) {
	l := everyKind(t)
	got := &Memory{Image: l.Args[0].Memory.Image}
	words, err := l.Save("saved", map[int]*Memory{2: got})
	if err != nil {
		t.Fatal(err)
	}
	want := `climage|kernel|saved/kernel.cl|--name|k|--options|-D "SUM(a, b)=a + b"|--global|2|--local|2|--offset|1|src=saved/0-src.raw|` +
		`s=unnormalized,clamp,nearest|dst=2x1,RGBA/UNORM_INT8|--got|dst=saved/2-dst.got.raw|out=saved/3-out.raw|same=@out|none=null|shared=2|` +
		`m=saved/7-m.raw|größe=0.1,3`
	if diff := cmp.Diff(want, strings.ReplaceAll(strings.Join(words, "|"), `\`, "/")); diff != "" {
		t.Fatal(diff)
	}
	if saved, err := imagefile.Read("saved/2-dst.got.raw"); err != nil || !bytes.Equal(saved.Bytes(), got.Image.Bytes()) {
		t.Errorf("the result was saved as %v, with %v", saved, err)
	}
	script, err := os.ReadFile("saved/replay.sh")
	if !bytes.HasPrefix(script, []byte("#!/bin/sh\n# climage_launch 1\n")) {
		t.Errorf("the script does not start with its version:\n%s", script)
	}
	if err != nil || strings.Contains(string(script), "saved") || !strings.Contains(string(script), " --got dst=2-dst.got.raw ") {
		t.Errorf("the script does not name the files from their own folder: %v\n%s", err, script)
	}
	source, err := clc.ReadFile(words[2])
	if err != nil {
		t.Fatal(err)
	}
	again := compile(t, clc.Source{Text: source, Options: words[6]})
	again.Global, again.Local, again.Offset = l.Global, l.Local, l.Offset
	if err := (&Loader{MaxBytes: 1 << 20}).Arguments(again, slices.Concat(words[13:16], words[18:])); err != nil {
		t.Fatal(err)
	}
	result, err := again.OnReference(t.Context(), nil, again.Writable()...)
	checkEveryKind(t, result, err)
}

func TestPrintedCannotSteerATerminal(t *testing.T) {
	var terminal strings.Builder
	p := Printed{To: &terminal}
	for _, part := range []string{"a\t\xc3", "\xa9\n\x1b[2J", "\rb"} {
		if _, err := p.Write([]byte(part)); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := p.Finish()
	if want := "a\té\n\\x1b[2J\\rb\n"; terminal.String() != want || kept != "a\té\n\x1b[2J\rb" || err != nil {
		t.Errorf("got %q, %q and %v", &terminal, kept, err)
	}
}
