package cases

import (
	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
)

// The groups of memory flags. HostData holds those that take a host pointer.
const (
	KernelAccess = device.ReadWrite | device.WriteOnly | device.ReadOnly
	HostPointer  = device.UseHostPtr | device.AllocHostPtr | device.CopyHostPtr
	HostData     = device.UseHostPtr | device.CopyHostPtr
	HostAccess   = device.HostWriteOnly | device.HostReadOnly | device.HostNoAccess
)

var flagNames = func() text.Enum[device.Flags] {
	names := map[device.Flags]string{}
	for all := KernelAccess | HostPointer | HostAccess | device.Immutable | device.KernelReadAndWrite; all != 0; all &= all - 1 {
		names[all&-all] = (all & -all).String()
	}
	return text.Enum[device.Flags]{Kind: "memory flag", Prefixes: []string{"MEM_"}, Names: names}
}()
