package clc

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	"github.com/x448/float16"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/types"
)

// goTypes gives the Go type of each kind of number.
var goTypes = map[types.Kind]reflect.Type{
	types.Char: reflect.TypeFor[int8](), types.UChar: reflect.TypeFor[uint8](),
	types.Short: reflect.TypeFor[int16](), types.UShort: reflect.TypeFor[uint16](),
	types.Int: reflect.TypeFor[int32](), types.UInt: reflect.TypeFor[uint32](),
	types.Long: reflect.TypeFor[int64](), types.ULong: reflect.TypeFor[uint64](),
	types.Half: reflect.TypeFor[float16.Float16](), types.Float: reflect.TypeFor[float32](), types.Double: reflect.TypeFor[float64](),
}

// Encode returns the bytes of a Go value for a parameter that is a scalar, a vector or a struct.
// The value's numbers fill the parameter's [Scalars] in order, and must have their types, unless
// they have the type of a constant: int, uint or float64. A []byte is copied as it is.
func (p Param) Encode(value any) ([]byte, error) {
	size := p.Type.Size()
	if raw, ok := value.([]byte); ok {
		if int64(len(raw)) != size {
			return nil, clerr.Errorf(clerr.InvalidArgSize, "it takes %d bytes, and not %d", size, len(raw))
		}
		return slices.Clone(raw), nil
	}
	scalars := Scalars(p.Type)
	numbers := appendNumbers(nil, reflect.ValueOf(value))
	// On the host, a vector of 3 is one of 4.
	if p.Type.Width() == 3 && len(numbers) == 4 {
		numbers = numbers[:3]
	}
	if len(numbers) != len(scalars) {
		return nil, clerr.Errorf(clerr.InvalidArgSize, "it has %d numbers, but %T has %d", len(scalars), value, len(numbers))
	}
	data := make([]byte, size)
	for i, s := range scalars {
		if err := s.put(data, numbers[i]); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// appendNumbers lists the leaves of a value, less the fields named _.
func appendNumbers(list []reflect.Value, v reflect.Value) []reflect.Value {
	switch v.Kind() {
	case reflect.Invalid:
	case reflect.Array:
		for i := range v.Len() {
			list = appendNumbers(list, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).Name != "_" {
				list = appendNumbers(list, v.Field(i))
			}
		}
	default:
		list = append(list, v)
	}
	return list
}

// put stores a number at the scalar's offset.
func (s Scalar) put(data []byte, v reflect.Value) error {
	want := goTypes[s.Kind]
	isHalf := v.Type() == goTypes[types.Half]
	exact := want != nil && v.Kind() == want.Kind() && isHalf == (s.Kind == types.Half)
	constant := v.Kind() == reflect.Int || v.Kind() == reflect.Uint || v.Kind() == reflect.Float64 && s.Kind.IsFloat()
	if !exact && !constant {
		return clerr.Errorf(clerr.InvalidArgValue, "OpenCL C's %v is %v in Go, and not %v", s.Kind, want, v.Type())
	}
	var bits uint64
	fits := true
	switch {
	case isHalf:
		bits = v.Uint()
	case v.CanFloat():
		bits, fits = floatBits(s.Kind, v.Float())
	case s.Kind.IsFloat() && v.CanInt():
		bits, fits = floatBits(s.Kind, float64(v.Int()))
	case s.Kind.IsFloat():
		bits, fits = floatBits(s.Kind, float64(v.Uint()))
	case v.CanInt():
		bits = uint64(v.Int())
		fits = Holds(s.Kind, bits, v.Int() < 0)
	default:
		bits = v.Uint()
		fits = Holds(s.Kind, bits, false)
	}
	if !fits {
		return clerr.Errorf(clerr.InvalidArgValue, "%v is outside the range of %v", v, s.Kind)
	}
	s.Store(data, bits)
	return nil
}

// Store writes the scalar's bits at its offset.
func (s Scalar) Store(data []byte, bits uint64) {
	copy(data[s.Offset:][:s.Kind.Size()], binary.LittleEndian.AppendUint64(nil, bits))
}

// Holds reports whether an integer, given in two's complement, is in the range of a kind.
func Holds(k types.Kind, bits uint64, negative bool) bool {
	switch {
	case negative:
		return k.IsSigned() && ^bits>>(k.Bits()-1) == 0
	case k.IsSigned():
		return bits>>(k.Bits()-1) == 0
	}
	return bits>>k.Bits() == 0
}

// floatBits rounds x to a floating-point kind. It fits unless that makes it infinite.
func floatBits(k types.Kind, x float64) (bits uint64, fits bool) {
	rounded := x
	bits = math.Float64bits(x)
	switch k {
	case types.Float:
		bits, rounded = uint64(math.Float32bits(float32(x))), float64(float32(x))
	case types.Half:
		h := float16.Fromfloat32(float32(x))
		bits, rounded = uint64(h), float64(h.Float32())
	}
	return bits, math.IsInf(rounded, 0) == math.IsInf(x, 0)
}
