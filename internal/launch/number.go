package launch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/types"
)

// maxScalars bounds the numbers of one element that can be listed.
const maxScalars = 1 << 20

// scalarsOf lists the numbers in an element. It is nil if the element is only bytes.
func scalarsOf(elem *types.Type) []clc.Scalar {
	if !elem.IsComplete() || elem.Size() > maxScalars {
		return nil
	}
	return clc.Scalars(elem)
}

// isNumbers reports whether a value is a list of numbers, and so no file's name.
func isNumbers(value string) bool {
	for _, word := range numberWords(value) {
		_, floatErr := parseFloat(word, 64)
		_, intErr := strconv.ParseUint(strings.TrimPrefix(word, "-"), 0, 64)
		if errors.Is(floatErr, strconv.ErrSyntax) && errors.Is(intErr, strconv.ErrSyntax) {
			return false
		}
	}
	return true
}

// numberWords splits a list. A comma may end it, which tells one number from a count.
func numberWords(value string) []string {
	words := strings.Split(strings.TrimSuffix(value, ","), ",")
	for i := range words {
		words[i] = strings.TrimSpace(words[i])
	}
	return words
}

// parseElements returns the bytes of as many elements as a list of numbers fills.
func parseElements(elem *types.Type, value string) ([]byte, error) {
	words, scalars := numberWords(value), scalarsOf(elem)
	if len(scalars) == 0 {
		return nil, fmt.Errorf("%s takes a file of bytes", elem.Unqualified())
	}
	if len(words)%len(scalars) != 0 {
		return nil, fmt.Errorf("%s has %s, and %s has %d", elem.Unqualified(), text.Count(len(scalars), "number"), text.Quote(value), len(words))
	}
	data := make([]byte, int64(len(words)/len(scalars))*elem.Size())
	for i, word := range words {
		s := scalars[i%len(scalars)]
		bits, err := parseNumber(s.Kind, word)
		if err != nil {
			return nil, err
		}
		s.Store(data[int64(i/len(scalars))*elem.Size():], bits)
	}
	return data, nil
}

// parseFloat also takes C's suffix f.
func parseFloat(word string, size int) (float64, error) {
	x, err := strconv.ParseFloat(word, size)
	if errors.Is(err, strconv.ErrSyntax) {
		return strconv.ParseFloat(strings.TrimSuffix(word, "f"), size)
	}
	return x, err
}

// parseNumber returns the bits of a number. An integer is decimal even after a 0, or hexadecimal after 0x.
func parseNumber(k types.Kind, word string) (bits uint64, err error) {
	base := 10
	if strings.Contains(strings.ToLower(word), "0x") {
		base = 0
	}
	switch {
	case k.IsFloat():
		var x float64
		// A half is rounded once, from a double.
		x, err = parseFloat(word, map[bool]int{true: 32, false: 64}[k == types.Float])
		bits = constant.FloatBits(k, x)
		if err == nil && num.Finite(x) && !num.Finite(constant.Float(k, bits)) {
			err = strconv.ErrRange
		}
	case k.IsSigned() || strings.HasPrefix(word, "-"):
		var n int64
		n, err = strconv.ParseInt(word, base, int(k.Bits()))
		bits = uint64(n)
		if n < 0 && !k.IsSigned() {
			err = strconv.ErrRange
		}
	default:
		bits, err = strconv.ParseUint(strings.TrimPrefix(word, "+"), base, int(k.Bits()))
	}
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is outside the range of %v", text.Quote(word), k)
	case err != nil:
		return 0, fmt.Errorf("%s is no %v", text.Quote(word), k)
	}
	return bits, nil
}

// load returns the number of kind k at the start of data, extended by its sign.
func load(k types.Kind, data []byte) uint64 {
	var word [8]byte
	copy(word[:k.Size()], data)
	bits := binary.LittleEndian.Uint64(word[:])
	if unused := 64 - k.Bits(); k.IsSigned() {
		return uint64(int64(bits) << unused >> unused)
	}
	return bits
}

// formatNumber writes the bits that load gives, so that parseNumber reads them back.
func formatNumber(k types.Kind, bits uint64) string {
	switch {
	case k.IsFloat():
		return strconv.FormatFloat(constant.Float(k, bits), 'g', -1, max(int(k.Bits()), 32))
	case k.IsSigned():
		return strconv.FormatInt(int64(bits), 10)
	}
	return strconv.FormatUint(bits, 10)
}

// FormatElement writes the numbers of the element at the start of data, with commas between them.
func FormatElement(elem *types.Type, data []byte) string {
	var words []string
	for _, s := range scalarsOf(elem) {
		words = append(words, formatNumber(s.Kind, load(s.Kind, data[s.Offset:])))
	}
	return strings.Join(words, ",")
}
