package launch

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

// Loader reads arguments as a command line gives them.
type Loader struct {
	// MaxBytes bounds each image and buffer.
	MaxBytes int64
	// Notices grows by what a person should know about the reading.
	Notices []string

	// isResult refuses a buffer's file that cannot have kept what a device left.
	isResult bool
}

func (r *Loader) notef(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// The values of a pointer that name no memory of its own.
const (
	nullWord   = "null"
	samePrefix = "@"
)

// Split divides NAME=VALUE.
func Split(word string) (name, value string, err error) {
	name, value, ok := strings.Cut(word, "=")
	if !ok || name == "" || value == "" {
		return "", "", fmt.Errorf("%s is not of the form NAME=VALUE", text.Quote(word))
	}
	return name, value, nil
}

// Arguments sets the launch's arguments from one NAME=VALUE for each parameter.
func (r *Loader) Arguments(l *Launch, words []string) error {
	values, err := l.match(words)
	if err != nil {
		return err
	}
	l.Args = make([]Arg, len(values))
	// What is passed twice is read first.
	for _, shares := range []bool{false, true} {
		for i, p := range l.Kernel.Params {
			other, isShared := strings.CutPrefix(values[i], samePrefix)
			switch {
			case isShared != shares:
			case isShared:
				l.Args[i], err = l.share(p, other)
			default:
				l.Args[i], err = r.argument(p, values[i])
			}
			if err != nil {
				return fmt.Errorf("parameter %v: %w", p, err)
			}
		}
	}
	return nil
}

// match returns the value for each parameter.
func (l *Launch) match(words []string) ([]string, error) {
	values := make([]string, len(l.Kernel.Params))
	for _, word := range words {
		name, value, err := Split(word)
		if err != nil {
			return nil, err
		}
		i, err := l.Param(name)
		if err != nil {
			return nil, err
		}
		if values[i] != "" {
			return nil, fmt.Errorf("%s is given twice", name)
		}
		values[i] = value
	}
	var missing []string
	for i, p := range l.Kernel.Params {
		if values[i] == "" {
			missing = append(missing, fmt.Sprintf("\n  %s=%s    (%v)", p.Name, formOf(p), p))
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("kernel %s needs a value for each parameter, and lacks:%s", l.Kernel.Name, strings.Join(missing, ""))
	}
	return values, nil
}

// formOf says how a parameter's value is written.
func formOf(p clc.Param) string {
	switch {
	case p.Kind() == ir.ImageParam:
		return "FILE[,ORDER/TYPE] or " + sizeForm(p.ImageType()) + ",ORDER/TYPE"
	case p.Kind() == ir.SamplerParam:
		return samplerExample
	case p.Space == types.Local:
		return "COUNT"
	case p.Kind() == ir.PointerParam:
		return "FILE or COUNT"
	case p.Type.IsRecord():
		return "FILE"
	}
	return strings.Repeat("NUMBER,", p.Type.Width()-1) + "NUMBER"
}

func (l *Launch) share(p clc.Param, other string) (Arg, error) {
	i, err := l.Param(other)
	if err != nil {
		return Arg{}, err
	}
	if l.Args[i].Memory == nil || l.Kernel.Params[i].Kind() != p.Kind() || p.Space == types.Local {
		return Arg{}, fmt.Errorf("%s has no memory of the same kind to share", other)
	}
	return l.Args[i], nil
}

func (r *Loader) argument(p clc.Param, value string) (arg Arg, err error) {
	switch {
	case p.Kind() == ir.ImageParam:
		arg.Memory, err = r.image(value, p.ImageType(), p.Type.Shape.IsDepth())
	case p.Kind() == ir.SamplerParam:
		s, err := ParseSampler(value)
		return Arg{Sampler: &s}, err
	case p.Kind() == ir.ValueParam:
		arg.Value, err = r.value(p.Type, value)
	case p.Space == types.Local:
		arg.LocalBytes, err = r.count(p.Type.Elem, value)
	case !strings.EqualFold(value, nullWord):
		arg.Memory = new(Memory)
		arg.Memory.Buffer, err = r.buffer(p.Type.Elem, value)
	}
	return arg, err
}

// elementSize counts void, and a struct that is only declared, as bytes.
func elementSize(elem *types.Type) int64 { return max(elem.Size(), 1) }

// count returns the bytes of a number of elements.
func (r *Loader) count(elem *types.Type, value string) (int, error) {
	n, err := strconv.ParseInt(value, 10, 64)
	switch most := min(r.MaxBytes, math.MaxInt) / elementSize(elem); {
	case err != nil && !errors.Is(err, strconv.ErrRange) || n < 1:
		return 0, fmt.Errorf("%s is not a count of elements, from 1 up", text.Quote(value))
	case n > most:
		return 0, fmt.Errorf("%s elements of %s %w of %d bytes", value, text.Count(elementSize(elem), "byte"), ErrTooLarge, r.MaxBytes)
	}
	return int(n * elementSize(elem)), nil
}

func (r *Loader) buffer(elem *types.Type, value string) ([]byte, error) {
	switch {
	case strings.Trim(value, "-0123456789") == "":
		size, err := r.count(elem, value)
		return make([]byte, size), err
	case isNumbers(value):
		return parseElements(elem, value)
	}
	kind, err := imagefile.KindOf(value)
	if err == nil && kind != imagefile.NPY && kind != imagefile.Raw {
		return nil, fmt.Errorf("a buffer is read from .npy or raw bytes, and not from %v; climage convert %s FILE.npy gives its texels", kind, value)
	}
	return r.Buffer(elem, value)
}

func (r *Loader) value(t *types.Type, value string) (data []byte, err error) {
	// No profile lets a larger one be passed.
	const largest = 1 << 20
	switch {
	case t.Size() > largest:
		return nil, fmt.Errorf("no device takes an argument of %d bytes", t.Size())
	case isNumbers(value) && len(numberWords(value)) > len(scalarsOf(t)) && len(scalarsOf(t)) > 0:
		return nil, fmt.Errorf("it takes %s, and %s has %d", text.Count(len(scalarsOf(t)), "number"), text.Quote(value), len(numberWords(value)))
	case isNumbers(value) || !t.IsRecord() && !exists(value):
		data, err = parseElements(t, value)
	default:
		data, err = r.Buffer(t, value)
	}
	if err == nil && int64(len(data)) != t.Size() {
		return nil, fmt.Errorf("it takes one value of %d bytes, and %s has %d", t.Size(), text.Quote(value), len(data))
	}
	return data, err
}

// ParseSizes reads one to three whole numbers, with commas or an x between them.
func ParseSizes(s string, least int) ([]int, error) {
	words := strings.Split(strings.NewReplacer("x", ",", "X", ",", "×", ",").Replace(s), ",")
	sizes := make([]int, len(words))
	for i, word := range words {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < least || len(words) > 3 {
			return nil, fmt.Errorf("%s is not one to three whole numbers from %d up, such as 640,480", text.Quote(s), least)
		}
		sizes[i] = n
	}
	return sizes, nil
}
