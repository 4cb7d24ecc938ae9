package native

import (
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Library is a loaded shared library. It is never unloaded.
type Library uintptr

// Open loads a library by path, or by name from the program's and the system's folders.
func Open(name string) (Library, error) {
	flags := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(name) {
		flags |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	handle, err := windows.LoadLibraryEx(name, 0, flags)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return Library(handle), nil
}

// Loaded returns a library if the process has it already.
func Loaded(name string) (Library, bool) {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return 0, false
	}
	var handle windows.Handle
	err = windows.GetModuleHandleEx(0, wide, &handle)
	return Library(handle), err == nil
}

// Symbol returns the address of a function, or 0.
func (l Library) Symbol(name string) uintptr {
	address, err := windows.GetProcAddress(windows.Handle(l), name)
	if err != nil {
		return 0
	}
	return address
}

// DieOfFaults keeps a crash from opening a dialog, which would turn it into a hang.
func DieOfFaults() {
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
}

func allocate(size int) ([]byte, error) {
	// The last page is reserved and never committed.
	base, err := windows.VirtualAlloc(0, uintptr(size+os.Getpagesize()), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		return nil, err
	}
	if _, err := windows.VirtualAlloc(base, uintptr(size), windows.MEM_COMMIT, windows.PAGE_READWRITE); err != nil {
		_ = windows.VirtualFree(base, 0, windows.MEM_RELEASE)
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, base)), size), nil
}

func release(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(unsafe.SliceData(pages))), 0, windows.MEM_RELEASE)
}
