package cuda

import (
	"bytes"
	"errors"
	"fmt"
)

// A Request asks for one thing. The first of a process is List, and Open comes before any Job.
type Request struct {
	List bool
	Open *Open
	Job  *Job
}

// Open asks for a context on one of the listed devices.
type Open struct{ Index int }

// A Reply answers a Request.
type Reply struct {
	Devices []DeviceInfo
	Data    [][]byte // a read's results, or each level after a write
	Problem string   // why the request stopped, if it did
}

// DeviceInfo is what a device says of itself. Each limit is the least over plain, layered and mipmapped textures.
type DeviceInfo struct {
	Name            string
	Version         string // the newest CUDA that the driver supports
	Capability      string
	Max2D           [2]int
	Max3D           [3]int
	MaxArraySize    int
	MaxBufferPixels int
}

// A Server holds the CUDA state of a driver process.
type Server struct {
	cu      *api
	kernels map[string]handle // by PTX; there are few, so none is unloaded
}

// Handle does what a request asks.
func (s *Server) Handle(request *Request) (reply Reply) {
	var err error
	switch {
	case request.List:
		reply.Devices, err = s.list()
	case request.Open != nil && s.cu != nil:
		err = s.open(request.Open.Index)
	case request.Job != nil && s.kernels != nil:
		reply.Data, err = s.run(request.Job)
	default:
		err = errors.New("no CUDA device is open")
	}
	if err != nil {
		reply.Problem = err.Error()
	}
	return reply
}

func (s *Server) list() ([]DeviceInfo, error) {
	cu, err := load()
	if err != nil {
		return nil, err
	}
	s.cu = cu
	var count, version int32
	if err := errors.Join(
		cu.check("cuDeviceGetCount", cu.DeviceGetCount(&count)),
		cu.check("cuDriverGetVersion", cu.DriverGetVersion(&version)),
	); err != nil {
		return nil, err
	}
	devices := make([]DeviceInfo, count)
	for i := range count {
		var device int32
		if err := cu.check("cuDeviceGet", cu.DeviceGet(&device, i)); err != nil {
			return nil, err
		}
		devices[i] = cu.describe(device)
		devices[i].Version = fmt.Sprintf("CUDA %d.%d", version/1000, version%1000/10)
	}
	return devices, nil
}

// Values of CUdevice_attribute.
const (
	max1DWidth, max2DWidth, max2DHeight               = 21, 22, 23
	max3DWidth, max3DHeight, max3DDepth               = 24, 25, 26
	maxLayeredWidth, maxLayeredHeight, maxLayers      = 27, 28, 29
	maxLayered1DWidth, max1DLayers, maxLinearWidth    = 42, 43, 69
	maxMipmapWidth, maxMipmapHeight, maxMipmap1DWidth = 73, 74, 77
	capabilityMajor, capabilityMinor                  = 75, 76
)

func (cu *api) describe(device int32) DeviceInfo {
	least := func(attributes ...int32) int {
		found := 0
		for _, attribute := range attributes {
			var value int32
			if cu.DeviceGetAttribute(&value, attribute, device) == 0 && (found == 0 || int(value) < found) {
				found = int(value)
			}
		}
		return found
	}
	buffer := make([]byte, 256)
	cu.DeviceGetName(&buffer[0], int32(len(buffer)), device)
	name, _, _ := bytes.Cut(buffer, []byte{0})
	return DeviceInfo{
		Name:       string(name),
		Capability: fmt.Sprintf("%d.%d", least(capabilityMajor), least(capabilityMinor)),
		Max2D: [2]int{
			least(max1DWidth, max2DWidth, maxLayeredWidth, maxLayered1DWidth, maxMipmapWidth, maxMipmap1DWidth),
			least(max2DHeight, maxLayeredHeight, maxMipmapHeight),
		},
		Max3D:           [3]int{least(max3DWidth), least(max3DHeight), least(max3DDepth)},
		MaxArraySize:    least(maxLayers, max1DLayers),
		MaxBufferPixels: least(maxLinearWidth),
	}
}

func (s *Server) open(index int) error {
	cu := s.cu
	var device int32
	var context handle
	if err := cu.check("cuDeviceGet", cu.DeviceGet(&device, int32(index))); err != nil {
		return err
	}
	if err := cu.check("cuDevicePrimaryCtxRetain", cu.DevicePrimaryCtxRetain(&context, device)); err != nil {
		return err
	}
	s.kernels = map[string]handle{}
	return cu.check("cuCtxSetCurrent", cu.CtxSetCurrent(context))
}
