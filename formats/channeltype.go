package formats

import "github.com/climage/climage/internal/base/text"

// ChannelType is a cl_channel_type: how an element's channels are sized and encoded.
type ChannelType uint32

// The channel types, with OpenCL's numbers.
const (
	SnormInt8        ChannelType = 0x10D0
	SnormInt16       ChannelType = 0x10D1
	UnormInt8        ChannelType = 0x10D2
	UnormInt16       ChannelType = 0x10D3
	UnormShort565    ChannelType = 0x10D4
	UnormShort555    ChannelType = 0x10D5
	UnormInt101010   ChannelType = 0x10D6
	SignedInt8       ChannelType = 0x10D7
	SignedInt16      ChannelType = 0x10D8
	SignedInt32      ChannelType = 0x10D9
	UnsignedInt8     ChannelType = 0x10DA
	UnsignedInt16    ChannelType = 0x10DB
	UnsignedInt32    ChannelType = 0x10DC
	HalfFloat        ChannelType = 0x10DD
	Float            ChannelType = 0x10DE
	UnormInt24       ChannelType = 0x10DF
	UnormInt101010A2 ChannelType = 0x10E0 // UNORM_INT_101010_2
	UnormInt10X6     ChannelType = 0x10E1
	UnsignedIntRaw10 ChannelType = 0x10E3
	UnsignedIntRaw12 ChannelType = 0x10E4
	UnormIntA2101010 ChannelType = 0x10E5 // UNORM_INT_2_101010_EXT
	UnsignedInt10X6  ChannelType = 0x10E6
	UnsignedInt12X4  ChannelType = 0x10E7
	UnsignedInt14X2  ChannelType = 0x10E8
	UnormInt12X4     ChannelType = 0x10E9
	UnormInt14X2     ChannelType = 0x10EA
)

type typeInfo struct {
	name     string
	encoding Encoding
	// word is the size in bytes of the little-endian unit that holds a channel.
	word int
	// bits is a channel's width. It takes the top of its word.
	bits int
	// packed places r, g, b and a in one word. The order never moves them (A7).
	packed []field
	// group is how many pixels of a RAW type share a byte of low bits.
	group int
	// only lists the orders that take the type, if it is not a plain one.
	only []Order
}

type field struct{ offset, bits int }

var (
	rgbOrders    = []Order{RGB, RGBx}
	paddedOrders = []Order{R, RG, RGBA}
)

var typeTable = map[ChannelType]typeInfo{
	SnormInt8:     {name: "SNORM_INT8", encoding: EncodingSnorm, word: 1, bits: 8},
	SnormInt16:    {name: "SNORM_INT16", encoding: EncodingSnorm, word: 2, bits: 16},
	UnormInt8:     {name: "UNORM_INT8", encoding: EncodingUnorm, word: 1, bits: 8},
	UnormInt16:    {name: "UNORM_INT16", encoding: EncodingUnorm, word: 2, bits: 16},
	SignedInt8:    {name: "SIGNED_INT8", encoding: EncodingSigned, word: 1, bits: 8},
	SignedInt16:   {name: "SIGNED_INT16", encoding: EncodingSigned, word: 2, bits: 16},
	SignedInt32:   {name: "SIGNED_INT32", encoding: EncodingSigned, word: 4, bits: 32},
	UnsignedInt8:  {name: "UNSIGNED_INT8", encoding: EncodingUnsigned, word: 1, bits: 8},
	UnsignedInt16: {name: "UNSIGNED_INT16", encoding: EncodingUnsigned, word: 2, bits: 16},
	UnsignedInt32: {name: "UNSIGNED_INT32", encoding: EncodingUnsigned, word: 4, bits: 32},
	HalfFloat:     {name: "HALF_FLOAT", encoding: EncodingHalf, word: 2, bits: 16},
	Float:         {name: "FLOAT", encoding: EncodingFloat, word: 4, bits: 32},

	UnormShort565:    {name: "UNORM_SHORT_565", encoding: EncodingUnorm, word: 2, packed: []field{{11, 5}, {5, 6}, {0, 5}}, only: rgbOrders},
	UnormShort555:    {name: "UNORM_SHORT_555", encoding: EncodingUnorm, word: 2, packed: []field{{10, 5}, {5, 5}, {0, 5}}, only: rgbOrders},
	UnormInt101010:   {name: "UNORM_INT_101010", encoding: EncodingUnorm, word: 4, packed: []field{{20, 10}, {10, 10}, {0, 10}}, only: rgbOrders},
	UnormInt101010A2: {name: "UNORM_INT_101010_2", encoding: EncodingUnorm, word: 4, packed: []field{{22, 10}, {12, 10}, {2, 10}, {0, 2}}, only: []Order{RGBA}},
	UnormIntA2101010: {name: "UNORM_INT_2_101010_EXT", encoding: EncodingUnorm, word: 4, packed: []field{{0, 10}, {10, 10}, {20, 10}, {30, 2}}, only: []Order{ABGR}},
	UnormInt24:       {name: "UNORM_INT24", encoding: EncodingUnorm, word: 4, packed: []field{{8, 24}}, only: []Order{DepthStencil}},

	UnsignedInt10X6: {name: "UNSIGNED_INT10X6_EXT", encoding: EncodingUnsigned, word: 2, bits: 10, only: paddedOrders},
	UnsignedInt12X4: {name: "UNSIGNED_INT12X4_EXT", encoding: EncodingUnsigned, word: 2, bits: 12, only: paddedOrders},
	UnsignedInt14X2: {name: "UNSIGNED_INT14X2_EXT", encoding: EncodingUnsigned, word: 2, bits: 14, only: paddedOrders},
	UnormInt10X6:    {name: "UNORM_INT10X6_EXT", encoding: EncodingUnorm, word: 2, bits: 10, only: paddedOrders},
	UnormInt12X4:    {name: "UNORM_INT12X4_EXT", encoding: EncodingUnorm, word: 2, bits: 12, only: paddedOrders},
	UnormInt14X2:    {name: "UNORM_INT14X2_EXT", encoding: EncodingUnorm, word: 2, bits: 14, only: paddedOrders},

	// RAW types report an element size of 2, though their rows are packed tighter (A13).
	UnsignedIntRaw10: {name: "UNSIGNED_INT_RAW10_EXT", encoding: EncodingUnsigned, word: 2, packed: []field{{0, 10}}, group: 4, only: []Order{R}},
	UnsignedIntRaw12: {name: "UNSIGNED_INT_RAW12_EXT", encoding: EncodingUnsigned, word: 2, packed: []field{{0, 12}}, group: 2, only: []Order{R}},
}

var typeNames = text.EnumOf("channel type", typeTable, func(t typeInfo) string { return t.name })

// String returns OpenCL's name without its CL_ prefix.
func (t ChannelType) String() string { return typeNames.String(t) }

// ParseChannelType reads a type's name, in any letter case and with or without CL_ and _EXT, or its number.
func ParseChannelType(s string) (ChannelType, error) { return typeNames.Parse(s) }
