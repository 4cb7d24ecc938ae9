package cases

import "github.com/climage/climage/internal/enum"

// Flags is a cl_mem_flags.
type Flags uint64

// The memory flags, with OpenCL's numbers.
const (
	ReadWrite          Flags = 0x1
	WriteOnly          Flags = 0x2
	ReadOnly           Flags = 0x4
	UseHostPtr         Flags = 0x8
	AllocHostPtr       Flags = 0x10
	CopyHostPtr        Flags = 0x20
	Immutable          Flags = 0x40
	HostWriteOnly      Flags = 0x80
	HostReadOnly       Flags = 0x100
	HostNoAccess       Flags = 0x200
	KernelReadAndWrite Flags = 0x1000
)

var flagNames = enum.Table[Flags]{Kind: "memory flag", Prefixes: []string{"MEM_"}, Names: map[Flags]string{
	ReadWrite: "READ_WRITE", WriteOnly: "WRITE_ONLY", ReadOnly: "READ_ONLY",
	UseHostPtr: "USE_HOST_PTR", AllocHostPtr: "ALLOC_HOST_PTR", CopyHostPtr: "COPY_HOST_PTR", Immutable: "IMMUTABLE_EXT",
	HostWriteOnly: "HOST_WRITE_ONLY", HostReadOnly: "HOST_READ_ONLY", HostNoAccess: "HOST_NO_ACCESS",
	KernelReadAndWrite: "KERNEL_READ_AND_WRITE",
}}
