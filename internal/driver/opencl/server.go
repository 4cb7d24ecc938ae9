package opencl

import (
	"errors"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/driver/native"
)

// A Request asks for one thing. The first of a process is List, and Open comes before any Script.
type Request struct {
	List   *List
	Open   *Open
	Script *Script
}

// List asks for the devices of a driver's library, or of all registered drivers if Library is empty.
type List struct {
	Library string
	// Registered names the drivers that the system's loader should load.
	Registered []string
}

// Open asks for a context on one of the listed devices, and for its description with the formats.
type Open struct{ Index int }

// A Reply answers a Request.
type Reply struct {
	Devices []DeviceInfo
	Remarks []string
	// Answered lists those of the registered drivers that the loader did load.
	Answered []string
	Outputs  []Output // one for each step that succeeded

	// At most one of these says why the request stopped.
	Failed  *CallError
	Problem string
}

// Err returns why the request stopped, or nil.
func (r *Reply) Err() error {
	switch {
	case r.Failed != nil:
		return r.Failed
	case r.Problem != "":
		return errors.New(r.Problem)
	}
	return nil
}

// A Server holds the OpenCL state of a driver process.
type Server struct {
	devices    []foundDevice
	connection *connection
}

// Handle does what a request asks.
func (s *Server) Handle(request *Request) (reply Reply) {
	var err error
	switch {
	case request.List != nil:
		s.devices, reply.Remarks, err = findDevices(request.List.Library)
		for _, d := range s.devices {
			reply.Devices = append(reply.Devices, d.describe())
		}
		reply.Answered = slices.DeleteFunc(request.List.Registered, func(library string) bool { return !answersHere(library) })
	case request.Open != nil && request.Open.Index < len(s.devices):
		s.connection, err = open(s.devices[request.Open.Index])
		if err == nil {
			info := s.connection.describe()
			info.Formats = s.connection.formats()
			info.Alignments = s.connection.alignments(&info)
			reply.Devices = []DeviceInfo{info}
		}
	case request.Script != nil && s.connection != nil:
		reply.Outputs, err = s.connection.run(request.Script)
	default:
		err = errors.New("no such OpenCL device is open")
	}
	if err != nil && !errors.As(err, &reply.Failed) {
		reply.Problem = err.Error()
	}
	return reply
}

// A connection is a context and a queue on one device.
type connection struct {
	foundDevice
	context, queue    handle
	version           int // as 12 for 1.2
	kernels, programs buildCache
	scopes            map[int]*scope
}

func open(d foundDevice) (*connection, error) {
	const contextPlatform, queueProfiling = 0x1084, 0x2
	s := &connection{foundDevice: d, version: VersionNumber(text(d.GetDeviceInfo, d.device, deviceVersion)), scopes: map[int]*scope{}}
	var code status
	properties := [...]uintptr{contextPlatform, d.id, 0}
	s.context = d.CreateContext(&properties[0], 1, &d.device, 0, 0, &code)
	if code != success {
		return nil, failed("clCreateContext", code)
	}
	s.queue = d.CreateCommandQueue(s.context, d.device, queueProfiling, &code)
	return s, failed("clCreateCommandQueue", code)
}

func (s *connection) run(script *Script) ([]Output, error) {
	sc := s.scopes[script.Scope]
	if sc == nil {
		sc = &scope{connection: s, objects: map[Ref]object{}, lasting: script.Scope != 0}
		s.scopes[script.Scope] = sc
	}
	if script.Scope == 0 || script.Drop {
		defer sc.release()
		delete(s.scopes, script.Scope)
	}
	outputs := make([]Output, 0, len(script.Steps))
	for _, step := range script.Steps {
		output, err := step.run(sc)
		if err != nil {
			return outputs, err
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

// A scope owns the objects that scripts made.
type scope struct {
	*connection
	objects  map[Ref]object
	cleanups []func()
	lasting  bool // it outlives a script
}

type object struct {
	handle handle
	kind   string // as OpenCL C would name its type, less any depth; "buffer" or "kernel" for those
}

// keep records a new object, or returns why there is none.
func (s *scope) keep(ref Ref, made object, call string, code status, release func(handle) status) error {
	if code != success {
		return failed(call, code)
	}
	if made.handle == 0 {
		return fmt.Errorf("%s returned NULL and CL_SUCCESS", call)
	}
	s.objects[ref] = made
	s.cleanups = append(s.cleanups, func() { release(made.handle) })
	return nil
}

func (s *scope) get(ref Ref) handle { return s.objects[ref].handle }

// lend gives a driver host memory until done is called.
func lend(host Host) (memory []byte, done func(), err error) {
	if host.Size == 0 {
		return nil, func() {}, nil
	}
	block, err := native.Copy(host.Data, int(host.Size))
	if err != nil {
		return nil, nil, err
	}
	return block.Bytes, block.Free, nil
}

// lendFor is lend for a new object. If its flags let the driver keep the memory, that lasts as long as the scope.
func (s *scope) lendFor(flags device.Flags, host Host) (memory []byte, done func(), err error) {
	memory, done, err = lend(host)
	if err != nil || flags&device.UseHostPtr == 0 {
		return memory, done, err
	}
	s.cleanups = append(s.cleanups, done)
	return memory, func() {}, nil
}

// release goes backwards, so that an image goes before its parent and both before their host memory.
func (s *scope) release() {
	s.Finish(s.queue)
	for i := len(s.cleanups) - 1; i >= 0; i-- {
		s.cleanups[i]()
	}
}
