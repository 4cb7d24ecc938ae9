// Package sampler reads images as an OpenCL kernel does: addressing, filtering, level of detail
// and cube look-up.
//
// [Bind] joins an image and a [Sampler] into a [Texture]. Its reads follow the specification's
// formulas in float32, rounded to nearest-even and never fused, so they give the same bits on
// every machine. A linear read blends pairs of taps as (1−a)·t0 + a·t1: along x, then y, then z,
// then between levels.
//
// Sections are cited from the OpenCL C specification, version 3.0.
//
// A read that OpenCL leaves undefined still gives a fixed value, and touches no memory outside
// the image. Package device reports such reads.
package sampler

import (
	"cmp"
	"fmt"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
)

// Addressing is a cl_addressing_mode: what a coordinate outside the image reads.
type Addressing uint32

// The addressing modes, with OpenCL's numbers.
const (
	None           Addressing = 0x1130 // undefined; the reference gives the border color
	ClampToEdge    Addressing = 0x1131 // the nearest texel, which CUDA calls "clamp"
	Clamp          Addressing = 0x1132 // the border color
	Repeat         Addressing = 0x1133
	MirroredRepeat Addressing = 0x1134
)

var addressingNames = text.Enum[Addressing]{Kind: "addressing mode", Prefixes: []string{"ADDRESS_"}, Names: map[Addressing]string{
	None: "NONE", ClampToEdge: "CLAMP_TO_EDGE", Clamp: "CLAMP", Repeat: "REPEAT", MirroredRepeat: "MIRRORED_REPEAT",
}}

// String returns OpenCL's name without its CL_ADDRESS_ prefix.
func (a Addressing) String() string { return addressingNames.String(a) }

// ParseAddressing reads a mode's name, in any letter case and with or without its prefix, or its number.
func ParseAddressing(s string) (Addressing, error) { return addressingNames.Parse(s) }

// Filter is a cl_filter_mode.
type Filter uint32

// The filters, with OpenCL's numbers.
const (
	Nearest Filter = 0x1140
	Linear  Filter = 0x1141
)

var filterNames = text.Enum[Filter]{Kind: "filter", Prefixes: []string{"FILTER_"}, Names: map[Filter]string{
	Nearest: "NEAREST", Linear: "LINEAR",
}}

// String returns OpenCL's name without its CL_FILTER_ prefix.
func (f Filter) String() string { return filterNames.String(f) }

// ParseFilter reads a filter's name, in any letter case and with or without its prefix, or its number.
func ParseFilter(s string) (Filter, error) { return filterNames.Parse(s) }

// Sampler is the state of a cl_sampler (OpenCL C 6.15.15.1). The zero value is unnormalized, CLAMP and NEAREST.
type Sampler struct {
	// Normalized coordinates run from 0 to 1 over each axis. Layers and cube directions never are.
	Normalized bool
	// Addressing is Clamp if 0.
	Addressing Addressing
	// Filter blends texels, and MipFilter levels. Each is Nearest if 0.
	Filter, MipFilter Filter
	// ClampLOD holds the level of detail within [MinLOD, MaxLOD].
	ClampLOD       bool
	MinLOD, MaxLOD float32
	// Seamless lets a cube's filter take taps from neighbouring faces, and ignores Addressing.
	Seamless bool
}

// WithDefaults returns s with the modes that are 0 spelled out.
func (s Sampler) WithDefaults() Sampler {
	s.Addressing = cmp.Or(s.Addressing, Clamp)
	s.Filter = cmp.Or(s.Filter, Nearest)
	s.MipFilter = cmp.Or(s.MipFilter, Nearest)
	return s
}

// Validate returns nil if OpenCL would create the sampler. That includes unnormalized REPEAT,
// though reads through it are undefined.
func (s Sampler) Validate() error {
	s = s.WithDefaults()
	switch {
	case !addressingNames.Valid(s.Addressing):
		return clerr.Errorf(clerr.InvalidValue, "%v", s.Addressing)
	case !filterNames.Valid(s.Filter):
		return clerr.Errorf(clerr.InvalidValue, "%v", s.Filter)
	case !filterNames.Valid(s.MipFilter):
		return clerr.Errorf(clerr.InvalidValue, "mip filter: %v", s.MipFilter)
	case !s.ClampLOD && (s.MinLOD != 0 || s.MaxLOD != 0):
		return clerr.Errorf(clerr.InvalidValue, "MinLOD %g and MaxLOD %g have no effect unless ClampLOD is set", s.MinLOD, s.MaxLOD)
	case !(s.MinLOD <= s.MaxLOD):
		return clerr.Errorf(clerr.InvalidValue, "the least level of detail, %g, is not at most the greatest, %g", s.MinLOD, s.MaxLOD)
	}
	return nil
}

// String describes the sampler: "normalized REPEAT LINEAR".
func (s Sampler) String() string {
	s = s.WithDefaults()
	words := "unnormalized"
	if s.Normalized {
		words = "normalized"
	}
	words += fmt.Sprintf(" %v %v", s.Addressing, s.Filter)
	if s.MipFilter != Nearest {
		words += fmt.Sprintf(", mip filter %v", s.MipFilter)
	}
	if s.ClampLOD {
		words += fmt.Sprintf(", lod %g to %g", s.MinLOD, s.MaxLOD)
	}
	if s.Seamless {
		words += ", seamless"
	}
	return words
}
