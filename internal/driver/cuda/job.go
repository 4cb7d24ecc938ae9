package cuda

import (
	"bytes"
	"fmt"
	"runtime"

	"github.com/climage/climage/internal/driver/native"
)

// A Job reads one texture or writes one surface.
type Job struct {
	Format, Channels     uint32 // CUarray_format, and 1, 2 or 4
	Width, Height, Depth uint64 // as in CUDA_ARRAY3D_DESCRIPTOR
	ArrayFlags           uint32
	Linear               bool // plain memory instead of an array
	Mipmapped            bool // a mipmapped array, even for one level
	Levels               []Level

	Sampler Sampler // for a read
	Write   bool

	// PTX has one entry, Entry(u64 texture or surface, u64 input, u64 output, u32 count, u32 last layer).
	PTX       string
	LastLayer uint32
	Passes    []Pass
}

// Entry is the name of a Job's kernel.
const Entry = "access"

// A Level holds one mip level's texels, packed.
type Level struct {
	RowBytes, Rows, Slices uint64
	Data                   []byte
}

// Sampler holds what we set of a CUDA_TEXTURE_DESC.
type Sampler struct {
	Addressing               [3]uint32
	Filter, MipFilter, Flags uint32
	MinLevel, MaxLevel       uint32 // the bits of floats
}

// A Pass is one launch. A read has one, and a write one for each level that it touches.
type Pass struct {
	Level  int
	Count  uint32
	Input  []byte
	Output []byte // what the results' memory holds beforehand
}

// Values of CUresourcetype and CUmemorytype.
const (
	resourceArray, resourceMipmap, resourceLinear = 0, 1, 2
	memoryHost, memoryArray                       = 1, 3
)

// An execution is a Job under way.
type execution struct {
	*api
	job      *Job
	kernel   handle
	resource resourceDesc
	levels   []handle
	cleanups []func()
}

func (s *Server) run(job *Job) ([][]byte, error) {
	kernel, err := s.kernel(job.PTX)
	if err != nil {
		return nil, err
	}
	e := &execution{api: s.cu, job: job, kernel: kernel}
	defer func() {
		for i := len(e.cleanups) - 1; i >= 0; i-- {
			e.cleanups[i]()
		}
	}()
	if err := e.store(); err != nil {
		return nil, err
	}
	if job.Write {
		return e.write()
	}
	return e.read()
}

func (s *Server) kernel(ptx string) (handle, error) {
	if kernel, ok := s.kernels[ptx]; ok {
		return kernel, nil
	}
	const errorLog, errorLogSize, logSize = 5, 6, 4096
	log, err := native.Copy(nil, logSize)
	if err != nil {
		return 0, err
	}
	defer log.Free()
	options := [...]uint32{errorLog, errorLogSize}
	values := [...]uintptr{uintptr(ptr(&log.Bytes[0])), logSize}
	source := append([]byte(ptx), 0)
	var module, kernel handle
	code := s.cu.ModuleLoadDataEx(&module, ptr(&source[0]), uint32(len(options)), &options[0], &values[0])
	if err := s.cu.check("cuModuleLoadDataEx", code); err != nil {
		return 0, fmt.Errorf("%w: %s", err, bytes.TrimRight(log.Bytes, "\x00"))
	}
	if err := s.cu.check("cuModuleGetFunction", s.cu.ModuleGetFunction(&kernel, module, Entry)); err != nil {
		return 0, err
	}
	s.kernels[ptx] = kernel
	return kernel, nil
}

// created returns the error of a call that makes an object, or else arranges for the object's release.
func (e *execution) created(call string, code result, release func()) error {
	if code == 0 {
		e.cleanups = append(e.cleanups, release)
	}
	return e.check(call, code)
}

func (e *execution) upload(data []byte) (devicePtr, error) {
	var memory devicePtr
	if len(data) == 0 {
		return 0, nil
	}
	if err := e.created("cuMemAlloc", e.MemAlloc(&memory, size(len(data))), func() { e.MemFree(memory) }); err != nil {
		return 0, err
	}
	return memory, e.check("cuMemcpyHtoD", e.MemcpyHtoD(memory, &data[0], size(len(data))))
}

// store puts the texels on the device.
func (e *execution) store() error {
	j := e.job
	if j.Linear {
		memory, err := e.upload(j.Levels[0].Data)
		e.resource = resourceDesc{
			kind: resourceLinear, object: memory, format: j.Format, channels: j.Channels, bytes: size(len(j.Levels[0].Data)),
		}
		return err
	}
	if err := e.createArray(); err != nil {
		return err
	}
	for i := range j.Levels {
		if err := e.copyLevel(i, true); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) createArray() error {
	j := e.job
	desc := arrayDesc{size(j.Width), size(j.Height), size(j.Depth), j.Format, j.Channels, j.ArrayFlags}
	var array handle
	if len(j.Levels) == 1 && !j.Mipmapped {
		err := e.created("cuArray3DCreate", e.Array3DCreate(&array, &desc), func() { e.ArrayDestroy(array) })
		e.resource, e.levels = resourceDesc{kind: resourceArray, object: uint64(array)}, []handle{array}
		return err
	}
	code := e.MipmappedArrayCreate(&array, &desc, uint32(len(j.Levels)))
	if err := e.created("cuMipmappedArrayCreate", code, func() { e.MipmappedArrayDestroy(array) }); err != nil {
		return err
	}
	e.resource, e.levels = resourceDesc{kind: resourceMipmap, object: uint64(array)}, make([]handle, len(j.Levels))
	for i := range e.levels {
		if err := e.check("cuMipmappedArrayGetLevel", e.MipmappedArrayGetLevel(&e.levels[i], array, uint32(i))); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) copyLevel(i int, toDevice bool) error {
	level := e.job.Levels[i]
	desc := copyDesc{
		src:      copySide{memoryType: memoryHost, host: ptr(&level.Data[0]), pitch: size(level.RowBytes), height: size(level.Rows)},
		dst:      copySide{memoryType: memoryArray, array: e.levels[i]},
		rowBytes: size(level.RowBytes), height: size(level.Rows), depth: size(level.Slices),
	}
	if !toDevice {
		desc.src, desc.dst = desc.dst, desc.src
	}
	return e.check("cuMemcpy3D", e.Memcpy3D(&desc))
}

func (e *execution) read() ([][]byte, error) {
	s, pass := e.job.Sampler, e.job.Passes[0]
	desc := textureDesc{
		addressing: s.Addressing,
		filter:     s.Filter, flags: s.Flags, mipFilter: s.MipFilter, minLevel: s.MinLevel, maxLevel: s.MaxLevel,
	}
	var texture uint64
	code := e.TexObjectCreate(&texture, &e.resource, &desc, nil)
	if err := e.created("cuTexObjectCreate", code, func() { e.TexObjectDestroy(texture) }); err != nil {
		return nil, err
	}
	return [][]byte{pass.Output}, e.launch(texture, pass)
}

func (e *execution) write() ([][]byte, error) {
	for _, pass := range e.job.Passes {
		var surface uint64
		code := e.SurfObjectCreate(&surface, &resourceDesc{kind: resourceArray, object: uint64(e.levels[pass.Level])})
		if err := e.created("cuSurfObjectCreate", code, func() { e.SurfObjectDestroy(surface) }); err != nil {
			return nil, err
		}
		if err := e.launch(surface, pass); err != nil {
			return nil, err
		}
	}
	data := make([][]byte, len(e.levels))
	for i, level := range e.job.Levels {
		if err := e.copyLevel(i, false); err != nil {
			return nil, err
		}
		data[i] = level.Data
	}
	return data, nil
}

// launch runs the kernel and brings its results into pass.Output.
func (e *execution) launch(object uint64, pass Pass) error {
	const blockSize = 128
	input, err := e.upload(pass.Input)
	if err != nil {
		return err
	}
	output, err := e.upload(pass.Output)
	if err != nil {
		return err
	}
	params := [...]ptr{ptr(&object), ptr(&input), ptr(&output), ptr(&pass.Count), ptr(&e.job.LastLayer)}
	code := e.LaunchKernel(e.kernel, (pass.Count+blockSize-1)/blockSize, 1, 1, blockSize, 1, 1, 0, 0, &params[0], nil)
	runtime.KeepAlive(&params)
	if err := e.check("cuLaunchKernel", code); err != nil {
		return err
	}
	if err := e.check("cuCtxSynchronize", e.CtxSynchronize()); err != nil || output == 0 {
		return err
	}
	return e.check("cuMemcpyDtoH", e.MemcpyDtoH(&pass.Output[0], output, size(len(pass.Output))))
}
