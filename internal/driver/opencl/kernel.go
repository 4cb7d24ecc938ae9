package opencl

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/climage/climage/internal/base/clerr"
)

func (s *connection) build(source, options string) (handle, error) {
	const buildLog = 0x1183
	host, done, err := lend(Host{[]byte(source), uint64(len(source)) + 1})
	if err != nil {
		return 0, err
	}
	defer done()
	var code status
	start := address(host)
	built := s.CreateProgramWithSource(s.context, 1, &start, nil, &code)
	if code != success {
		return 0, failed("clCreateProgramWithSource", code)
	}
	code = s.BuildProgram(built, 1, &s.device, options, 0, 0)
	if code == success {
		return built, nil
	}
	defer s.ReleaseProgram(built)
	log := text(func(program handle, name uint32, n size, value ptr, needed *size) status {
		return s.GetProgramBuildInfo(program, s.device, name, n, value, needed)
	}, built, buildLog)
	return 0, &CallError{Call: BuildCall, Code: code, Detail: log}
}

// BuildCall is the Call of a CallError whose Detail is the compiler's log.
const BuildCall = "clBuildProgram"

func (c CreateKernel) run(s *scope) (Output, error) {
	ref := c.Ref
	c.Ref = ""
	// A kernel holds its arguments, so only scripts that end before the next begins can share one.
	create := s.sharedKernel
	if s.lasting {
		create = s.createKernel
	}
	kernel, err := create(c)
	if err != nil {
		return Output{}, err
	}
	s.objects[ref] = object{kernel, "kernel"}
	if s.lasting {
		s.cleanups = append(s.cleanups, func() { s.ReleaseKernel(kernel) })
	}
	return Output{}, nil
}

// maxSharedKernels bounds the kernels that are kept, each with its program. A build takes up to a second, and
// on Rusticl even clCreateKernel takes as long as a hundred cases.
const maxSharedKernels = 128

// buildCache holds what the compiler made. Its last entry is the one last used.
type buildCache []built

type built struct {
	from   CreateKernel
	handle handle
	err    error // a build would fail the same way again, and as slowly
}

func (c *buildCache) get(from CreateKernel, most int, create func() (handle, error), release func(handle)) (handle, error) {
	entry := built{from: from}
	if i := slices.IndexFunc(*c, func(b built) bool { return b.from == from }); i >= 0 {
		entry = (*c)[i]
		*c = slices.Delete(*c, i, i+1)
	} else {
		entry.handle, entry.err = create()
	}
	if len(*c) == most {
		if oldest := (*c)[0]; oldest.err == nil {
			release(oldest.handle)
		}
		*c = slices.Delete(*c, 0, 1)
	}
	*c = append(*c, entry)
	return entry.handle, entry.err
}

// sharedKernel is createKernel behind a cache.
func (s *connection) sharedKernel(c CreateKernel) (handle, error) {
	return s.kernels.get(c, maxSharedKernels, func() (handle, error) { return s.createKernel(c) }, func(h handle) { s.ReleaseKernel(h) })
}

// maxSharedPrograms is more than an application has. Each launch of `climage run --against` is a job of its own.
const maxSharedPrograms = 64

// sharedProgram is build behind a cache. A kernel retains its program, so that can leave at any time.
func (s *connection) sharedProgram(source, options string) (handle, error) {
	return s.programs.get(CreateKernel{Source: source, Options: options}, maxSharedPrograms,
		func() (handle, error) { return s.build(source, options) }, func(h handle) { s.ReleaseProgram(h) })
}

func (s *connection) createKernel(c CreateKernel) (handle, error) {
	const programKernelNames = 0x1168
	if major := s.version / 10; c.Newest && major >= 2 {
		c.Options += fmt.Sprintf(" -cl-std=CL%d.0", min(major, 3))
	}
	program, err := s.sharedProgram(c.Source, c.Options)
	if err != nil {
		return 0, err
	}
	var code status
	kernel := s.CreateKernel(program, c.Name, &code)
	if code == clerr.InvalidKernelName {
		names := strings.FieldsFunc(text(s.GetProgramInfo, program, programKernelNames), func(r rune) bool { return r == ';' })
		return 0, &CallError{"clCreateKernel", code, fmt.Sprintf("the source has no kernel %q, only %q", c.Name, names)}
	}
	return kernel, failed("clCreateKernel", code)
}

// AllProperties returns the list for clCreateSamplerWithProperties, less its final 0.
func (c CreateSampler) AllProperties() [][2]uint64 {
	const normalizedKey, addressingKey, filterKey = 0x1152, 0x1153, 0x1154
	basic := [][2]uint64{{normalizedKey, 0}, {addressingKey, uint64(c.Addressing)}, {filterKey, uint64(c.Filter)}}
	if c.Normalized {
		basic[0][1] = 1
	}
	return append(basic, c.Properties...)
}

func (c CreateSampler) run(s *scope) (Output, error) {
	var code status
	properties := c.AllProperties()
	if len(c.Properties) == 0 {
		made := s.CreateSampler(s.context, uint32(properties[0][1]), c.Addressing, c.Filter, &code)
		return Output{}, s.keep(c.Ref, object{made, "sampler_t"}, "clCreateSampler", code, s.ReleaseSampler)
	}
	const call = "clCreateSamplerWithProperties"
	if s.CreateSamplerWithProperties == nil {
		return Output{}, tooOld(call)
	}
	properties = append(properties, [2]uint64{})
	made := s.CreateSamplerWithProperties(s.context, &properties[0][0], &code)
	return Output{}, s.keep(c.Ref, object{made, "sampler_t"}, call, code, s.ReleaseSampler)
}

func (a SetArgs) run(s *scope) (Output, error) {
	const kernelArgCount = 0x1191
	kernel := s.get(a.Kernel)
	if a.Check {
		if want := number(s.GetKernelInfo, kernel, kernelArgCount); want != uint64(len(a.Args)) {
			return Output{}, fmt.Errorf("the kernel takes %d arguments, and was given %d", want, len(a.Args))
		}
	}
	for i, arg := range a.Args {
		place := fmt.Sprintf("argument %d", i)
		n, value, kind := size(len(arg.Value)), address(arg.Value), "value"
		switch made := s.objects[arg.Object]; {
		case arg.Object != "":
			n, value, kind = unsafe.Sizeof(made.handle), ptr(&made.handle), made.kind
		case arg.Local != 0:
			n, value, kind = size(arg.Local), nil, "local memory"
		case arg.Value == nil:
			n, value, kind = unsafe.Sizeof(made.handle), nil, "buffer"
		}
		if a.Check {
			if declaration, want := s.parameter(kernel, uint32(i)); want != "" {
				place += " (" + declaration + ")"
				if want != kind {
					return Output{}, fmt.Errorf("%s takes %s, and was given %s", place, article(want), article(kind))
				}
				typeName, _, _ := strings.Cut(declaration, " ")
				if err := CheckNumbers(strings.TrimRight(typeName, "0123456789"), arg.Numbers); err != nil {
					return Output{}, fmt.Errorf("%s %w", place, err)
				}
			}
			if err := s.checkAccess(kernel, uint32(i), s.objects[arg.Object]); err != nil {
				return Output{}, fmt.Errorf("%s %w", place, err)
			}
		}
		if code := s.SetKernelArg(kernel, uint32(i), n, value); code != success {
			if kind == "value" {
				place += fmt.Sprintf(", given %d bytes", n)
			}
			return Output{}, &CallError{"clSetKernelArg", code, place}
		}
	}
	return Output{}, nil
}

// CheckNumbers refuses the Numbers of an [Arg] for a scalar type that would read other values from their bits.
// Integers of any kind may stand for each other, and for the bits of a half.
func CheckNumbers(scalar, given string) error {
	want := scalar
	if scalar != "half" && scalar != "float" && scalar != "double" {
		want = "integer"
	}
	if given == "" || given == want || want == "half" && given == "integer" {
		return nil
	}
	return fmt.Errorf("holds %ss, and was given %ss", want, given)
}

// checkAccess refuses an image whose flags forbid what its parameter does. Many drivers accept that.
func (s *connection) checkAccess(kernel handle, index uint32, arg object) error {
	const memFlags, memWriteOnly, memReadOnly, argAccess = 0x1101, 2, 4, 0x1197
	if s.GetKernelArgInfo == nil || !strings.HasPrefix(arg.kind, "image") {
		return nil
	}
	declared := map[uint64]string{0x11A0: "read_only", 0x11A1: "write_only", 0x11A2: "read_write"}[number(s.argInfo(index), kernel, argAccess)]
	given := map[uint64]string{memReadOnly: "read_only", memWriteOnly: "write_only"}[number(s.GetMemObjectInfo, arg.handle, memFlags)&(memReadOnly|memWriteOnly)]
	if declared != "" && given != "" && declared != given {
		return fmt.Errorf("is %s, and was given a %s image", declared, given)
	}
	return nil
}

// argInfo is clGetKernelArgInfo for one parameter.
func (s *connection) argInfo(index uint32) func(handle, uint32, size, ptr, *size) status {
	return func(kernel handle, name uint32, n size, value ptr, needed *size) status {
		return s.GetKernelArgInfo(kernel, index, name, n, value, needed)
	}
}

func article(kind string) string {
	switch {
	case kind == "local memory":
		return kind
	case strings.HasPrefix(kind, "image"):
		return "an " + kind
	}
	return "a " + kind
}

// parameter returns how a kernel's parameter is declared and the kind of argument that it takes, or "" if the
// driver does not tell.
func (s *connection) parameter(kernel handle, index uint32) (declaration, kind string) {
	const argAddressSpace, argTypeName, argName, localSpace = 0x1196, 0x1198, 0x119A, 0x119C
	if s.GetKernelArgInfo == nil {
		return "", ""
	}
	get := s.argInfo(index)
	typeName := text(get, kernel, argTypeName)
	switch {
	case strings.HasSuffix(typeName, "*") && number(get, kernel, argAddressSpace) == localSpace:
		kind = "local memory"
	case strings.HasSuffix(typeName, "*"):
		kind = "buffer"
	case typeName == "sampler_t" || strings.HasPrefix(typeName, "image") && strings.HasSuffix(typeName, "_t"):
		kind = strings.Replace(typeName, "_depth", "", 1)
	case slices.Contains(valueTypes, strings.TrimRight(typeName, "0123456789")):
		kind = "value"
	}
	// Any other name is the user's own, and may stand for a type of any kind.
	return typeName + " " + text(get, kernel, argName), kind
}

var valueTypes = []string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}

func (l Launch) run(s *scope) (Output, error) {
	return s.wait("clEnqueueNDRangeKernel", func(event *handle) status {
		return s.EnqueueNDRangeKernel(s.queue, s.get(l.Kernel), uint32(len(l.Global)), sizes(l.Offset), sizes(l.Global), sizes(l.Local), 0, 0, event)
	})
}
