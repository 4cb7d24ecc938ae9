package imagefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
)

// A vkFormat is a Vulkan format whose bytes are laid out as those of an OpenCL format.
type vkFormat struct {
	number uint32
	layout formats.Format
	// swapped is set where blue lies in the layout's red, and red in its blue.
	swapped bool
	// padded is set where Vulkan has alpha in the layout's padding, so that a swizzle must hide it.
	padded bool
}

// vkFormats lists first the format that is written for a layout.
var vkFormats = func() (table []vkFormat) {
	add := func(number uint32, order formats.Order, channelType formats.ChannelType) *vkFormat {
		table = append(table, vkFormat{number: number, layout: formats.Format{Order: order, Type: channelType}})
		return &table[len(table)-1]
	}
	// Vulkan numbers a family UNORM, SNORM, USCALED, SSCALED, UINT, SINT, and then SRGB or SFLOAT.
	bytes := [...]formats.ChannelType{formats.UnormInt8, formats.SnormInt8, 4: formats.UnsignedInt8, formats.SignedInt8}
	shorts := [...]formats.ChannelType{formats.UnormInt16, formats.SnormInt16, 4: formats.UnsignedInt16, formats.SignedInt16, formats.HalfFloat}
	family := func(first uint32, order formats.Order, types []formats.ChannelType, swapped bool) {
		for i, channelType := range types {
			if channelType != 0 {
				add(first+uint32(i), order, channelType).swapped = swapped
			}
		}
	}
	for i, order := range plainOrders[1:] {
		family([...]uint32{9, 16, 23, 37}[i], order, bytes[:], false)
		family(70+7*uint32(i), order, shorts[:], false)
		family(98+3*uint32(i), order, []formats.ChannelType{formats.UnsignedInt32, formats.SignedInt32, formats.Float}, false)
	}
	family(44, formats.BGRA, bytes[:], false)
	family(51, formats.RGBA, bytes[:], false)
	family(30, formats.RGB, bytes[:], true)
	add(29, formats.SRGB, formats.UnormInt8)
	add(36, formats.SRGB, formats.UnormInt8).swapped = true
	add(43, formats.SRGBA, formats.UnormInt8)
	add(50, formats.SBGRA, formats.UnormInt8)
	add(57, formats.SRGBA, formats.UnormInt8)

	add(4, formats.RGB, formats.UnormShort565)
	add(5, formats.RGB, formats.UnormShort565).swapped = true
	add(8, formats.RGB, formats.UnormShort555).padded = true
	add(58, formats.RGB, formats.UnormInt101010).padded = true
	add(64, formats.ABGR, formats.UnormIntA2101010)
	add(58, formats.ABGR, formats.UnormIntA2101010).swapped = true
	add(124, formats.Depth, formats.UnormInt16)
	add(126, formats.Depth, formats.Float)
	add(129, formats.DepthStencil, formats.UnormInt24)
	add(130, formats.DepthStencil, formats.Float)
	add(vkAlpha8, formats.A, formats.UnormInt8)

	for first, channelType := range map[uint32]formats.ChannelType{
		1000156007: formats.UnormInt10X6, 1000156017: formats.UnormInt12X4, 1000609009: formats.UnormInt14X2,
		1000609000: formats.UnsignedInt10X6, 1000609003: formats.UnsignedInt12X4, 1000609006: formats.UnsignedInt14X2,
	} {
		for i, order := range []formats.Order{formats.R, formats.RG, formats.RGBA} {
			add(first+uint32(i), order, channelType)
		}
	}
	return table
}()

// vkAlpha8 is read but not written: R8 with a swizzle is known to more tools.
const vkAlpha8 = 1000470001

func vkFor(layout formats.Format) (vkFormat, bool) {
	i := slices.IndexFunc(vkFormats, func(v vkFormat) bool { return v.layout == layout && !v.swapped && v.number != vkAlpha8 })
	if i < 0 {
		return vkFormat{}, false
	}
	return vkFormats[i], true
}

// A carrier is how KTX2 holds an OpenCL format.
type carrier struct {
	vkFormat
	// pick fills the carrier from the image, and back does the reverse.
	pick, back swizzle
	// swizzle is the value of KTXswizzle, or "" if none is needed.
	swizzle string
}

// carrierFor returns the format's own Vulkan format, or else one that holds the same codes.
func carrierFor(f formats.Format) carrier {
	v, ok := vkFor(f)
	c := carrier{vkFormat: v, pick: identity, back: identity}
	if !ok {
		layout := formats.Format{Order: plainOrders[len(components(f))], Type: f.Type}
		switch {
		case f.Order == formats.SRGBx:
			layout.Order = formats.SRGB
		case f.Type == formats.UnormInt101010A2:
			layout = formats.Format{Order: formats.ABGR, Type: formats.UnormIntA2101010}
		case f.Type == formats.UnsignedIntRaw10 || f.Type == formats.UnsignedIntRaw12:
			layout.Type = formats.UnsignedInt16
		}
		c.vkFormat, _ = vkFor(layout) // Every plain format has one.
		c.pick, c.back = gather(f), scatter(f)
	}
	read := reading(f)
	for i, from := range read {
		if from < pickZero {
			read[i] = c.back[from]
		}
	}
	if read != reading(c.layout) || c.padded {
		for _, from := range read {
			c.swizzle += swizzleLetters[from : from+1]
		}
	}
	return c
}

// swizzleLetters spells a swizzle in KTX2.
const swizzleLetters = "rgba01"

// vkName names a Vulkan format that is refused, or at least its family.
func vkName(number uint32) string {
	names := strings.Fields(`UNDEFINED R4G4_UNORM_PACK8 R4G4B4A4_UNORM_PACK16 B4G4R4A4_UNORM_PACK16 R5G6B5_UNORM_PACK16
		B5G6R5_UNORM_PACK16 R5G5B5A1_UNORM_PACK16 B5G5R5A1_UNORM_PACK16 A1R5G5B5_UNORM_PACK16`)
	const common = "UNORM SNORM USCALED SSCALED UINT SINT"
	for _, group := range [][2]string{
		{"R8_* R8G8_* R8G8B8_* B8G8R8_* R8G8B8A8_* B8G8R8A8_* A8B8G8R8_*_PACK32", common + " SRGB"},
		{"A2R10G10B10_*_PACK32 A2B10G10R10_*_PACK32", common},
		{"R16_* R16G16_* R16G16B16_* R16G16B16A16_*", common + " SFLOAT"},
		{"R32_* R32G32_* R32G32B32_* R32G32B32A32_* R64_* R64G64_* R64G64B64_* R64G64B64A64_*", "UINT SINT SFLOAT"},
		{"*", "B10G11R11_UFLOAT_PACK32 E5B9G9R9_UFLOAT_PACK32 D16_UNORM X8_D24_UNORM_PACK32 D32_SFLOAT S8_UINT " +
			"D16_UNORM_S8_UINT D24_UNORM_S8_UINT D32_SFLOAT_S8_UINT"},
		{"BC1_RGB_*_BLOCK BC1_RGBA_*_BLOCK BC2_*_BLOCK BC3_*_BLOCK", "UNORM SRGB"},
		{"BC4_*_BLOCK BC5_*_BLOCK", "UNORM SNORM"},
		{"BC6H_*_BLOCK", "UFLOAT SFLOAT"},
		{"BC7_*_BLOCK ETC2_R8G8B8_*_BLOCK ETC2_R8G8B8A1_*_BLOCK ETC2_R8G8B8A8_*_BLOCK", "UNORM SRGB"},
		{"EAC_R11_*_BLOCK EAC_R11G11_*_BLOCK", "UNORM SNORM"},
	} {
		for pattern := range strings.FieldsSeq(group[0]) {
			for suffix := range strings.FieldsSeq(group[1]) {
				names = append(names, strings.Replace(pattern, "*", suffix, 1))
			}
		}
	}
	const lastASTC = 184
	switch {
	case number == 0:
		return "VK_FORMAT_UNDEFINED (Basis Universal, or a custom format)"
	case number < uint32(len(names)):
		return fmt.Sprintf("VK_FORMAT_%s (%d)", names[number], number)
	case number <= lastASTC || number/1000 == 1000066:
		return fmt.Sprintf("the ASTC format %d", number)
	}
	return fmt.Sprintf("vkFormat %d", number)
}
