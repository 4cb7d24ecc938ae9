package cudaplan_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/cudaplan"
	"github.com/climage/climage/internal/testkit/drivertest"
	"github.com/climage/climage/sampler"
)

var (
	device = cudaplan.Describe(&cuda.DeviceInfo{Max2D: [2]int{64, 64}, Max3D: [3]int{64, 64, 64}, MaxArraySize: 8, MaxBufferPixels: 64})
	rgba8  = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
)

func plan(t *testing.T, c *cases.Case) *cudaplan.Plan {
	t.Helper()
	p, err := cudaplan.New(c, &device)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryKernelAssembles(t *testing.T) {
	if _, err := exec.LookPath("ptxas"); err != nil {
		t.Skip("NVIDIA's assembler is not installed")
	}
	m, seen := drivertest.NewMaker(), map[string]bool{}
	file := filepath.Join(t.TempDir(), "kernel.ptx")
	for _, imageType := range image.Types() {
		for _, channelType := range []formats.ChannelType{formats.Float, formats.SignedInt8, formats.UnsignedInt8} {
			for _, c := range m.Kernels(imageType, formats.Format{Order: formats.R, Type: channelType}) {
				p, err := cudaplan.New(c, &device)
				if err != nil || seen[p.Job.PTX] {
					continue
				}
				seen[p.Job.PTX] = true
				if err := os.WriteFile(file, []byte(p.Job.PTX), 0o600); err != nil {
					t.Fatal(err)
				}
				if log, err := exec.Command("ptxas", "-arch=sm_90", "-o", file+".o", file).CombinedOutput(); err != nil {
					t.Errorf("%s: %s", c.ID, log)
				}
			}
		}
	}
	if len(seen) < 80 {
		t.Errorf("only %d kernels were planned", len(seen))
	}
}

// The numbers are those of NVIDIA's cuda.h.
func TestCubeArrayRead(t *testing.T) {
	m := drivertest.NewMaker()
	s := sampler.Sampler{
		Normalized: true, Addressing: sampler.Clamp, Filter: sampler.Linear, MipFilter: sampler.Linear,
		Seamless: true, ClampLOD: true, MinLOD: 0.5, MaxLOD: 9,
	}
	j := plan(t, m.ReadLevels(m.Image(image.TypeCubeArray, rgba8, 3), s, false)).Job
	want := cuda.Sampler{
		Addressing: [3]uint32{3, 3, 1}, Filter: 1, MipFilter: 1, Flags: 0x62,
		MinLevel: math.Float32bits(0.5), MaxLevel: math.Float32bits(2),
	}
	if j.Sampler != want || j.Depth != 18 || j.LastLayer != 2 || j.ArrayFlags != 5 || len(j.Levels[1].Data) != 3*3*18*4 {
		t.Errorf("got %+v, depth %d, last layer %d and flags %#x", j.Sampler, j.Depth, j.LastLayer, j.ArrayFlags)
	}
	if tex := "tex.level.acube.v4.f32.f32 {v0, v1, v2, v3}, [object, {layer, c0, c1, c2}], x0"; !strings.Contains(j.PTX, tex) {
		t.Errorf("no %s in\n%s", tex, j.PTX)
	}
}

func TestWriteComesBackAtItsPitch(t *testing.T) {
	m := drivertest.NewMaker()
	p := plan(t, m.Write(m.ImageOf(image.Descriptor{Type: image.Type2D, Format: rgba8, Width: 1, Height: 2, RowPitch: 8})))
	got, err := p.Outcome(&cuda.Reply{Data: [][]byte{{1, 2, 3, 4, 5, 6, 7, 8}}})
	if want := []byte{1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8, 0, 0, 0, 0}; err != nil || !bytes.Equal(got.Bytes, want) {
		t.Errorf("got %v, %v; want %v", got.Bytes, err, want)
	}
	if _, err := p.Outcome(&cuda.Reply{Data: [][]byte{{1}}}); err == nil {
		t.Error("a short reply was taken")
	}
}

func TestSkips(t *testing.T) {
	m := drivertest.NewMaker()
	for reason, c := range map[string]*cases.Case{
		"host commands":  m.Commands(m.Image(image.Type2D, rgba8, 1))[0],
		"by direction":   m.Fetch(m.Image(image.TypeCube, rgba8, 1), nil),
		"no BGRA":        m.Fetch(m.Image(image.Type2D, formats.Format{Order: formats.BGRA, Type: formats.UnormInt8}, 1), nil),
		"over the limit": m.Fetch(m.ImageOf(image.Descriptor{Type: image.Type1D, Format: rgba8, Width: 65}), nil),
	} {
		_, err := cudaplan.New(c, &device)
		if got, ok := errors.AsType[cases.Unsupported](err); !ok || !strings.Contains(string(got), reason) {
			t.Errorf("%s: got %v, want a skip with %q", c.ID, err, reason)
		}
	}
}
