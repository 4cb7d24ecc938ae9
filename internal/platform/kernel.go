package platform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

type clKernel struct {
	named
	program *clProgram
	// built is the program's executable, and code is one of its kernels.
	built *clc.Program
	code  *clc.Kernel
	args  []argument
}

func (*clKernel) kind() kind { return kernelKind }

// argument is what clSetKernelArg has set for a parameter.
type argument struct {
	set bool
	// value is what [device.Device.Launch] takes.
	value any
	// object is the memory object or sampler that it stands for, if any. A kernel does not retain that.
	object object
}

func (c *call) newKernel(p *clProgram, code *clc.Kernel) *clKernel {
	k := &clKernel{program: p, built: p.executable, code: code, args: make([]argument, len(code.Params))}
	c.register(k, p)
	return k
}

func (c *call) createKernel(p *clProgram, nameAt address) (*clKernel, error) {
	if err := p.needExecutable(); err != nil {
		return nil, err
	}
	built := p.executable
	code, err := built.Kernel(c.loadString(nameAt, "kernel_name"))
	if err != nil {
		return nil, err
	}
	return c.newKernel(p, code), nil
}

func (c *call) createKernels(p *clProgram, l listing) error {
	if err := p.needExecutable(); err != nil {
		return err
	}
	all := p.executable.Kernels()
	if l.Values != 0 && int(l.Room) < len(all) {
		return clerr.Errorf(clerr.InvalidValue, "num_kernels is %d, but the program has %d", l.Room, len(all))
	}
	if l.Values != 0 {
		var handles []address
		for _, code := range all {
			handles = append(handles, c.newKernel(p, code).handle)
		}
		c.store(l.Values, words(handles...), "kernels")
	}
	c.storeIfAsked(l.Count, uints(len(all)), "num_kernels_ret")
	return nil
}

func (c *call) cloneKernel(k *clKernel) (*clKernel, error) {
	clone := c.newKernel(k.program, k.code)
	copy(clone.args, k.args)
	return clone, nil
}

func (k *clKernel) param(index uint32) (clc.Param, error) {
	if int64(index) >= int64(len(k.code.Params)) {
		return clc.Param{}, clerr.Errorf(clerr.InvalidArgIndex, "the index is %d, but kernel %s has %d parameters", index, k.code.Name, len(k.code.Params))
	}
	return k.code.Params[index], nil
}

func (c *call) setKernelArg(k *clKernel, index uint32, size int, at address) error {
	p, err := k.param(index)
	if err != nil {
		return err
	}
	arg, err := c.loadArgument(p, size, at)
	if err != nil {
		return clerr.Errorf(clerr.Of(err), "kernel %s, parameter %d (%v): %s", k.code.Name, index, p, clerr.Reason(err))
	}
	arg.set = true
	k.args[index] = arg
	return nil
}

func (c *call) loadArgument(p clc.Param, size int, at address) (argument, error) {
	isPointer := p.Kind() == ir.PointerParam
	wanted := wordBytes
	if p.Kind() == ir.ValueParam {
		wanted = int(p.Type.Size())
	}
	switch {
	case isPointer && p.Space == types.Local:
		return localArgument(size, at)
	case at == 0 && p.Kind() == ir.SamplerParam:
		return argument{}, clerr.Errorf(clerr.InvalidSampler, "arg_value is NULL")
	case at == 0 && !isPointer:
		return argument{}, clerr.Errorf(clerr.InvalidArgValue, "arg_value is NULL")
	case size != wanted:
		return argument{}, clerr.Errorf(clerr.InvalidArgSize, "arg_size is %d, but it takes %d bytes", size, wanted)
	case p.Kind() == ir.ValueParam:
		return argument{value: c.load(at, size, "arg_value")}, nil
	case at == 0:
		return argument{}, nil
	}
	return c.handleArgument(p, loadArray[address](c, at, 1, "arg_value")[0])
}

func localArgument(size int, at address) (argument, error) {
	switch {
	case at != 0:
		return argument{}, clerr.Errorf(clerr.InvalidArgValue, "arg_value must be NULL for local memory")
	case size == 0:
		return argument{}, clerr.Errorf(clerr.InvalidArgSize, "arg_size is 0")
	}
	return argument{value: device.LocalBytes(size)}, nil
}

func (c *call) handleArgument(p clc.Param, handle address) (argument, error) {
	if p.Kind() == ir.SamplerParam {
		s, err := lookUp[*clSampler](c, handle)
		if err != nil {
			return argument{}, err
		}
		return argument{value: s.state, object: s}, nil
	}
	if handle == 0 && p.Kind() == ir.PointerParam {
		return argument{}, nil
	}
	m, err := lookUp[*clMem](c, handle)
	if err != nil {
		return argument{}, err
	}
	arg, flags := argument{value: m.object(), object: m}, m.info().Flags
	if p.Kind() == ir.PointerParam {
		return arg, cmp.Or(m.isBuffer(), checkImmutable(p, flags))
	}
	if err := m.isImage(); err != nil {
		return arg, err
	}
	return arg, p.CheckImage(m.image.Descriptor(), flags&device.WriteOnly == 0, flags&(device.ReadOnly|device.Immutable) == 0)
}

func checkImmutable(p clc.Param, flags device.Flags) error {
	if flags&device.Immutable != 0 && p.Space != types.Constant && p.Qualifiers&types.Const == 0 {
		return clerr.Errorf(clerr.InvalidArgValue, "an immutable buffer needs a pointer to constant memory, or to const")
	}
	return nil
}

// arguments returns the values for a launch, and the memory objects among them.
func (c *call) arguments(k *clKernel) (values []any, uses []*clMem, err error) {
	for i, arg := range k.args {
		name := func() string { return fmt.Sprintf("parameter %d (%v) of kernel %s", i, k.code.Params[i], k.code.Name) }
		if !arg.set {
			return nil, nil, clerr.Errorf(clerr.InvalidKernelArgs, "%s is not set", name())
		}
		if arg.object != nil && c.host.entryOf(arg.object) == nil {
			detail := fmt.Sprintf("the %v for %s was released after clSetKernelArg, which does not retain it", arg.object.kind(), name())
			return nil, nil, c.misuse(device.RuleReleased, clerr.InvalidKernelArgs, detail)
		}
		if m, ok := arg.object.(*clMem); ok && !slices.Contains(uses, m) {
			uses = append(uses, m)
		}
		values = append(values, arg.value)
	}
	return values, uses, nil
}

func (c *call) getKernelInfo(k *clKernel, q query) error {
	return c.answer(q, answers{
		0x1190: cString(k.code.Name),            // FUNCTION_NAME
		0x1191: uints(len(k.code.Params)),       // NUM_ARGS
		0x1192: c.references(k),                 // REFERENCE_COUNT
		0x1193: words(k.program.context.handle), // CONTEXT
		0x1194: words(k.program.handle),         // PROGRAM
		0x1195: cString(k.code.Attributes),      // ATTRIBUTES
	})
}

// The API's numbers for a parameter's qualifiers.
var (
	spaceCodes    = map[types.Space]uint32{types.Global: 0x119B, types.Local: 0x119C, types.Constant: 0x119D, types.Private: 0x119E}
	accessCodes   = map[types.Access]uint32{types.ReadOnly: 0x11A0, types.WriteOnly: 0x11A1, types.ReadWrite: 0x11A2, types.NoAccess: 0x11A3}
	qualifierBits = map[types.Qualifiers]uint64{types.Const: 1, types.Restrict: 2, types.Volatile: 4}
)

func (c *call) getArgInfo(k *clKernel, index uint32, q query) error {
	p, err := k.param(index)
	if err != nil {
		return err
	}
	var qualifiers uint64
	for qualifier, bit := range qualifierBits {
		if p.Qualifiers&qualifier != 0 {
			qualifiers |= bit
		}
	}
	return c.answer(q, answers{
		0x1196: uints(spaceCodes[p.Space]),   // ADDRESS_QUALIFIER
		0x1197: uints(accessCodes[p.Access]), // ACCESS_QUALIFIER
		0x1198: cString(p.TypeName),          // TYPE_NAME
		0x1199: words(qualifiers),            // TYPE_QUALIFIER
		0x119A: cString(p.Name),              // NAME
	})
}

func (c *call) getWorkGroupInfo(k *clKernel, on address, q query) error {
	const localSize, privateSize = 0x11B2, 0x11B4
	if _, err := lookUp[*clDevice](c, cmp.Or(on, c.host.Device)); err != nil {
		return err
	}
	var memory clc.Memory
	if q.Name == localSize || q.Name == privateSize {
		err := c.work(func() (err error) {
			memory, err = k.code.Memory()
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, arg := range k.args {
		if size, ok := arg.value.(device.LocalBytes); ok {
			memory.Local += int64(size)
		}
	}
	return c.answer(q, answers{
		0x11B0:      words(c.options.Profile.Kernels.GroupSize), // WORK_GROUP_SIZE
		0x11B1:      words(k.code.RequiredSize[:]...),           // COMPILE_WORK_GROUP_SIZE
		localSize:   words(memory.Local),
		0x11B3:      words(groupMultiple), // PREFERRED_WORK_GROUP_SIZE_MULTIPLE
		privateSize: words(memory.Private),
	})
}
