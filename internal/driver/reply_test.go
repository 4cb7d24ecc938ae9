package driver

import (
	"bytes"
	"encoding/gob"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/cudaplan"
	"github.com/climage/climage/internal/driver/opencl"
)

// FuzzReply feeds the parent what a child might send once a driver has scribbled over its memory. The frames'
// checksums do not catch that. Each case must end in an error, or in an outcome that is safe to judge.
func FuzzReply(f *testing.F) {
	format := formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	img := cases.Image{Descriptor: image.Descriptor{Type: image.Type2D, Format: format, Width: 2, Height: 2}, Data: make([]byte, 16)}
	whole := cases.Command{Region: [3]int{2, 2, 1}, Host: cases.Host{Data: make([]byte, 16)}}
	devices := []*Device{
		{info: Info{API: OpenCL}, described: cases.Device{
			Limits:  device.Limits{Width2D: 2, Height2D: 2},
			Formats: map[device.Use][]formats.Format{{Type: img.Type, Access: device.ReadOnly}: {format}, {Type: img.Type, Access: device.WriteOnly}: {format}},
		}},
		{info: Info{API: CUDA}, described: cudaplan.Describe(&cuda.DeviceInfo{Max2D: [2]int{2, 2}})},
	}
	for steps := range 10 {
		r := reply{CUDA: cuda.Reply{Data: [][]byte{make([]byte, 2*steps)}, Devices: []cuda.DeviceInfo{{}}}}
		for range steps {
			r.OpenCL.Outputs = append(r.OpenCL.Outputs, opencl.Output{Data: make([]byte, 16), Values: make([]uint64, 16)})
		}
		if steps == 9 {
			r.OpenCL.Failed, r.OpenCL.Devices = &opencl.CallError{Code: clerr.InvalidValue}, []opencl.DeviceInfo{{Version: "OpenCL 3.0"}}
		}
		var b bytes.Buffer
		if err := gob.NewEncoder(&b).Encode(r); err != nil {
			f.Fatal(err)
		}
		f.Add(b.Bytes())
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		var r reply
		if gob.NewDecoder(bytes.NewReader(message)).Decode(&r) != nil {
			return
		}
		for _, d := range r.OpenCL.Devices {
			Info{OpenCL: &d}.Describe()
		}
		for _, d := range r.CUDA.Devices {
			Info{CUDA: &d}.Describe()
		}
		for _, d := range devices {
			for _, op := range cases.Ops() {
				c := &cases.Case{ID: "fuzz", Op: op, Image: img, IntCoords: [][3]int{{}}, Values: []formats.Color{{}}, Command: whole}
				_, decode, err := d.plan(c)
				if err != nil {
					if d.info.API == OpenCL || op.IsKernel() {
						t.Fatalf("%s on %s: %v", op, d.info.API, err)
					}
					continue
				}
				c.Outcome, err = decode(&r)
				if err == nil && c.Validate() != nil {
					t.Errorf("%s on %s: %v", op, d.info.API, c.Validate())
				}
			}
		}
	})
}
