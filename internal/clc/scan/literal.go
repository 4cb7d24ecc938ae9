package scan

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

// Constant is what a number means.
type Constant struct {
	IsFloat bool

	Value    uint64
	Decimal  bool
	Unsigned bool
	Longs    int

	Text   string // of a floating constant, without its suffix
	Suffix byte   // 0, 'f', 'h' or 'l'
}

const (
	decimalDigits = "0123456789"
	hexDigits     = decimalDigits + "abcdefABCDEF"
)

// integerSuffixes gives the number of l's in each suffix, once its u is off.
var integerSuffixes = map[string]int{"": 0, "l": 1, "L": 1, "ll": 2, "LL": 2}

// Number reads a token of kind Number. After an error the result has no meaning.
func Number(t token.Token, log *source.Log) Constant {
	base, digits, body := 10, decimalDigits, t.Text
	if len(body) > 2 && body[0] == '0' {
		switch {
		case body[1]|0x20 == 'x' && strings.IndexByte(hexDigits+".", body[2]) >= 0:
			base, digits, body = 16, hexDigits, body[2:]
		case body[1]|0x20 == 'b' && isDigit(int(body[2])):
			base, body = 2, body[2:]
		}
	}
	rest := strings.TrimLeft(body, digits)
	exponent := byte('e')
	if base == 16 {
		exponent = 'p'
	}
	if base != 2 && rest != "" && (rest[0] == '.' || rest[0]|0x20 == exponent) {
		return floating(t, rest, digits, exponent, log)
	}
	body = body[:len(body)-len(rest)]
	if base == 10 && body[0] == '0' {
		base = 8
	}
	return integer(t, body, base, rest, log)
}

func integer(t token.Token, digits string, base int, suffix string, log *source.Log) Constant {
	size := strings.Trim(suffix, "uU")
	longs, known := integerSuffixes[size]
	if !known || len(suffix)-len(size) > 1 {
		log.Errorf(t.Pos, "invalid suffix '%s' on integer constant", suffix)
		return Constant{}
	}
	if base < 10 {
		if bad := strings.TrimLeft(digits, decimalDigits[:base]); bad != "" {
			log.Errorf(t.Pos, "invalid digit '%c' in %s constant", bad[0], map[int]string{2: "binary", 8: "octal"}[base])
			return Constant{}
		}
	}
	value, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		log.Errorf(t.Pos, "integer literal is too large to be represented in any integer type")
	}
	return Constant{Value: value, Decimal: base == 10, Unsigned: size != suffix, Longs: longs}
}

// floating reads the rest of a floating constant, which starts at its point or its exponent.
func floating(t token.Token, rest, digits string, exponent byte, log *source.Log) Constant {
	if rest[0] == '.' {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	fault := ""
	switch {
	case rest != "" && rest[0]|0x20 == exponent:
		power := rest[1:]
		if strings.HasPrefix(power, "+") || strings.HasPrefix(power, "-") {
			power = power[1:]
		}
		rest = strings.TrimLeft(power, decimalDigits)
		if rest == power {
			fault = "exponent has no digits"
		} else if strings.HasPrefix(strings.ToLower(t.Text), "0x.p") {
			fault = "hexadecimal floating constant requires a significand"
		}
	case exponent == 'p':
		fault = "hexadecimal floating constant requires an exponent"
	}
	c := Constant{IsFloat: true, Text: t.Text[:len(t.Text)-len(rest)]}
	switch {
	case fault != "":
		log.Errorf(t.Pos, "%s", fault)
	case len(rest) == 1 && strings.ContainsAny(rest, "fFhHlL"):
		c.Suffix = rest[0] | 0x20
	case rest != "":
		log.Errorf(t.Pos, "invalid suffix '%s' on floating constant", rest)
	}
	return c
}

// Char reads a token of kind CharLit. A char is signed.
func Char(t token.Token, log *source.Log) int32 {
	bytes := String(t, log)
	switch {
	case bytes == "":
		log.Errorf(t.Pos, "empty character constant")
		return 0
	case len(bytes) == 1:
		return int32(int8(bytes[0]))
	case utf8.RuneCountInString(t.Text) < len(t.Text):
		log.Errorf(t.Pos, "character too large for enclosing character literal type")
	default:
		log.Warnf(t.Pos, "multi-character character constant")
	}
	var value int32
	for i := range len(bytes) {
		value = value<<8 | int32(bytes[i])
	}
	return value
}

// String returns the bytes between the quotes of a StringLit or a CharLit.
func String(t token.Token, log *source.Log) string {
	if t.Text[0] == 'L' {
		log.Errorf(t.Pos, "OpenCL C has no wide characters")
		return "?"
	}
	var out []byte
	for rest := t.Text[1 : len(t.Text)-1]; ; {
		plain, escape, found := strings.Cut(rest, `\`)
		out = append(out, plain...)
		if !found || escape == "" {
			return string(out)
		}
		out, rest = unescape(out, escape, t.Pos, log)
	}
}

// unescape appends the meaning of the escape sequence that s starts with, after its backslash.
func unescape(out []byte, s string, pos source.Pos, log *source.Log) (_ []byte, rest string) {
	const letters, meanings = `abefnrtvE\'"?`, "\a\b\x1b\f\n\r\t\v\x1b\\'\"?"
	if i := strings.IndexByte(letters, s[0]); i >= 0 {
		return append(out, meanings[i]), s[1:]
	}
	leading := func(s, digits string, most int) string { return s[:min(len(s)-len(strings.TrimLeft(s, digits)), most)] }
	switch s[0] {
	case '0', '1', '2', '3', '4', '5', '6', '7':
		digits := leading(s, decimalDigits[:8], 3)
		value, err := strconv.ParseUint(digits, 8, 8)
		if err != nil {
			log.Errorf(pos, "octal escape sequence out of range")
		}
		return append(out, byte(value)), s[len(digits):]
	case 'x':
		digits := leading(s[1:], hexDigits, len(s))
		value, err := strconv.ParseUint(digits, 16, 8)
		if digits == "" {
			log.Errorf(pos, `\x used with no following hex digits`)
		} else if err != nil {
			log.Errorf(pos, "hex escape sequence out of range")
		}
		return append(out, byte(value)), s[1+len(digits):]
	case 'u', 'U':
		r, _, tail, err := strconv.UnquoteChar(`\`+s[:min(len(s), len("U0010FFFF"))], 0)
		if err != nil {
			log.Errorf(pos, "invalid universal character name")
			return out, s[1:]
		}
		return utf8.AppendRune(out, r), s[min(len(s), len("U0010FFFF"))-len(tail):]
	}
	log.Warnf(pos, `unknown escape sequence '\%s'`, s[:1])
	return append(out, s[0]), s[1:]
}
