package formats

import "github.com/climage/climage/internal/base/text"

// Order is a cl_channel_order: which components an element stores, from low to high address.
type Order uint32

// The channel orders, with OpenCL's numbers.
const (
	R            Order = 0x10B0
	A            Order = 0x10B1
	RG           Order = 0x10B2
	RA           Order = 0x10B3
	RGB          Order = 0x10B4
	RGBA         Order = 0x10B5
	BGRA         Order = 0x10B6
	ARGB         Order = 0x10B7
	Intensity    Order = 0x10B8
	Luminance    Order = 0x10B9
	Rx           Order = 0x10BA
	RGx          Order = 0x10BB
	RGBx         Order = 0x10BC
	Depth        Order = 0x10BD
	DepthStencil Order = 0x10BE
	SRGB         Order = 0x10BF
	SRGBx        Order = 0x10C0
	SRGBA        Order = 0x10C1
	SBGRA        Order = 0x10C2
	ABGR         Order = 0x10C3
)

type orderInfo struct {
	name string
	// stored has a letter for each slot of an element: a component, or x for padding.
	stored string
	// read is what a read returns in r, g, b and a: a stored component, 0 or 1.
	read string
	// opaqueBorder is set where the border's alpha is 1.
	opaqueBorder bool
	srgb         bool
	// only lists the channel types that the order takes, if it does not take all plain ones.
	only []ChannelType
}

var srgbTypes = []ChannelType{UnormInt8}

// Rx and RGx store no x (A1). A depth d reads as (d, 0, 0, 1), so its border does too.
var orderTable = map[Order]orderInfo{
	R:            {name: "R", stored: "r", read: "r001", opaqueBorder: true},
	A:            {name: "A", stored: "a", read: "000a"},
	RG:           {name: "RG", stored: "rg", read: "rg01", opaqueBorder: true},
	RA:           {name: "RA", stored: "ra", read: "r00a"},
	RGB:          {name: "RGB", stored: "rgb", read: "rgb1", opaqueBorder: true},
	RGBA:         {name: "RGBA", stored: "rgba", read: "rgba"},
	BGRA:         {name: "BGRA", stored: "bgra", read: "rgba"},
	ARGB:         {name: "ARGB", stored: "argb", read: "rgba"},
	Intensity:    {name: "INTENSITY", stored: "r", read: "rrrr"},
	Luminance:    {name: "LUMINANCE", stored: "r", read: "rrr1", opaqueBorder: true},
	Rx:           {name: "Rx", stored: "r", read: "r001"},
	RGx:          {name: "RGx", stored: "rg", read: "rg01"},
	RGBx:         {name: "RGBx", stored: "rgbx", read: "rgb1"},
	Depth:        {name: "DEPTH", stored: "r", read: "r001", opaqueBorder: true, only: []ChannelType{UnormInt16, Float}},
	DepthStencil: {name: "DEPTH_STENCIL", stored: "rx", read: "r001", opaqueBorder: true, only: []ChannelType{UnormInt24, Float}},
	SRGB:         {name: "sRGB", stored: "rgb", read: "rgb1", opaqueBorder: true, srgb: true, only: srgbTypes},
	SRGBx:        {name: "sRGBx", stored: "rgbx", read: "rgb1", srgb: true, only: srgbTypes},
	SRGBA:        {name: "sRGBA", stored: "rgba", read: "rgba", srgb: true, only: srgbTypes},
	SBGRA:        {name: "sBGRA", stored: "bgra", read: "rgba", srgb: true, only: srgbTypes},
	ABGR:         {name: "ABGR", stored: "abgr", read: "rgba"},
}

var orderNames = text.EnumOf("channel order", orderTable, func(o orderInfo) string { return o.name })

// String returns OpenCL's name without its CL_ prefix.
func (o Order) String() string { return orderNames.String(o) }

// ParseOrder reads an order's name, in any letter case and with or without CL_, or its number.
func ParseOrder(s string) (Order, error) { return orderNames.Parse(s) }
