package column

import "unsafe"

// Nowhere is an offset past the end of all data.
const Nowhere = 1<<32 - 1

// MaxData is the most bytes that offsets reach.
const MaxData = 1<<31 - 1

// Gather loads an element of 1, 2 or 4 bytes from each offset, with zeros above it. One that does
// not lie wholly in data gives 0. The lanes are a multiple of 8.
func (u *Unit) Gather(dst []uint32, data []byte, at []uint32, size int) {
	data, at = data[:min(len(data), MaxData)], at[:len(dst)]
	switch {
	case size == 1:
		gather[uint8](dst, data, at)
	case size == 2:
		gather[uint16](dst, data, at)
	case len(data) < size || len(dst)%8 != 0 || len(dst) == 0:
		gather[uint32](dst, data, at)
	default:
		u.gather(dst, data, at)
	}
}

// Scatter is the inverse of [Unit.Gather]. Where offsets are equal, the last lane's value stays.
func (u *Unit) Scatter(src []uint32, data []byte, at []uint32, size int) {
	data, at = data[:min(len(data), MaxData)], at[:len(src)]
	switch {
	case size == 1:
		scatter[uint8](src, data, at)
	case size == 2:
		scatter[uint16](src, data, at)
	case len(data) < size || len(src)%8 != 0 || len(src) == 0:
		scatter[uint32](src, data, at)
	default:
		u.scatter(src, data, at)
	}
}

// starts returns the number of offsets at which an element fits.
func starts[Element uint8 | uint16 | uint32](data []byte) uint32 {
	return uint32(max(len(data)-int(unsafe.Sizeof(Element(0)))+1, 0))
}

func gather[Element uint8 | uint16 | uint32](dst []uint32, data []byte, at []uint32) {
	base, limit := unsafe.Pointer(unsafe.SliceData(data)), starts[Element](data)
	for i, offset := range at[:len(dst)] {
		dst[i] = 0
		if offset < limit {
			dst[i] = uint32(*(*Element)(unsafe.Add(base, offset)))
		}
	}
}

func scatter[Element uint8 | uint16 | uint32](src []uint32, data []byte, at []uint32) {
	base, limit := unsafe.Pointer(unsafe.SliceData(data)), starts[Element](data)
	for i, offset := range at[:len(src)] {
		if offset < limit {
			*(*Element)(unsafe.Add(base, offset)) = Element(src[i])
		}
	}
}
