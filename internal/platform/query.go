package platform

import (
	"encoding/binary"
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/climage/climage/internal/base/clerr"
)

// query is the last four arguments of every clGet*Info.
type query struct {
	Name           uint32
	Size           int
	Value, SizeRet address
}

// answers holds the bytes for each name. The comments beside the names in such tables give
// OpenCL's words for them, less the common prefix.
type answers map[uint32][]byte

func (c *call) answer(q query, table answers) error {
	value, known := table[q.Name]
	if !known {
		return clerr.Errorf(clerr.InvalidValue, "param_name %#x is unknown", q.Name)
	}
	if err := q.fits(len(value)); err != nil {
		return err
	}
	c.storeIfAsked(q.Value, value, "param_value")
	c.storeIfAsked(q.SizeRet, words(len(value)), "param_value_size_ret")
	return nil
}

func (q query) fits(n int) error {
	if q.Value != 0 && q.Size < n {
		return clerr.Errorf(clerr.InvalidValue, "param_value_size is %d, but the value of %#x takes %d bytes", q.Size, q.Name, n)
	}
	return nil
}

// listing is the last three arguments of the functions that fill an array.
type listing struct {
	Room          uint32
	Values, Count address
}

// list stores as many of the values, each of size bytes, as there is room for.
func (c *call) list(l listing, values []byte, size int) error {
	if l.Values != 0 && l.Room == 0 {
		return clerr.Errorf(clerr.InvalidValue, "an array is given, but num_entries is 0")
	}
	count := len(values) / size
	c.storeIfAsked(l.Values, values[:size*min(count, toSize(uint64(l.Room)))], "the array")
	c.storeIfAsked(l.Count, uints(count), "the count")
	return nil
}

// uints lays out values as cl_uint.
func uints[T constraints.Integer](values ...T) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, uint32(v))
	}
	return b
}

// words lays out values as size_t, cl_ulong, bit fields or pointers.
func words[T constraints.Integer](values ...T) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, uint64(v))
	}
	return b
}

func boolean(v bool) []byte {
	if v {
		return uints(1)
	}
	return uints(0)
}

func cString(s string) []byte { return append([]byte(s), 0) }

// version is a cl_version.
func version(major, minor int) uint32 { return uint32(major<<22 | minor<<12) }

// nameVersions lays out an array of cl_name_version.
func nameVersions(v uint32, names ...string) (b []byte) {
	for _, name := range names {
		var field [64]byte
		copy(field[:len(field)-1], name)
		b = append(append(b, uints(v)...), field[:]...)
	}
	return b
}

// properties is a list of names and values, as the program gave it: empty for NULL, or else ended by 0.
type properties []uint64

// loadProperties reads a list that may have each of the known names once, and refuses any other with a code.
func (c *call) loadProperties(at address, code clerr.Code, known ...uint64) (properties, error) {
	var list properties
	for ; at != 0; at += 2 * wordBytes {
		name := loadArray[uint64](c, at, 1, "properties")[0]
		if name == 0 {
			return append(list, 0), nil
		}
		if !slices.Contains(known, name) {
			return nil, clerr.Errorf(code, "the property %#x is unknown", name)
		}
		if _, twice := list.get(name); twice {
			return nil, clerr.Errorf(code, "the property %#x is given twice", name)
		}
		list = append(list, name, loadArray[uint64](c, at+wordBytes, 1, "properties")[0])
	}
	return nil, nil
}

func (list properties) get(name uint64) (value uint64, given bool) {
	for i := 0; i+1 < len(list); i += 2 {
		if list[i] == name {
			return list[i+1], true
		}
	}
	return 0, false
}

// or returns the value of a property, or its default.
func (list properties) or(name, fallback uint64) uint64 {
	if value, given := list.get(name); given {
		return value
	}
	return fallback
}
