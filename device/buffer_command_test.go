package device_test

import (
	"errors"
	"math"
	"testing"

	"github.com/climage/climage/device"
)

func bufferOf(t *testing.T, d *device.Device, text string) *device.Buffer {
	t.Helper()
	buf, err := d.CreateBuffer(device.CopyHostPtr, len(text), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return buf
}

func TestBufferCommands(t *testing.T) {
	const letters = "abcdefghijklmnop"
	rows := func(x, y int) device.Pitched { return device.Pitched{Origin: device.Pos{X: x, Y: y}, RowPitch: 4} }
	square := device.Pos{X: 2, Y: 2, Z: 1}
	type buffer = *device.Buffer
	for name, test := range map[string]struct {
		do   func(d *device.Device, b buffer) error
		want string
		code device.Code
	}{
		"fill":              {do: func(d *device.Device, b buffer) error { return d.FillBuffer(b, 2, 6, []byte("12")) }, want: "ab121212ijklmnop"},
		"fill out of step":  {do: func(d *device.Device, b buffer) error { return d.FillBuffer(b, 1, 6, []byte("12")) }, code: device.ErrInvalidValue},
		"fill with 3 bytes": {do: func(d *device.Device, b buffer) error { return d.FillBuffer(b, 0, 6, []byte("123")) }, code: device.ErrInvalidValue},
		"copy":              {do: func(d *device.Device, b buffer) error { return d.CopyBuffer(b, 0, b, 3, 3) }, want: "abcabcghijklmnop"},
		"copy onto itself":  {do: func(d *device.Device, b buffer) error { return d.CopyBuffer(b, 0, b, 2, 3) }, code: device.ErrMemCopyOverlap},
		"copy past the end": {do: func(d *device.Device, b buffer) error { return d.CopyBuffer(b, 0, b, 14, 3) }, code: device.ErrInvalidValue},
		"interleaved boxes": {do: func(d *device.Device, b buffer) error { return d.CopyBufferRect(b, rows(0, 0), b, rows(2, 1), square) }, want: "abcdefabijefmnop"},
		"overlapping boxes": {do: func(d *device.Device, b buffer) error { return d.CopyBufferRect(b, rows(0, 0), b, rows(1, 1), square) }, code: device.ErrMemCopyOverlap},
		"two pitches": {do: func(d *device.Device, b buffer) error {
			return d.CopyBufferRect(b, device.Pitched{}, b, rows(2, 2), square)
		}, code: device.ErrInvalidValue},
		"box past the end": {do: func(d *device.Device, b buffer) error { return d.CopyBufferRect(b, rows(0, 0), b, rows(3, 2), square) }, code: device.ErrInvalidValue},
		"origin that is huge": {do: func(d *device.Device, b buffer) error {
			return d.CopyBufferRect(b, rows(0, 0), b, rows(0, math.MaxInt), square)
		}, code: device.ErrInvalidValue},
		"write a box": {
			do: func(d *device.Device, b buffer) error {
				return d.WriteBufferRect(b, rows(1, 2), rows(1, 0), square, []byte("0123456"))
			},
			want: "abcdefghi12lm56p",
		},
		"write from too little": {
			do: func(d *device.Device, b buffer) error {
				return d.WriteBufferRect(b, rows(1, 2), rows(1, 0), square, []byte("012345"))
			},
			code: device.ErrInvalidValue,
		},
	} {
		d := device.New()
		buf := bufferOf(t, d, letters)
		err := test.do(d, buf)
		if test.code != 0 {
			test.want = letters
		}
		if test.code == 0 && err != nil || test.code != 0 && !errors.Is(err, test.code) {
			t.Errorf("%s: got %v, want %v", name, err, test.code)
		}
		got := make([]byte, len(letters))
		if err := d.ReadBuffer(buf, 0, got); err != nil || string(got) != test.want {
			t.Errorf("%s: the buffer holds %s (%v), want %s", name, got, err, test.want)
		}
	}
}

func TestReadBufferRectLeavesTheHostsGapsAlone(t *testing.T) {
	d := device.New()
	got := []byte("..........")
	inBuffer := device.Pitched{Origin: device.Pos{X: 1, Y: 1}, RowPitch: 4, SlicePitch: 8}
	inHost := device.Pitched{Origin: device.Pos{X: 1}, RowPitch: 5}
	err := d.ReadBufferRect(bufferOf(t, d, "abcdefghijklmnop"), inBuffer, inHost, device.Pos{X: 3, Y: 1, Z: 2}, got)
	if want := ".fgh..nop."; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

// heldWork is a queue that runs nothing by itself.
type heldWork []func() error

func (q *heldWork) Enqueue(work func() error) { *q = append(*q, work) }
func (q *heldWork) Caller() (string, int)     { return "host.c", 7 }

func TestAQueueGetsOnlyAcceptedCommandsAndDecidesWhenTheyRun(t *testing.T) {
	var q heldWork
	d := device.New(device.WithQueue(&q))
	buf := bufferOf(t, d, "abcd")
	if err := d.FillBuffer(buf, 4, 1, []byte("x")); !errors.Is(err, device.ErrInvalidValue) || len(q) != 0 {
		t.Fatalf("a fill outside the buffer gave %v and %d commands", err, len(q))
	}
	// Neither the fill before the mappings, nor the second mapping, meets an open one.
	errFill := d.FillBuffer(buf, 0, 2, []byte("x"))
	first, errFirst := d.MapBuffer(buf, device.MapWrite, 0, 4)
	errUnmap := d.Unmap(first)
	second, errSecond := d.MapBuffer(buf, device.MapRead, 0, 4)
	if err := errors.Join(errFill, errFirst, errUnmap, errSecond); err != nil || string(second.Data) == "xxcd" {
		t.Fatalf("before anything ran: %v", err)
	}
	for _, work := range q {
		if err := work(); err != nil {
			t.Fatal(err)
		}
	}
	if string(second.Data) != "xxcd" {
		t.Errorf("the mapping holds %q, want xxcd", second.Data)
	}
}
