package platform

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/platform/report"
	"github.com/climage/climage/internal/platform/shim"
	"github.com/climage/climage/internal/platform/wire"
)

// host is a program and its shim in Go. Its memory is one array, and any other address is bad.
type host struct {
	t      testing.TB
	conn   net.Conn
	log    *report.Log
	memory []byte
	used   int
	// calledBack has the function and arguments of each callback, and printed what kernels printed.
	calledBack [][4]uint64
	printed    strings.Builder

	context, queue, errcode uint64
}

const (
	memoryStart    = 0x100000
	platformHandle = 0x1008
	deviceHandle   = 0x1010
	badAddress     = 0xdead0000
)

// smallDevice has so little memory that no input can make a test slow.
func smallDevice() Options {
	profile := device.Reference()
	profile.Limits.AllocBytes = 1 << 16
	return Options{Profile: profile, Version: "test", Timeout: time.Minute}
}

func nowhere(wire.Address) (string, int) { return "host.c", 1 }

// newHost connects to a new platform, and makes a context and a queue.
func newHost(t testing.TB, options Options) *host {
	near, far := net.Pipe()
	h := &host{t: t, conn: near, log: report.NewLog(io.Discard), memory: make([]byte, 1<<19)}
	ctx, hangUp := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- New(options, h.log).Serve(ctx, far, nowhere) }()
	t.Cleanup(func() {
		hangUp()
		_ = near.Close()
		<-served
	})
	h.send(wire.Hello{Magic: wire.Magic, Process: 1, Dispatch: 0x1000, Platform: platformHandle, Device: deviceHandle})
	h.receive(new(uint64))
	h.errcode = h.put(uint32(0))
	h.context = h.create("clCreateContext", 0, 1, h.put(uint64(deviceHandle)), 0, 0)
	h.queue = h.create("clCreateCommandQueue", h.context, deviceHandle, 0)
	return h
}

// brokenLine is the panic of a host whose connection has failed.
type brokenLine struct{ error }

func (h *host) send(data any) {
	if err := binary.Write(h.conn, binary.LittleEndian, data); err != nil {
		panic(brokenLine{err})
	}
}

func (h *host) receive(data any) {
	if err := binary.Read(h.conn, binary.LittleEndian, data); err != nil {
		panic(brokenLine{err})
	}
}

// at returns n bytes of memory, or nil if they are bad.
func (h *host) at(address uint64, n int) []byte {
	if address < memoryStart || address-memoryStart > uint64(len(h.memory)) || n > len(h.memory)-int(address-memoryStart) {
		return nil
	}
	return h.memory[address-memoryStart:][:n]
}

// room returns the address of n fresh bytes, or 0.
func (h *host) room(n int) uint64 {
	const alignment = 256
	if n > len(h.memory)-h.used-alignment {
		return 0
	}
	address := uint64(memoryStart + h.used)
	h.used += (n/alignment + 1) * alignment
	return address
}

// put stores numbers, or a C string, and returns the address.
func (h *host) put(value any) uint64 {
	if s, ok := value.(string); ok {
		value = cString(s)
	}
	data, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		h.t.Fatal(err)
	}
	address := h.room(len(data))
	copy(h.at(address, len(data)), data)
	return address
}

func (h *host) word(address uint64) uint64 { return binary.LittleEndian.Uint64(h.at(address, 8)) }

func (h *host) call(name string, args ...uint64) uint64 {
	request := wire.Request{Slot: uint64(slices.IndexFunc(shim.Entries, func(e shim.Entry) bool { return e.Name == name }))}
	copy(request.Args[:], args)
	h.send(request)
	for {
		var order [7]uint64
		h.receive(&order)
		if wire.Order(order[0]) == wire.Return {
			return order[1]
		}
		h.obey(wire.Order(order[0]), order[1:])
	}
}

func (h *host) obey(order wire.Order, x []uint64) {
	var reply uint64
	var after []byte
	switch order {
	case wire.Load, wire.Store, wire.Probe:
		reply, after = h.access(order, x)
	case wire.Allocate:
		reply = h.room(int(x[0]))
	case wire.Call, wire.Spawn:
		reply = 1
		h.calledBack = append(h.calledBack, [4]uint64(x))
	case wire.Print:
		text := make([]byte, x[0])
		h.receive(text)
		h.printed.Write(text)
	}
	h.send(append(words(reply), after...))
}

func (h *host) access(order wire.Order, x []uint64) (ok uint64, loaded []byte) {
	start, rowBytes, height, depth, rowStep, sliceStep := x[0], x[1], x[2], x[3], x[4], x[5]
	var stored []byte
	if order == wire.Store {
		stored = make([]byte, rowBytes*height*depth)
		h.receive(stored)
	}
	for i := range height * depth {
		row := h.at(start+i%height*rowStep+i/height*sliceStep, int(rowBytes))
		if row == nil {
			return 0, nil
		}
		stored = stored[copy(row, stored):]
		if order == wire.Load {
			loaded = append(loaded, row...)
		}
	}
	return 1, loaded
}

// expect makes a call that returns a code.
func (h *host) expect(want clerr.Code, name string, args ...uint64) {
	h.t.Helper()
	if got := clerr.Code(h.call(name, args...)); got != want {
		h.t.Fatalf("%s returned %v, want %v; refusals: %+v", name, got, want, h.log.Report().Refusals)
	}
}

func (h *host) do(name string, args ...uint64) {
	h.t.Helper()
	h.expect(clerr.Success, name, args...)
}

// attempt makes a call that ends in errcode_ret.
func (h *host) attempt(name string, args ...uint64) (uint64, clerr.Code) {
	result := h.call(name, append(args, h.errcode)...)
	return result, clerr.Code(h.word(h.errcode))
}

func (h *host) create(name string, args ...uint64) uint64 {
	h.t.Helper()
	result, code := h.attempt(name, args...)
	if code != clerr.Success || result == 0 {
		h.t.Fatalf("%s returned %#x and %v; refusals: %+v", name, result, code, h.log.Report().Refusals)
	}
	return result
}

// info returns the answer to a query, whose own arguments end in its name.
func (h *host) info(name string, args ...uint64) []byte {
	h.t.Helper()
	size := h.put(uint64(0))
	h.do(name, append(args, 0, 0, size)...)
	value := h.room(int(h.word(size)))
	h.do(name, append(args, h.word(size), value, 0)...)
	return h.at(value, int(h.word(size)))
}

func (h *host) buffer(data []byte) uint64 {
	return h.create("clCreateBuffer", h.context, uint64(device.CopyHostPtr), uint64(len(data)), h.put(data))
}

func (h *host) read(buffer uint64, n int) []byte {
	h.t.Helper()
	to := h.room(n)
	h.do("clEnqueueReadBuffer", h.queue, buffer, 1, 0, uint64(n), to, 0, 0, 0)
	return h.at(to, n)
}

func (h *host) program(source string) uint64 {
	return h.create("clCreateProgramWithSource", h.context, 1, h.put(h.put(source)), 0)
}

func (h *host) kernel(source, name string) uint64 {
	h.t.Helper()
	program := h.program(source)
	h.do("clBuildProgram", program, 0, 0, 0, 0, 0)
	return h.create("clCreateKernel", program, h.put(name))
}

// launch runs n work-items of a kernel that takes one buffer.
func (h *host) launch(kernel, buffer, n uint64) {
	h.t.Helper()
	h.do("clSetKernelArg", kernel, 0, 8, h.put(buffer))
	h.do("clEnqueueNDRangeKernel", h.queue, kernel, 1, 0, h.put(n), 0, 0, 0, 0)
}

// expectFindings checks the rules of all findings so far, and that there was no trouble.
func (h *host) expectFindings(want ...string) {
	h.t.Helper()
	r := h.log.Report()
	var got []string
	for _, f := range r.Findings {
		got = append(got, f.Rule)
	}
	if !slices.Equal(got, want) || len(r.Errors) > 0 {
		h.t.Errorf("the findings are %+v and the errors %q, want the rules %q", r.Findings, r.Errors, want)
	}
}
