package scan

import (
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

func tokensOf(text string) ([]token.Token, *source.Log) {
	log := source.NewLog(new(source.Set))
	s := New(log.Set.AddFile("k.cl", text, source.NoPos), log)
	var tokens []token.Token
	for t := s.Next(); t.Kind != token.EOF; t = s.Next() {
		tokens = append(tokens, t)
	}
	return tokens, log
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"a+++++b":                   "a|++|++|+|b",
		"x<<=y>>=z->w...":           "x|<<=|y|>>=|z|->|w|...",
		"a..b":                      "a|.|.|b",
		"1.e+5f 0xE+1 1..2 .5 1_a":  "1.e+5f|0xE+1|1..2|.5|1_a",
		"v.s01.x":                   "v|.|s01|.|x",
		`"a\"b" 'c' '\''`:           `"a\"b"|'c'|'\''`,
		`"/* no */" /* "no" */ x`:   `"/* no */"|x`,
		"a/**/b//c\nd":              "a|b|d",
		"a // c \\\nstill\nb":       "a|b",
		"fl\\\noat +\\\r\n= 1\\\n2": "float|+=|12",
		"/\\\n* c *\\\n/ x":         "x",
		"\uFEFFa /* \xe9 */ b":      "a|b",
		"a\rb\r\nc\fd\ve":           "a|b|c|d|e",
		"größe $x":                  "größe|$x",
		"a @ b":                     "a|@|b",
	} {
		tokens, log := tokensOf(text)
		var got []string
		for _, t := range tokens {
			got = append(got, t.Text)
		}
		if !slices.Equal(got, strings.Split(want, "|")) || log.Failed() {
			t.Errorf("%q gives %q, want %s\n%v", text, got, want, log)
		}
	}
}

func TestPositionsCountEveryKindOfLineEnd(t *testing.T) {
	tokens, log := tokensOf("a\n b\r\n  c\r\td /*\n*/ e \\\nf")
	var got []string
	for _, t := range tokens {
		got = append(got, log.Set.Position(t.Pos).String())
	}
	want := []string{"k.cl:1:1", "k.cl:2:2", "k.cl:3:3", "k.cl:4:2", "k.cl:5:4", "k.cl:6:1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]Constant{
		"10":                   {Value: 10, Decimal: true},
		"010":                  {Value: 8},
		"0":                    {},
		"0XfFu":                {Value: 255, Unsigned: true},
		"0b101":                {Value: 5},
		"7LU":                  {Value: 7, Decimal: true, Unsigned: true, Longs: 1},
		"18446744073709551615": {Value: 1<<64 - 1, Decimal: true},
		"09.5":                 {IsFloat: true, Text: "09.5"},
		"1e-3F":                {IsFloat: true, Text: "1e-3", Suffix: 'f'},
		".5h":                  {IsFloat: true, Text: ".5", Suffix: 'h'},
		"0x1.fp+2f":            {IsFloat: true, Text: "0x1.fp+2", Suffix: 'f'},
	} {
		tokens, log := tokensOf(text)
		if got := Number(tokens[0], log); got != want || log.Failed() {
			t.Errorf("%s is %+v, want %+v\n%v", text, got, want, log)
		}
	}
}

func TestEscapes(t *testing.T) {
	tokens, log := tokensOf(`"\a\n\\\"\0\1234\x41g\u00e9" '\377' 'ab'`)
	if got, want := String(tokens[0], log), "\a\n\\\"\x00S4Agé"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if signed, two := Char(tokens[1], log), Char(tokens[2], log); signed != -1 || two != 0x6162 {
		t.Errorf("got %d and %#x, want -1 and 0x6162", signed, two)
	}
}

// readConstants reads the value of each token that has one.
func readConstants(tokens []token.Token, log *source.Log) {
	for _, t := range tokens {
		switch t.Kind {
		case token.Number:
			Number(t, log)
		case token.CharLit:
			Char(t, log)
		case token.StringLit:
			String(t, log)
		}
	}
}

func TestFaultyTokensAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"08":                   "invalid digit '8' in octal constant",
		"1f":                   "invalid suffix 'f' on integer constant",
		"1uu":                  "invalid suffix 'uu'",
		"1.0ff":                "invalid suffix 'ff' on floating constant",
		"1e+":                  "exponent has no digits",
		"0x1.8":                "requires an exponent",
		"18446744073709551616": "too large",
		"''":                   "empty character constant",
		`"\x100"`:              "out of range",
		`L"wide"`:              "no wide characters",
		"/* open":              "unterminated /* comment",
	} {
		tokens, log := tokensOf(text)
		readConstants(tokens, log)
		if !log.Failed() || !strings.Contains(log.String(), want) {
			t.Errorf("%s gives %q, want %q", text, log, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("x += 0x1.8p3f /* c */ '\\n' \"s\\x41\\u00e9\" \\\n 017ul // d\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		tokens, log := tokensOf(text)
		readConstants(tokens, log)
		for i, token := range tokens {
			if token.Text == "" || i > 0 && token.Pos <= tokens[i-1].Pos {
				t.Fatalf("token %d, %+v, is empty or out of order", i, token)
			}
		}
		_ = log.String()
	})
}
