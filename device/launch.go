package device

import (
	"context"
	"slices"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/kernel/builtin"
)

// Group returns the range with the size of its work-groups, which must divide the range's own. Without
// it, [Device.Launch] takes the kernel's reqd_work_group_size, or else chooses. [Device.Run] has no groups.
func (r NDRange) Group(size ...int) NDRange {
	r.group = slices.Clone(size)
	return r
}

// Launch runs a program's kernel over a range, and returns when it is done. There is one argument
// for each parameter:
//
//	image             *Image
//	sampler_t         sampler.Sampler
//	global, constant  *Buffer, or nil for a null pointer
//	local             LocalBytes
//	scalar            the Go type of the same size and kind: int32 for int, float16.Float16 for half
//	vector, struct    an array or a struct of those, in the same order; padding is added as needed
//
// An int, a uint or a float64 is converted to the parameter's type, as a constant would be. The raw
// bytes of a scalar, a vector or a struct may be given as a []byte.
//
// The error is a [*Report] if the sanitizer has findings. The end of ctx stops the kernel, and the
// error then says where it was.
func (d *Device) Launch(ctx context.Context, p *Program, kernel string, r NDRange, args ...any) error {
	switch {
	case p == nil:
		return clerr.Errorf(ErrInvalidProgram, "the program is nil")
	case !p.compiled().Target().Equal(d.profile.target()):
		return clerr.Errorf(ErrInvalidProgram, "the program was built for other languages or extensions than those of profile %q", d.profile.Name)
	}
	k, err := p.compiled().Kernel(kernel)
	if err != nil {
		return err
	}
	bound, err := d.bindArguments(k, args)
	if err != nil {
		return err
	}
	groups, err := r.groups(k, d.profile.kernelLimits())
	if err != nil {
		return err
	}
	if err := d.checkLocalMemory(k, bound); err != nil {
		return err
	}
	code, err := d.profile.executable(k)
	if err != nil {
		return err
	}
	return d.execute(ctx, code, groups, bound, len(r.group) == 0 && k.RequiredSize == [3]int{})
}

// groups returns the range divided into work-groups.
func (r NDRange) groups(k *clc.Kernel, limits KernelLimits) (builtin.Range, error) {
	g, err := r.grid()
	if err != nil {
		return builtin.Range{}, err
	}
	divided := builtin.Range{
		Dims: len(r.size), Size: [3]int{g.size.X, g.size.Y, g.size.Z}, Offset: [3]int{g.offset.X, g.offset.Y, g.offset.Z},
		Group: [3]int{1, 1, 1},
	}
	copy(divided.Group[:], r.group)
	requires := k.RequiredSize != [3]int{}
	switch {
	case len(r.group) == 0 && requires:
		divided.Group = k.RequiredSize
	case len(r.group) == 0:
		divided.Group = builtin.ChooseGroup(divided.Size, limits.GroupSize, limits.GroupSizes)
	case len(r.group) != len(r.size):
		return divided, clerr.Errorf(ErrInvalidWorkGroupSize, "the work-group %v does not have the dimensions of the range %v", r.group, r.size)
	case requires && divided.Group != k.RequiredSize:
		return divided, clerr.Errorf(ErrInvalidWorkGroupSize, "kernel %s requires work-groups of %v, and not %v", k.Name, k.RequiredSize, r.group)
	}
	return divided, checkGroup(divided, limits)
}

func checkGroup(r builtin.Range, limits KernelLimits) error {
	items := int64(1)
	for i, n := range r.Group {
		shown := max(r.Dims, i+1)
		switch {
		case n > limits.GroupSizes[i]:
			return clerr.Errorf(ErrInvalidWorkItemSize, "the work-group %v is past the device's limits, %v", r.Group[:shown], limits.GroupSizes[:shown])
		case n < 1 || r.Size[i]%n != 0:
			return clerr.Errorf(ErrInvalidWorkGroupSize, "the work-group %v does not divide the range %v", r.Group[:shown], r.Size[:shown])
		}
		items *= int64(n)
	}
	if items > int64(limits.GroupSize) {
		return clerr.Errorf(ErrInvalidWorkGroupSize, "the work-group %v has %d work-items, and the device's limit is %d", r.Group[:r.Dims], items, limits.GroupSize)
	}
	return nil
}
