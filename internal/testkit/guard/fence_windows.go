package guard

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

func fence(size, page int) (inner []byte, free func() error, err error) {
	all, err := windows.VirtualAlloc(0, uintptr(size+2*page), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		return nil, nil, err
	}
	free = func() error { return windows.VirtualFree(all, 0, windows.MEM_RELEASE) }
	start, err := windows.VirtualAlloc(all+uintptr(page), uintptr(size), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, nil, errors.Join(err, free())
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, start)), size), free, nil
}
