package check

import (
	"strings"
	"sync"

	"github.com/climage/climage/internal/clc/types"
)

// predeclared is a type that every program knows, or must be told that it cannot have.
type predeclared struct {
	t       *types.Type
	since   int
	refusal string // what it belongs to, if that is not supported
}

const (
	subGroups        = "sub-groups"
	pipes            = "pipes"
	deviceEnqueue    = "device-side enqueue"
	sharedMemory     = "shared virtual memory"
	multisampling    = "multi-sample images"
	collectives      = "work-group collective functions"
	lastingVariables = "variables in global memory that outlive a kernel"
)

var universe = sync.OnceValue(func() map[string]predeclared {
	u := map[string]predeclared{
		"size_t":                     {t: sizeType},
		"sampler_t":                  {t: types.Basic(types.Sampler)},
		"event_t":                    {t: types.Basic(types.Event)},
		"image2d_msaa_t":             {refusal: multisampling},
		"image2d_msaa_depth_t":       {refusal: multisampling},
		"image2d_array_msaa_t":       {refusal: multisampling},
		"image2d_array_msaa_depth_t": {refusal: multisampling},
		"reserve_id_t":               {since: 200, refusal: pipes},
	}
	for name := range strings.FieldsSeq("queue_t ndrange_t clk_event_t kernel_enqueue_flags_t clk_profiling_info") {
		u[name] = predeclared{since: 200, refusal: deviceEnqueue}
	}
	for k := types.Char; k <= types.Double; k++ {
		if k.IsInteger() && !k.IsSigned() {
			u[k.String()] = predeclared{t: types.Basic(k)}
		}
		for _, n := range types.Widths {
			u[types.VectorOf(k, n).BaseName()] = predeclared{t: types.VectorOf(k, n)}
		}
	}
	for shape := types.Image1D; shape <= types.Image3D; shape++ {
		u[shape.String()] = predeclared{t: types.ImageOf(shape, types.NoAccess)}
	}
	for name, k := range map[string]types.Kind{
		"ptrdiff_t": types.Long, "intptr_t": types.Long, "uintptr_t": types.ULong, "cl_mem_fence_flags": types.UInt,
	} {
		u[name] = predeclared{t: &types.Type{Kind: k, Name: name}}
	}
	for _, name := range []string{"memory_order", "memory_scope"} {
		u[name] = predeclared{t: &types.Type{Kind: types.UInt, Name: name}, since: 200}
	}
	for suffix, k := range map[string]types.Kind{
		"int": types.Int, "uint": types.UInt, "long": types.Long, "ulong": types.ULong, "float": types.Float,
		"double": types.Double, "flag": types.Int, "size_t": types.ULong, "uintptr_t": types.ULong,
		"intptr_t": types.Long, "ptrdiff_t": types.Long,
	} {
		name := "atomic_" + suffix
		u[name] = predeclared{t: &types.Type{Kind: k, Qualifiers: types.Atomic, Name: name}, since: 200}
	}
	return u
})

// memoryConstants are the enumerators of OpenCL C 2.0, with clang's values.
var memoryConstants = map[string]uint64{
	"memory_order_relaxed": 0, "memory_order_acquire": 2, "memory_order_release": 3,
	"memory_order_acq_rel": 4, "memory_order_seq_cst": 5,
	"memory_scope_work_item": 0, "memory_scope_work_group": 1, "memory_scope_device": 2,
}

// IsTypeName reports whether name is a type before the program declares any. The parser must know.
func (c *Config) IsTypeName(name string) bool {
	p, ok := universe()[name]
	return ok && c.Version >= p.since
}

func (c *checker) predeclaredType(at positioned, name string) *types.Type {
	p := universe()[name]
	switch {
	case !c.IsTypeName(name):
		return c.refuseType(at, "unknown type name '%s'", name)
	case p.refusal != "":
		c.unsupported(at, name, p.refusal)
		return invalidType
	case p.t.Scalar() == types.Double:
		return c.requiring(at, p.t, c.Supported[fp64], fp64)
	case p.t.Scalar() == types.Half:
		return c.requiring(at, p.t, c.Supported[fp16], fp16)
	case p.t.Kind == types.Image && p.t.Shape.IsDepth():
		const depth = "cl_khr_depth_images"
		return c.requiring(at, p.t, c.Version == 200 || c.Supported[depth], depth)
	}
	return p.t
}

// requiring returns t if the device has what it takes.
func (c *checker) requiring(at positioned, t *types.Type, supported bool, extension string) *types.Type {
	if !supported {
		return c.refuseType(at, "use of type '%s' requires %s support", t, extension)
	}
	return t
}

// unsupportedNames tells, by a part of a name, what an unknown function or constant belongs to.
var unsupportedNames = []struct{ part, feature string }{
	{"sub_group", subGroups},
	{"_pipe", pipes}, {"is_valid_reserve_id", pipes},
	{"enqueue_kernel", deviceEnqueue}, {"enqueue_marker", deviceEnqueue}, {"ndrange_", deviceEnqueue},
	{"get_default_queue", deviceEnqueue}, {"get_kernel_", deviceEnqueue}, {"retain_event", deviceEnqueue},
	{"release_event", deviceEnqueue}, {"user_event", deviceEnqueue}, {"is_valid_event", deviceEnqueue},
	{"capture_event_profiling_info", deviceEnqueue}, {"CLK_ENQUEUE_", deviceEnqueue},
	{"memory_scope_all_", sharedMemory},
	{"get_image_num_samples", multisampling},
	{"work_group_all", collectives}, {"work_group_any", collectives}, {"work_group_broadcast", collectives},
	{"work_group_reduce_", collectives}, {"work_group_scan_", collectives},
}

// refuseByName reports a name that belongs to a part of OpenCL that is left out.
func (c *checker) refuseByName(at positioned, name string) bool {
	for _, u := range unsupportedNames {
		if strings.Contains(name, u.part) {
			c.unsupported(at, name, u.feature)
			return true
		}
	}
	return false
}

func (c *checker) unsupported(at positioned, name, feature string) {
	c.errorf(at, "'%s' needs %s, which this device does not support", name, feature)
}
