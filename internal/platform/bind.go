package platform

import (
	"cmp"
	"math"
	"reflect"

	"github.com/climage/climage/internal/platform/shim"
)

// A binding calls a Go function for an OpenCL one. After the call, the function has a parameter for
// each of C's, and the parameter's type says how the word is read:
//
//   - an object is looked up, and an invalid handle is refused with the code of its type;
//   - int is size_t, bool is cl_bool, and other integers are cut to their width;
//   - a struct takes a word for each field.
//
// It returns an error. If C's returns a pointer, that comes first, as an object or an address, and
// the last argument, errcode_ret, has no parameter.
type binding struct {
	function       reflect.Value
	returnsPointer bool
	// errcode is the index of errcode_ret among the arguments, or 0 if there is none.
	errcode int
}

// bindings is by slot.
var bindings []binding

func init() {
	for _, entry := range shim.Entries {
		bindings = append(bindings, bind(entry))
	}
}

func bind(entry shim.Entry) binding {
	function, implemented := functions[entry.Name]
	if !implemented {
		return absentBinding(entry)
	}
	b := binding{function: reflect.ValueOf(function), returnsPointer: entry.ReturnsPointer()}
	if t := b.function.Type(); t.NumOut() == 2 {
		for i := 1; i < t.NumIn(); i++ {
			b.errcode += wordsOf(t.In(i))
		}
	}
	return b
}

func wordsOf(t reflect.Type) int {
	if t.Kind() != reflect.Struct {
		return 1
	}
	n := 0
	for field := range t.Fields() {
		n += wordsOf(field.Type)
	}
	return n
}

func (b binding) invoke(c *call, args []uint64) (result uint64, err error) {
	t := b.function.Type()
	in := []reflect.Value{reflect.ValueOf(c)}
	for i := 1; i < t.NumIn(); i++ {
		parameter := reflect.New(t.In(i)).Elem()
		args, err = c.decode(parameter, args)
		if err != nil {
			return 0, err
		}
		in = append(in, parameter)
	}
	out := b.function.Call(in)
	err, _ = out[len(out)-1].Interface().(error)
	switch first := out[0].Interface().(type) {
	case address:
		result = uint64(first)
	case object:
		// clLinkProgram returns a program with its error.
		if !out[0].IsNil() {
			result = uint64(*first.id())
		}
	}
	return result, err
}

// decode sets a parameter from the first arguments, and returns the rest.
func (c *call) decode(parameter reflect.Value, args []uint64) (rest []uint64, err error) {
	switch parameter.Kind() {
	case reflect.Struct:
		for _, field := range parameter.Fields() {
			var fieldErr error
			args, fieldErr = c.decode(field, args)
			err = cmp.Or(err, fieldErr)
		}
		return args, err
	case reflect.Pointer:
		var found object
		found, err = finders[parameter.Type()](c, address(args[0]))
		parameter.Set(reflect.ValueOf(found))
	case reflect.Bool:
		parameter.SetBool(uint32(args[0]) != 0)
	case reflect.Int:
		parameter.SetInt(int64(toSize(args[0])))
	case reflect.Int32:
		parameter.SetInt(int64(args[0]))
	default:
		parameter.SetUint(args[0])
	}
	return args[1:], err
}

// toSize turns a size_t into an int. One that is too large for that is too large for anything.
func toSize(word uint64) int { return int(min(word, math.MaxInt)) }

type finder func(*call, address) (object, error)

func finderOf[T object]() finder {
	return func(c *call, handle address) (object, error) { return lookUp[T](c, handle) }
}

var finders = map[reflect.Type]finder{
	reflect.TypeFor[*clPlatform](): findPlatform,
	reflect.TypeFor[*clDevice]():   finderOf[*clDevice](),
	reflect.TypeFor[*clContext]():  finderOf[*clContext](),
	reflect.TypeFor[*clQueue]():    finderOf[*clQueue](),
	reflect.TypeFor[*clMem]():      finderOf[*clMem](),
	reflect.TypeFor[*clSampler]():  finderOf[*clSampler](),
	reflect.TypeFor[*clProgram]():  finderOf[*clProgram](),
	reflect.TypeFor[*clKernel]():   finderOf[*clKernel](),
	reflect.TypeFor[*clEvent]():    finderOf[*clEvent](),
}

// findPlatform takes NULL for the one platform, as loaders do.
func findPlatform(c *call, handle address) (object, error) {
	return lookUp[*clPlatform](c, cmp.Or(handle, c.host.Platform))
}
