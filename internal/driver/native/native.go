// Package native calls C libraries without cgo, and holds memory that C may keep. Only the driver process uses it.
package native

import (
	"fmt"
	"reflect"

	"github.com/ebitengine/purego"
)

// Bind fills the function fields of the struct that table points to. For each, find returns the C function's
// address or 0. A missing function is an error unless its field is tagged `optional:"yes"`, and then stays nil.
func Bind[Table any](table *Table, find func(field reflect.StructField) uintptr) error {
	for field, value := range reflect.ValueOf(table).Elem().Fields() {
		switch address := find(field); {
		case address != 0:
			purego.RegisterFunc(value.Addr().Interface(), address)
		case field.Tag.Get("optional") == "":
			return fmt.Errorf("it has no function %s", field.Name)
		}
	}
	return nil
}

// OpenFirst opens the first of the named libraries that loads. If none does, it returns the first one's error.
func OpenFirst(names ...string) (Library, error) {
	var first error
	for _, name := range names {
		lib, err := Open(name)
		if err == nil {
			return lib, nil
		}
		if first == nil {
			first = err
		}
	}
	return 0, first
}

// A Block is zeroed, page-aligned memory outside Go's heap. A page that cannot be touched follows it, so a
// driver that runs far past the end dies in the case at fault and spoils no later one.
type Block struct {
	Bytes []byte
	pages []byte
}

// Copy returns a Block of at least size bytes that begins with data.
func Copy(data []byte, size int) (*Block, error) {
	size = max(size, len(data), 1)
	pages, err := allocate(size)
	if err != nil {
		return nil, fmt.Errorf("allocating %d bytes of host memory: %w", size, err)
	}
	copy(pages, data)
	return &Block{Bytes: pages[:size], pages: pages}, nil
}

// Free releases the memory.
func (b *Block) Free() {
	release(b.pages)
	*b = Block{}
}
