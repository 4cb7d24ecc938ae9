//go:build unix

package guard

import (
	"errors"

	"golang.org/x/sys/unix"
)

func fence(size, page int) (inner []byte, free func() error, err error) {
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, nil, err
	}
	inner, free = all[page:page+size:page+size], func() error { return unix.Munmap(all) }
	if err := unix.Mprotect(inner, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return nil, nil, errors.Join(err, free())
	}
	return inner, free, nil
}
