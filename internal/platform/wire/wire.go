// Package wire is the protocol between the shim and the platform. It runs on a Unix stream socket,
// in little-endian words of 64 bits.
//
// The shim opens with a [Hello], which is answered with one word. Then it sends a [Request] for each
// call, and obeys orders until it is told to return. An order is seven words, the first of which
// says what to do, and each but the last gets one word in reply. A connection serves one call at a
// time, so a callback's own calls come on another.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"time"
	"unsafe"

	"github.com/climage/climage/internal/base/hostmem"
)

// Address is a pointer in the host program.
type Address uint64

// String returns the address as C prints it.
func (a Address) String() string {
	if a == 0 {
		return "NULL"
	}
	return fmt.Sprintf("%#x", uint64(a))
}

// A Locator returns the place in the host program that a return address belongs to. The line is 0,
// and the file "", where they are unknown.
type Locator func(Address) (file string, line int)

// Magic is "climage" and the protocol's version. The shim is always that of the same build.
const Magic = 0x016567616d696c63

// Hello introduces a connection.
type Hello struct {
	Magic uint64
	// Process is the same for all connections of a process. Ancestor is that of the process that it
	// was forked from, or 0.
	Process, Ancestor uint64
	// Dispatch is the table whose address every handle starts with. Platform and Device are handles.
	Dispatch, Platform, Device Address
}

// Request is a call of an OpenCL function.
type Request struct {
	Slot   uint64
	Caller Address
	// Args has junk past the function's own, and in the high half of those of 32 bits.
	Args [14]uint64
}

// Order is the first word of an order.
type Order uint64

// The orders, as shim.c numbers them, with their operands.
const (
	Return    Order = iota // the result
	Load                   // a box: start, bytes in a row, rows, slices, row step, slice step; its bytes follow a reply of 1
	Store                  // a box, followed by its bytes; the reply is 1, or 0 if nothing was stored
	Probe                  // a box; the reply is 1 if it can be written
	Allocate               // a size; the reply is an address, or 0
	Free                   // an address and a size
	Call                   // a function and three arguments
	Print                  // a size, followed by that many bytes for standard output
	Directory              // none; the reply is a size, and the working directory's path follows
	Spawn                  // as for Call, and nanoseconds to wait; the reply is 1 if the function has returned
)

// ErrFault is the error of memory that the host does not have, or may not write.
var ErrFault = errors.New("bad address")

// Conn is the platform's end of a connection. Any error but [ErrFault] leaves it useless.
type Conn struct {
	in  *bufio.Reader
	out *bufio.Writer
	// direct is nil unless it is known to work.
	direct Direct
}

// Direct is a stream that can reach its peer's memory without the shim, which saves most of a call's
// round trips. Where that fails, the shim is asked, and its word counts.
type Direct interface {
	LoadDirect(at Address, data []byte) (ok bool)
	StoreDirect(at Address, data []byte) (ok bool)
}

// NewConn returns a connection on a stream.
func NewConn(stream io.ReadWriter) *Conn {
	direct, _ := stream.(Direct)
	return &Conn{bufio.NewReader(stream), bufio.NewWriter(stream), direct}
}

// Greet reads the hello, and answers it once attach has returned.
func (c *Conn) Greet(attach func(Hello)) error {
	var hello Hello
	if err := binary.Read(c.in, binary.LittleEndian, &hello); err != nil {
		return err
	}
	if hello.Magic != Magic {
		return fmt.Errorf("a connection opened with %#x, which is not the shim's greeting", hello.Magic)
	}
	// Under an emulator, the host's addresses need not be the system's.
	var word [8]byte
	if c.direct != nil && (!c.direct.LoadDirect(hello.Platform, word[:]) || Address(binary.LittleEndian.Uint64(word[:])) != hello.Dispatch) {
		c.direct = nil
	}
	attach(hello)
	return c.write([]uint64{Magic}, nil)
}

// Next waits for a call.
func (c *Conn) Next() (request Request, err error) {
	err = binary.Read(c.in, binary.LittleEndian, &request)
	return request, err
}

// Return ends a call.
func (c *Conn) Return(result uint64) error { return c.send(Return, nil, result) }

// Load returns a box of the host's memory, packed tight and aligned as its first byte is.
func (c *Conn) Load(at Address, box hostmem.Box) ([]byte, error) {
	start := at + Address(box.Offset)
	data := Aligned(box.Bytes(), start)
	if c.reaches(at, box) && c.direct.LoadDirect(start, data) {
		return data, nil
	}
	if err := c.access(Load, at, box, nil); err != nil {
		return nil, err
	}
	_, err := io.ReadFull(c.in, data)
	return data, err
}

func (c *Conn) reaches(at Address, box hostmem.Box) bool {
	return c.direct != nil && possible(at, box) && gapless(box)
}

// possible refuses the upper half of the address space, which no process has, so that sums cannot wrap.
func possible(at Address, box hostmem.Box) bool {
	return at != 0 && at <= math.MaxInt64-Address(box.End())
}

func gapless(box hostmem.Box) bool { return box.End()-box.Offset == box.Bytes() }

// Store writes a box of the host's memory.
func (c *Conn) Store(at Address, box hostmem.Box, data []byte) error {
	if c.reaches(at, box) && c.direct.StoreDirect(at+Address(box.Offset), data[:box.Bytes()]) {
		return nil
	}
	return c.access(Store, at, box, data[:box.Bytes()])
}

// Probe returns the error that Store would.
func (c *Conn) Probe(at Address, box hostmem.Box) error { return c.access(Probe, at, box, nil) }

// Allocate returns fresh pages of the host's memory, or 0.
func (c *Conn) Allocate(size int) (Address, error) {
	at, err := c.ask(Allocate, nil, uint64(size))
	return Address(at), err
}

// Free gives back what Allocate returned.
func (c *Conn) Free(at Address, size int) error {
	_, err := c.ask(Free, nil, uint64(at), uint64(size))
	return err
}

// Call runs a function of the host on the calling thread.
func (c *Conn) Call(function Address, args [3]uint64) error {
	_, err := c.ask(Call, nil, uint64(function), args[0], args[1], args[2])
	return err
}

// Spawn runs a function of the host on a new thread, and waits some time for it to return.
func (c *Conn) Spawn(function Address, args [3]uint64, patience time.Duration) (returned bool, err error) {
	reply, err := c.ask(Spawn, nil, uint64(function), args[0], args[1], args[2], uint64(patience))
	return reply != 0, err
}

// Print writes to the host's standard output.
func (c *Conn) Print(text []byte) error {
	_, err := c.ask(Print, text, uint64(len(text)))
	return err
}

// Directory returns the host's working directory, or "" if it has none.
func (c *Conn) Directory() (string, error) {
	const longestPath = 4096
	n, err := c.ask(Directory, nil)
	if err != nil {
		return "", err
	}
	if n > longestPath {
		return "", fmt.Errorf("the shim sent a path of %d bytes", n)
	}
	path := make([]byte, n)
	_, err = io.ReadFull(c.in, path)
	return string(path), err
}

func (c *Conn) access(order Order, at Address, box hostmem.Box, data []byte) error {
	if !possible(at, box) {
		return ErrFault
	}
	start := uint64(at) + uint64(box.Offset)
	if gapless(box) {
		box = hostmem.Run(box.Bytes())
	}
	ok, err := c.ask(order, data, start, uint64(box.RowBytes), uint64(box.Rows), uint64(box.Slices), uint64(box.RowStep), uint64(box.SliceStep))
	if err == nil && ok == 0 {
		return ErrFault
	}
	return err
}

func (c *Conn) ask(order Order, data []byte, operands ...uint64) (reply uint64, err error) {
	if err := c.send(order, data, operands...); err != nil {
		return 0, err
	}
	err = binary.Read(c.in, binary.LittleEndian, &reply)
	return reply, err
}

func (c *Conn) send(order Order, data []byte, operands ...uint64) error {
	words := [7]uint64{uint64(order)}
	copy(words[1:], operands)
	return c.write(words[:], data)
}

func (c *Conn) write(words []uint64, data []byte) error {
	// Flush returns the first error.
	_ = binary.Write(c.out, binary.LittleEndian, words)
	_, _ = c.out.Write(data)
	return c.out.Flush()
}

// Aligned returns n bytes whose address is aligned as one of the host's is, so that rules of
// alignment can be checked on them.
func Aligned(n int, like Address) []byte {
	const largest = 256
	room := make([]byte, n+largest)
	skip := (uintptr(like) - uintptr(unsafe.Pointer(&room[0]))) % largest
	return room[skip:][:n]
}
