package platform

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/platform/shim"
)

const doubling = `kernel void twice(global uchar *p) {
	p[get_global_id(0)] *= 2;
}`

func expectBytes(t *testing.T, what string, got []byte, want ...byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestEveryFunctionHasASlotAndReturnsWhatThatDoes(t *testing.T) {
	for name := range functions {
		slot := slices.IndexFunc(shim.Entries, func(e shim.Entry) bool { return e.Name == name })
		if slot < 0 {
			t.Fatalf("%s has no slot", name)
		}
		b := bindings[slot]
		if onlyAnError := b.function.Type().Out(0).Name() == "error"; onlyAnError == b.returnsPointer {
			t.Errorf("%s is bound to a %v, but the shim fails it as returning a pointer: %v", name, b.function.Type(), b.returnsPointer)
		}
	}
}

func TestAKernelRunsAndItsFindingsAreGrouped(t *testing.T) {
	h := newHost(t, smallDevice())
	kernel, buffer := h.kernel(doubling, "twice"), h.buffer([]byte{1, 2, 3})
	h.launch(kernel, buffer, 3)
	expectBytes(t, "the result", h.read(buffer, 3), 2, 4, 6)
	h.expectFindings()

	h.expect(clerr.InvalidArgSize, "clSetKernelArg", kernel, 0, 4, h.put(buffer))
	h.do("clEnqueueTask", h.queue, kernel, 0, 0, 0)
	expectBytes(t, "the result after a refused argument", h.read(buffer, 3), 4, 4, 6)

	h.launch(kernel, buffer, 5)
	h.launch(kernel, buffer, 4)
	h.expectFindings("U8", "U9")
	if f := h.log.Report().Findings[1]; f.Kernel != "twice" || f.Line != 2 || f.Count != 3 || f.Source != "p[get_global_id(0)] *= 2;" {
		t.Errorf("the finding is %+v", f)
	}
}

func TestANonBlockingReadArrivesOnlyAfterAWait(t *testing.T) {
	const statusName = 0x11D3
	for name, wait := range map[string]func(h *host, event uint64){
		"finish":        func(h *host, _ uint64) { h.do("clFinish", h.queue) },
		"its event":     func(h *host, event uint64) { h.do("clWaitForEvents", 1, event) },
		"polling":       func(h *host, event uint64) { h.info("clGetEventInfo", h.word(event), statusName) },
		"a callback":    func(h *host, event uint64) { h.do("clSetEventCallback", h.word(event), 0, 0xca11, 0) },
		"a later block": func(h *host, _ uint64) { h.read(h.buffer([]byte{0}), 1) },
	} {
		h := newHost(t, smallDevice())
		to, event := h.put([]byte{9, 9}), h.put(uint64(0))
		h.do("clEnqueueReadBuffer", h.queue, h.buffer([]byte{1, 2}), 0, 0, 2, to, 0, 0, event)
		h.do("clFlush", h.queue)
		expectBytes(t, "the memory before "+name, h.at(to, 2), 9, 9)
		wait(h, event)
		expectBytes(t, "the memory after "+name, h.at(to, 2), 1, 2)
	}
}

func TestTheSourceOfANonBlockingWriteMustStay(t *testing.T) {
	h := newHost(t, smallDevice())
	buffer, from := h.buffer([]byte{0, 0}), h.put([]byte{1, 2})
	h.do("clEnqueueWriteBuffer", h.queue, buffer, 0, 0, 2, from, 0, 0, 0)
	h.do("clFinish", h.queue)
	h.at(from, 1)[0] = 7
	h.expectFindings()

	h.do("clEnqueueWriteBuffer", h.queue, buffer, 0, 0, 2, from, 0, 0, 0)
	h.at(from, 1)[0] = 8
	h.do("clFinish", h.queue)
	h.expectFindings("source-changed")
}

func TestHostMemoryMayPassFromAReadToAWriteWithNoWait(t *testing.T) {
	h := newHost(t, smallDevice())
	first, second, between := h.buffer([]byte{1, 2}), h.buffer([]byte{0, 0}), h.room(2)
	h.do("clEnqueueReadBuffer", h.queue, first, 0, 0, 2, between, 0, 0, 0)
	h.do("clEnqueueWriteBuffer", h.queue, second, 0, 0, 2, between, 0, 0, 0)
	expectBytes(t, "the second buffer", h.read(second, 2), 1, 2)
	h.expectFindings()
}

func TestAUserEventHoldsBackWhatWaitsForIt(t *testing.T) {
	const statusName = 0x11D3
	h := newHost(t, smallDevice())
	buffer, gate, event, from := h.buffer([]byte{1}), h.create("clCreateUserEvent", h.context), h.put(uint64(0)), h.put([]byte{0})
	h.do("clEnqueueWriteBuffer", h.queue, buffer, 0, 0, 1, from, 1, h.put(gate), event)
	h.do("clSetEventCallback", h.word(event), uint64(complete), 0xca11, 42)
	expectBytes(t, "the status", h.info("clGetEventInfo", h.word(event), statusName), uints(queued)...)
	// OpenCL forbids this, but what every driver then writes is the new byte.
	h.at(from, 1)[0] = 5
	h.do("clSetUserEventStatus", gate, 0)
	if want := [][4]uint64{{0xca11, h.word(event), 0, 42}}; !slices.Equal(h.calledBack, want) {
		t.Errorf("the callbacks are %x, want %x", h.calledBack, want)
	}
	expectBytes(t, "the buffer", h.read(buffer, 1), 5)
	h.expectFindings("source-changed")

	failing := h.create("clCreateUserEvent", h.context)
	h.do("clEnqueueFillBuffer", h.queue, buffer, h.put([]byte{6}), 1, 0, 1, 1, h.put(failing), event)
	h.do("clSetUserEventStatus", failing, 1<<32-1)
	h.expect(clerr.ExecStatusErrorForEventsInWaitList, "clWaitForEvents", 1, event)
	expectBytes(t, "the buffer after a failed event", h.read(buffer, 1), 5)
}

func TestBadHandlesAndPointersAreRefusedAndFound(t *testing.T) {
	for _, row := range []struct {
		rule string
		code clerr.Code
		args func(h *host, buffer uint64) (memory, ptr uint64)
	}{
		{"bad-handle", clerr.InvalidMemObject, func(h *host, _ uint64) (uint64, uint64) { return 0x1234, h.room(4) }},
		{"U23", clerr.InvalidValue, func(_ *host, buffer uint64) (uint64, uint64) { return buffer, badAddress }},
		{"released", clerr.InvalidMemObject, func(h *host, buffer uint64) (uint64, uint64) {
			h.do("clReleaseMemObject", buffer)
			return buffer, h.room(4)
		}},
	} {
		for _, name := range []string{"clEnqueueReadBuffer", "clEnqueueWriteBuffer"} {
			h := newHost(t, smallDevice())
			memory, ptr := row.args(h, h.buffer(make([]byte, 4)))
			h.expect(row.code, name, h.queue, memory, 1, 0, 4, ptr, 0, 0, 0)
			h.expectFindings(row.rule)
		}
	}
}

func TestARefusalIsLoggedOnceWithItsNumbers(t *testing.T) {
	h := newHost(t, smallDevice())
	buffer := h.buffer(make([]byte, 4))
	for size := range uint64(3) {
		h.expect(clerr.InvalidValue, "clEnqueueReadBuffer", h.queue, buffer, 1, 2, 5+size, h.room(8), 0, 0, 0)
	}
	got := h.log.Report().Refusals
	if len(got) != 1 || got[0].Count != 3 || !strings.Contains(got[0].Reason, "5 bytes from offset 2") || got[0].Code != "CL_INVALID_VALUE" {
		t.Errorf("the refusals are %+v", got)
	}
}

func TestHostPtrIsInStepOnlyAtMaps(t *testing.T) {
	h := newHost(t, smallDevice())
	own := h.put([]byte{1, 2})
	buffer, kernel := h.create("clCreateBuffer", h.context, uint64(device.UseHostPtr), 2, own), h.kernel(doubling, "twice")
	h.launch(kernel, buffer, 2)
	if at := h.create("clEnqueueMapBuffer", h.queue, buffer, 1, 0, 1, 1, 0, 0, 0); at != own+1 {
		t.Fatalf("the mapping is at %#x, and not at %#x", at, own+1)
	}
	expectBytes(t, "the mapped byte", h.at(own+1, 1), 4)
	h.at(own+1, 1)[0] = 10
	h.do("clEnqueueUnmapMemObject", h.queue, buffer, own+1, 0, 0, 0)
	h.launch(kernel, buffer, 2)
	expectBytes(t, "the buffer", h.read(buffer, 2), 4, 20)
	h.expectFindings()

	h.at(own, 1)[0] = 99
	h.launch(kernel, buffer, 2)
	h.expectFindings("host-ptr-changed")
}

func TestAnObjectLivesWhileAnotherNeedsIt(t *testing.T) {
	const regionType = 0x1220
	h := newHost(t, smallDevice())
	parent := h.buffer(append(make([]byte, baseAlignment), 7, 8))
	if _, code := h.attempt("clCreateSubBuffer", parent, 0, regionType, h.put([]uint64{1, 2})); code != clerr.MisalignedSubBufferOffset {
		t.Errorf("a sub-buffer at offset 1 gives %v", code)
	}
	part := h.create("clCreateSubBuffer", parent, 0, regionType, h.put([]uint64{baseAlignment, 2}))
	h.do("clSetMemObjectDestructorCallback", parent, 0xdead, 0)
	h.do("clReleaseMemObject", parent)
	expectBytes(t, "the sub-buffer", h.read(part, 2), 7, 8)
	if len(h.calledBack) != 0 {
		t.Error("the parent ended before its sub-buffer")
	}
	h.do("clReleaseMemObject", part)
	if len(h.calledBack) != 1 || h.calledBack[0][1] != parent {
		t.Errorf("the callbacks are %x", h.calledBack)
	}
}

func TestUnitsAreLinkedAndTheBinaryRunsElsewhere(t *testing.T) {
	const binarySizes, binaries = 0x1165, 0x1166
	h := newHost(t, smallDevice())
	caller := h.program("#include \"step.h\"\nkernel void add(global uchar *p) { p[0] = next(p[0]); printf(\"\xe9%d\", p[0]); }")
	callee := h.program("uchar next(uchar x) { return x + STEP; }")
	h.do("clCompileProgram", caller, 0, 0, 0, 1, h.put(h.program("uchar next(uchar);")), h.put(h.put("step.h")), 0, 0)
	h.do("clCompileProgram", callee, 0, 0, h.put("-DSTEP=3"), 0, 0, 0, 0, 0)
	if _, code := h.attempt("clLinkProgram", h.context, 0, 0, 0, 1, h.put(caller), 0, 0); code != clerr.LinkProgramFailure {
		t.Errorf("linking without the callee gives %v", code)
	}
	linked := h.create("clLinkProgram", h.context, 0, 0, 0, 2, h.put([]uint64{caller, callee}), 0, 0)
	size := h.word(h.put(h.info("clGetProgramInfo", linked, binarySizes)))
	at := h.room(int(size))
	h.do("clGetProgramInfo", linked, binaries, 8, h.put(at), 0)

	other := newHost(t, smallDevice())
	program := other.create("clCreateProgramWithBinary", other.context, 1, other.put(uint64(deviceHandle)), other.put(size), other.put(other.put(h.at(at, int(size)))), 0)
	other.do("clBuildProgram", program, 0, 0, 0, 0, 0)
	other.launch(other.create("clCreateKernel", program, other.put("add")), other.buffer([]byte{4}), 1)
	if got := other.printed.String(); got != "\xe97" {
		t.Errorf("the kernel printed %q", got)
	}
}

// Programs keep binaries in their caches.
func TestABinaryOfVersionOneOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1/binary.json")
	if err != nil {
		t.Fatal(err)
	}
	stored := strings.TrimSpace(string(sample))
	b, err := parseBinary([]byte(stored))
	if err != nil || b.Type != executableBinary || b.Units[0].Text != "kernel void k(){}" || b.Units[0].Options != "-DN=1" {
		t.Errorf("got %+v, %v", b, err)
	}
	for _, bad := range []string{stored[:40], strings.Replace(stored, ":1,", ":2,", 1), "\x7fELF", "{}"} {
		if _, err := parseBinary([]byte(bad)); clerr.Of(err) != clerr.InvalidBinary {
			t.Errorf("%q gives %v", bad, err)
		}
	}
}

func TestAFailedBuildHasALog(t *testing.T) {
	const logName = 0x1183
	h := newHost(t, smallDevice())
	program := h.program("kernel void k() {\n  oops;\n}")
	h.expect(clerr.BuildProgramFailure, "clBuildProgram", program, 0, 0, 0, 0, 0)
	if log := h.info("clGetProgramBuildInfo", program, deviceHandle, logName); !bytes.Contains(log, []byte("<source>:2:3: error")) {
		t.Errorf("the log is %q", log)
	}
}

func TestAnEndlessKernelIsStoppedAndIsTrouble(t *testing.T) {
	options := smallDevice()
	options.Timeout = time.Millisecond
	h := newHost(t, options)
	h.launch(h.kernel("kernel void spin(volatile global uchar *p) { while (*p) {} }", "spin"), h.buffer([]byte{1}), 1)
	if got := h.log.Report().Errors; len(got) != 1 || !strings.Contains(got[0], "timeout") {
		t.Errorf("the errors are %q", got)
	}
}

func TestNamesCannotLeaveAFolderOrCollide(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"blur", "../blur", "..", "a/b", "a$b", "a_b", "", "é", strings.Repeat("k", 999), strings.Repeat("k", 998)} {
		safe := SafeName(name)
		if safe == "" || len(safe) > 110 || strings.ContainsAny(safe, `./\`) || seen[safe] {
			t.Errorf("%q becomes %q", name, safe)
		}
		seen[safe] = true
	}
}
