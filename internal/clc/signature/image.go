package signature

import (
	"fmt"
	"strings"

	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// colors gives the suffix of read_image and write_image its type.
var colors = [...]struct{ suffix, color string }{{"f", "float4"}, {"i", "int4"}, {"ui", "uint4"}, {"h", "half4"}}

// imageRows returns the reads, writes and queries of every image type.
func imageRows() []row {
	var rows []row
	for shape := types.Image1D; shape <= types.Image3D; shape++ {
		add := func(accesses, names string, o options, result string, params ...string) {
			for access := range strings.FieldsSeq(accesses) {
				list := strings.Join(append([]string{access + " " + shape.String()}, params...), ", ")
				rows = append(rows, row{typed.Image, fmt.Sprintf("%s(%s)", result, list), fixed, scalar, names, o})
			}
		}
		addTransfers(shape, add)
		addQueries(shape, add)
	}
	return rows
}

// adder adds a row for each of some access qualifiers. params are those after the image.
type adder func(accesses, names string, o options, result string, params ...string)

// padded spells a vector of n coordinates. Three are passed in a vector of four.
func padded(kind string, n int) string { return kind + [...]string{1: "", 2: "2", 3: "4"}[n] }

func addTransfers(shape types.Shape, add adder) {
	axes := shape.Dimensions()
	coords := axes
	if shape.IsArray() {
		coords++
	}
	whole, fractional, gradient := padded("int", coords), padded("float", coords), padded("float", axes)
	for _, c := range colors {
		color := c.color
		if shape.IsDepth() {
			if c.suffix != "f" {
				continue
			}
			color = "float"
		}
		read, write := "read_image"+c.suffix, "write_image"+c.suffix
		add("read_only read_write", read, since120, color, whole)
		add("write_only read_write", write, always, "void", whole, color)
		if shape == types.Image1DBuffer {
			continue
		}
		add("read_only", read, always, color, "sampler_t", whole)
		add("read_only", read, always, color, "sampler_t", fractional)
		if c.suffix != "h" {
			mipmaps := options{needs: "cl_khr_mipmap_image"}
			add("read_only", read, mipmaps, color, "sampler_t", fractional, "float")
			add("read_only", read, mipmaps, color, "sampler_t", fractional, gradient, gradient)
			add("write_only read_write", write, options{needs: "cl_khr_mipmap_image_writes"}, "void", whole, "int", color)
		}
	}
}

func addQueries(shape types.Shape, add adder) {
	const anyAccess = "read_only write_only read_write"
	axes := shape.Dimensions()
	add(anyAccess, "get_image_width get_image_channel_data_type get_image_channel_order", always, "int")
	if axes >= 2 {
		add(anyAccess, "get_image_height", always, "int")
		add(anyAccess, "get_image_dim", always, padded("int", axes))
	}
	if axes == 3 {
		add(anyAccess, "get_image_depth", always, "int")
	}
	if shape.IsArray() {
		add(anyAccess, "get_image_array_size", always, "size_t")
	}
	if shape != types.Image1DBuffer {
		add(anyAccess, "get_image_num_mip_levels", options{needs: "cl_khr_mipmap_image"}, "int")
	}
}
