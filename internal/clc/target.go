package clc

import (
	"fmt"
	"slices"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/check"
)

// Target is what a device lets its programs use.
type Target struct {
	versions             []int
	extensions, features []string
}

// coreExtensions are those that every device has had since OpenCL 1.1.
var coreExtensions = []string{
	"cl_khr_byte_addressable_store",
	"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
	"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
}

// extensionFeatures gives the feature macro of OpenCL C 3.0 that goes with an extension.
var extensionFeatures = map[string]string{
	"cl_khr_fp64":            "__opencl_c_fp64",
	"cl_khr_3d_image_writes": "__opencl_c_3d_image_writes",
}

// TargetOf returns the target of a device. versions are those that -cl-std accepts, as 120 for 1.2.
func TargetOf(extensions []string, versions []int, readWriteImages bool) Target {
	t := Target{
		versions:   slices.Sorted(slices.Values(versions)),
		extensions: slices.Compact(slices.Sorted(slices.Values(slices.Concat(extensions, coreExtensions)))),
		features:   []string{"__opencl_c_images", "__opencl_c_int64"},
	}
	for _, extension := range t.extensions {
		if feature := extensionFeatures[extension]; feature != "" {
			t.features = append(t.features, feature)
		}
	}
	if readWriteImages {
		t.features = append(t.features, "__opencl_c_read_write_images")
	}
	return t
}

// Versions lists the versions of the language that the device may claim. 2.0 is never among them,
// although -cl-std may accept it, since pipes and device-side enqueue are part of that.
func (t Target) Versions() []int {
	return slices.DeleteFunc(slices.Clone(t.versions), func(v int) bool { return v == 200 })
}

// Extensions lists the device's extensions, sorted.
func (t Target) Extensions() []string { return t.extensions }

// Features lists the feature macros of OpenCL C 3.0 that the device has.
func (t Target) Features() []string { return t.features }

// Equal reports whether a program built for one target is the same as for the other.
func (t Target) Equal(other Target) bool {
	return slices.Equal(t.versions, other.versions) && slices.Equal(t.extensions, other.extensions) &&
		slices.Equal(t.features, other.features)
}

// language returns the language that the options choose. The default is the newest 1.x.
func (t Target) language(o *options) (*check.Config, error) {
	config := &check.Config{Version: o.version, Supported: map[string]bool{}, SinglePrecisionConstant: o.singlePrecisionConstant}
	for _, v := range t.versions {
		if o.version == 0 && v < 200 {
			config.Version = v
		}
	}
	if !slices.Contains(t.versions, config.Version) {
		return nil, fmt.Errorf("this device has no OpenCL C %s, only %s", versionName(config.Version), text.Join(t.versions, versionName))
	}
	for _, name := range t.extensions {
		config.Supported[name] = true
	}
	for _, name := range t.features {
		config.Supported[name] = config.Version >= 200
	}
	return config, nil
}

func versionName(v int) string { return fmt.Sprintf("%d.%d", v/100, v/10%10) }
