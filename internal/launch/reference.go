package launch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/types"
)

// TargetOf returns what programs for a built-in profile are compiled for.
func TargetOf(p device.Profile) clc.Target {
	return clc.TargetOf(p.Extensions, p.Languages, p.Kernels.ReadWriteImages > 0)
}

// ReferenceProfile returns the name of the profile that "reference" or "reference:PROFILE" picks, and
// reports whether a device's selector is one of those.
func ReferenceProfile(selector string) (name string, ok bool) {
	const reference = "reference"
	api, profile, _ := strings.Cut(selector, ":")
	return cmp.Or(strings.TrimSpace(profile), reference), strings.EqualFold(strings.TrimSpace(api), reference)
}

// Result is what a launch left.
type Result struct {
	// Outputs holds the memory of the parameters that were asked for, by their indices.
	Outputs  map[int]*Memory
	Findings []device.Finding
	// Unwritten has the finding for each of the Outputs that holds what was never written. It is at
	// the parameter's declaration.
	Unwritten map[int]device.Finding
	// Inexact has the lines at which the GPU that the profile stands for may give other bits.
	Inexact []device.Inexact
}

// OnReference runs the launch on a new device, and then reads the memory of some parameters. After an
// error the result still has the findings so far.
func (l *Launch) OnReference(ctx context.Context, options []device.Option, read ...int) (Result, error) {
	r := &referenceRun{Launch: l, objects: map[*Memory]device.Memory{}}
	r.device = device.New(append(slices.Clip(options), device.WithQueue(r), device.WithFindings(r.found), device.WithInexact(r.noted))...)
	err := r.run(ctx)
	if err == nil {
		err = r.read(read)
	}
	return r.Result, err
}

// referenceRun is the queue of its device, so that no finding names a line of this package.
type referenceRun struct {
	*Launch
	Result
	device  *device.Device
	objects map[*Memory]device.Memory
	failure error
}

func (r *referenceRun) Enqueue(work func() error)       { r.failure = cmp.Or(r.failure, work()) }
func (r *referenceRun) Caller() (file string, line int) { return "", 0 }
func (r *referenceRun) found(f device.Finding)          { r.Findings = append(r.Findings, f) }
func (r *referenceRun) noted(i device.Inexact)          { r.Inexact = append(r.Inexact, i) }

func (r *referenceRun) run(ctx context.Context) error {
	args := make([]any, len(r.Args))
	for i, arg := range r.Args {
		switch {
		case arg.Memory != nil:
			object, err := r.object(arg.Memory)
			if err != nil {
				return fmt.Errorf("%s: %w", r.Kernel.Params[i].Name, err)
			}
			args[i] = object
		case arg.Sampler != nil:
			args[i] = *arg.Sampler
		case arg.Value != nil:
			args[i] = arg.Value
		case arg.LocalBytes != 0:
			args[i] = device.LocalBytes(arg.LocalBytes)
		}
	}
	items := device.Range(r.Global...).Offset(r.Offset...).Group(r.Local...)
	err := r.device.Launch(ctx, (*device.Program)(r.Program), r.Kernel.Name, items, args...)
	return cmp.Or(err, r.failure)
}

var accessFlags = [...]device.Flags{
	types.NoAccess: device.ReadWrite, types.ReadOnly: device.ReadOnly, types.WriteOnly: device.WriteOnly, types.ReadWrite: device.ReadWrite,
}

func (r *referenceRun) object(m *Memory) (object device.Memory, err error) {
	switch {
	case r.objects[m] != nil:
		return r.objects[m], nil
	case m.Image != nil:
		object, err = r.image(m)
	default:
		object, err = r.buffer(m.Buffer, m.Blank)
	}
	r.objects[m] = object
	return object, err
}

func (r *referenceRun) buffer(data []byte, blank bool) (*device.Buffer, error) {
	if blank {
		return r.device.CreateBuffer(device.ReadWrite, len(data), nil)
	}
	return r.device.CreateBuffer(device.ReadWrite|device.CopyHostPtr, len(data), data)
}

func (r *referenceRun) image(m *Memory) (*device.Image, error) {
	flags := accessFlags[r.access(m)]
	d := m.Image.Descriptor().Tight()
	if d.Type == image.Type1DBuffer {
		texels, err := r.buffer(m.Image.Row(0, 0), m.Blank)
		if err != nil {
			return nil, err
		}
		return r.device.CreateImageFrom(flags, d, texels)
	}
	created, err := r.device.CreateImage(flags, d, nil)
	if err != nil || m.Blank {
		return created, err
	}
	tight := m.Image
	if tight.Descriptor() != d {
		tight = tight.Clone()
	}
	for i := range tight.Layout().Levels() {
		if err := r.device.WriteImage(created, created.Region(i), 0, 0, tight.Bytes()[tight.Layout().Level(i).Offset:]); err != nil {
			return nil, err
		}
	}
	return created, nil
}

func (r *referenceRun) read(params []int) error {
	r.Outputs = map[int]*Memory{}
	r.Unwritten = map[int]device.Finding{}
	for _, param := range params {
		if r.Outputs[param] != nil {
			continue
		}
		var err error
		left := new(Memory)
		before := len(r.Findings)
		switch object := r.objects[r.Args[param].Memory].(type) {
		case *device.Image:
			left.Image, err = object.Snapshot()
		case *device.Buffer:
			left.Buffer, err = object.Snapshot()
		}
		if err != nil {
			return err
		}
		r.Outputs[param] = left
		for _, f := range r.Findings[before:] {
			at := r.Kernel.Params[param].Position
			f.Name = r.Kernel.Params[param].Name
			f.Call = "reading the result"
			f.Kernel = r.Kernel.Name
			f.File, f.Line, f.Column = at.File, at.Line, at.Column
			r.Unwritten[param] = f
		}
		r.Findings = r.Findings[:before]
	}
	return nil
}
