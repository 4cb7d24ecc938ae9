// Package launch describes one launch of a kernel in OpenCL C, with its arguments in host memory. It
// reads one from a command line, runs it on the reference device or on a driver, and saves it as files.
package launch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/sampler"
)

// Launch is a kernel with its range and its arguments. Running it changes none of them.
type Launch struct {
	Program *clc.Program
	Kernel  *clc.Kernel
	// Global has one to three sizes. Local and Offset have as many, or none.
	Global, Local, Offset []int
	// Args has one for each parameter.
	Args []Arg
}

// Arg is an argument. At most one field is set, and with none it is a null pointer.
type Arg struct {
	// Memory is the same for all parameters that get one object.
	Memory     *Memory
	Sampler    *sampler.Sampler
	Value      []byte
	LocalBytes int
}

// Memory is an image or a buffer.
type Memory struct {
	// Image is nil in a buffer, and Buffer in an image.
	Image  *image.Image
	Buffer []byte
	// Blank is set if it holds zeros, which count as never written.
	Blank bool
	// LacksAlpha is set in a result whose file has no alpha. See [Memory.TakeAlpha].
	LacksAlpha bool
}

// Clone returns a copy that is not blank. That of an image is tight.
func (m *Memory) Clone() *Memory {
	if m.Image != nil {
		return &Memory{Image: m.Image.Clone()}
	}
	return &Memory{Buffer: slices.Clone(m.Buffer)}
}

// Param returns the index of the kernel's parameter with a name.
func (l *Launch) Param(name string) (int, error) {
	index := slices.IndexFunc(l.Kernel.Params, func(p clc.Param) bool { return p.Name == name })
	if index < 0 {
		return 0, fmt.Errorf("%s has no parameter %s", l.signature(), text.Quote(name))
	}
	return index, nil
}

func (l *Launch) signature() string {
	return fmt.Sprintf("kernel %s(%s)", l.Kernel.Name, text.Join(l.Kernel.Params, clc.Param.String))
}

// first returns the first parameter that gets the memory of another.
func (l *Launch) first(param int) int {
	return slices.IndexFunc(l.Args, func(a Arg) bool { return a.Memory == l.Args[param].Memory })
}

// access returns how the kernel declares an image, over all parameters that get it.
func (l *Launch) access(m *Memory) types.Access {
	all := types.NoAccess
	for i, p := range l.Kernel.Params {
		switch {
		case l.Args[i].Memory != m || p.Access == all:
		case all == types.NoAccess:
			all = p.Access
		default:
			all = types.ReadWrite
		}
	}
	return all
}

// Writable lists the parameters whose memory the kernel's declarations let it write.
func (l *Launch) Writable() (params []int) {
	for i, p := range l.Kernel.Params {
		if l.Args[i].Memory != nil && p.Access != types.ReadOnly && p.Qualifiers&types.Const == 0 {
			params = append(params, i)
		}
	}
	return params
}

// WrittenSize returns the size of the first image that the kernel may write, as a range.
func (l *Launch) WrittenSize() ([]int, error) {
	for i, p := range l.Kernel.Params {
		if p.Access != types.WriteOnly && p.Access != types.ReadWrite {
			continue
		}
		return extentsOf(l.Args[i].Memory.Image.Descriptor()), nil
	}
	return nil, errors.New("the kernel writes no image whose size could be the range")
}
