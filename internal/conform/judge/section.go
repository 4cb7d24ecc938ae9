package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
)

// This file says where the specification demands what a violation breaks. Sections go by their titles, since
// their numbers differ between revisions. A device of OpenCL 3 is held to the newest revision, and an older one to the
// text of its own time.

// Sections of the OpenCL API specification.
const (
	sectionCreate       = `OpenCL API, "Creating Image Objects"`
	sectionCreateOld    = `OpenCL API before revision 3.0.19, "Creating Image Objects"`
	sectionDescriptor   = `OpenCL API, "Image Descriptor"`
	sectionListFormats  = `OpenCL API, "Querying List of Supported Image Formats"`
	sectionMinimumList  = `OpenCL API, "Minimum List of Supported Image Formats"`
	sectionTransfer     = `OpenCL API, "Reading, Writing and Copying Image Objects"`
	sectionSlicePitch   = `OpenCL API since revision 3.0.8, "Reading, Writing and Copying Image Objects"`
	sectionFill         = `OpenCL API, "Filling Image Objects"`
	sectionFillOld      = `OpenCL API before revision 2.2-9, "Filling Image Objects"`
	sectionBufferCopy   = `OpenCL API, "Copying Between Image and Buffer Objects"`
	sectionMap          = `OpenCL API, "Mapping Image Objects"`
	sectionImageInfo    = `OpenCL API, "Image Object Queries"`
	sectionPitchInfo    = `OpenCL API since revision 3.0.11, "Image Object Queries"`
	sectionMemoryInfo   = `OpenCL API, "Memory Object Queries"`
	sectionDepthStencil = `OpenCL API, "Restrictions on Depth/Stencil Images"`
	sectionExecute      = `OpenCL API, "Executing Kernels"`
	sectionEmbedded     = `OpenCL API, "OpenCL Embedded Profile"`
)

// Sections of the OpenCL C specification.
const (
	sectionAddressing  = `OpenCL C, "Addressing and Filter Modes"`
	sectionBorder      = `OpenCL C, "Determining the Border Color or Value"`
	sectionLayer       = `OpenCL C, "Selecting an Image From an Image Array"`
	sectionChannels    = `OpenCL C, "Mapping Image Channels to Color Values Returned by read_image and Color Values Passed to write_image to Image Channels"`
	sectionRead        = `OpenCL C, "Built-in Image Read Functions"`
	sectionWrite       = `OpenCL C, "Built-in Image Write Functions"`
	sectionKernelQuery = `OpenCL C, "Built-in Image Query Functions"`

	sectionToFloat   = `OpenCL C, "Converting Normalized Integer Channel Data Types to Floating-point Values"`
	sectionToHalf    = `OpenCL C, "Converting Normalized Integer Channel Data Types to Half-Precision Floating-Point Values"`
	sectionFromFloat = `OpenCL C, "Converting Floating-Point Values to Normalized Integer Channel Data Types"`
	sectionFromHalf  = `OpenCL C, "Converting Half-Precision Floating-point Values to Normalized Integer Channel Data Types"`
	sectionHalf      = `OpenCL C, "Conversion Rules for Half-Precision Floating-Point Channel Data Type"`
	sectionFloat     = `OpenCL C, "Conversion Rules for Floating-Point Channel Data Type"`
	sectionInteger   = `OpenCL C, "Conversion Rules for Signed and Unsigned Integer Channel Data Types"`
	sectionSRGB      = `OpenCL C, "Conversion Rules for sRGBA and sBGRA Images"`
)

// opSections gives the section that describes each operation.
var opSections = map[cases.Op]string{
	cases.OpRead: sectionExecute, cases.OpWrite: sectionExecute, cases.OpKernelQuery: sectionExecute,
	cases.OpFill: sectionFill, cases.OpCopy: sectionTransfer, cases.OpHostRead: sectionTransfer, cases.OpHostWrite: sectionTransfer,
	cases.OpMapRead: sectionMap, cases.OpMapWrite: sectionMap, cases.OpCopyToBuffer: sectionBufferCopy, cases.OpCopyFromBuffer: sectionBufferCopy,
	cases.OpCreate: sectionCreate, cases.OpQuery: sectionImageInfo, cases.OpFormats: sectionListFormats,
}

// callSections gives the section of each call that a runner makes to set a case up.
var callSections = map[string]string{
	"clCreateImage":                 sectionCreate,
	"clCreateBuffer":                `OpenCL API, "Creating Buffer Objects"`,
	"clCreateSampler":               `OpenCL API, "Creating Sampler Objects"`,
	"clCreateSamplerWithProperties": `OpenCL API, "Creating Sampler Objects"`,
	"clBuildProgram":                `OpenCL API, "Building Program Executables"`,
	"clCreateKernel":                `OpenCL API, "Creating Kernel Objects"`,
	"clSetKernelArg":                `OpenCL API, "Setting Kernel Arguments"`,
	"clEnqueueReadBuffer":           `OpenCL API, "Reading, Writing and Copying Buffer Objects"`,
	"clEnqueueReadImage":            sectionTransfer,
	"clEnqueueWriteImage":           sectionTransfer,
	"clEnqueueCopyImageToBuffer":    sectionBufferCopy,
	"clEnqueueCopyBufferToImage":    sectionBufferCopy,
}

// refusalSection returns the section of the call that a case's reason names, or else that of its operation.
func refusalSection(c *cases.Case) string {
	call, _, _ := strings.Cut(c.Reason, " ")
	section := cmp.Or(callSections[strings.TrimSuffix(call, ":")], opSections[c.Op])
	if section == sectionCreate {
		return cite(section, storageSection(&c.Image))
	}
	return section
}

// conversionSection returns the section on converting a channel in a read or a write.
func conversionSection(ch formats.Channel, op cases.Op, half bool) string {
	switch ch.Encoding {
	case formats.EncodingHalf:
		return sectionHalf
	case formats.EncodingFloat:
		return sectionFloat
	case formats.EncodingSRGB:
		return sectionSRGB
	case formats.EncodingSigned, formats.EncodingUnsigned:
		return sectionInteger
	}
	switch reads := op == cases.OpRead; {
	case reads && half:
		return sectionToHalf
	case reads:
		return sectionToFloat
	case half:
		return sectionFromHalf
	}
	return sectionFromFloat
}

// storageSection returns the section that places an image's texels in memory if they are not simply packed, or "".
func storageSection(m *cases.Image) string {
	if m.RowPitch != 0 || m.SlicePitch != 0 || m.FromBuffer || m.ParentOrder != 0 {
		return sectionDescriptor
	}
	return ""
}

// cite joins the sections that together fix a result. Empty ones are left out.
func cite(sections ...string) string {
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "; ")
}

// notStated ends the reason why a failure is no violation, where that turns on what a recording leaves out.
const notStated = ", and the recording does not state the device's "

// exemption says why nothing in a case's outcome can break the specification, or returns "".
func exemption(c *cases.Case) string {
	order := c.Image.Format.Order
	aboutTexels := !c.Refused() && !c.MustFail() && c.Info == nil && c.Op != cases.OpCreate
	switch {
	case c.Standard.CUDA:
		return "the OpenCL specification does not bind a CUDA device"
	case c.Image.Type.IsCube() || c.Target().Type.IsCube():
		return "OpenCL has no cube images"
	case (order == formats.Rx || order == formats.RGx) && aboutTexels:
		return "the specification and the Khronos tests disagree on where the texels of this order lie (A1)"
	case c.Op == cases.OpRead && c.Sampler == nil && c.Image.MipLevels > 1:
		return "the specification defines reads of a mipmapped image only through a normalized sampler"
	}
	return ""
}

// withdraw turns a violation into a failure that accuses of none, for a reason that is not "".
func (s *Sample) withdraw(why string) {
	if why != "" && s.Verdict == Violation {
		s.Verdict, s.Section = OutsideTolerance, ""
		s.Rule += "; but " + why
	}
}

// withdraw is [Sample.withdraw] for all of a result.
func (r *Result) withdraw(why string) {
	if why == "" || r.Verdict != Violation {
		return
	}
	r.Verdict, r.Section = OutsideTolerance, ""
	r.Rule += "; but " + why
	for i := range r.Failures {
		r.Failures[i].withdraw(why)
	}
}
