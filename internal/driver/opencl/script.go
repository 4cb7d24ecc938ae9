package opencl

import (
	"encoding/gob"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// A Script is a list of API calls as plain data. The driver process runs it, and a repro prints it as C, so
// the two cannot differ. It stops at the first step that fails.
type Script struct {
	Steps []Step
	// Scope names a set of objects that outlive the script, until one with Drop set has run. The objects of
	// scope 0 are released when the script ends.
	Scope int
	Drop  bool
}

// A Step is one API call, or a few that belong together.
type Step interface {
	run(s *scope) (Output, error)
}

// An Output is what one step gave back.
type Output struct {
	Data    []byte
	Values  []uint64
	Formats []formats.Format
}

// A Ref names an object within a scope. The empty Ref is NULL.
type Ref string

// An Origin has a fourth entry for the level of a mipmapped 3D image or 2D array.
type Origin [4]uint64

// A Region is the size of a box of texels.
type Region [3]uint64

// Host is host memory for a call: Size bytes, which begin with Data and go on with zeros. Size 0 is NULL.
type Host struct {
	Data []byte
	Size uint64
}

// HostOf returns host memory that holds exactly data.
func HostOf(data []byte) Host { return Host{data, uint64(len(data))} }

// CreateBuffer is clCreateBuffer.
type CreateBuffer struct {
	Ref   Ref
	Flags device.Flags
	Size  uint64
	Host  Host
}

// CreateImage is clCreateImage.
type CreateImage struct {
	Ref                             Ref
	Flags                           device.Flags
	Format                          formats.Format
	Type                            image.Type
	Width, Height, Depth, ArraySize uint64
	RowPitch, SlicePitch            uint64
	MipLevels, Samples              uint32
	Parent                          Ref
	Host                            Host
}

// CreateSampler is clCreateSampler or, with Properties, clCreateSamplerWithProperties.
type CreateSampler struct {
	Ref                Ref
	Normalized         bool
	Addressing, Filter uint32
	Properties         [][2]uint64 // keys and values besides those three
}

// CreateKernel is clBuildProgram and clCreateKernel. Scripts of scope 0 reuse what an earlier one built.
type CreateKernel struct {
	Ref                   Ref
	Source, Options, Name string
	Newest                bool // ask for the newest OpenCL C that the device has, in place of 1.2
}

// An Arg is a kernel's argument: an object, a value's bytes, or a size of local memory.
type Arg struct {
	Object Ref
	Value  []byte
	Local  uint64
	// Numbers, unless it is "", says what Value holds: "half", "float", "double" or "integer".
	Numbers string
}

// SetArgs is clSetKernelArg for each argument. It first checks them against the kernel's parameters, as far as
// the driver describes those, since drivers tend to crash on an argument of the wrong kind.
type SetArgs struct {
	Kernel Ref
	Args   []Arg
	Check  bool
}

// Launch is clEnqueueNDRangeKernel. Like the copies and the fill, it waits for the end, and its one value is the
// time on the device in nanoseconds.
type Launch struct {
	Kernel                Ref
	Offset, Global, Local []uint64
}

// ReadBuffer is clEnqueueReadBuffer from the start of a buffer.
type ReadBuffer struct {
	Buffer Ref
	Size   uint64
}

// Transfer is clEnqueueWriteImage, or else clEnqueueReadImage, whose data is all the host memory afterwards.
type Transfer struct {
	Image                Ref
	Write                bool
	Origin               Origin
	Region               Region
	RowPitch, SlicePitch uint64
	Host                 Host
}

// CopyImage is clEnqueueCopyImage.
type CopyImage struct {
	Src, Dst             Ref
	SrcOrigin, DstOrigin Origin
	Region               Region
}

// CopyBuffer is clEnqueueCopyBufferToImage, or else clEnqueueCopyImageToBuffer.
type CopyBuffer struct {
	Image, Buffer Ref
	ToImage       bool
	Origin        Origin
	Region        Region
	Offset        uint64
}

// Fill is clEnqueueFillImage.
type Fill struct {
	Image  Ref
	Color  formats.Color
	Origin Origin
	Region Region
}

// Map is clEnqueueMapImage, a visit to each row at the pitches returned, and the unmapping. Its data is the
// rows as they were found, packed; its values are the row and slice pitch.
type Map struct {
	Image    Ref
	Flags    uint64
	Origin   Origin
	Region   Region
	RowBytes uint64
	Layered  bool   // a 1D array, whose rows step by the slice pitch
	Read     bool   // return the rows
	Write    []byte // packed rows to store
}

// Query is clGetImageInfo, or clGetMemObjectInfo for the names below 0x1110. Its values are the answers.
type Query struct {
	Image Ref
	Names []uint32
}

// ListFormats is clGetSupportedImageFormats.
type ListFormats struct {
	Type  image.Type
	Flags device.Flags
}

func init() {
	for _, step := range []Step{
		CreateBuffer{}, CreateImage{}, CreateSampler{}, CreateKernel{}, SetArgs{}, Launch{},
		ReadBuffer{}, Transfer{}, CopyImage{}, CopyBuffer{}, Fill{}, Map{}, Query{}, ListFormats{},
	} {
		gob.Register(step)
	}
}
