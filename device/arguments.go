package device

import (
	"fmt"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/sampler"
)

// LocalBytes is the argument for a pointer to local memory: how much each work-group gets.
type LocalBytes int

const launchCall = "Launch"

func (d *Device) bindArguments(k *clc.Kernel, args []any) ([]argument, error) {
	if len(args) != len(k.Params) {
		return nil, clerr.Errorf(ErrInvalidKernelArgs, "kernel %s(%s) takes %s, and not %d",
			k.Name, text.Join(k.Params, clc.Param.String), text.Count(len(k.Params), "argument"), len(args))
	}
	if err := d.checkParameters(k); err != nil {
		return nil, err
	}
	bound := make([]argument, len(args))
	for i, p := range k.Params {
		var err error
		bound[i], err = d.bindArgument(p, args[i])
		if err != nil {
			return nil, fmt.Errorf("kernel %s, parameter %v: %w", k.Name, p, err)
		}
	}
	return bound, nil
}

func (d *Device) bindArgument(p clc.Param, arg any) (argument, error) {
	switch {
	case p.Kind() == ir.ValueParam:
		value, err := p.Encode(arg)
		return argument{value: value}, err
	case p.Kind() == ir.SamplerParam:
		s, ok := arg.(sampler.Sampler)
		if !ok {
			return argument{}, clerr.Errorf(ErrInvalidSampler, "it takes a sampler.Sampler, and not %T", arg)
		}
		return argument{sampler: s}, clerr.Replace(s.Validate(), ErrInvalidValue, ErrInvalidSampler)
	case p.Kind() == ir.ImageParam:
		return d.bindImage(p, arg)
	case p.Space == types.Local:
		size, ok := arg.(LocalBytes)
		if !ok {
			return argument{}, clerr.Errorf(ErrInvalidArgValue, "it takes a device.LocalBytes, and not %T", arg)
		}
		if size < 1 {
			return argument{}, clerr.Errorf(ErrInvalidArgSize, "it takes at least 1 byte of local memory, and not %d", size)
		}
		return argument{localBytes: int(size)}, nil
	}
	return d.bindBuffer(p, arg)
}

func (d *Device) bindImage(p clc.Param, arg any) (argument, error) {
	m, ok := arg.(*Image)
	if !ok {
		return argument{}, clerr.Errorf(ErrInvalidMemObject, "it takes a *device.Image, and not %T", arg)
	}
	o, err := d.own(launchCall, m)
	if err != nil {
		return argument{}, err
	}
	return argument{memory: m}, p.CheckImage(m.Descriptor(), o.flags&WriteOnly == 0, o.flags&(ReadOnly|Immutable) == 0)
}

func (d *Device) bindBuffer(p clc.Param, arg any) (argument, error) {
	b, ok := arg.(*Buffer)
	if arg == nil || ok && b == nil {
		return argument{}, nil
	}
	if !ok {
		return argument{}, clerr.Errorf(ErrInvalidMemObject, "it takes a *device.Buffer or nil, and not %T", arg)
	}
	o, err := d.own(launchCall, b)
	if err != nil {
		return argument{}, err
	}
	most := d.profile.kernelLimits().ConstantBytes
	if p.Space == types.Constant && o.size > most {
		return argument{}, clerr.Errorf(ErrOutOfResources, "the buffer has %d bytes, and constant memory holds %d", o.size, most)
	}
	return argument{memory: b}, nil
}

// checkParameters holds a kernel's parameters to the profile's limits.
func (d *Device) checkParameters(k *clc.Kernel) error {
	var bytes, constants, samplers int64
	images := map[types.Access]int64{}
	for _, p := range k.Params {
		bytes += p.Type.Size()
		images[p.Access]++
		if p.Space == types.Constant {
			constants++
		}
		if p.Kind() == ir.SamplerParam {
			samplers++
		}
	}
	limits := d.profile.kernelLimits()
	for _, use := range []struct {
		what  string
		count int64
		limit int
	}{
		{"bytes of arguments", bytes, limits.ParameterBytes},
		{"pointers to constant memory", constants, limits.ConstantArgs},
		{"samplers", samplers, limits.Samplers},
		{"read_only images", images[types.ReadOnly], limits.ReadImages},
		{"write_only images", images[types.WriteOnly], limits.WriteImages},
		{"read_write images", images[types.ReadWrite], limits.ReadWriteImages},
	} {
		if use.count > int64(use.limit) {
			return clerr.Errorf(ErrOutOfResources, "kernel %s takes %d %s, and the limit of profile %q is %d", k.Name, use.count, use.what, d.profile.Name, use.limit)
		}
	}
	return nil
}

// checkLocalMemory holds a kernel's local variables and local arguments together to the profile's limit.
func (d *Device) checkLocalMemory(k *clc.Kernel, args []argument) error {
	own, err := k.Memory()
	if err != nil {
		return err
	}
	most := int64(d.profile.kernelLimits().LocalBytes)
	total := own.Local
	for _, arg := range args {
		// No sum of these overflows.
		total += min(int64(arg.localBytes), types.MaxSize)
	}
	if total > most {
		return clerr.Errorf(ErrOutOfResources, "kernel %s needs %d bytes of local memory, and the limit of profile %q is %d", k.Name, total, d.profile.Name, most)
	}
	return nil
}
