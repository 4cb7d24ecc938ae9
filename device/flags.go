package device

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
)

// Flags is a cl_mem_flags.
type Flags uint64

// The memory flags, with OpenCL's numbers.
const (
	ReadWrite Flags = 0x1 // kernels may read and write, which is the default
	WriteOnly Flags = 0x2 // kernels may only write
	ReadOnly  Flags = 0x4 // kernels may only read

	UseHostPtr   Flags = 0x8  // the host slice is the object's storage
	AllocHostPtr Flags = 0x10 // the storage is in host memory, as all is here
	CopyHostPtr  Flags = 0x20 // the object starts as a copy of the host slice

	Immutable Flags = 0x40 // nothing may write the object; needs [ExtImmutable]

	HostWriteOnly Flags = 0x80  // the host may not read or map for reading
	HostReadOnly  Flags = 0x100 // the host may not write or map for writing
	HostNoAccess  Flags = 0x200 // the host may do neither

	KernelReadAndWrite Flags = 0x1000 // for format lists alone: one kernel reads and writes
)

// The groups of flags.
const (
	kernelAccess = ReadWrite | WriteOnly | ReadOnly
	hostPointer  = UseHostPtr | AllocHostPtr | CopyHostPtr
	hostData     = UseHostPtr | CopyHostPtr
	hostAccess   = HostWriteOnly | HostReadOnly | HostNoAccess
)

var flagNames = map[Flags]string{
	ReadWrite: "READ_WRITE", WriteOnly: "WRITE_ONLY", ReadOnly: "READ_ONLY",
	UseHostPtr: "USE_HOST_PTR", AllocHostPtr: "ALLOC_HOST_PTR", CopyHostPtr: "COPY_HOST_PTR", Immutable: "IMMUTABLE_EXT",
	HostWriteOnly: "HOST_WRITE_ONLY", HostReadOnly: "HOST_READ_ONLY", HostNoAccess: "HOST_NO_ACCESS",
	KernelReadAndWrite: "KERNEL_READ_AND_WRITE",
}

// String joins OpenCL's names, without their CL_MEM_ prefix: "READ_ONLY|COPY_HOST_PTR".
func (f Flags) String() string { return joinBits(f, flagNames) }

func joinBits[T ~uint64](set T, names map[T]string) string {
	if set == 0 {
		return "0"
	}
	var words []string
	for ; set != 0; set &= set - 1 {
		name, known := names[set&-set]
		if !known {
			name = fmt.Sprintf("%#x", uint64(set&-set))
		}
		words = append(words, name)
	}
	return strings.Join(words, "|")
}

// access returns the one flag that says what kernels may do.
func (f Flags) access() Flags {
	switch {
	case f&Immutable != 0:
		return ReadOnly
	case f&kernelAccess == 0:
		return ReadWrite
	}
	return f & kernelAccess
}

// check refuses flags that no memory object can have.
func (f Flags) check() error {
	if stray := f &^ (kernelAccess | hostPointer | hostAccess | Immutable); stray != 0 {
		return clerr.Errorf(ErrInvalidValue, "%v is not a flag for creating memory objects", stray)
	}
	for _, group := range []Flags{
		kernelAccess, hostAccess, UseHostPtr | AllocHostPtr, UseHostPtr | CopyHostPtr,
		Immutable | ReadWrite | WriteOnly, Immutable | HostWriteOnly,
	} {
		if bits.OnesCount64(uint64(f&group)) > 1 {
			return clerr.Errorf(ErrInvalidValue, "the flags %v exclude each other", f&group)
		}
	}
	return nil
}

// inherit returns the flags of an image or a sub-buffer that is created with f over an object that has parent.
func (f Flags) inherit(parent Flags) (Flags, error) {
	if f&hostPointer != 0 {
		return 0, clerr.Errorf(ErrInvalidValue, "%v cannot be given to an object over another, which inherits it", f&hostPointer)
	}
	if parent&Immutable > f&Immutable {
		return 0, clerr.Errorf(ErrInvalidValue, "the parent is %v, so the new object must say so too", Immutable)
	}
	if f&(kernelAccess|Immutable) == 0 {
		f |= parent & kernelAccess
	}
	if f&hostAccess == 0 {
		f |= parent & hostAccess
	}
	switch kernel, host := parent.access(), parent&hostAccess; {
	case kernel != ReadWrite && f.access() != kernel:
		return 0, clerr.Errorf(ErrInvalidValue, "the parent is %v, so the new object cannot be %v", kernel, f.access())
	case host != 0 && f&(host|HostNoAccess) == 0:
		return 0, clerr.Errorf(ErrInvalidValue, "the parent is %v, so the new object cannot be %v", host, f&hostAccess)
	}
	f |= parent & hostPointer
	return f, f.check()
}
