package guard

import (
	"testing"
	"unsafe"
)

var sink byte

func TestOnlyBytesOutsideASliceFault(t *testing.T) {
	arena := New(t, 100)
	for side, outside := range map[Side]int{Before: -1, After: 10} {
		first := unsafe.Pointer(&Slice[uint16](arena, 5, side)[0])
		for _, i := range []int{0, 9, outside} {
			if fault := Catch(func() { sink = *(*byte)(unsafe.Add(first, i)) }); (fault != nil) != (i == outside) {
				t.Errorf("byte %d of 10: fault is %v", i, fault)
			}
		}
	}
}
