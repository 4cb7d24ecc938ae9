package platform

import (
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

const (
	// baseAlignment is in bytes: the size of long16, which is the least that OpenCL allows.
	baseAlignment = 128
	// groupMultiple is the size of group that the device says it prefers multiples of.
	groupMultiple = 32
	// computeUnits is the same on every machine, since programs divide their work by it.
	computeUnits = 4
)

// globalBytes is the device's memory. OpenCL wants one object to be able to take a quarter.
func (p *Platform) globalBytes() int64 { return 4 * p.options.Profile.Limits.AllocBytes }

// formatExtensions gives the extensions that add formats and nothing else, by one channel type of each.
var formatExtensions = map[formats.ChannelType]string{
	formats.UnsignedIntRaw10: "cl_ext_image_raw10_raw12",
	formats.UnormIntA2101010: "cl_ext_image_unorm_int_2_101010",
	formats.UnsignedInt10X6:  "cl_ext_image_unsigned_10x6_12x4_14x2",
}

// extensions lists those of the profile, of its compiler and of the platform.
func (p *Platform) extensions() []string {
	all := slices.Concat([]string{icdExtension}, p.target.Extensions())
	if slices.Contains(all, device.ExtImageFromBuffer) {
		all = append(all, requirementsExtension)
	}
	for _, f := range p.options.Profile.Formats[device.Use{Type: image.Type2D, Access: device.ReadOnly}] {
		if extension := formatExtensions[f.Type]; extension != "" {
			all = append(all, extension)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// only returns v if a condition holds, and else 0.
func only(holds bool, v int) int {
	if holds {
		return v
	}
	return 0
}

func (p *Platform) describeDevice() answers {
	const (
		ieee           = 0x3f // denormals, infinities and NaNs, all rounding modes, fused multiply-add
		exactDivision  = 0x80
		leastAtomics   = 0x11 // relaxed, within a work-group
		leastFences    = 0x13 // also acquire and release
		printfBytes    = 1 << 20
		dedicatedLocal = 1
	)
	profile, extensions := p.options.Profile, p.extensions()
	limits, kernels := profile.Limits, profile.Kernels
	half, double := slices.Contains(extensions, device.ExtHalf), slices.Contains(extensions, "cl_khr_fp64")
	overBuffers := slices.Contains(extensions, device.Ext2DFromBuffer)
	readWrite := len(profile.Formats[device.Use{Type: image.Type2D, Access: device.KernelReadAndWrite}]) > 0
	var languages []byte
	for _, v := range p.target.Versions() {
		languages = append(languages, nameVersions(version(v/100, v/10%10), "OpenCL C")...)
	}
	table := answers{
		0x1000: words(typeGPU),                                          // TYPE
		0x1001: uints(0),                                                // VENDOR_ID
		0x1002: uints(computeUnits),                                     // MAX_COMPUTE_UNITS
		0x1003: uints(len(kernels.GroupSizes)),                          // MAX_WORK_ITEM_DIMENSIONS
		0x1004: words(kernels.GroupSize),                                // MAX_WORK_GROUP_SIZE
		0x1005: words(kernels.GroupSizes[:]...),                         // MAX_WORK_ITEM_SIZES
		0x100B: uints(only(double, 1)),                                  // PREFERRED_VECTOR_WIDTH_DOUBLE
		0x100C: uints(1000),                                             // MAX_CLOCK_FREQUENCY
		0x100D: uints(64),                                               // ADDRESS_BITS
		0x100E: uints(kernels.ReadImages),                               // MAX_READ_IMAGE_ARGS
		0x100F: uints(kernels.WriteImages),                              // MAX_WRITE_IMAGE_ARGS
		0x1010: words(limits.AllocBytes),                                // MAX_MEM_ALLOC_SIZE
		0x1011: words(limits.Width2D),                                   // IMAGE2D_MAX_WIDTH
		0x1012: words(limits.Height2D),                                  // IMAGE2D_MAX_HEIGHT
		0x1013: words(limits.Width3D),                                   // IMAGE3D_MAX_WIDTH
		0x1014: words(limits.Height3D),                                  // IMAGE3D_MAX_HEIGHT
		0x1015: words(limits.Depth3D),                                   // IMAGE3D_MAX_DEPTH
		0x1017: words(kernels.ParameterBytes),                           // MAX_PARAMETER_SIZE
		0x1018: uints(kernels.Samplers),                                 // MAX_SAMPLERS
		0x1019: uints(8 * baseAlignment),                                // MEM_BASE_ADDR_ALIGN
		0x101A: uints(baseAlignment),                                    // MIN_DATA_TYPE_ALIGN_SIZE
		0x101B: words(ieee | exactDivision),                             // SINGLE_FP_CONFIG
		0x101C: uints(2),                                                // GLOBAL_MEM_CACHE_TYPE: read and write
		0x101D: uints(64),                                               // GLOBAL_MEM_CACHELINE_SIZE
		0x101E: words(1 << 20),                                          // GLOBAL_MEM_CACHE_SIZE
		0x101F: words(p.globalBytes()),                                  // GLOBAL_MEM_SIZE
		0x1020: words(kernels.ConstantBytes),                            // MAX_CONSTANT_BUFFER_SIZE
		0x1021: uints(kernels.ConstantArgs),                             // MAX_CONSTANT_ARGS
		0x1022: uints(dedicatedLocal),                                   // LOCAL_MEM_TYPE
		0x1023: words(kernels.LocalBytes),                               // LOCAL_MEM_SIZE
		0x1025: words(1),                                                // PROFILING_TIMER_RESOLUTION
		0x1029: words(1),                                                // EXECUTION_CAPABILITIES: kernels
		0x102A: words(outOfOrder | profiling),                           // QUEUE_ON_HOST_PROPERTIES
		0x102B: cString(name + " " + profile.Name),                      // NAME
		0x102C: cString(name),                                           // VENDOR
		0x102D: cString("1.0 " + p.options.Version),                     // DRIVER_VERSION
		0x102E: cString("FULL_PROFILE"),                                 // PROFILE
		0x102F: cString(p.versionText()),                                // VERSION
		0x1030: cString(strings.Join(extensions, " ")),                  // EXTENSIONS
		0x1032: words(only(double, ieee)),                               // DOUBLE_FP_CONFIG
		0x1033: words(only(half, ieee)),                                 // HALF_FP_CONFIG
		0x1034: uints(only(half, 1)),                                    // PREFERRED_VECTOR_WIDTH_HALF
		0x103B: uints(only(double, 1)),                                  // NATIVE_VECTOR_WIDTH_DOUBLE
		0x103C: uints(only(half, 1)),                                    // NATIVE_VECTOR_WIDTH_HALF
		0x103D: cString("OpenCL C 1.2 "),                                // OPENCL_C_VERSION
		0x103F: cString(""),                                             // BUILT_IN_KERNELS
		0x1040: words(limits.BufferWidth),                               // IMAGE_MAX_BUFFER_SIZE
		0x1041: words(limits.ArraySize),                                 // IMAGE_MAX_ARRAY_SIZE
		0x1046: nil,                                                     // PARTITION_TYPE
		0x1049: words(printfBytes),                                      // PRINTF_BUFFER_SIZE
		0x104A: uints(only(overBuffers, max(limits.PitchAlignment, 1))), // IMAGE_PITCH_ALIGNMENT
		0x104B: uints(only(overBuffers, max(limits.BaseAlignment, 1))),  // IMAGE_BASE_ADDRESS_ALIGNMENT
		0x104C: uints(only(readWrite, kernels.ReadWriteImages)),         // MAX_READ_WRITE_IMAGE_ARGS
		0x105B: cString(""),                                             // IL_VERSION
		0x105E: uints(version(3, 0)),                                    // NUMERIC_VERSION
		0x1060: nameVersions(version(1, 0), extensions...),              // EXTENSIONS_WITH_VERSION
		0x1061: nil,                                                     // ILS_WITH_VERSION
		0x1062: nil,                                                     // BUILT_IN_KERNELS_WITH_VERSION
		0x1063: words(leastAtomics),                                     // ATOMIC_MEMORY_CAPABILITIES
		0x1064: words(leastFences),                                      // ATOMIC_FENCE_CAPABILITIES
		0x1066: languages,                                               // OPENCL_C_ALL_VERSIONS
		0x1067: words(groupMultiple),                                    // PREFERRED_WORK_GROUP_SIZE_MULTIPLE
		0x106F: nameVersions(version(3, 0), p.target.Features()...),     // OPENCL_C_FEATURES
		0x1072: cString("v0000-01-01-00"),                               // LATEST_CONFORMANCE_VERSION_PASSED: none
	}
	for _, group := range constantAnswers {
		for _, name := range group.names {
			table[name] = group.value
		}
	}
	return table
}

// constantAnswers holds the answers of 0 or 1 that every profile shares.
var constantAnswers = []struct {
	value []byte
	names []uint32
}{
	{uints(1), []uint32{
		0x1006, 0x1007, 0x1008, 0x1009, 0x100A, // PREFERRED_VECTOR_WIDTH_CHAR to _FLOAT
		0x1036, 0x1037, 0x1038, 0x1039, 0x103A, // NATIVE_VECTOR_WIDTH_CHAR to _FLOAT
		0x1016, 0x1026, 0x1027, // IMAGE_SUPPORT, ENDIAN_LITTLE, AVAILABLE
		0x1028, 0x103E, // COMPILER_AVAILABLE, LINKER_AVAILABLE
		0x1047, 0x1048, // REFERENCE_COUNT, PREFERRED_INTEROP_USER_SYNC
	}},
	{uints(0), []uint32{
		0x1024, 0x1035, 0x1043, // ERROR_CORRECTION_SUPPORT, HOST_UNIFIED_MEMORY, PARTITION_MAX_SUB_DEVICES
		0x104F, 0x1050, 0x1051, 0x1052, // the limits of device-side queues
		0x1055, 0x1056, 0x1057, 0x1071, // the limits of pipes, PIPE_SUPPORT
		0x1058, 0x1059, 0x105A, // PREFERRED_*_ATOMIC_ALIGNMENT
		0x105C, 0x105D, // MAX_NUM_SUB_GROUPS, SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
		0x1065, 0x1068, 0x1069, // NON_UNIFORM_WORK_GROUP_, WORK_GROUP_COLLECTIVE_FUNCTIONS_ and GENERIC_ADDRESS_SPACE_SUPPORT
	}},
	{words(0), []uint32{
		0x1042, 0x1044, 0x1045, // PARENT_DEVICE, PARTITION_PROPERTIES, PARTITION_AFFINITY_DOMAIN
		0x104D, 0x1054, // MAX_GLOBAL_VARIABLE_SIZE, GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE
		0x104E, 0x1070, 0x1053, // QUEUE_ON_DEVICE_PROPERTIES, DEVICE_ENQUEUE_CAPABILITIES, SVM_CAPABILITIES
	}},
}
