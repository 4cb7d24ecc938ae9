package builtin

import (
	"fmt"
	"sync"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/bitset"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/sampler"
)

// Range is the work-items of a launch.
type Range = sanitize.Range

// Arg is what is passed for a parameter, whose kind says which field counts.
type Arg struct {
	// Memory is a buffer or an image, or nil for a null pointer. An object that is passed twice has
	// one Memory. Handle is that of [sanitize.Binding].
	Memory *sanitize.Object
	Handle fmt.Stringer

	Sampler    sampler.Sampler
	Value      []byte
	LocalBytes int
}

// Buffer returns the argument for bytes that no device holds.
func Buffer(data []byte) Arg { return unowned(data, nil) }

// Pixels is [Buffer] for an image.
func Pixels(img *image.Image) Arg { return unowned(img.Bytes(), img) }

func unowned(data []byte, pixels *image.Image) Arg {
	return Arg{Memory: &sanitize.Object{
		Space: ir.Global, Label: func() string { return text.Count(len(data), "byte") },
		Size: len(data), Data: data, Pixels: pixels, Blanks: new(bitset.Set), Readable: true, Writable: true,
	}}
}

// Device is what a launch needs of the device that it runs on.
type Device struct {
	Arithmetic
	// Finds reports whether a rule is on. It is nil without the sanitizer.
	Finds func(sanitize.Rule) bool
}

// Launch is a kernel with its range and its arguments.
type Launch struct {
	Kernel *ir.Kernel
	Range  Range

	kernel *Kernel
	args   []Arg
	// run is nil without the sanitizer.
	run *sanitize.Run

	// regions and named go by an object's number, and pointers by the parameter.
	regions  []Region
	named    []namedObject
	pointers []ir.Pointer
	images   map[*ir.ImageCall]*imageCall

	// exclusive guards atomics on global memory, and images whose pixels share bytes.
	exclusive sync.Mutex
}

// Region is the memory of one object.
type Region struct {
	Space ir.Space
	Size  int
	// Data is nil for local and private memory. That of a Constant region must not be written.
	Data []byte
}

// namedObject is a region or an image as the sanitizer knows it.
type namedObject struct {
	object  *sanitize.Object
	name    string
	handle  fmt.Stringer
	written bool
}

// Launch binds arguments that suit the kernel's parameters.
func (k *Kernel) Launch(r Range, args []Arg, d Device) (*Launch, error) {
	l := &Launch{
		Kernel: k.source, Range: r, kernel: k, args: args,
		regions: []Region{{}}, named: []namedObject{{}}, pointers: make([]ir.Pointer, len(args)),
	}
	if d.Finds != nil {
		l.run = sanitize.NewRun(sanitize.Config{Range: r, Finds: d.Finds, Locate: k.locate, Handoff: k.handoff})
	}
	for _, o := range k.source.Objects {
		data := o.Init
		if o.Param != 0 {
			data = args[o.Param-1].Value
		}
		l.addVariable(o.Name, Region{o.Space, o.Size, data})
	}
	for i, p := range k.source.Params {
		if p.Kind == ir.PointerParam {
			l.pointers[i] = l.bindPointer(i)
		}
	}
	return l, l.bindImages(d.Arithmetic)
}

func (l *Launch) add(r Region, n namedObject) ir.Pointer {
	l.regions, l.named = append(l.regions, r), append(l.named, n)
	return ir.PointerTo(len(l.regions) - 1)
}

func (l *Launch) addVariable(name string, r Region) ir.Pointer {
	if r.Space == ir.Constant && len(r.Data) < r.Size {
		r.Data = append(make([]byte, 0, r.Size), r.Data...)[:r.Size]
	}
	if l.run == nil {
		return l.add(r, namedObject{})
	}
	if name == "" {
		name = "a value with no name"
	}
	o := &sanitize.Object{
		Space: r.Space, Size: r.Size, Data: r.Data, Readable: true, Writable: r.Space != ir.Constant,
		Label: func() string { return fmt.Sprintf("%s of %v memory", text.Count(r.Size, "byte"), r.Space) },
	}
	if !o.Writable {
		o.WriteFaults = []sanitize.Fault{{Rule: sanitize.Forbidden, Detail: name + " is constant"}}
	}
	return l.add(r, namedObject{object: o, name: name})
}

func (l *Launch) bindPointer(param int) ir.Pointer {
	p, arg := &l.Kernel.Params[param], &l.args[param]
	switch {
	case p.Space == ir.Local:
		return l.addVariable(p.Name, Region{Space: ir.Local, Size: arg.LocalBytes})
	case arg.Memory == nil:
		return 0
	}
	named := l.namedArg(param)
	for number := range l.named {
		if twin := &l.named[number]; twin.object == arg.Memory {
			twin.name += " (also passed as " + p.Name + ")"
			twin.written = twin.written || named.written
			return ir.PointerTo(number)
		}
	}
	return l.add(Region{ir.Global, len(arg.Memory.Data), arg.Memory.Data}, named)
}

func (l *Launch) namedArg(param int) namedObject {
	arg := &l.args[param]
	return namedObject{arg.Memory, l.Kernel.Params[param].Name, arg.Handle, l.kernel.written&paramBit(param) != 0}
}

// Sanitized reports whether the sanitizer is on.
func (l *Launch) Sanitized() bool { return l.run != nil }

// Pointer returns the value of a pointer parameter.
func (l *Launch) Pointer(param int) ir.Pointer { return l.pointers[param] }

// Regions returns the memory of each object, by its number. That of number 0 is empty.
func (l *Launch) Regions() []Region { return l.regions }

// Query returns the result of a QueryImage.
func (l *Launch) Query(in *ir.Instr) uint32 {
	d := l.args[in.Image.Image].Memory.Pixels.Descriptor()
	return uint32([...]int{
		ir.ImageWidth: d.Width, ir.ImageHeight: d.Height, ir.ImageDepth: d.Depth, ir.ImageArraySize: d.ArraySize,
		ir.ImageOrder: int(d.Format.Order), ir.ImageChannelType: int(d.Format.Type), ir.ImageMipLevels: max(d.MipLevels, 1),
	}[in.Imm])
}

// Schedule calls run, which must run every block on so many workers; if that is one, in order.
// Should two groups race under the sanitizer, [Worker.Do] fails in every worker, all that they did
// is undone, and run is called again for one worker.
func (l *Launch) Schedule(workers int, run func(workers int) error) error {
	switch {
	case l.run == nil:
		return run(workers)
	case workers == 1 || l.racesUnseen():
		return run(1)
	}
	var err error
	if l.run.Speculate(func() { err = run(workers) }) {
		return err
	}
	return run(1)
}

// racesUnseen reports whether workers could meet in memory with no shadow to show it: in pixels
// that share a byte, or in storage that has two names.
func (l *Launch) racesUnseen() bool {
	for i, arg := range l.args {
		target := arg.Memory
		if target == nil || l.kernel.written&paramBit(i) == 0 {
			continue
		}
		if target.Pixels != nil && isPacked(target.Pixels) {
			return true
		}
		for j, other := range l.args {
			oneBuffer := other.Memory == target && target.Pixels == nil
			if i != j && other.Memory != nil && !oneBuffer && (target.SharesStorage(other.Memory) || target.SharesHost(other.Memory)) {
				return true
			}
		}
	}
	return false
}

// Finish ends the launch, whether or not it ran to its end, and returns the sanitizer's findings.
func (l *Launch) Finish() []sanitize.Finding {
	if l.run == nil {
		return nil
	}
	return l.run.Finish()
}
