package device

import (
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// H100 returns the profile "nvidia-h100", whose reads, writes and fills give the very bits of an
// NVIDIA H100. Its limits and lists are those of the OpenCL driver 580.178.04, and its cubes
// those of CUDA. That driver has no mipmaps: to have CUDA's, add [ExtMipmaps] and [ExtMipWrites].
func H100() Profile {
	p := Profile{
		Name: "nvidia-h100",
		Limits: Limits{
			Width2D: 32768, Height2D: 32768, Width3D: 16384, Height3D: 16384, Depth3D: 16384,
			BufferWidth: 1 << 28, ArraySize: 2048, AllocBytes: min(21254373376, math.MaxInt/2),
		},
		Formats:    map[Use][]formats.Format{},
		Extensions: append([]string{"cl_khr_3d_image_writes"}, wideExtensions...),
		Languages:  []int{110, 120, 200, 300},
		Kernels:    h100Kernels,
		Reads:      sampler.H100(),
		Writes:     formats.H100(),
	}
	for _, f := range formats.All() {
		if !p.Writes.KnownExact(f) {
			continue
		}
		for _, t := range image.Types() {
			for _, access := range []Flags{ReadOnly, WriteOnly, ReadWrite} {
				if use := (Use{t, access}); h100Lists(f, use) {
					p.Formats[use] = append(p.Formats[use], f)
				}
			}
		}
	}
	return p
}

// fill returns the color that a fill stores, and the arithmetic that stores it. NVIDIA's driver
// converts the color of a 3D fill on the host, where it first clamps it to what the type can hold.
func (p *Profile) fill(d image.Descriptor, color formats.Color) (formats.Color, formats.Arithmetic) {
	if p.Writes != formats.H100() || d.Type != image.Type3D {
		return color, p.Writes
	}
	largest := map[formats.ChannelType]float32{formats.SnormInt8: 1, formats.SnormInt16: 1, formats.HalfFloat: 65504}[d.Format.Type]
	for i, v := range color.Floats() {
		if largest != 0 && v == v {
			color[i] = math.Float32bits(min(max(v, -largest), largest))
		}
	}
	return color, formats.Arithmetic{HalfTowardZero: true}
}

// h100Lists reports whether the driver lists a format that the GPU has.
func h100Lists(f formats.Format, use Use) bool {
	inCUDA := slices.Contains([]formats.Order{formats.R, formats.RG, formats.RGBA}, f.Order)
	switch {
	case f.Order == formats.SRGBA:
		return use.Access == ReadOnly && use.Type != image.Type1DBuffer
	case f.Order == formats.Depth:
		return use.Access == ReadOnly && (use.Type == image.Type2D || use.Type == image.Type2DArray)
	case use.Type.IsCube():
		return inCUDA
	}
	// The OpenCL driver leaves these out of its lists.
	return !inCUDA || f.Type != formats.SnormInt8
}
