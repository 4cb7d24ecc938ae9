package repro_test

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/repro"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/internal/testkit/drivertest"
)

func rgba(t formats.ChannelType) formats.Format { return formats.Format{Order: formats.RGBA, Type: t} }

func build(t *testing.T, c *cases.Case, notes ...string) string {
	t.Helper()
	source, err := repro.Program(c, nil, judge.Default(), notes)
	if err != nil {
		t.Fatal(err)
	}
	return drivertest.Compile(t, source, "-pedantic")
}

// expect runs a program on the tests' device, with a library preloaded unless that is "".
func expect(t *testing.T, program, preload string, code int, phrases ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, drivertest.Info(t).Platform)
	cmd.Env = append(os.Environ(), "LD_PRELOAD="+preload)
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	lacks := func(phrase string) bool { return !strings.Contains(string(output), phrase) }
	if cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(phrases, lacks) {
		t.Errorf("want exit status %d and %q; got %v:\n%s", code, phrases, cmd.ProcessState, output)
	}
	return string(output)
}

func TestEveryOperationPassesUntilItIsSpoiled(t *testing.T) {
	drivertest.Info(t)
	shim, err := os.ReadFile("testdata/spoil.c")
	if err != nil {
		t.Fatal(err)
	}
	spoil, m := drivertest.Compile(t, shim, "-shared", "-fPIC", "-ldl"), drivertest.NewMaker()
	padded := image.Descriptor{Type: image.Type3D, Format: rgba(formats.SnormInt8), Width: 7, Height: 5, Depth: 4, RowPitch: 32, SlicePitch: 192}
	all := slices.Concat(m.Commands(m.ImageOf(padded)), m.Kernels(image.Type2D, rgba(formats.HalfFloat))[:5], m.Kernels(image.Type2D, rgba(formats.SignedInt16))[:2])
	all[0].Values[0] = formats.FloatColor([4]float32{1, -1, 0, 2}) // PoCL truncates any other fill.
	all = append(all, &cases.Case{ID: "refused", Op: cases.OpCreate, Image: cases.Image{
		Descriptor: image.Descriptor{Type: image.Type2D, Format: rgba(formats.UnormInt8), Width: 1, Height: 1}, Flags: device.CopyHostPtr,
	}})
	for _, c := range all {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			program := build(t, c)
			expect(t, program, "", 0, "PASS")
			expect(t, program, spoil, 1, "  got ", "  wanted ", "FAIL")
		})
	}
}

// No driver in reach has mipmaps, so these are only compiled.
func TestMipmapProgramsCompile(t *testing.T) {
	all := drivertest.NewMaker().Kernels(image.Type3D, rgba(formats.UnormInt8))
	for _, c := range []*cases.Case{all[6], all[len(all)-1]} {
		if c.Image.MipLevels < 2 {
			t.Fatalf("%s has no levels", c.ID)
		}
		build(t, c)
	}
}

func TestWordsStayText(t *testing.T) {
	const hostile = "*/ \"); exit(7); ??/ %s%n \\ é \x1b[2J \x00\n#error"
	m := drivertest.NewMaker()
	c := m.Commands(m.Image(image.Type2D, rgba(formats.UnormInt8), 1))[0]
	c.ID = hostile
	output := expect(t, build(t, c, "Fails on: "+hostile), "", 0, `Case: */ "); exit(7); ??/ %s%n \ é \x1b[2J \x00\n#error`, "Fails on: */")
	if strings.ContainsAny(output, "\x1b\x00") {
		t.Errorf("the program printed %q", output)
	}
}

func TestNoProgramThatChecksNothing(t *testing.T) {
	const image = `"image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":1,"data":"AA=="}`
	for phrase, text := range map[string]string{
		"nothing to check": `{"id":"a","op":"read",` + image + `,"int_coords":[[5]]}`,
		"inside the image": `{"id":"a","op":"write",` + image + `,"coords":[[5]],"values":[[0,0,0,0]]}`,
		"no cube images": `{"id":"a","op":"read","image":{"type":"cube","order":"R","channel_type":"UNORM_INT8","width":1,"data":"AAAAAAAA"},
			"sampler":{"normalized":true,"addressing":"CLAMP","filter":"NEAREST"},"coords":[[1,0,0]]}`,
	} {
		if _, err := repro.Program(casetest.Parse(t, text)[0], nil, judge.Default(), nil); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want an error with %q", err, phrase)
		}
	}
}

func TestACodeThatOlderHeadersLackCompiles(t *testing.T) {
	const text = `{"id":"a","op":"create","image":{"type":"2d","order":"R","channel_type":"FLOAT","width":1,"height":1},
		"expect":["CL_MAX_SIZE_RESTRICTION_EXCEEDED"],"error":0}`
	expect(t, build(t, casetest.Parse(t, text)[0]), "", 1, "-72")
}
