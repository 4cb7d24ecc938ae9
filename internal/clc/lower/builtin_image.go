package lower

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

const colorComponents = 4

var imageClasses = [...]ir.Class{types.Float: ir.ClassF, types.Half: ir.ClassH, types.Int: ir.ClassI, types.UInt: ir.ClassUI}

// details is the level of detail, by the number of arguments that give it.
var details = [...]ir.Detail{ir.BaseLevel, ir.AtLevel, ir.ByGradients}

var imageQueries = map[string]ir.ImageQuery{
	"get_image_width": ir.ImageWidth, "get_image_height": ir.ImageHeight, "get_image_depth": ir.ImageDepth,
	"get_image_array_size": ir.ImageArraySize, "get_image_num_mip_levels": ir.ImageMipLevels,
	"get_image_channel_order": ir.ImageOrder, "get_image_channel_data_type": ir.ImageChannelType,
}

func (l *lowerer) image(c call) value {
	switch {
	case strings.HasPrefix(c.Name, "read_"):
		return l.readImage(c)
	case strings.HasPrefix(c.Name, "write_"):
		return l.writeImage(c)
	case c.Name == "get_image_dim":
		return vector(c.Type().Width(), func(axis int) *ir.Value {
			if axis == dimensions {
				return l.Int(ir.I32, 0)
			}
			return l.queryImage(c, ir.ImageWidth+ir.ImageQuery(axis))
		})
	}
	return scalar(l.resized(l.queryImage(c, imageQueries[c.Name]), types.Int, c.Type().Kind))
}

func (l *lowerer) queryImage(c call, query ir.ImageQuery) *ir.Value {
	return l.Value(ir.I32, &ir.Instr{Op: ir.QueryImage, Name: c.Name, Imm: query, Image: &ir.ImageCall{Image: c.args[0].image}})
}

// imageAccess returns a read or a write, given the coordinate and the arguments for the level of detail.
func imageAccess(c call, op ir.Op, color types.Kind, coord value, detail []value) *ir.Instr {
	shape := c.Args[0].Type().Shape
	axes := shape.Dimensions()
	in := &ir.Instr{Op: op, Name: c.Name}
	in.Image = &ir.ImageCall{Image: c.args[0].image, Class: imageClasses[color], Coords: axes, Detail: details[len(detail)]}
	if shape.IsArray() {
		in.Image.Coords++
	}
	in.Args = slices.Clone(coord.parts[:in.Image.Coords])
	for _, x := range detail {
		in.Args = append(in.Args, x.parts[:min(len(x.parts), axes)]...)
	}
	return in
}

func (l *lowerer) readImage(c call) value {
	sampler := c.args[1].sampler
	rest := c.args[1:]
	if sampler != nil {
		rest = rest[1:]
	}
	color := c.Type().Scalar()
	in := imageAccess(c, ir.ReadImage, color, rest[0], rest[1:])
	in.Image.Sampler = sampler
	parts := l.Emit(in, slices.Repeat([]ir.Type{typeOf(color)}, colorComponents)...)
	return value{parts: parts[:c.Type().Width()]}
}

func (l *lowerer) writeImage(c call) value {
	last := len(c.args) - 1
	in := imageAccess(c, ir.WriteImage, c.kind(last), c.args[1], c.args[2:last])
	color := c.args[last].parts
	in.Args = append(in.Args, color...)
	for range colorComponents - len(color) {
		in.Args = append(in.Args, l.Bits(color[0].Type, 0))
	}
	l.Emit(in)
	return value{}
}
