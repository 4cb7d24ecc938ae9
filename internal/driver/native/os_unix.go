//go:build unix

package native

import (
	"os"
	"runtime"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// A Library is a loaded shared library. It is never unloaded.
type Library uintptr

// Open loads a library by path, or by name from the system's search path.
func Open(name string) (Library, error) {
	handle, err := purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	return Library(handle), err
}

// Loaded returns a library if the process has it already.
func Loaded(name string) (Library, bool) {
	noLoad := map[string]int{"linux": 0x4, "darwin": 0x10, "freebsd": 0x2000, "netbsd": 0x2000}[runtime.GOOS] // RTLD_NOLOAD
	handle, err := purego.Dlopen(name, purego.RTLD_LAZY|noLoad)
	return Library(handle), err == nil
}

// Symbol returns the address of a function, or 0.
func (l Library) Symbol(name string) uintptr {
	address, err := purego.Dlsym(uintptr(l), name)
	if err != nil {
		return 0
	}
	return address
}

// DieOfFaults takes the signals of a crash back from Go. Its handler would bury the driver's last words under
// a dump of goroutines, and turn the signal into exit status 2.
func DieOfFaults() {
	signal := Library(purego.RTLD_DEFAULT).Symbol("signal")
	if signal == 0 {
		return
	}
	const defaultAction = 0
	for _, s := range []unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGABRT, unix.SIGTRAP} {
		purego.SyscallN(signal, uintptr(s), defaultAction)
	}
}

func allocate(size int) ([]byte, error) {
	page := os.Getpagesize()
	usable := (size + page - 1) / page * page
	pages, err := unix.Mmap(-1, 0, usable+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	if err := unix.Mprotect(pages[usable:], unix.PROT_NONE); err != nil {
		release(pages)
		return nil, err
	}
	return pages, nil
}

func release(pages []byte) { _ = unix.Munmap(pages) }
