package against

import (
	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/platform"
	"github.com/climage/climage/sampler"
)

// snapshot copies a launch that has yet to run.
func snapshot(l *platform.Launch, limits device.KernelLimits) (*launch.Launch, error) {
	copied := &launch.Launch{
		Program: l.Program, Kernel: l.Kernel, Global: l.Global, Offset: l.Offset, Local: groupOf(l, limits), Args: make([]launch.Arg, len(l.Args)),
	}
	objects := map[device.Memory]*launch.Memory{}
	for i, arg := range l.Args {
		switch arg := arg.(type) {
		case []byte:
			copied.Args[i].Value = arg
		case sampler.Sampler:
			copied.Args[i].Sampler = &arg
		case device.LocalBytes:
			copied.Args[i].LocalBytes = int(arg)
		case device.Memory:
			if objects[arg] == nil {
				contents, err := contentsOf(arg)
				if err != nil {
					return nil, err
				}
				objects[arg] = contents
			}
			copied.Args[i].Memory = objects[arg]
		}
	}
	return copied, nil
}

// groupOf returns the work-group that the reference uses. A kernel's results may depend on it, so the driver gets the same.
func groupOf(l *platform.Launch, limits device.KernelLimits) []int {
	if l.Group != nil {
		return l.Group
	}
	group := l.Kernel.RequiredSize
	if group == [3]int{} {
		size := [3]int{1, 1, 1}
		copy(size[:], l.Global)
		group = builtin.ChooseGroup(size, limits.GroupSize, limits.GroupSizes)
	}
	return group[:len(l.Global)]
}

// contentsOf copies an argument that is an image or a buffer.
func contentsOf(arg any) (contents *launch.Memory, err error) {
	contents = new(launch.Memory)
	switch object := arg.(type) {
	case *device.Image:
		contents.Image, err = object.Snapshot()
	case *device.Buffer:
		contents.Buffer, err = object.Snapshot()
	}
	return contents, err
}
