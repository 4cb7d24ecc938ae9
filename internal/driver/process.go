package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/climage/climage/internal/driver/child"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/native"
	"github.com/climage/climage/internal/driver/opencl"
)

// A request goes to one of the two APIs.
type request struct {
	OpenCL *opencl.Request
	CUDA   *cuda.Request
}

type reply struct {
	OpenCL opencl.Reply
	CUDA   cuda.Reply
}

func (r *reply) err() error {
	if r.CUDA.Problem != "" {
		return errors.New(r.CUDA.Problem)
	}
	return r.OpenCL.Err()
}

// spoils reports whether the process should run nothing more. CUDA's errors stick to their context.
func (r *reply) spoils() bool {
	return r.CUDA.Problem != "" || r.OpenCL.Failed != nil && r.OpenCL.Failed.Spoils()
}

type process = child.Process[request, reply]

var role = child.Role[request, reply]{Name: "driver"}

// Any program that imports this package can be its own driver process, a test binary included.
func init() {
	role.Serve(func() func(*request) reply {
		native.DieOfFaults()
		var cl opencl.Server
		var cu cuda.Server
		return func(r *request) reply {
			if r.CUDA != nil {
				return reply{CUDA: cu.Handle(r.CUDA)}
			}
			return reply{OpenCL: cl.Handle(r.OpenCL)}
		}
	})
}

// A source is what one process loads: CUDA's driver, one OpenCL library, or the registered OpenCL drivers.
type source struct{ api, library string }

func (s source) String() string {
	switch {
	case s.api == CUDA:
		return "the CUDA driver"
	case s.library == "":
		return "the registered OpenCL drivers"
	}
	return s.library
}

// setUp makes a call that prepares a process, and ends the process if the call fails.
func (o Options) setUp(ctx context.Context, p *process, s source, r *request) (*reply, error) {
	// Loading a driver takes seconds on a cold machine, however little time a case is given.
	answer, err := p.Call(ctx, max(o.Timeout, DefaultTimeout), r)
	if err != nil {
		return nil, fmt.Errorf("loading %v: %w", s, err)
	}
	if err := answer.err(); err != nil {
		p.Close()
		return nil, err
	}
	return answer, nil
}

// probe starts a process that loads the source, and lists its devices.
func (o Options) probe(ctx context.Context, s source, registered ...string) (*process, Listing, error) {
	p, err := role.Start(o.Output)
	if err != nil {
		return nil, Listing{}, err
	}
	r := &request{OpenCL: &opencl.Request{List: &opencl.List{Library: s.library, Registered: registered}}}
	if s.api == CUDA {
		r = &request{CUDA: &cuda.Request{List: true}}
	}
	answer, err := o.setUp(ctx, p, s, r)
	if err != nil {
		return nil, Listing{}, err
	}
	found := Listing{Problems: answer.OpenCL.Remarks, answered: answer.OpenCL.Answered}
	for i, d := range answer.OpenCL.Devices {
		found.Devices = append(found.Devices, Info{API: OpenCL, Library: s.library, Platform: d.Platform, Name: d.Name, OpenCL: &d, index: i})
	}
	for i, d := range answer.CUDA.Devices {
		found.Devices = append(found.Devices, Info{API: CUDA, Name: d.Name, CUDA: &d, index: i})
	}
	return p, found, nil
}

// attach opens a device in the process that listed it, and returns its whole description.
func (o Options) attach(ctx context.Context, p *process, info Info) (Info, error) {
	r := &request{OpenCL: &opencl.Request{Open: &opencl.Open{Index: info.index}}}
	if info.API == CUDA {
		r = &request{CUDA: &cuda.Request{Open: &cuda.Open{Index: info.index}}}
	}
	answer, err := o.setUp(ctx, p, info.source(), r)
	if err != nil {
		return info, fmt.Errorf("opening %v: %w", info, err)
	}
	if described := answer.OpenCL.Devices; len(described) == 1 {
		info.OpenCL = &described[0]
	}
	return info, nil
}

// launch starts a process and opens a known device in it.
func (o Options) launch(ctx context.Context, info Info) (*process, Info, error) {
	p, found, err := o.probe(ctx, info.source())
	if err != nil {
		return nil, info, err
	}
	// A GPU that a crash took away must not be replaced by the next device in the list.
	if len(found.Devices) <= info.index || found.Devices[info.index].FullName() != info.FullName() {
		p.Close()
		return nil, info, fmt.Errorf("%v is no longer there", info)
	}
	info, err = o.attach(ctx, p, info)
	if err != nil {
		return nil, info, err
	}
	return p, info, nil
}
