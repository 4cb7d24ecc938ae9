package opencl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

const blocking = 1

func address(memory []byte) ptr { return ptr(unsafe.SliceData(memory)) }

func sizes(values []uint64) *size {
	if len(values) == 0 {
		return nil
	}
	converted := make([]size, len(values))
	for i, v := range values {
		converted[i] = size(v)
	}
	return &converted[0]
}

// tooOld is the error of a call that the driver's version of OpenCL lacks.
func tooOld(call string) error {
	return &CallError{Call: call, Code: clerr.InvalidOperation, Detail: "the driver has no such function"}
}

func (c CreateBuffer) run(s *scope) (Output, error) {
	host, done, err := s.lendFor(c.Flags, c.Host)
	if err != nil {
		return Output{}, err
	}
	defer done()
	var code status
	made := s.CreateBuffer(s.context, c.Flags, size(c.Size), address(host), &code)
	return Output{}, s.keep(c.Ref, object{made, "buffer"}, "clCreateBuffer", code, s.ReleaseMemObject)
}

// imageKinds names the image types as OpenCL C does.
var imageKinds = map[image.Type]string{
	image.Type2D: "image2d_t", image.Type3D: "image3d_t", image.Type2DArray: "image2d_array_t",
	image.Type1D: "image1d_t", image.Type1DArray: "image1d_array_t", image.Type1DBuffer: "image1d_buffer_t",
}

func (c CreateImage) run(s *scope) (Output, error) {
	if s.CreateImage == nil {
		return Output{}, tooOld("clCreateImage")
	}
	host, done, err := s.lendFor(c.Flags, c.Host)
	if err != nil {
		return Output{}, err
	}
	defer done()
	desc := imageDesc{
		c.Type, size(c.Width), size(c.Height), size(c.Depth), size(c.ArraySize),
		size(c.RowPitch), size(c.SlicePitch), c.MipLevels, c.Samples, s.get(c.Parent),
	}
	var code status
	made := s.CreateImage(s.context, c.Flags, &c.Format, &desc, address(host), &code)
	return Output{}, s.keep(c.Ref, object{made, imageKinds[c.Type]}, "clCreateImage", code, s.ReleaseMemObject)
}

func (r ReadBuffer) run(s *scope) (Output, error) {
	host, done, err := lend(Host{Size: r.Size})
	if err != nil {
		return Output{}, err
	}
	defer done()
	code := s.EnqueueReadBuffer(s.queue, s.get(r.Buffer), blocking, 0, size(r.Size), address(host), 0, 0, nil)
	return Output{Data: bytes.Clone(host)}, failed("clEnqueueReadBuffer", code)
}

func (t Transfer) run(s *scope) (Output, error) {
	host, done, err := lend(t.Host)
	if err != nil {
		return Output{}, err
	}
	defer done()
	call, name := s.EnqueueReadImage, "clEnqueueReadImage"
	if t.Write {
		call, name = s.EnqueueWriteImage, "clEnqueueWriteImage"
	}
	code := call(s.queue, s.get(t.Image), blocking, sizes(t.Origin[:]), sizes(t.Region[:]),
		size(t.RowPitch), size(t.SlicePitch), address(host), 0, 0, 0)
	if t.Write {
		return Output{}, failed(name, code)
	}
	return Output{Data: bytes.Clone(host)}, failed(name, code)
}

// wait enqueues a command and waits for it. The output is its time on the device, or 0 if that is not known.
func (s *scope) wait(call string, enqueue func(event *handle) status) (Output, error) {
	const profilingStart, profilingEnd = 0x1282, 0x1283
	var event handle
	if code := enqueue(&event); code != success {
		return Output{}, failed(call, code)
	}
	defer s.ReleaseEvent(event)
	if code := s.WaitForEvents(1, &event); code != success {
		return Output{}, failed("clWaitForEvents after "+call, code)
	}
	var start, end uint64
	s.GetEventProfilingInfo(event, profilingStart, 8, ptr(&start), nil)
	s.GetEventProfilingInfo(event, profilingEnd, 8, ptr(&end), nil)
	return Output{Values: []uint64{end - min(start, end)}}, nil
}

func (c CopyImage) run(s *scope) (Output, error) {
	return s.wait("clEnqueueCopyImage", func(event *handle) status {
		return s.EnqueueCopyImage(s.queue, s.get(c.Src), s.get(c.Dst),
			sizes(c.SrcOrigin[:]), sizes(c.DstOrigin[:]), sizes(c.Region[:]), 0, 0, event)
	})
}

func (c CopyBuffer) run(s *scope) (Output, error) {
	image, buffer, origin, region := s.get(c.Image), s.get(c.Buffer), sizes(c.Origin[:]), sizes(c.Region[:])
	if c.ToImage {
		return s.wait("clEnqueueCopyBufferToImage", func(event *handle) status {
			return s.EnqueueCopyBufferToImage(s.queue, buffer, image, size(c.Offset), origin, region, 0, 0, event)
		})
	}
	return s.wait("clEnqueueCopyImageToBuffer", func(event *handle) status {
		return s.EnqueueCopyImageToBuffer(s.queue, image, buffer, origin, region, size(c.Offset), 0, 0, event)
	})
}

func (f Fill) run(s *scope) (Output, error) {
	if s.EnqueueFillImage == nil {
		return Output{}, tooOld("clEnqueueFillImage")
	}
	return s.wait("clEnqueueFillImage", func(event *handle) status {
		return s.EnqueueFillImage(s.queue, s.get(f.Image), ptr(&f.Color), sizes(f.Origin[:]), sizes(f.Region[:]), 0, 0, event)
	})
}

func (m Map) run(s *scope) (Output, error) {
	var rowPitch, slicePitch size
	var code status
	image := s.get(m.Image)
	mapped := s.EnqueueMapImage(s.queue, image, blocking, m.Flags, sizes(m.Origin[:]), sizes(m.Region[:]),
		&rowPitch, &slicePitch, 0, 0, 0, &code)
	if code != success {
		return Output{}, failed("clEnqueueMapImage", code)
	}
	output := Output{Values: []uint64{uint64(rowPitch), uint64(slicePitch)}}
	if m.Layered {
		rowPitch = slicePitch
	}
	source := m.Write
	for z := range size(m.Region[2]) {
		for y := range size(m.Region[1]) {
			if !m.Read && len(source) == 0 {
				break
			}
			row := unsafe.Slice((*byte)(unsafe.Add(mapped, z*slicePitch+y*rowPitch)), m.RowBytes)
			if m.Read {
				output.Data = append(output.Data, row...)
			}
			source = source[copy(row, source):]
		}
	}
	_, err := s.wait("clEnqueueUnmapMemObject", func(event *handle) status {
		return s.EnqueueUnmapMemObject(s.queue, image, mapped, 0, 0, event)
	})
	return output, err
}

// FirstImageInfo is the lowest name that clGetImageInfo answers.
const FirstImageInfo = 0x1110

func (q Query) run(s *scope) (Output, error) {
	var output Output
	for _, name := range q.Names {
		get, call := s.GetImageInfo, "clGetImageInfo"
		if name < FirstImageInfo {
			get, call = s.GetMemObjectInfo, "clGetMemObjectInfo"
		}
		var value [8]byte
		if code := get(s.get(q.Image), name, size(len(value)), ptr(&value), nil); code != success {
			return output, &CallError{Call: call, Code: code, Detail: fmt.Sprintf("asked for %#X", name)}
		}
		output.Values = append(output.Values, binary.LittleEndian.Uint64(value[:]))
	}
	return output, nil
}
