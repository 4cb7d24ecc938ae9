package platform

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/platform/report"
	"github.com/climage/climage/internal/platform/shim"
	"github.com/climage/climage/internal/platform/wire"
)

// patience ends a program that waits for a user event which it never sets.
const patience = 500 * time.Millisecond

func expectNoFault(t *testing.T, log *report.Log) {
	for _, trouble := range log.Report().Errors {
		if strings.Contains(trouble, "a fault in climage") {
			t.Fatal(trouble)
		}
	}
}

// FuzzStream sends any bytes as the shim's half of the protocol.
func FuzzStream(f *testing.F) {
	hello := words[uint64](wire.Magic, 1, 0, 0x1000, platformHandle, deviceHandle)
	for slot := range shim.Entries {
		request := words[uint64](uint64(slot), 0, platformHandle, 1, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8)
		f.Add(bytes.Join([][]byte{hello, request, bytes.Repeat(words(1), 8)}, nil))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		log := report.NewLog(io.Discard)
		err := New(smallDevice(), log).Serve(ctx, struct {
			io.Reader
			io.Writer
		}{bytes.NewReader(stream), io.Discard}, nowhere)
		if err == nil {
			t.Error("a stream ended without an error")
		}
		expectNoFault(t, log)
	})
}

// stock makes an object of each kind, and returns all that a fuzzed call may pass. The first is 0.
func (h *host) stock() []uint64 {
	format := h.put(formats.Format{Order: formats.RGBA, Type: formats.UnormInt8})
	desc := h.put(imageDesc{Type: image.Type2D, Width: 4, Height: 4})
	const source = "kernel void k(global int *p, write_only image2d_t m) { write_imagef(m, (int2)(*p, get_global_id(0)), 1); }"
	handles := []uint64{
		platformHandle, deviceHandle, h.context, h.queue, h.buffer(make([]byte, 256)), h.create("clCreateImage", h.context, 0, format, desc, 0),
		h.create("clCreateSampler", h.context, 0, 0x1130, 0x1140), h.program(source), h.kernel(source, "k"), h.create("clCreateUserEvent", h.context),
	}
	values := []uint64{0, 1, 2, 3, 4, 8, 16, 32, 64, 256, 0x1220, 1 << 31, math.MaxInt64, math.MaxUint64, badAddress, format, desc, h.put("k"), h.room(4096)}
	for _, triple := range [][3]uint64{{}, {1, 1, 1}, {4, 4, 1}, {2, 1, 0}, {1 << 62, 1 << 62, 1}, {math.MaxUint64, 1, 1}} {
		values = append(values, h.put(triple))
	}
	for _, handle := range handles {
		values = append(values, handle, h.put(handle))
	}
	return values
}

// FuzzCalls makes any calls with plausible arguments. A call is 15 bytes: its slot, and an index into the stock for each argument.
func FuzzCalls(f *testing.F) {
	const (
		ctx, queue, buffer, picture, kernel, event = 29, 31, 33, 35, 41, 43
		room, origin, ones                         = 18, 19, 20
		callBytes                                  = 15
	)
	slots := map[string]byte{}
	for slot, entry := range shim.Entries {
		slots[entry.Name] = byte(slot)
	}
	call := func(name string, args ...byte) []byte {
		return append(append([]byte{slots[name]}, args...), make([]byte, callBytes-1-len(args))...)
	}
	for _, calls := range [][][]byte{
		{call("clSetKernelArg", kernel, 0, 5, buffer+1), call("clSetKernelArg", kernel, 1, 5, picture+1), call("clEnqueueNDRangeKernel", queue, kernel, 2, 0, ones)},
		{call("clEnqueueMapImage", queue, picture, 1, 2, origin, ones, room, room), call("clEnqueueUnmapMemObject", queue, picture, 255)},
		{call("clEnqueueMapBuffer", queue, buffer, 0, 1, 0, 5), call("clReleaseMemObject", buffer), call("clFinish", queue)},
		{call("clEnqueueReadImage", queue, picture, 0, origin, ones, 0, 0, room, 1, event+1), call("clSetUserEventStatus", event), call("clFinish", queue)},
		{call("clEnqueueWriteBufferRect", queue, buffer, 0, origin, origin, ones, 0, 0, 0, 0, room), call("clEnqueueCopyBufferToImage", queue, buffer, picture, 0, origin, ones)},
		{call("clCreateBuffer", ctx, 5, 9, room), call("clCreateSubBuffer", 255, 0, 10, origin+2), call("clCreateImage", ctx, 5, 15, 16, room)},
	} {
		f.Add(bytes.Join(calls, nil))
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		options := smallDevice()
		options.Timeout = patience / 5
		h := newHost(t, options)
		values := h.stock()
		defer func() {
			if thrown := recover(); thrown != nil && !errors.Is(thrown.(brokenLine).error, os.ErrDeadlineExceeded) {
				t.Fatal(thrown)
			}
			expectNoFault(t, h.log)
		}()
		_ = h.conn.SetDeadline(time.Now().Add(patience))
		for ; len(script) >= callBytes; script = script[callBytes:] {
			var args []uint64
			for _, index := range script[1:callBytes] {
				args = append(args, values[min(int(index), len(values)-1)])
			}
			entry := shim.Entries[int(script[0])%len(shim.Entries)]
			if result := h.call(entry.Name, args...); entry.ReturnsPointer() && result != 0 {
				values = append(values, h.put(result), result)
			}
		}
	})
}

func FuzzBinary(f *testing.F) {
	f.Add([]byte(`{"climage_binary":1,"type":1,"units":[{"name":"a","text":"AA==","files":{"b":""}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parseBinary(data)
		if err != nil {
			return
		}
		second, err := parseBinary(first.bytes())
		if err != nil || !bytes.Equal(second.bytes(), first.bytes()) {
			t.Errorf("%s comes back as %s, %v", first.bytes(), second.bytes(), err)
		}
	})
}
