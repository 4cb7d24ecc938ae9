package repro

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/driver/opencl"
	"github.com/climage/climage/sampler"
)

// outputOf names the memory that holds what step i gave back.
func outputOf(i int) string { return fmt.Sprint("got", i) }

// step prints step i of the plan, as the driver process would run it.
func (p *program) step(i int) error {
	switch s := p.plan.Steps[i].(type) {
	case opencl.CreateBuffer:
		p.call(i, "clCreateBuffer", "cl_mem %s = clCreateBuffer(context, %s, %s, %s, &err);", s.Ref, flagsOf(s.Flags), size(s.Size), p.bufferData(s))
	case opencl.CreateImage:
		p.createImage(i, s)
	case opencl.CreateSampler:
		p.createSampler(i, s)
	case opencl.CreateKernel:
		p.createKernel(s)
	case opencl.SetArgs:
		p.setArgs(i, s)
	case opencl.Launch:
		p.enqueue(i, "clEnqueueNDRangeKernel", "%s, %d, NULL, %s, %s", s.Kernel, len(s.Global), sizes(s.Global), sizes(s.Local))
	case opencl.ReadBuffer:
		p.line("unsigned char *%s = %s;", outputOf(i), p.memory("", nil, s.Size))
		p.enqueue(i, "clEnqueueReadBuffer", "%s, CL_TRUE, 0, %d, %s", s.Buffer, s.Size, outputOf(i))
	case opencl.Transfer:
		p.transfer(i, s)
	case opencl.CopyImage:
		p.enqueue(i, "clEnqueueCopyImage", "%s, %s, %s, %s, %s", s.Src, s.Dst, sizes(s.SrcOrigin[:]), sizes(s.DstOrigin[:]), sizes(s.Region[:]))
	case opencl.CopyBuffer:
		p.copyBuffer(i, s)
	case opencl.Fill:
		color, _ := binary.Append(nil, binary.LittleEndian, s.Color) // Its size is fixed.
		p.enqueue(i, "clEnqueueFillImage", "%s, %s, %s, %s",
			s.Image, p.numbers("color", color, p.c.Image.Format.Class()), sizes(s.Origin[:]), sizes(s.Region[:]))
	case opencl.Map:
		p.mapping(i, s)
	case opencl.Query:
		p.query(s)
	case opencl.ListFormats:
		p.line("static cl_image_format formats[4096];\ncl_uint count = 0;")
		p.call(i, "clGetSupportedImageFormats", "err = clGetSupportedImageFormats(context, %s, %s, COUNT(formats), formats, &count);",
			flagsOf(s.Flags), typeOf(s.Type))
	default:
		return fmt.Errorf("no C for a %T step", s)
	}
	return nil
}

// call prints a statement that sets err, and the test of err.
func (p *program) call(i int, name, format string, args ...any) {
	p.line(format, args...)
	if i == p.plan.Subject {
		p.checkCode(name)
	} else {
		p.line("need(%q);", name)
	}
}

// enqueue prints a command with the given arguments between its queue and its events, and waits for it.
func (p *program) enqueue(i int, name, format string, args ...any) {
	p.call(i, name, "err = %s(queue, %s, 0, NULL, NULL);", name, fmt.Sprintf(format, args...))
	if !strings.Contains(format, "CL_TRUE") {
		p.line("err = clFinish(queue);\nneed(\"clFinish\");")
	}
}

// bufferData shows a kernel's inputs as numbers, and anything else as bytes.
func (p *program) bufferData(s opencl.CreateBuffer) string {
	name := string(s.Ref) + "_data"
	switch {
	case s.Ref == "coords" && p.c.Coords == nil:
		return p.numbers(name, s.Host.Data, formats.ClassInt)
	case s.Ref == "coords" || s.Ref == "lods" || s.Ref == "gradients":
		return p.numbers(name, s.Host.Data, formats.ClassFloat)
	case s.Ref == "values":
		return p.numbers(name, s.Host.Data, p.c.Image.Format.Class())
	}
	return p.memory(name, s.Host.Data, s.Host.Size)
}

func (p *program) createImage(i int, s opencl.CreateImage) {
	fields := []string{".image_type = " + typeOf(s.Type)}
	for _, f := range []struct {
		name  string
		value uint64
	}{
		{"image_width", s.Width}, {"image_height", s.Height}, {"image_depth", s.Depth}, {"image_array_size", s.ArraySize},
		{"image_row_pitch", s.RowPitch}, {"image_slice_pitch", s.SlicePitch},
		{"num_mip_levels", uint64(s.MipLevels)}, {"num_samples", uint64(s.Samples)},
	} {
		if f.value != 0 {
			fields = append(fields, "."+f.name+" = "+size(f.value))
		}
	}
	p.line("cl_image_format %s_format = {%s};\ncl_image_desc %[1]s_desc = {%[3]s};", s.Ref, formatOf(s.Format), strings.Join(fields, ", "))
	if s.Parent != "" {
		p.line("%s_desc.buffer = %s;", s.Ref, s.Parent)
	}
	p.call(i, "clCreateImage", "cl_mem %s = clCreateImage(context, %s, &%[1]s_format, &%[1]s_desc,\n    %[3]s, &err);",
		s.Ref, flagsOf(s.Flags), p.memory(string(s.Ref)+"_data", s.Host.Data, s.Host.Size))
	if p.c.Op == cases.OpCreate {
		p.line("clReleaseMemObject(%s);", s.Ref)
	}
}

func (p *program) createSampler(i int, s opencl.CreateSampler) {
	if len(s.Properties) == 0 {
		p.call(i, "clCreateSampler", "cl_sampler %s = clCreateSampler(context, CL_%s, CL_ADDRESS_%v, CL_FILTER_%v, &err);",
			s.Ref, strings.ToUpper(fmt.Sprint(s.Normalized)), sampler.Addressing(s.Addressing), sampler.Filter(s.Filter))
		return
	}
	pairs := text.Join(s.AllProperties(), func(pair [2]uint64) string { return fmt.Sprintf("%#x, %#x", pair[0], pair[1]) })
	p.line("cl_sampler_properties properties[] = {%s, 0}; /* %v */", pairs, p.c.Sampler)
	p.call(i, "clCreateSamplerWithProperties", "cl_sampler %s = clCreateSamplerWithProperties(context, properties, &err);", s.Ref)
}

func (p *program) createKernel(s opencl.CreateKernel) {
	p.use("build")
	p.tables.WriteString("static const char source[] =")
	for line := range strings.Lines(s.Source) {
		fmt.Fprintf(&p.tables, "\n    %s\\n\"", strings.TrimSuffix(quote(strings.TrimSuffix(line, "\n")), `"`))
	}
	p.tables.WriteString(";\n\n")
	p.line("cl_kernel %s = build(source, %q, CL_%s);", s.Ref, s.Name, strings.ToUpper(fmt.Sprint(s.Newest)))
}

func (p *program) setArgs(i int, s opencl.SetArgs) {
	for k, arg := range s.Args {
		value := fmt.Sprintf("sizeof %s, &%[1]s", arg.Object)
		if arg.Object == "" {
			value = fmt.Sprintf("sizeof(cl_int), &(cl_int){%d}", binary.LittleEndian.Uint32(arg.Value))
		}
		p.call(i, "clSetKernelArg", "err = clSetKernelArg(%s, %d, %s);", s.Kernel, k, value)
	}
}

func (p *program) transfer(i int, s opencl.Transfer) {
	name, host := "clEnqueueWriteImage", p.memory(fmt.Sprint("host_data", i), s.Host.Data, s.Host.Size)
	if !s.Write {
		p.line("unsigned char *%s = %s;", outputOf(i), host)
		name, host = "clEnqueueReadImage", outputOf(i)
	}
	p.enqueue(i, name, "%s, CL_TRUE, %s, %s,\n    %s, %s, %s", s.Image, sizes(s.Origin[:]), sizes(s.Region[:]), size(s.RowPitch), size(s.SlicePitch), host)
}

func (p *program) copyBuffer(i int, s opencl.CopyBuffer) {
	box := sizes(s.Origin[:]) + ", " + sizes(s.Region[:])
	if s.ToImage {
		p.enqueue(i, "clEnqueueCopyBufferToImage", "%s, %s, %s, %s", s.Buffer, s.Image, size(s.Offset), box)
	} else {
		p.enqueue(i, "clEnqueueCopyImageToBuffer", "%s, %s, %s, %s", s.Image, s.Buffer, box, size(s.Offset))
	}
}

func (p *program) mapping(i int, s opencl.Map) {
	flags := map[uint64]string{1: "CL_MAP_READ", 2: "CL_MAP_WRITE"}[s.Flags]
	p.line("size_t row_pitch = 0, slice_pitch = 0;")
	p.call(i, "clEnqueueMapImage",
		"unsigned char *mapped = clEnqueueMapImage(queue, %s, CL_TRUE, %s, %s, %s,\n    &row_pitch, &slice_pitch, 0, NULL, NULL, &err);",
		s.Image, cmp.Or(flags, size(s.Flags)), sizes(s.Origin[:]), sizes(s.Region[:]))
	if rows := s.Region[1] * s.Region[2]; s.Read || len(s.Write) > 0 {
		step := map[bool]string{false: "row_pitch", true: "slice_pitch"}[s.Layered]
		to, from := fmt.Sprintf("mapped + row / %d * slice_pitch + row %% %[1]d * %s", s.Region[1], step), fmt.Sprintf("%s + row * %d", outputOf(i), s.RowBytes)
		if s.Read {
			to, from = from, to
		}
		p.line("unsigned char *%s = %s;", outputOf(i), p.memory("rows", s.Write, rows*s.RowBytes))
		p.line("for (size_t row = 0; row < %d; row++)\n    memcpy(%s, %s, %d);", rows, to, from, s.RowBytes)
	}
	p.enqueue(len(p.plan.Steps), "clEnqueueUnmapMemObject", "%s, mapped", s.Image)
}

// query asks for each value that has a wanted range, and checks it at once.
func (p *program) query(s opencl.Query) {
	p.line("cl_ulong value;")
	for _, key := range cases.OpQuery.InfoKeys() {
		wanted, judged := p.want.Info[key]
		if !judged {
			continue
		}
		q, name := p.plan.Question(key), "clGetImageInfo"
		if q.Name < opencl.FirstImageInfo {
			name = "clGetMemObjectInfo"
		}
		value := "value"
		if q.Mask != ^uint64(0) {
			value = fmt.Sprintf("value >> %d & %#xull", q.Shift, q.Mask)
		}
		p.line("value = 0;")
		p.call(p.plan.Subject, name, "err = %s(%s, %s, sizeof value, &value, NULL);", name, s.Image, q.Constant)
		p.checkInfo(q.Constant, value, wanted)
	}
}

func (p *program) checkInfo(name, value string, wanted judge.Range) {
	p.use("range", "info")
	p.line("check_info(%q, %s, (struct range)%s);", name, value, rangeOf(wanted, false))
}
