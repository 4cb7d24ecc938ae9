package cases

import (
	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
)

// Flags is a cl_mem_flags.
type Flags = device.Flags

// The memory flags.
const (
	ReadWrite          = device.ReadWrite
	WriteOnly          = device.WriteOnly
	ReadOnly           = device.ReadOnly
	UseHostPtr         = device.UseHostPtr
	AllocHostPtr       = device.AllocHostPtr
	CopyHostPtr        = device.CopyHostPtr
	Immutable          = device.Immutable
	HostWriteOnly      = device.HostWriteOnly
	HostReadOnly       = device.HostReadOnly
	HostNoAccess       = device.HostNoAccess
	KernelReadAndWrite = device.KernelReadAndWrite
)

// The groups of memory flags. HostData holds those that take a host pointer.
const (
	KernelAccess = ReadWrite | WriteOnly | ReadOnly
	HostPointer  = UseHostPtr | AllocHostPtr | CopyHostPtr
	HostData     = UseHostPtr | CopyHostPtr
	HostAccess   = HostWriteOnly | HostReadOnly | HostNoAccess
)

var flagNames = func() text.Enum[Flags] {
	names := map[Flags]string{}
	for all := KernelAccess | HostPointer | HostAccess | Immutable | KernelReadAndWrite; all != 0; all &= all - 1 {
		names[all&-all] = (all & -all).String()
	}
	return text.Enum[Flags]{Kind: "memory flag", Prefixes: []string{"MEM_"}, Names: names}
}()
