package imagefile

import (
	"errors"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/npy"
	"github.com/climage/climage/internal/base/text"
)

const mostChannels = 4

// arrayAxes counts the axes of an array that holds one channel of an image of type t.
func arrayAxes(t image.Type) int {
	axes := t.Axes()
	if t.IsArray() {
		axes++
	}
	if t.IsCube() {
		axes++
	}
	return axes
}

// endsInChannels reports whether a shape's last axis is taken for the channels, if the user says nothing.
func endsInChannels(shape []int) bool { return len(shape) >= 3 && shape[len(shape)-1] <= mostChannels }

// channelAxis returns where an array with its channels first has them, or −1 if its shape has no room for that.
// It may be (C, H, W), (N, C, H, W), (C, D, H, W) or (1, C, D, H, W). t is 0 unless the user gave it.
func channelAxis(shape []int, t image.Type) int {
	n := len(shape)
	isVolume := t == image.Type3D && n == 4
	switch {
	case (n == 4 && !isVolume || n == 5 && shape[0] == 1) && shape[1] <= mostChannels:
		return 1
	case (n == 3 || n == 4) && shape[0] <= mostChannels:
		return 0
	}
	return -1
}

// axisOrder lists the array's axes as the image has them, with the channels last. It leaves out a batch of one.
func (h npyHeader) axisOrder(channelsFirst bool, t image.Type) []int {
	channels := -1
	if channelsFirst {
		channels = channelAxis(h.Shape, t)
	}
	var order []int
	for axis := range h.Shape {
		batchOfOne := channels == 1 && axis == 0 && h.Shape[0] == 1 && !t.IsArray()
		if axis != channels && !batchOfOne {
			order = append(order, axis)
		}
	}
	if channels >= 0 {
		order = append(order, channels)
	}
	return order
}

func (h npyHeader) shapeIn(order []int) []int {
	shape := make([]int, len(order))
	for i, axis := range order {
		shape[i] = h.Shape[axis]
	}
	return shape
}

// typesByAxes gives the image type that an array stands for, by the number of its axes without the channels.
var typesByAxes = map[int]image.Type{1: image.Type1D, 2: image.Type2D, 3: image.Type3D, 4: image.TypeCubeArray}

// descriptor reads the shape as an image. The type and the number of channels are 0 unless the user gave them.
func (h npyHeader) descriptor(order []int, t image.Type, channels int) (d image.Descriptor, err error) {
	axes := h.shapeIn(order)
	if len(axes) == 0 {
		return d, errors.New("it holds a scalar, which is no image")
	}
	last := axes[len(axes)-1]
	hasChannels := endsInChannels(axes)
	if t != 0 {
		hasChannels = len(axes) == arrayAxes(t)+1
	} else if channels != 0 {
		hasChannels = channels > 1 || len(axes) >= 3 && last == 1
	}
	found := 1
	if hasChannels {
		axes = axes[:len(axes)-1]
		found = last
	}
	if t == 0 {
		t = typesByAxes[len(axes)]
	}
	fitsType := t != 0 && len(axes) == arrayAxes(t) && (!t.IsCube() || axes[len(axes)-3] == image.Faces)
	if !fitsType || found < 1 || found > mostChannels {
		return d, h.misshapen()
	}
	if channels != 0 && found != channels {
		return d, fmt.Errorf("shape %s has %s, but the format given has %d", npy.FormatShape(h.Shape), text.Count(found, "channel"), channels)
	}
	d = image.Descriptor{Type: t, Format: formats.Format{Order: plainOrders[found], Type: sampleTypes[h.sample().String()]}}
	for i, to := range []*int{&d.Width, &d.Height, &d.Depth}[:t.Axes()] {
		*to = axes[len(axes)-1-i]
	}
	if t.IsArray() {
		d.ArraySize = axes[0]
	}
	return d, nil
}

func (h npyHeader) misshapen() error {
	err := fmt.Errorf("shape %s is not that of an image: up to three axes, or 6 faces, and then 1 to 4 channels", npy.FormatShape(h.Shape))
	if channelAxis(h.Shape, 0) >= 0 && !endsInChannels(h.Shape) {
		return fmt.Errorf("%w; it seems to have its channels first, and --npy-channels-first (in Go, NPYChannelsFirst) reads it so", err)
	}
	return err
}
