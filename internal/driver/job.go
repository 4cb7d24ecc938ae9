package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/clplan"
	"github.com/climage/climage/internal/driver/opencl"
)

// A Job is a kernel or a command whose arguments stay on the device, so that it can run many times.
type Job struct {
	device  *Device
	scope   int
	process *process // the objects die with it

	setUp []opencl.Step
	run   opencl.Step
	// fetch brings results back, and stores[i], unless nil, takes the output of its step i.
	fetch  []opencl.Step
	stores map[int]func(opencl.Output) error
}

func (d *Device) newJob() (*Job, error) {
	if d.info.API != OpenCL {
		return nil, fmt.Errorf("%v runs no OpenCL", d.info)
	}
	return &Job{device: d, stores: map[int]func(opencl.Output) error{}}, nil
}

// addImage uploads an image and, unless it is read-only, brings it back in Fetch.
func (j *Job) addImage(ref opencl.Ref, img *image.Image, access device.Flags) (*clplan.Image, error) {
	if img == nil || img.Layout().Codec() == nil {
		return nil, errors.New("the image is nil or the zero Image")
	}
	d := img.Descriptor()
	if reason := j.device.described.Lacks(d, access); reason != "" {
		return nil, fmt.Errorf("%v: %w", j.device.info, cases.Unsupported(reason))
	}
	m, err := clplan.NewImage(ref, &cases.Image{Descriptor: d}, access)
	if err != nil {
		return nil, err
	}
	j.setUp = append(j.setUp, m.Create(img.Bytes())...)
	if access != device.ReadOnly {
		for level := range img.Layout().Levels() {
			j.addFetch(func(o opencl.Output) error { return m.StoreLevel(img.Bytes(), level, o) }, m.ReadLevel(level)...)
		}
	}
	return m, nil
}

func (j *Job) addFetch(store func(opencl.Output) error, steps ...opencl.Step) {
	j.fetch = append(j.fetch, steps...)
	j.stores[len(j.fetch)-1] = store
}

// start creates the job's objects on the device.
func (j *Job) start(ctx context.Context) (*Job, error) {
	_, err := j.call(ctx, opencl.Script{Steps: j.setUp})
	j.setUp = nil
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

func (j *Job) call(ctx context.Context, s opencl.Script) ([]opencl.Output, error) {
	d := j.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if j.scope == 0 {
		d.scopes++
		j.scope = d.scopes
	} else if j.process == nil || j.process != d.process {
		return nil, errors.New("the job is closed, or was lost with its driver process")
	}
	s.Scope = j.scope
	answer, err := d.call(ctx, script(s))
	j.process = d.process
	if s.Drop {
		j.process = nil
	}
	if err != nil {
		return nil, err
	}
	if failed := answer.OpenCL.Failed; failed != nil && failed.Call == opencl.BuildCall {
		return nil, &BuildError{Code: failed.Code, Log: failed.Detail}
	}
	if err := answer.err(); err != nil || len(answer.OpenCL.Outputs) == len(s.Steps) {
		return answer.OpenCL.Outputs, err
	}
	return nil, fmt.Errorf("%d calls gave %d answers", len(s.Steps), len(answer.OpenCL.Outputs))
}

// Run runs the job once and waits for it. It returns the time on the device, as the driver measured it.
func (j *Job) Run(ctx context.Context) (time.Duration, error) {
	outputs, err := j.call(ctx, opencl.Script{Steps: []opencl.Step{j.run}})
	if err != nil || len(outputs[0].Values) == 0 {
		return 0, err
	}
	return time.Duration(outputs[0].Values[0]), nil
}

// Fetch copies what the job may have written back to the images and buffers that it was given.
// If the driver fails, none of them changes.
func (j *Job) Fetch(ctx context.Context) error {
	outputs, err := j.call(ctx, opencl.Script{Steps: j.fetch})
	if err != nil {
		return err
	}
	for i, output := range outputs {
		if store := j.stores[i]; store != nil {
			if err := store(output); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close releases the job's objects.
func (j *Job) Close() {
	_, _ = j.call(context.Background(), opencl.Script{Drop: true}) // if this fails, they are gone already
}

// PrepareCopy makes a job that copies the whole of src to dst with clEnqueueCopyImage.
func (d *Device) PrepareCopy(ctx context.Context, src, dst *image.Image) (*Job, error) {
	j, err := d.newJob()
	if err != nil {
		return nil, err
	}
	m, err := j.addImage("src", src, device.ReadOnly)
	if err == nil {
		_, err = j.addImage("dst", dst, device.WriteOnly)
	}
	if err != nil {
		return nil, err
	}
	j.run = opencl.CopyImage{Src: "src", Dst: "dst", Region: m.Whole()}
	return j.start(ctx)
}

// PrepareFill makes a job that fills the whole of dst with clEnqueueFillImage.
func (d *Device) PrepareFill(ctx context.Context, dst *image.Image, color formats.Color) (*Job, error) {
	j, err := d.newJob()
	if err != nil {
		return nil, err
	}
	m, err := j.addImage("dst", dst, device.WriteOnly)
	if err != nil {
		return nil, err
	}
	j.run = opencl.Fill{Image: "dst", Color: color, Region: m.Whole()}
	return j.start(ctx)
}
