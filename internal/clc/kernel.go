package clc

import (
	"errors"
	"slices"
	"sync"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/lower"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
)

// Kernel is a kernel of a program. It is not changed once made.
type Kernel struct {
	Name     string
	Position source.Position
	Params   []Param
	// RequiredSize is that of reqd_work_group_size, or zeros.
	RequiredSize [3]int
	// Attributes answers CL_KERNEL_ATTRIBUTES.
	Attributes string

	set     *source.Set
	fn      *typed.Func
	options ir.Options
	derived sync.Map
}

// Kernel returns the kernel of that name. Its error has the code InvalidKernelName.
func (p *Program) Kernel(name string) (*Kernel, error) {
	if i := slices.IndexFunc(p.kernels, func(k *Kernel) bool { return k.Name == name }); i >= 0 {
		return p.kernels[i], nil
	}
	if len(p.kernels) == 0 {
		return nil, clerr.Errorf(clerr.InvalidKernelName, "the program has no kernels")
	}
	return nil, clerr.Errorf(clerr.InvalidKernelName, "the program has no kernel %s; the nearest is %s", text.Quote(name), text.Nearest(name, p.KernelNames()))
}

// KernelNames returns the names of [Program.Kernels].
func (p *Program) KernelNames() []string {
	names := make([]string, len(p.kernels))
	for i, k := range p.kernels {
		names[i] = k.Name
	}
	return names
}

func newKernel(set *source.Set, fn *typed.Func, options ir.Options) *Kernel {
	k := &Kernel{
		Name: fn.Name, Position: set.Position(fn.Pos), RequiredSize: fn.Kernel.RequiredSize, Attributes: fn.Kernel.Attributes,
		set: set, fn: fn, options: options,
	}
	for i, v := range fn.Params {
		k.Params = append(k.Params, Param{fn.Kernel.Args[i], v.Type, set.Position(v.Pos)})
	}
	return k
}

// Lower returns the kernel's IR, which is the caller's to change. A build leaves this to the first
// use, since most programs have more kernels than a run needs. The error is an [*Error] about a limit.
func (k *Kernel) Lower() (*ir.Kernel, error) {
	lowered, err := lower.Kernel(k.set, k.fn, k.options)
	if limit, ok := errors.AsType[*lower.Error](err); ok {
		log := source.NewLog(k.set)
		log.Errorf(limit.Pos, "%s", limit.Message)
		return nil, &Error{clerr.OutOfResources, log.String()}
	}
	return lowered, err
}

// Derive returns what derive makes of the kernel's IR. It is made once for each type T, and lives as
// long as the kernel.
func Derive[T any](k *Kernel, derive func(*ir.Kernel) T) (T, error) {
	once, _ := k.derived.LoadOrStore((*T)(nil), sync.OnceValues(func() (result T, err error) {
		lowered, err := k.Lower()
		if err != nil {
			return result, err
		}
		return derive(lowered), nil
	}))
	return once.(func() (T, error))()
}

// Memory counts the bytes of a kernel's own variables. Scalars and vectors that need no address take none.
type Memory struct {
	// Local is for each work-group, and Private for each work-item.
	Local, Private int64
}

// Memory returns what the kernel needs besides its arguments. The error is that of [Kernel.Lower].
func (k *Kernel) Memory() (Memory, error) {
	return Derive(k, func(lowered *ir.Kernel) (m Memory) {
		for _, o := range lowered.Objects {
			switch o.Space {
			case ir.Local:
				m.Local += int64(o.Size)
			case ir.Private:
				m.Private += int64(o.Size)
			}
		}
		return m
	})
}

// SourceLine returns the text of a line that a finding in the kernel names, or "".
func (k *Kernel) SourceLine(file string, line int) string { return k.set.LineNamed(file, line) }
