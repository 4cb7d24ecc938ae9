package platform

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
)

// buildStatus is a cl_build_status.
type buildStatus int32

const (
	buildSuccess buildStatus = -iota
	buildNone
	buildError
	buildInProgress
)

// origin says which function made a program.
type origin uint8

const (
	fromSource origin = iota
	fromBinary
	fromLinking
)

type clProgram struct {
	named
	context *clContext
	origin  origin
	source  string

	status       buildStatus
	options, log string
	product
}

// product is what a build, a compilation or a link makes.
type product struct {
	code programBinary
	// executable is nil unless kernels can be created.
	executable *clc.Program
}

func (*clProgram) kind() kind { return programKind }

// sourceName is what messages call a program's text.
const sourceName = "<source>"

func (c *call) newProgram(p *clProgram) *clProgram {
	p.status = buildNone
	c.register(p, p.context)
	return p
}

func (c *call) createProgramWithSource(x *clContext, count uint32, list, lengthList address) (*clProgram, error) {
	if count == 0 {
		return nil, clerr.Errorf(clerr.InvalidValue, "count is 0")
	}
	pieces := loadArray[address](c, list, int(count), "strings")
	lengths := make([]int, count)
	if lengthList != 0 {
		lengths = c.loadSizes(lengthList, int(count), "lengths")
	}
	var source strings.Builder
	for i, at := range pieces {
		what := fmt.Sprintf("strings[%d]", i)
		if lengths[i] == 0 {
			source.WriteString(c.loadString(at, what))
		} else {
			// Many programs count the terminator in.
			source.WriteString(strings.TrimRight(string(c.load(at, lengths[i], what)), "\x00"))
		}
		if source.Len() > maxArgument {
			return nil, clerr.Errorf(clerr.InvalidValue, "the source is longer than the limit of %d bytes", maxArgument)
		}
	}
	return c.newProgram(&clProgram{context: x, source: source.String()}), nil
}

func (c *call) createProgramWithBinary(x *clContext, devices deviceList, lengthList, list, statusList address) (*clProgram, error) {
	if err := c.needDevices(devices); err != nil {
		return nil, err
	}
	if devices.Count > 1 {
		return nil, clerr.Errorf(clerr.InvalidDevice, "the list of devices has the one device %d times", devices.Count)
	}
	length, at := c.loadSizes(lengthList, 1, "lengths")[0], loadArray[address](c, list, 1, "binaries")[0]
	var code programBinary
	err := clerr.Errorf(clerr.InvalidValue, "the binary is NULL, or its length is 0")
	if length != 0 && at != 0 {
		code, err = parseBinary(c.load(at, length, "binaries[0]"))
	}
	c.storeIfAsked(statusList, uints(clerr.Of(err)), "binary_status")
	if err != nil {
		return nil, err
	}
	return c.newProgram(&clProgram{context: x, origin: fromBinary, product: product{code: code}}), nil
}

func (c *call) loadOptions(at address) string {
	if at == 0 {
		return ""
	}
	return c.loadString(at, "options")
}

// unit returns a program's source for the compiler, which looks for headers where the host would.
func (c *call) unit(p *clProgram, name, options string) clc.Source {
	unit := clc.Source{Name: name, Text: p.source, Options: options}
	c.ask(func() (err error) {
		unit.Dir, err = c.conn.Directory()
		return err
	})
	return unit
}

// produce gives a program what a step of the compiler makes, and then calls the program back.
func (c *call) produce(p *clProgram, options string, notify callback, step func() (made product, log string, err error)) error {
	if e := c.host.entryOf(p); e == nil || e.holds > 0 {
		return clerr.Errorf(clerr.InvalidOperation, "the program has kernel objects, or is being built")
	}
	c.host.hold(p)
	p.status = buildInProgress
	var made product
	var log string
	err := c.work(func() (err error) {
		made, log, err = step()
		return err
	})
	p.status, p.options, p.log, p.product = buildSuccess, options, log, made
	if err != nil {
		p.status, p.log, p.product = buildError, clc.LogOf(err), product{}
	}
	c.host.drop(p)
	if notify.Function != 0 {
		c.host.due = append(c.host.due, func(c *call) { c.callBack(notify.Function, uint64(p.handle), notify.Data) })
	}
	return err
}

func (c *call) buildProgram(p *clProgram, devices deviceList, optionsAt address, notify callback) error {
	if err := cmp.Or(c.checkDevices(devices), notify.checkOptional()); err != nil {
		return err
	}
	options, code := c.loadOptions(optionsAt), p.code
	switch {
	case p.origin == fromLinking:
		return clerr.Errorf(clerr.InvalidOperation, "the program comes from clLinkProgram")
	case p.origin == fromBinary && code.Type == noBinary:
		return clerr.Errorf(clerr.InvalidBinary, "the program's binary has failed to build before")
	case p.origin == fromBinary:
		err := c.produce(p, options, notify, func() (product, string, error) { return c.link(code.Units, code.LinkOptions) })
		if clerr.Of(err) != clerr.Success && p.status == buildError {
			return clerr.Errorf(clerr.BuildProgramFailure, "%s", clerr.Reason(err))
		}
		return err
	}
	unit := c.unit(p, sourceName, options)
	return c.produce(p, options, notify, func() (product, string, error) {
		built, err := clc.Build(unit, c.target)
		if err != nil {
			return product{}, "", err
		}
		return product{programBinary{Type: executableBinary, Units: built.Sources()}, built}, built.Log(), nil
	})
}

// headerList is the arguments that give clCompileProgram its embedded headers.
type headerList struct {
	Count           uint32
	Programs, Names address
}

func (c *call) loadHeaders(list headerList) (map[string]string, error) {
	if (list.Count == 0) != (list.Programs == 0) || (list.Count == 0) != (list.Names == 0) {
		return nil, clerr.Errorf(clerr.InvalidValue, "num_input_headers is %d, but the lists are %v and %v", list.Count, list.Programs, list.Names)
	}
	programs, err := lookUpAll[*clProgram](c, list.Count, list.Programs, "input_headers")
	if err != nil {
		return nil, err
	}
	headers := map[string]string{}
	for i, at := range loadArray[address](c, list.Names, int(list.Count), "header_include_names") {
		name := c.loadString(at, "a header's name")
		if _, earlier := headers[name]; !earlier {
			headers[name] = programs[i].source
		}
	}
	return headers, nil
}

func (c *call) compileProgram(p *clProgram, devices deviceList, optionsAt address, list headerList, notify callback) error {
	if err := cmp.Or(c.checkDevices(devices), notify.checkOptional()); err != nil {
		return err
	}
	headers, err := c.loadHeaders(list)
	if err != nil {
		return err
	}
	if p.origin != fromSource {
		return clerr.Errorf(clerr.InvalidOperation, "the program has no source")
	}
	// The units of one program need names that differ, and that are the same in every run.
	unit := c.unit(p, fmt.Sprintf("<source %08x>", crc32.ChecksumIEEE([]byte(p.source))), c.loadOptions(optionsAt))
	unit.Headers = headers
	return c.produce(p, unit.Options, notify, func() (product, string, error) {
		object, log, err := clc.Compile(unit, c.target)
		return product{code: programBinary{Type: objectBinary, Units: []clc.Source{object}}}, log, err
	})
}

func (p *Platform) link(units []clc.Source, options string) (made product, log string, err error) {
	linked, err := clc.Link(units, options, p.target)
	if linked == nil {
		return product{code: programBinary{Type: libraryBinary, Units: units}}, "", err
	}
	return product{programBinary{executableBinary, units, options}, linked}, linked.Log(), nil
}

func (c *call) linkProgram(x *clContext, devices deviceList, optionsAt address, count uint32, list address, notify callback) (*clProgram, error) {
	if err := cmp.Or(c.checkDevices(devices), notify.checkOptional()); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, clerr.Errorf(clerr.InvalidValue, "num_input_programs is 0")
	}
	inputs, err := lookUpAll[*clProgram](c, count, list, "input_programs")
	if err != nil {
		return nil, err
	}
	var units []clc.Source
	for i, input := range inputs {
		if input.code.Type != objectBinary && input.code.Type != libraryBinary {
			return nil, clerr.Errorf(clerr.InvalidOperation, "input_programs[%d] is neither a compiled object nor a library", i)
		}
		units = append(units, input.code.Units...)
	}
	options := c.loadOptions(optionsAt)
	// A library of nothing is enough to try the options on.
	if _, _, err := c.link(nil, options); clerr.Of(err) == clerr.InvalidLinkerOptions {
		return nil, err
	}
	p := c.newProgram(&clProgram{context: x, origin: fromLinking})
	return p, c.produce(p, options, notify, func() (product, string, error) { return c.link(units, options) })
}

func (p *clProgram) needExecutable() error {
	if p.executable == nil || p.status != buildSuccess {
		return clerr.Errorf(clerr.InvalidProgramExecutable, "the program has not been built, or its build failed")
	}
	return nil
}

func (c *call) getProgramInfo(p *clProgram, q query) error {
	const binarySizes, binaries, kernelCount, kernelNames = 0x1165, 0x1166, 0x1167, 0x1168
	switch q.Name {
	case binarySizes:
		return c.answer(q, answers{binarySizes: words(len(p.code.bytes()))})
	case binaries:
		return c.storeBinary(p, q)
	case kernelCount, kernelNames:
		if err := p.needExecutable(); err != nil {
			return err
		}
		names := p.executable.KernelNames()
		return c.answer(q, answers{kernelCount: words(len(names)), kernelNames: cString(strings.Join(names, ";"))})
	}
	return c.answer(q, answers{
		0x1160: c.references(p),         // REFERENCE_COUNT
		0x1161: words(p.context.handle), // CONTEXT
		0x1162: uints(1),                // NUM_DEVICES
		0x1163: words(c.host.Device),    // DEVICES
		0x1164: cString(p.source),       // SOURCE
		0x1169: nil,                     // IL
		0x116A: boolean(false),          // SCOPE_GLOBAL_CTORS_PRESENT
		0x116B: boolean(false),          // SCOPE_GLOBAL_DTORS_PRESENT
	})
}

// storeBinary answers the one query whose value is an input: an array of pointers to fill.
func (c *call) storeBinary(p *clProgram, q query) error {
	if err := q.fits(wordBytes); err != nil {
		return err
	}
	if q.Value != 0 {
		c.storeIfAsked(loadArray[address](c, q.Value, 1, "param_value")[0], p.code.bytes(), "param_value[0]")
	}
	c.storeIfAsked(q.SizeRet, words(wordBytes), "param_value_size_ret")
	return nil
}

func (c *call) getBuildInfo(p *clProgram, _ *clDevice, q query) error {
	return c.answer(q, answers{
		0x1181: uints(p.status),    // STATUS
		0x1182: cString(p.options), // OPTIONS
		0x1183: cString(p.log),     // LOG
		0x1184: uints(p.code.Type), // BINARY_TYPE
		0x1185: words(0),           // GLOBAL_VARIABLE_TOTAL_SIZE
	})
}
