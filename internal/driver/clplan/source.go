package clplan

import (
	"fmt"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
	"github.com/climage/climage/sampler"
)

// vectorTypes names the color of each class in OpenCL C.
var vectorTypes = map[formats.Class]string{formats.ClassFloat: "float4", formats.ClassInt: "int4", formats.ClassUint: "uint4"}

// swizzles cuts a vector of four down to a coordinate or gradient of some length. There are no vectors of three.
var swizzles = [...]string{1: ".x", 2: ".xy", 3: ""}

// createKernel returns the step for a case's kernel. The source depends on the image type, the class and the
// built-in alone, so thousands of cases share a few programs. No text of the case goes into it.
func createKernel(ref opencl.Ref, c *cases.Case) opencl.CreateKernel {
	k := kernelText{c: c, depth: c.Image.Format.Order == formats.Depth}
	mipmapped := c.LODs != nil || c.Gradients != nil || c.Op == cases.OpKernelQuery && c.Image.MipLevels > 1
	k.enable("cl_khr_fp16", c.Half)
	k.enable("cl_khr_depth_images", k.depth)
	k.enable("cl_khr_mipmap_image", mipmapped)
	switch c.Op {
	case cases.OpKernelQuery:
		k.query()
	case cases.OpWrite:
		k.enable("cl_khr_mipmap_image_writes", mipmapped)
		k.enable("cl_khr_3d_image_writes", c.Image.Type == image.Type3D)
		k.write()
	default:
		k.read()
	}
	return opencl.CreateKernel{Ref: ref, Source: k.String(), Name: kernelNames[c.Op], Newest: k.depth || mipmapped || readsAndWrites(c)}
}

var kernelNames = map[cases.Op]string{cases.OpRead: "read_texels", cases.OpWrite: "write_texels", cases.OpKernelQuery: "query_image"}

type kernelText struct {
	strings.Builder
	c     *cases.Case
	depth bool
	// The kernel's parameters, and the arguments of its one call.
	params, args []string
}

func (k *kernelText) enable(extension string, needed bool) {
	if needed {
		fmt.Fprintf(k, "#pragma OPENCL EXTENSION %s : enable\n", extension)
	}
}

func (k *kernelText) pass(param string, args ...string) {
	k.params = append(k.params, param)
	k.args = append(k.args, args...)
}

func (k *kernelText) passImage(qualifier string) {
	name := "image" + k.c.Image.Type.Short()
	if k.depth {
		name += "_depth"
	}
	if readsAndWrites(k.c) {
		qualifier = "read_write"
	}
	k.pass(qualifier+" "+name+"_t image", "image")
}

func (k *kernelText) passCoords() {
	vector := "int4"
	if k.c.Coords != nil {
		vector = "float4"
	}
	k.pass("global const "+vector+" *coords", "coords[i]"+swizzles[k.c.Image.Type.Coords()])
}

func (k *kernelText) read() {
	c, class := k.c, k.c.Image.Format.Class()
	k.passImage("read_only")
	switch {
	case c.Sampler != nil && c.InSource:
		fmt.Fprintf(k, "constant sampler_t sampler = %s;\n", samplerConstant(*c.Sampler))
		k.args = append(k.args, "sampler")
	case c.Sampler != nil:
		k.pass("sampler_t sampler", "sampler")
	}
	k.passCoords()
	switch axes := swizzles[c.Image.Type.Axes()]; {
	case c.LODs != nil:
		k.pass("global const float *lods", "lods[i]")
	case c.Gradients != nil:
		k.pass("global const float4 *gradients", "gradients[2 * i]"+axes, "gradients[2 * i + 1]"+axes)
	}
	k.pass("global " + vectorTypes[class] + " *results")
	if c.Half {
		// vload_half and vstore_half keep denormals, which a device's own conversions need not.
		k.define("half4 color = read_imageh("+strings.Join(k.args, ", ")+")", "results[i] = vload_half4(0, (half *)&color)")
		return
	}
	call := fmt.Sprintf("read_image%v(%s)", class, strings.Join(k.args, ", "))
	if k.depth {
		call = "(float4)(" + call + ", 0.0f, 0.0f, 1.0f)"
	}
	k.define("results[i] = " + call)
}

func (k *kernelText) write() {
	class := k.c.Image.Format.Class()
	k.passImage("write_only")
	k.passCoords()
	if k.c.LODs != nil {
		k.pass("global const float *lods", "(int)lods[i]")
	}
	if k.c.Half {
		k.pass("global const float4 *values", "color")
		k.define("half4 color", "vstore_half4(values[i], 0, (half *)&color)", "write_imageh("+strings.Join(k.args, ", ")+")")
		return
	}
	value := "values[i]"
	if k.depth {
		value += ".x"
	}
	k.pass("global const "+vectorTypes[class]+" *values", value)
	k.define(fmt.Sprintf("write_image%v(%s)", class, strings.Join(k.args, ", ")))
}

func (k *kernelText) define(statements ...string) {
	fmt.Fprintf(k, "kernel void %s(%s,\n    int count)\n{\n", kernelNames[k.c.Op], strings.Join(k.params, ",\n    "))
	fmt.Fprintf(k, "    int i = get_global_id(0);\n    if (i < count) {\n        %s;\n    }\n}\n", strings.Join(statements, ";\n        "))
}

func samplerConstant(s sampler.Sampler) string {
	s = s.WithDefaults()
	normalized := strings.ToUpper(fmt.Sprint(s.Normalized))
	return fmt.Sprintf("CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%v | CLK_FILTER_%v", normalized, s.Addressing, s.Filter)
}
