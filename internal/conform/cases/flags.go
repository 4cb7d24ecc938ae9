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

// LowestFlag returns the lowest bit that is set, or 0.
func LowestFlag(flags device.Flags) device.Flags { return flags & -flags }

// SplitFlags returns each bit that is set, the lowest first.
func SplitFlags(flags device.Flags) (each []device.Flags) {
	for rest := flags; rest != 0; rest -= LowestFlag(rest) {
		each = append(each, LowestFlag(rest))
	}
	return each
}

var flagNames = func() text.Enum[device.Flags] {
	names := map[device.Flags]string{}
	for _, flag := range SplitFlags(KernelAccess | HostPointer | HostAccess | device.Immutable | device.KernelReadAndWrite) {
		names[flag] = flag.String()
	}
	return text.Enum[device.Flags]{Kind: "memory flag", Prefixes: []string{"MEM_"}, Names: names}
}()
