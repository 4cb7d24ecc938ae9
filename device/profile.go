package device

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/sampler"
)

// Profile is what sets one device apart from another. To model another GPU, take [Reference] or
// [Minimum] and change what differs.
type Profile struct {
	Name   string
	Limits Limits
	// Formats lists what the device supports for each use, as clGetSupportedImageFormats does.
	// An image type that the device lacks has no list.
	Formats map[Use][]formats.Format
	// Extensions holds OpenCL's names. Each is a macro in OpenCL C, and some bring types and built-ins.
	Extensions []string
	// Languages lists the versions of OpenCL C that -cl-std may ask for, as 120 for 1.2, and Kernels
	// bounds what such kernels may use. Either is the reference's if it is left out.
	Languages []int
	Kernels   KernelLimits
	// Reads is the arithmetic of kernels' reads, and Writes that of their writes and of fills.
	Reads  sampler.Arithmetic
	Writes formats.Arithmetic
}

// The extensions that change what a device accepts. For Go kernels, those for depth, sRGB and 3D
// writes show in its format lists instead.
const (
	ExtMipmaps         = "cl_khr_mipmap_image"
	ExtMipWrites       = "cl_khr_mipmap_image_writes"
	ExtHalf            = "cl_khr_fp16"
	Ext2DFromBuffer    = "cl_khr_image2d_from_buffer"
	ExtImageFromBuffer = "cl_ext_image_from_buffer"
	ExtImmutable       = "cl_ext_immutable_memory_objects"
)

// Use is an image type with one of ReadOnly, WriteOnly, ReadWrite and KernelReadAndWrite.
type Use struct {
	Type   image.Type
	Access Flags
}

// Limits holds a device's largest sizes and its alignments.
type Limits struct {
	// Extents count pixels. 1D images and cubes take the 2D limits.
	Width2D, Height2D          int
	Width3D, Height3D, Depth3D int
	BufferWidth, ArraySize     int
	// An image over a buffer needs a row pitch that is a multiple of PitchAlignment pixels. If the
	// buffer is on host memory, its address must be a multiple of BaseAlignment pixels. 0 means 1.
	PitchAlignment, BaseAlignment int
	// AllocBytes is the size of the largest memory object.
	AllocBytes int64
}

// builtIn lists the profiles that have a name.
var builtIn = []func() Profile{Reference, Minimum, H100}

// Profiles returns every built-in profile, the reference first.
func Profiles() []Profile {
	all := make([]Profile, len(builtIn))
	for i, build := range builtIn {
		all[i] = build()
	}
	return all
}

// LookupProfile returns the built-in profile with a name, in any letter case. Choices of arithmetic
// may follow the name, or stand alone to vary the reference: "minimum,weight-bits=8,cube-ties=xyz".
//
//	weight-bits      1 to 23, or float
//	weight-rounding  nearest or truncate
//	half-rounding    nearest or toward-zero
//	half-denormals   keep or flush, in writes of HALF_FLOAT
//	write-denormals  keep or flush, in writes of FLOAT
//	read-denormals   keep or flush, in sampled reads of FLOAT
//	cube-ties        zyx or xyz
func LookupProfile(name string) (Profile, error) {
	words := strings.Split(name, ",")
	name = words[0]
	if strings.Contains(name, "=") {
		return Reference().choose(words)
	}
	var names []string
	for _, p := range Profiles() {
		if strings.EqualFold(p.Name, strings.TrimSpace(name)) {
			return p.choose(words[1:])
		}
		names = append(names, p.Name)
	}
	return Profile{}, fmt.Errorf("unknown profile %s; the profiles are %s", text.Quote(name), text.List(names))
}

// Reference returns the profile "reference": every legal format for every image type, cubes
// included, every extension, wide limits and the reference's arithmetic.
func Reference() Profile {
	p := Profile{
		Name: "reference",
		Limits: Limits{
			Width2D: 65536, Height2D: 65536, Width3D: 16384, Height3D: 16384, Depth3D: 16384,
			BufferWidth: 1 << 28, ArraySize: 8192, PitchAlignment: 1, BaseAlignment: 1,
			AllocBytes: min(4<<30, math.MaxInt/2),
		},
		Formats: map[Use][]formats.Format{},
		Extensions: slices.Concat([]string{
			ExtMipmaps, ExtMipWrites, ExtHalf, Ext2DFromBuffer, ExtImageFromBuffer, ExtImmutable,
			"cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_srgb_image_writes",
		}, wideExtensions),
		Languages: allLanguages(),
		Kernels:   referenceKernels,
	}
	all := formats.All()
	writable := slices.DeleteFunc(slices.Clone(all), func(f formats.Format) bool { return f.Order == formats.DepthStencil })
	for _, t := range image.Types() {
		p.Formats[Use{t, ReadOnly}] = slices.Clone(all)
		for _, access := range []Flags{WriteOnly, ReadWrite, KernelReadAndWrite} {
			p.Formats[Use{t, access}] = slices.Clone(writable)
		}
	}
	return p
}

// Minimum returns the profile "minimum": the least that OpenCL 3.0's full profile demands of a
// device with images and 4 GiB of memory. It has 11 formats and no cubes or extensions, and its
// kernels neither write 3D images nor read and write one image.
func Minimum() Profile {
	p := Profile{
		Name: "minimum",
		Limits: Limits{
			Width2D: 16384, Height2D: 16384, Width3D: 2048, Height3D: 2048, Depth3D: 2048,
			BufferWidth: 65536, ArraySize: 2048, AllocBytes: 1 << 30,
		},
		Formats:   map[Use][]formats.Format{},
		Languages: []int{100, 110, 120, 300},
		Kernels:   minimumKernels,
	}
	var required []formats.Format
	for _, t := range []formats.ChannelType{
		formats.UnormInt8, formats.UnormInt16, formats.SignedInt8, formats.SignedInt16, formats.SignedInt32,
		formats.UnsignedInt8, formats.UnsignedInt16, formats.UnsignedInt32, formats.HalfFloat, formats.Float,
	} {
		required = append(required, formats.Format{Order: formats.RGBA, Type: t})
	}
	required = append(required, formats.Format{Order: formats.BGRA, Type: formats.UnormInt8})
	for _, t := range image.Types() {
		for _, access := range []Flags{ReadOnly, WriteOnly, ReadWrite} {
			if !t.IsCube() && (t != image.Type3D || access == ReadOnly) {
				p.Formats[Use{t, access}] = slices.Clone(required)
			}
		}
	}
	return p
}

// Validate returns nil if a device can have the profile.
func (p Profile) Validate() error {
	for _, n := range []int{p.Limits.PitchAlignment, p.Limits.BaseAlignment} {
		if n < 0 || n&(n-1) != 0 {
			return clerr.Errorf(ErrInvalidValue, "profile %q: an alignment of %d pixels is not a power of two", p.Name, n)
		}
	}
	// Binding is what checks an arithmetic.
	probe, err := image.New(image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.R, Type: formats.Float}, Width: 1})
	if err == nil {
		_, err = p.Reads.Bind(probe, sampler.Sampler{})
	}
	if err != nil {
		return clerr.Errorf(ErrInvalidValue, "profile %q: %v", p.Name, err)
	}
	return nil
}

func (p Profile) clone() Profile {
	lists := make(map[Use][]formats.Format, len(p.Formats))
	for use, list := range p.Formats {
		lists[use] = slices.Clone(list)
	}
	p.Formats = lists
	p.Extensions = slices.Clone(p.Extensions)
	p.Languages = slices.Clone(p.Languages)
	return p
}

// SupportedFormats lists the formats of an image type for the kernel access that flags give.
func (d *Device) SupportedFormats(flags Flags, t image.Type) ([]formats.Format, error) {
	if t.Axes() == 0 {
		return nil, clerr.Errorf(ErrInvalidValue, "%v", t)
	}
	if err := (flags &^ KernelReadAndWrite).check(); err != nil {
		return nil, err
	}
	access := flags.access()
	if flags&KernelReadAndWrite != 0 {
		access = KernelReadAndWrite
	}
	return append([]formats.Format{}, d.profile.Formats[Use{t, access}]...), nil
}

func (d *Device) has(extension string) bool { return slices.Contains(d.profile.Extensions, extension) }

// lists reports whether the image's format is in the list of any of the accesses.
func (d *Device) lists(desc image.Descriptor, accesses Flags) bool {
	for ; accesses != 0; accesses &= accesses - 1 {
		if slices.Contains(d.profile.Formats[Use{desc.Type, accesses & -accesses}], desc.Format) {
			return true
		}
	}
	return false
}

// The lists that let a kernel read an image, and those that let one write it.
const (
	forReading = ReadOnly | ReadWrite | KernelReadAndWrite
	forWriting = WriteOnly | ReadWrite | KernelReadAndWrite
)
