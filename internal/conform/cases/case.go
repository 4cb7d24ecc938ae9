// Package cases defines a case, the unit of work that the reference, a real driver and a recording
// all run, and reads and writes case files. docs/reference/case-format.md describes the format.
package cases

import (
	"errors"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// Op is what a case does.
type Op string

// The operations. Each comment gives the fields that the operation takes beside Image, and then
// what it fills in the [Outcome]. Any of them may give an Error instead.
const (
	OpRead           Op = "read"             // kernel: Sampler, Coords or IntCoords, LODs or Gradients → Results
	OpWrite          Op = "write"            // kernel: IntCoords, LODs, Values → Bytes
	OpFill           Op = "fill"             // Origin, Region, one of Values → Bytes
	OpCopy           Op = "copy"             // Origin, Region, Dst, DstOrigin → Bytes, of the destination
	OpHostRead       Op = "host_read"        // Origin, Region, Host → HostBytes
	OpHostWrite      Op = "host_write"       // Origin, Region, Host → Bytes
	OpMapRead        Op = "map_read"         // Origin, Region → HostBytes, the mapped texels packed tight
	OpMapWrite       Op = "map_write"        // Origin, Region, Host.Data packed tight → Bytes
	OpCopyToBuffer   Op = "copy_to_buffer"   // Origin, Region, Host as the buffer → HostBytes
	OpCopyFromBuffer Op = "copy_from_buffer" // Origin, Region, Host as the buffer → Bytes
	OpCreate         Op = "create"           // an Image that need not be valid → nothing
	OpQuery          Op = "query"            // → Info
	OpKernelQuery    Op = "kernel_query"     // the get_image_* built-ins → Info
	OpFormats        Op = "formats"          // Image.Type and Image.Flags alone, Version → Formats
)

// IsKernel reports whether the operation is a kernel's reads or writes.
func (op Op) IsKernel() bool { return op == OpRead || op == OpWrite }

// Case is one operation on one image, and what came of it. It is plain data.
type Case struct {
	ID    string
	Op    Op
	Image Image

	// Sampler is nil in a samplerless read.
	Sampler *sampler.Sampler
	// InSource declares the sampler in the kernel's source. Otherwise it is an argument.
	InSource bool
	// Half takes read_imageh or write_imageh. Results and Values hold the halves as floats.
	Half bool
	// A read has Coords or IntCoords, and a write IntCoords. Unused entries are 0.
	Coords    []sampler.Coord
	IntCoords [][3]int
	// LODs and Gradients are nil, or have one entry for each access. A write's levels are whole.
	LODs      []float32
	Gradients [][2]sampler.Coord
	Values    []formats.Color

	Command
	Outcome

	// Standard is that of the device which gave the outcome. A case file keeps it in its header.
	Standard Standard
	// Line is where the case starts in its file, or 0.
	Line int
}

// Image is a case's image, and how to create it.
type Image struct {
	image.Descriptor
	// Data is the whole image, laid out by the descriptor. Nil means zeros.
	// In an OpCreate it is the host pointer itself, of any length, and nil means none.
	Data []byte
	// Flags are passed at creation. Except in an OpCreate, a runner adds what it needs to run the
	// operation, and gets Data in by any means that keeps the pitches.
	Flags device.Flags
	// FromBuffer creates the image over a buffer that holds Data. A 1D buffer image always is.
	FromBuffer bool
	// ParentOrder, unless 0, creates the image over another that holds Data and has this channel order.
	ParentOrder formats.Order
}

// Command holds the arguments of a host command, as OpenCL takes them: the layer follows the last
// axis, and the mip level follows that. They need not be valid.
type Command struct {
	Origin, DstOrigin [4]int
	Region            [3]int
	// Dst is a copy's destination, or nil for a copy within Image.
	Dst  *Image
	Host Host
	// Expect lists the error codes that the case's author expects, any one of which will do.
	Expect []clerr.Code
	// Version is the OpenCL version and profile whose required formats an OpFormats must list,
	// such as "3.0 FULL_PROFILE".
	Version string
}

// Host is the host memory or buffer of a transfer.
type Host struct {
	RowPitch, SlicePitch int
	// Offset is the transfer's first byte in a buffer.
	Offset int
	// Data is the memory before the command.
	Data []byte
}

// Status says why a case has no results.
type Status string

// The statuses. A case that ran has none.
const (
	Skipped Status = "skipped"
	Crashed Status = "crash"
	Timeout Status = "timeout"
)

// Outcome is what a device made of a case.
type Outcome struct {
	Status Status
	Reason string

	Results []formats.Color
	// Bytes is the whole image afterwards, laid out by the descriptor. Its padding is not judged.
	Bytes []byte
	// HostBytes is all of Host.Data afterwards, gaps included.
	HostBytes []byte
	// Error is the code that a command returned, or nil if that is not recorded. With an error,
	// Bytes and HostBytes may be absent.
	Error *clerr.Code
	// Info holds the answers to the queries that [Op.InfoKeys] lists.
	Info    map[string]int64
	Formats []formats.Format
}

// InfoKeys returns the queries of an operation. Those of an OpQuery are clGetImageInfo's, then clGetMemObjectInfo's.
func (op Op) InfoKeys() []string {
	if op == OpKernelQuery {
		return []string{"order", "channel_type", "width", "height", "depth", "array_size", "mip_levels", "dim_x", "dim_y", "dim_z", "dim_w"}
	}
	return []string{
		"order", "channel_type", "element_size", "row_pitch", "slice_pitch", "width", "height", "depth",
		"array_size", "mip_levels", "samples", "type", "flags", "size", "offset", "map_count",
	}
}

// Empty reports whether nothing is recorded.
func (o *Outcome) Empty() bool {
	return o.Status == "" && o.Results == nil && o.Bytes == nil && o.HostBytes == nil && o.Error == nil && o.Info == nil && o.Formats == nil
}

// Refused reports whether an error is recorded. Results beside it mean nothing in a read or a write.
func (o *Outcome) Refused() bool { return o.Error != nil && *o.Error != clerr.Success }

// MustFail reports whether the command's author expects it to be refused.
func (c *Command) MustFail() bool {
	return len(c.Expect) > 0 && !slices.Contains(c.Expect, clerr.Success)
}

// Accesses returns the number of a kernel's reads or writes.
func (c *Case) Accesses() int { return len(c.Coords) + len(c.IntCoords) }

// LOD returns the level of detail of read i.
func (c *Case) LOD(i int) sampler.LOD {
	switch {
	case c.LODs != nil:
		return sampler.AtLevel(c.LODs[i])
	case c.Gradients != nil:
		return sampler.Gradients(c.Gradients[i][0], c.Gradients[i][1])
	}
	return sampler.LOD{}
}

// WriteLevel returns the mip level of write i.
func (c *Case) WriteLevel(i int) int {
	if c.LODs == nil {
		return 0
	}
	return int(c.LODs[i])
}

// Target returns the image that Outcome.Bytes describes.
func (c *Case) Target() *Image {
	if c.Dst != nil {
		return c.Dst
	}
	return &c.Image
}

// Only returns a kernel case cut down to the given accesses. It shares the image's data. Results
// are kept, but Bytes is not, since fewer writes leave another image.
func (c *Case) Only(accesses ...int) *Case {
	part := *c
	part.Coords, part.IntCoords = pick(c.Coords, accesses), pick(c.IntCoords, accesses)
	part.LODs, part.Gradients = pick(c.LODs, accesses), pick(c.Gradients, accesses)
	part.Values, part.Results, part.Bytes = pick(c.Values, accesses), pick(c.Results, accesses), nil
	return &part
}

func pick[T any](all []T, indices []int) []T {
	if all == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = all[index]
	}
	return picked
}

// OverBuffer reports whether the image is created over a buffer.
func (m *Image) OverBuffer() bool { return m.FromBuffer || m.Type == image.Type1DBuffer }

// Parent describes the image that this one is created over.
func (m *Image) Parent() image.Descriptor {
	d := m.Descriptor
	d.Format.Order = m.ParentOrder
	return d
}

// parentOrders is the table "Compatible Image Channel Orders": for an image's order, its parent's.
var parentOrders = map[formats.Order]formats.Order{
	formats.SRGBA: formats.RGBA, formats.SBGRA: formats.BGRA, formats.SRGB: formats.RGB, formats.SRGBx: formats.RGBx,
	formats.RGBA: formats.SRGBA, formats.BGRA: formats.SBGRA, formats.RGB: formats.SRGB, formats.RGBx: formats.SRGBx,
	formats.Depth: formats.R,
}

// ParentOrderFor returns the order that an image must have for one of the given order to be created over it, or 0.
func ParentOrderFor(order formats.Order) formats.Order { return parentOrders[order] }

// CheckParent says why the image cannot be created over its parent, or returns nil. So it does if there is none.
func (m *Image) CheckParent() error {
	switch {
	case m.ParentOrder == 0:
		return nil
	case m.Type != image.Type2D || m.MipLevels > 1:
		return errors.New("only a 2d image of one level can be created over an image")
	case m.ParentOrder != parentOrders[m.Format.Order]:
		return fmt.Errorf("an image of order %v cannot be created over one of order %v", m.Format.Order, m.ParentOrder)
	}
	return m.Parent().Format.Validate()
}

// Box reads the origin and the region of a valid command on the image.
func (m *Image) Box(origin [4]int, region [3]int) (level int, at, size image.Point) {
	if m.MipLevels > 1 {
		level = origin[intCoords(m.Type)]
	}
	size = m.Type.Point(region)
	size.Y, size.Z = max(size.Y, 1), max(size.Z, 1)
	return level, m.Type.Point([3]int(origin[:3])), size
}

// View returns the image over Data itself, or over new zeros.
func (m *Image) View() (*image.Image, error) {
	if m.Data == nil {
		return image.New(m.Descriptor)
	}
	return image.Wrap(m.Descriptor, m.Data)
}

// Copy returns the image over a copy of Data, with the same pitches and padding.
func (m *Image) Copy() (*image.Image, error) {
	img, err := image.New(m.Descriptor)
	if err == nil {
		copy(img.Bytes(), m.Data)
	}
	return img, err
}

// ToHalves rounds each component of a float color to the nearest half.
func ToHalves(c formats.Color) formats.Color {
	v := c.Floats()
	for k := range v {
		v[k] = num.FromHalf(num.HalfNearest(v[k]))
	}
	return formats.FloatColor(v)
}
