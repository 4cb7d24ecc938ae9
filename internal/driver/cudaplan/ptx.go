package cudaplan

import (
	"fmt"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/words"
)

// A read's input is three vectors: the coordinates, then the level or the first gradient, then the second.
// A write's is two: the coordinates and the color.
const (
	readStride  = 3 * words.VectorSize
	writeStride = 2 * words.VectorSize
)

// frame is a kernel around the instructions for one access. They find the input's vectors in c, x and y, and
// the address of the result in out. The driver compiles it for whatever GPU it has.
const frame = `.version 6.0
.target sm_50
.address_size 64

.visible .entry ` + cuda.Entry + `(.param .u64 p_object, .param .u64 p_in, .param .u64 p_out,
	.param .u32 p_count, .param .u32 p_last)
{
	.reg .pred past;
	.reg .b32 i, n, thread, layer, last, c<4>, x<4>, y<4>, v<4>;
	.reg .b64 object, in, out;

	mov.u32 i, %%ctaid.x;
	mov.u32 n, %%ntid.x;
	mov.u32 thread, %%tid.x;
	mad.lo.u32 i, i, n, thread;
	ld.param.u32 n, [p_count];
	setp.ge.u32 past, i, n;
	@past ret;

	ld.param.u64 object, [p_object];
	ld.param.u32 last, [p_last];
	ld.param.u64 in, [p_in];
	ld.param.u64 out, [p_out];
	mad.wide.u32 in, i, %d, in;
	mad.wide.u32 out, i, 16, out;
	ld.v4.b32 {c0, c1, c2, c3}, [in];
	ld.v4.b32 {x0, x1, x2, x3}, [in+16];
	%s;
	ret;
}
`

func kernel(stride int, instructions ...string) string {
	return fmt.Sprintf(frame, stride, strings.Join(instructions, ";\n\t"))
}

var geometries = map[image.Type]string{
	image.Type1D: "1d", image.Type1DBuffer: "1d", image.Type1DArray: "a1d",
	image.Type2D: "2d", image.Type2DArray: "a2d", image.Type3D: "3d",
	image.TypeCube: "cube", image.TypeCubeArray: "acube",
}

var resultTypes = map[formats.Class]string{formats.ClassFloat: "f32", formats.ClassInt: "s32", formats.ClassUint: "u32"}

// vector returns the operand of the first n registers of a name, after any leading ones. PTX has no vectors of
// three, and ignores the fourth element.
func vector(name string, n int, leading ...string) string {
	for i := range n {
		leading = append(leading, fmt.Sprint(name, i))
	}
	if len(leading) == 3 {
		leading = append(leading, leading[2])
	}
	return "{" + strings.Join(leading, ", ") + "}"
}

// readPTX returns a kernel that hands the case's coordinates to the texture unit untouched. Only the layer,
// an integer in CUDA, is rounded and clamped here.
func readPTX(c *cases.Case) string {
	t := c.Image.Type
	spatial, coordType := t.Coords(), "f32"
	if c.Sampler == nil {
		coordType = "s32"
		// A 1D fetch is for plain memory, and gives zeros from an array. That is fetched as a 2D one, at y = 0.
		if t == image.Type1D {
			t, spatial = image.Type2D, 2
		}
	}
	var code, layer []string
	if t.IsArray() {
		spatial--
		layer = []string{"layer"}
		if c.Sampler == nil {
			code = append(code, fmt.Sprint("mov.b32 layer, c", spatial))
		} else {
			code = append(code, fmt.Sprint("cvt.rni.u32.f32 layer, c", spatial), "min.u32 layer, layer, last")
		}
	}
	form, level := "", ""
	switch {
	case c.LODs != nil:
		form, level = ".level", ", x0"
	case c.Gradients != nil:
		code = append(code, "ld.v4.b32 {y0, y1, y2, y3}, [in+32]")
		form, level = ".grad", ", "+vector("x", spatial)+", "+vector("y", spatial)
	}
	return kernel(readStride, append(code,
		fmt.Sprintf("tex%s.%s.v4.%s.%s {v0, v1, v2, v3}, [object, %s]%s",
			form, geometries[t], resultTypes[c.Image.Format.Class()], coordType, vector("c", spatial, layer...), level),
		"st.v4.b32 [out], {v0, v1, v2, v3}")...)
}

// writePTX returns a kernel of formatted stores, in which the hardware converts the color. To a surface a cube
// is an array of faces.
func writePTX(t image.Type) string {
	var layer []string
	if t.IsCube() {
		t = image.Type2DArray
	}
	if t.IsArray() {
		layer = []string{fmt.Sprint("c", t.Axes())}
	}
	return kernel(writeStride,
		fmt.Sprintf("sust.p.%s.v4.b32.zero [object, %s], {x0, x1, x2, x3}", geometries[t], vector("c", t.Axes(), layer...)))
}
