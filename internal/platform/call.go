package platform

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
	"github.com/climage/climage/internal/launch/findings"
	"github.com/climage/climage/internal/platform/report"
	"github.com/climage/climage/internal/platform/shim"
	"github.com/climage/climage/internal/platform/wire"
	"github.com/climage/climage/internal/sanitize"
)

type address = wire.Address

// The rules that only a host program can break.
const (
	ruleBadHandle      = device.Rule(sanitize.BadHandle)
	ruleSourceChanged  = device.Rule(sanitize.SourceChanged)
	ruleHostPtrChanged = device.Rule(sanitize.HostPtrChanged)
)

// call is one call of an OpenCL function, in progress.
type call struct {
	*Platform
	host *process
	conn *wire.Conn
	site site
}

// site is where the host program made a call.
type site struct {
	function string
	locate   wire.Locator
	address  address
}

// finding returns a finding at the site.
func (s site) finding(rule device.Rule, detail string) device.Finding {
	file, line := s.locate(s.address)
	return device.Finding{Rule: rule, Call: s.function, File: file, Line: line, Detail: detail, Count: 1}
}

// Any access to the host can end a call, as a fault would. So these two are thrown by panic, and caught in attempt.
type (
	// badPointer ends the call with an error.
	badPointer struct{ err error }
	// hangUp ends the connection.
	hangUp struct{ err error }
)

// serve carries out a request and sends its result.
func (c *call) serve(request wire.Request) (err error) {
	if request.Slot >= uint64(len(shim.Entries)) {
		return fmt.Errorf("the shim called slot %d, which the dispatch table lacks", request.Slot)
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case hangUp:
			err = thrown.err
		default:
			panic(thrown)
		}
	}()
	c.site.function = shim.Entries[request.Slot].Name
	return c.conn.Return(c.dispatch(bindings[request.Slot], request.Args))
}

func (c *call) dispatch(b binding, args [14]uint64) (result uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.active = time.Now()
	code := c.attempt(func() (err error) {
		result, err = b.invoke(c, args[:])
		return err
	})
	if at := address(args[b.errcode]); b.errcode != 0 && at != 0 {
		// What goes wrong after the call itself is logged, and changes no result.
		_ = c.attempt(func() error {
			c.store(at, uints(code), "errcode_ret")
			return nil
		})
	}
	_ = c.attempt(func() error {
		c.doDue()
		return nil
	})
	if !b.returnsPointer {
		return uint64(code)
	}
	return result
}

// attempt runs a part of a call, logs its refusal if there is one, and returns its code.
func (c *call) attempt(part func() error) clerr.Code {
	err := c.guard(part)
	if err == nil {
		return clerr.Success
	}
	code := clerr.Of(err)
	if code == clerr.Success {
		c.log.Trouble(c.site.function + ": " + err.Error())
		return clerr.OutOfResources
	}
	// A bare code is an answer, such as that there is no device of some type.
	if err != error(code) { //nolint:errorlint // A wrapped code is what this tells apart.
		file, line := c.site.locate(c.site.address)
		c.log.Refuse(report.Refusal{Call: c.site.function, Code: code.Error(), Reason: reason(err), File: file, Line: line})
	}
	return code
}

// guard turns a bad pointer, or a fault of climage's own, into an error.
func (c *call) guard(part func() error) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case badPointer:
			err = thrown.err
		case hangUp:
			panic(thrown)
		default:
			err = fmt.Errorf("a fault in climage: %v\n%s", thrown, debug.Stack())
		}
	}()
	return part()
}

// goName matches the name of device's method at the start of its errors.
var goName = regexp.MustCompile(`^[A-Z][a-z]\w+(: |'s )`)

func reason(err error) string {
	words := strings.TrimSuffix(err.Error(), " ("+clerr.Of(err).Error()+")")
	return goName.ReplaceAllString(words, "")
}

// doDue runs the callbacks that are due. Each may make calls that run the rest.
func (c *call) doDue() {
	for len(c.host.due) > 0 {
		next := c.host.due[0]
		c.host.due = c.host.due[1:]
		next(c)
	}
}

// misuse is the refusal of a call that would crash a real driver, which makes it a finding too.
func (c *call) misuse(rule device.Rule, code clerr.Code, detail string) error {
	c.find(c.site, rule, detail)
	return clerr.Errorf(code, "%s", detail)
}

func (p *Platform) find(s site, rule device.Rule, detail string) {
	if p.finds(rule) {
		p.log.Find(findings.Of(s.finding(rule, detail), ""))
	}
}

func isNull(what string) error { return clerr.Errorf(clerr.InvalidValue, "%s is NULL", what) }

// ask talks to the host while other calls go on. It returns false for bad memory.
func (c *call) ask(talk func() error) (ok bool) {
	var err error
	c.unlocked(func() { err = talk() })
	if err != nil && !errors.Is(err, wire.ErrFault) {
		panic(hangUp{err})
	}
	return err == nil
}

// fault is the error of a pointer to memory that cannot be read or written, which verb says.
func (c *call) fault(code clerr.Code, what string, at address, n int, verb string) error {
	if at == 0 {
		return clerr.Errorf(code, "%s is NULL", what)
	}
	return c.misuse(device.RuleHostPointer, code, fmt.Sprintf("%s is %v, where %d bytes cannot be %s", what, at, n, verb))
}

// maxArgument bounds what an argument may point to, apart from the contents of memory objects.
const maxArgument = 256 << 20

// load reads what an argument points to.
func (c *call) load(at address, n int, what string) (data []byte) {
	if n > maxArgument {
		panic(badPointer{clerr.Errorf(clerr.InvalidValue, "%s would have %d bytes, and the limit is %d", what, n, maxArgument)})
	}
	if n == 0 {
		return nil
	}
	ok := c.ask(func() (err error) {
		data, err = c.conn.Load(at, hostmem.Run(n))
		return err
	})
	if !ok {
		panic(badPointer{c.fault(clerr.InvalidValue, what, at, n, "read")})
	}
	return data
}

// store writes a result through an argument.
func (c *call) store(at address, data []byte, what string) {
	if len(data) > 0 && !c.ask(func() error { return c.conn.Store(at, hostmem.Run(len(data)), data) }) {
		panic(badPointer{c.fault(clerr.InvalidValue, what, at, len(data), "written")})
	}
}

// storeIfAsked is store for an argument that may be NULL.
func (c *call) storeIfAsked(at address, data []byte, what string) {
	if at != 0 {
		c.store(at, data, what)
	}
}

// loadArray reads n values of a type of fixed size.
func loadArray[T any](c *call, at address, n int, what string) []T {
	var one T
	data := c.load(at, min(n, maxArgument+1)*binary.Size(one), what)
	values := make([]T, n)
	_, _ = binary.Decode(data, binary.LittleEndian, values) // The data has just that size.
	return values
}

// loadSizes reads an array of size_t.
func (c *call) loadSizes(at address, n int, what string) []int {
	var sizes []int
	for _, word := range loadArray[uint64](c, at, n, what) {
		sizes = append(sizes, toSize(word))
	}
	return sizes
}

// loadString reads a C string, a page at a time since the next may not exist.
func (c *call) loadString(at address, what string) string {
	const page = 4096
	var s []byte
	for len(s) <= maxArgument {
		next := at + address(len(s))
		piece, _, ended := bytes.Cut(c.load(next, page-int(next%page), what), []byte{0})
		s = append(s, piece...)
		if ended {
			return string(s)
		}
	}
	panic(badPointer{clerr.Errorf(clerr.InvalidValue, "%s is longer than the limit of %d bytes", what, maxArgument)})
}

// allocate returns fresh memory in the host.
func (c *call) allocate(n int) (at address) {
	c.ask(func() (err error) {
		at, err = c.conn.Allocate(n)
		return err
	})
	if at == 0 {
		panic(badPointer{clerr.Errorf(clerr.OutOfHostMemory, "the program cannot allocate %d bytes", n)})
	}
	return at
}

func (c *call) callBack(function address, args ...uint64) {
	var three [3]uint64
	copy(three[:], args)
	c.ask(func() error { return c.conn.Call(function, three) })
}
