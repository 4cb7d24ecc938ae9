package imagefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
)

// misfit explains a raw file of the wrong size, with the descriptions that it would fit.
func misfit(described description, tight *image.Layout, needed, size int64) error {
	d := described.Descriptor
	var guesses []string
	if tight.Levels() == 1 {
		guesses = likelyPitches(d, tight.Level(0), size)
	}
	guesses = append(guesses, likelyFormats(d, size)...)
	// A file that fits another format or pitch is more likely described wrongly, unless this package described it.
	isCut := described.exists && size < needed && (len(guesses) == 0 || described.isVersioned)
	guesses = append(guesses, likelyExtents(d, tight, size)...)
	message := fmt.Sprintf("the file has %d bytes, but %v takes %d", size, d, needed)
	switch {
	case len(guesses) > 0:
		message += "; it would fit " + strings.Join(guesses, ", or ")
	case size < needed:
		message += "; it may have been cut short"
	default:
		message += fmt.Sprintf("; the other %d may be a header", size-needed)
	}
	if isCut {
		return raster.Damaged(errors.New(message))
	}
	return errors.New(message)
}

func likelyPitches(d image.Descriptor, level image.Level, size int64) (guesses []string) {
	rowBytes, height, slices := int64(level.RowBytes), int64(level.Size.Y), int64(level.Size.Z)
	rows := height * slices
	switch {
	case size == rows*rowBytes:
		return []string{fmt.Sprintf("tight rows (row pitch %d)", rowBytes)}
	case rows == 1 || size < rows*rowBytes:
		return nil
	case size%rows == 0:
		guesses = append(guesses, fmt.Sprintf("row pitch %d", size/rows))
	case (size-rowBytes)%(rows-1) == 0:
		guesses = append(guesses, fmt.Sprintf("row pitch %d with the last row unpadded", (size-rowBytes)/(rows-1)))
	}
	rowPitch := max(int64(d.RowPitch), rowBytes)
	if slices > 1 && height > 1 && size%slices == 0 && size/slices >= rowPitch*height && size/slices%rowPitch == 0 {
		guesses = append(guesses, fmt.Sprintf("slice pitch %d", size/slices))
	}
	return guesses
}

func takes(d image.Descriptor, size int64) bool {
	layout, err := image.NewLayout(d)
	return err == nil && int64(layout.ByteSize()) == size
}

// likelyFormats tries the formats that differ from d's in the type alone, or in the order alone.
func likelyFormats(d image.Descriptor, size int64) (guesses []string) {
	types := []formats.ChannelType{formats.UnormInt8, formats.HalfFloat, formats.UnormInt16, formats.Float}
	switch d.Format.Class() {
	case formats.ClassInt:
		types = []formats.ChannelType{formats.SignedInt8, formats.SignedInt16, formats.SignedInt32}
	case formats.ClassUint:
		types = []formats.ChannelType{formats.UnsignedInt8, formats.UnsignedInt16, formats.UnsignedInt32}
	}
	try := func(order formats.Order, channelType formats.ChannelType) {
		other := d.Tight()
		other.Format = formats.Format{Order: order, Type: channelType}
		if other.Format != d.Format && takes(other, size) {
			guesses = append(guesses, "format "+other.Format.String())
		}
	}
	for _, channelType := range types {
		try(d.Format.Order, channelType)
	}
	for _, order := range plainOrders[1:] {
		if order != plainOrders[len(components(d.Format))] {
			try(order, d.Format.Type)
		}
	}
	return guesses
}

func likelyExtents(d image.Descriptor, tight *image.Layout, size int64) []string {
	for levels, other := 1, d.Tight(); levels <= 31; levels++ {
		other.MipLevels = levels
		if levels != tight.Levels() && takes(other, size) {
			return []string{fmt.Sprintf("a mip level count of %d", levels)}
		}
	}
	level := tight.Level(0)
	name, step := "height", int64(max(d.RowPitch, level.RowBytes))
	if d.Type == image.Type3D || d.Type.IsArray() || d.Type.IsCube() {
		name, step = "a slice count of", max(int64(d.SlicePitch), step*int64(level.Size.Y))
	}
	if size == 0 || size%step != 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s %d", name, size/step)}
}
