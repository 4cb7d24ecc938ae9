package device

import (
	"cmp"

	"github.com/climage/climage/internal/clc"
)

// KernelLimits bounds what a kernel in OpenCL C may use.
type KernelLimits struct {
	// GroupSize counts the work-items of a work-group, and GroupSizes those along each dimension.
	GroupSize  int
	GroupSizes [3]int
	// LocalBytes is the local memory of a work-group, ConstantBytes the size of a buffer in constant
	// memory, and ParameterBytes that of all arguments together.
	LocalBytes, ConstantBytes, ParameterBytes int
	// The rest count a kernel's parameters. If ReadWriteImages is 0, OpenCL C 3.0 has no read_write.
	ConstantArgs, Samplers, ReadImages, WriteImages, ReadWriteImages int
}

var (
	referenceKernels = KernelLimits{
		GroupSize: 1024, GroupSizes: [3]int{1024, 1024, 1024}, LocalBytes: 256 << 10, ConstantBytes: 64 << 20, ParameterBytes: 32 << 10,
		ConstantArgs: 64, Samplers: 64, ReadImages: 256, WriteImages: 128, ReadWriteImages: 128,
	}
	// OpenCL demands work-groups of only 1, with which next to no kernel that has a barrier would run.
	minimumKernels = KernelLimits{
		GroupSize: 256, GroupSizes: [3]int{256, 256, 256}, LocalBytes: 32 << 10, ConstantBytes: 64 << 10, ParameterBytes: 1024,
		ConstantArgs: 8, Samplers: 16, ReadImages: 128, WriteImages: 64,
	}
	h100Kernels = KernelLimits{
		GroupSize: 1024, GroupSizes: [3]int{1024, 1024, 64}, LocalBytes: 48 << 10, ConstantBytes: 64 << 10, ParameterBytes: 32764,
		ConstantArgs: 9, Samplers: 32, ReadImages: 256, WriteImages: 32,
	}
)

// wideExtensions bring double, and atomics of 64 bits.
var wideExtensions = []string{"cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}

func allLanguages() []int { return []int{100, 110, 120, 200, 300} }

func (p *Profile) kernelLimits() KernelLimits { return cmp.Or(p.Kernels, referenceKernels) }

func (p *Profile) target() clc.Target {
	languages := p.Languages
	if len(languages) == 0 {
		languages = allLanguages()
	}
	return clc.TargetOf(p.Extensions, languages, p.kernelLimits().ReadWriteImages > 0)
}
