package jsonread

import (
	"bytes"
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// String reads a string.
func (v Value) String() string { return strings.ToValidUTF8(string(v.unquoted()), "\uFFFD") }

// Name reads a string, or the digits of a number, for a parser of enumerations.
func (v Value) Name() string {
	if v.Present() && v.isNumber() {
		return string(v.Raw())
	}
	return v.String()
}

// Enum reads a name or number with the given parser.
func Enum[T any](v Value, parse func(string) (T, error)) (value T) {
	if v.Present() {
		var err error
		value, err = parse(v.Name())
		v.Check(err)
	}
	return value
}

// Bool reads true or false, or C's 1 or 0.
func (v Value) Bool() bool {
	switch string(v.Raw()) {
	case "true", "1":
		return true
	case "false", "0", "null", "":
	default:
		v.mismatch("true or false")
	}
	return false
}

// Int reads a whole number that fits an int.
func (v Value) Int() int { return int(v.IntIn(math.MinInt, math.MaxInt)) }

// IntIn reads a whole number in [lo, hi]. It may be written as 3.0.
func (v Value) IntIn(lo, hi int64) int64 {
	if !v.Present() {
		return 0
	}
	if !v.isNumber() {
		v.mismatch("a whole number")
		return 0
	}
	n, err := strconv.ParseInt(string(v.Raw()), 10, 64)
	inRange := true
	if err != nil {
		f, _ := strconv.ParseFloat(string(v.Raw()), 64)
		if f != math.Trunc(f) {
			v.mismatch("a whole number")
			return 0
		}
		inRange = math.Abs(f) <= 1<<53
		if inRange {
			n = int64(f)
		}
	}
	if !inRange || n < lo || n > hi {
		v.mismatch("a number from " + strconv.FormatInt(lo, 10) + " to " + strconv.FormatInt(hi, 10))
		return 0
	}
	return n
}

// Float32 reads a number, rounded once, or a name of NaN or an infinity.
func (v Value) Float32() float32 {
	if !v.Present() {
		return 0
	}
	if v.isNumber() {
		f, err := strconv.ParseFloat(string(v.Raw()), 32)
		if err != nil {
			v.mismatch(`a number that fits a float32, or "Inf"`)
		}
		return float32(f)
	}
	switch strings.ToLower(string(v.Raw())) {
	case `"nan"`, `"-nan"`:
		return math.Float32frombits(num.QuietNaN)
	case `"inf"`, `"+inf"`, `"infinity"`, `"+infinity"`:
		return float32(math.Inf(1))
	case `"-inf"`, `"-infinity"`:
		return float32(math.Inf(-1))
	}
	v.mismatch(`a number, "NaN", "Inf" or "-Inf"`)
	return 0
}

// Float64 reads a finite number.
func (v Value) Float64() float64 {
	if !v.Present() {
		return 0
	}
	f, err := strconv.ParseFloat(string(v.Raw()), 64)
	if err != nil {
		v.mismatch("a number")
		return 0
	}
	return f
}

// Base64 reads bytes, with or without padding and line breaks. Only an absent value gives nil.
func (v Value) Base64() []byte {
	if !v.Present() {
		return nil
	}
	encoded := bytes.TrimRight(v.unquoted(), "=\r\n")
	data := make([]byte, base64.RawStdEncoding.DecodedLen(len(encoded)))
	n, err := base64.RawStdEncoding.Decode(data, encoded)
	if err != nil {
		v.Failf("%v of %s", err, text.Count(len(encoded), "character"))
	}
	return data[:n]
}

func (v Value) isNumber() bool {
	first := v.doc.text[v.start]
	return first == '-' || '0' <= first && first <= '9'
}
