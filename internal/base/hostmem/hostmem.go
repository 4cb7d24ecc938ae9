// Package hostmem takes a user's slice of numbers as bytes.
package hostmem

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Bytes returns the memory of a slice of fixed-size numbers, or of arrays or structs of them.
// It returns nil for no slice or a nil one.
func Bytes(host any) ([]byte, error) {
	if host == nil {
		return nil, nil
	}
	v := reflect.ValueOf(host)
	if v.Kind() != reflect.Slice || kindsIn(v.Type().Elem())&^fixedSize != 0 {
		return nil, fmt.Errorf("host memory must be a slice of fixed-size numbers, such as []byte or []float32, not %T", host)
	}
	size := int(v.Type().Elem().Size())
	return unsafe.Slice((*byte)(v.UnsafePointer()), v.Cap()*size)[:v.Len()*size], nil
}

// CheckFloats refuses a slice of floats that a format's channels are not, since its owner must
// expect a conversion. Integers may stand for anything.
func CheckFloats(host any, format fmt.Stringer, isFloat32 bool) error {
	wrong := doubles | singles
	if isFloat32 {
		wrong = doubles
	}
	if t := reflect.TypeOf(host); t != nil && t.Kind() == reflect.Slice && kindsIn(t.Elem())&wrong != 0 {
		return fmt.Errorf("host memory is not converted, and a %T does not hold the channels of %v", host, format)
	}
	return nil
}

// kinds has one bit for each reflect.Kind.
type kinds uint32

const (
	singles kinds = 1<<reflect.Float32 | 1<<reflect.Complex64
	doubles kinds = 1<<reflect.Float64 | 1<<reflect.Complex128
	// Any bytes are a value of these, and as many on every machine.
	fixedSize = singles | doubles | 1<<reflect.Int8 | 1<<reflect.Int16 | 1<<reflect.Int32 | 1<<reflect.Int64 |
		1<<reflect.Uint8 | 1<<reflect.Uint16 | 1<<reflect.Uint32 | 1<<reflect.Uint64
)

// kindsIn returns what t is made of, below its arrays and structs.
func kindsIn(t reflect.Type) kinds {
	switch t.Kind() {
	case reflect.Array:
		return kindsIn(t.Elem())
	case reflect.Struct:
		var all kinds
		for field := range t.Fields() {
			all |= kindsIn(field.Type)
		}
		return all
	}
	return 1 << t.Kind()
}
