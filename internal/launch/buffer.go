package launch

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/base/npy"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/types"
)

// ErrTooLarge is wrapped by the error for an image or a buffer past [Loader.MaxBytes].
var ErrTooLarge = npy.ErrTooLarge

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Buffer reads elements from a file: the numbers of a .npy file, or else its bytes.
func (r *Loader) Buffer(elem *types.Type, path string) ([]byte, error) {
	data, err := r.readBuffer(elem, path)
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case int64(len(data))%elementSize(elem) != 0:
		r.notef("%s has %d bytes, which end in a part of an element, since %s takes %d", path, len(data), elem.Unqualified(), elementSize(elem))
	}
	return data, nil
}

func (r *Loader) readBuffer(elem *types.Type, path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	tooLarge := fmt.Errorf("%s %w of %d bytes", path, ErrTooLarge, r.MaxBytes)
	info, err := f.Stat()
	if err == nil && info.Size() > r.MaxBytes {
		return nil, tooLarge
	}
	in := bufio.NewReader(f)
	head, _ := in.Peek(16) // What cannot be read fails again below.
	if npy.Is(head) || isNPY(path) {
		a, err := npy.Read(in, r.MaxBytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return r.elements(elem, a, path)
	}
	data, err := io.ReadAll(io.LimitReader(in, r.MaxBytes+1))
	if int64(len(data)) > r.MaxBytes {
		return nil, tooLarge
	}
	return data, err
}

// Floats reads a .npy file's numbers as float32s.
func (r *Loader) Floats(path string) (shape []int, data []byte, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = f.Close() }()
	a, err := npy.Read(bufio.NewReader(f), r.MaxBytes)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err = r.elements(types.Basic(types.Float), a, path)
	return a.Shape, data, err
}

func isNPY(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npy") }

// uniformKind returns the kind that all numbers of an element have, or Invalid.
func uniformKind(scalars []clc.Scalar) types.Kind {
	if len(scalars) == 0 || slices.ContainsFunc(scalars, func(s clc.Scalar) bool { return s.Kind != scalars[0].Kind }) {
		return types.Invalid
	}
	return scalars[0].Kind
}

// classOf returns NumPy's letter for a kind of number.
func classOf(k types.Kind) byte {
	switch {
	case k.IsFloat():
		return 'f'
	case k.IsSigned():
		return 'i'
	}
	return 'u'
}

func kindOf(a *npy.Array) types.Kind {
	k := types.Char
	for k < types.Double && (classOf(k) != a.Class || k.Size() != int64(a.Bytes)) {
		k++
	}
	return k
}

// elements converts an array's numbers to those of the elements. Elements of mixed kinds take its bytes.
func (r *Loader) elements(elem *types.Type, a *npy.Array, path string) ([]byte, error) {
	scalars := scalarsOf(elem)
	from, to := kindOf(a), uniformKind(scalars)
	// An axis of three holds vectors of three, without their padding.
	unpadded := elem.Width() == 3 && len(a.Shape) > 0 && a.Shape[len(a.Shape)-1] == 3
	if to == types.Invalid || from == to && !unpadded {
		return a.Data, nil
	}
	if r.isResult && !keepsValues(from, to) {
		return nil, fmt.Errorf("%s %w: it holds %v, and not %v", path, ErrOtherFormat, from, to)
	}
	count := int64(len(a.Data) / a.Bytes)
	if unpadded {
		count = count / 3 * 4
	}
	if count > min(r.MaxBytes, math.MaxInt)/to.Size() {
		return nil, fmt.Errorf("%s as %v %w of %d bytes", path, to, ErrTooLarge, r.MaxBytes)
	}
	data := make([]byte, count*to.Size())
	rest, rounded := a.Data, 0
	for i := range count {
		if unpadded && i%4 == 3 {
			continue
		}
		given := load(from, rest)
		rest = rest[a.Bytes:]
		bits, exact := convert(from, to, given)
		if !exact && (!to.IsFloat() || !num.Finite(constant.Float(to, bits))) {
			return nil, fmt.Errorf("%s holds %s, which is no %v; to pass an array's very bytes, save it with tofile", path, formatNumber(from, given), to)
		}
		if !exact {
			rounded++
		}
		clc.Scalar{Offset: i * to.Size(), Kind: to}.Store(data, bits)
	}
	if rounded > 0 && r.isResult {
		return nil, fmt.Errorf("%s %w: %v cannot hold %d of its values", path, ErrOtherFormat, to, rounded)
	}
	if rounded > 0 {
		r.notef("%s: its numbers are rounded to %v, which changed %d of them", path, to, rounded)
	}
	return data, nil
}

// convert returns a number as another kind, and whether that has its value.
func convert(from, to types.Kind, bits uint64) (converted uint64, exact bool) {
	if from == to {
		return bits, true
	}
	if !from.IsFloat() && !to.IsFloat() {
		return bits, clc.Holds(to, bits, from.IsSigned() && int64(bits) < 0)
	}
	x := float64(bits)
	switch {
	case from.IsFloat():
		x = constant.Float(from, bits)
	case from.IsSigned():
		x = float64(int64(bits))
	}
	if to.IsFloat() {
		converted = constant.FloatBits(to, x)
		return converted, constant.Float(to, converted) == x || x != x
	}
	if x != math.Trunc(x) || math.Abs(x) >= 1<<63 {
		return 0, false
	}
	return uint64(int64(x)), clc.Holds(to, uint64(int64(x)), x < 0)
}

// writeBuffer writes a .npy file with a row for each element if the path says so, and else the bytes.
func writeBuffer(path string, elem *types.Type, data []byte) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		if !isNPY(path) {
			_, err := w.Write(data)
			return err
		}
		if int64(len(data))%elementSize(elem) != 0 {
			elem = types.Basic(types.UChar)
		}
		k := uniformKind(scalarsOf(elem))
		if k == types.Invalid || elementSize(elem)%k.Size() != 0 {
			k = types.UChar
		}
		shape := []int{len(data) / int(elementSize(elem)), int(elementSize(elem) / k.Size())}
		if shape[1] == 1 {
			shape = shape[:1]
		}
		return (&npy.Array{Class: classOf(k), Bytes: int(k.Size()), Shape: shape, Data: data}).Write(w)
	})
}
