package cases

import (
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
)

// Unsupported is the error for a case that needs what a device lacks. It is the reason for the skip.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Lacks says what keeps the device from creating a valid image for an access, or returns "".
func (d *Device) Lacks(desc image.Descriptor, access device.Flags) string {
	listed := d.Formats[device.Use{Type: desc.Type, Access: access}]
	switch {
	case len(listed) == 0:
		return fmt.Sprintf("no %s %s images", flagNames.String(access), desc.Type.Short())
	case !slices.Contains(listed, desc.Format):
		return fmt.Sprintf("no %v for %s %s images", desc.Format, flagNames.String(access), desc.Type.Short())
	case desc.MipLevels > 1 && !d.Mipmaps:
		return "no mipmaps"
	}
	l := d.Limits
	most := [4]int{l.Width2D, l.Height2D, 0, l.ArraySize}
	switch desc.Type {
	case image.Type3D:
		most = [4]int{l.Width3D, l.Height3D, l.Depth3D}
	case image.Type1DBuffer:
		most[0] = l.BufferWidth
	}
	names := [4]string{"width", "height", "depth", "array size"}
	for i, n := range [4]int{desc.Width, desc.Height, desc.Depth, desc.ArraySize} {
		if used := i < desc.Type.Axes() || i == 3 && desc.Type.IsArray(); used && n > most[i] {
			return fmt.Sprintf("%s %d is over the limit of %d", names[i], n, most[i])
		}
	}
	return ""
}
