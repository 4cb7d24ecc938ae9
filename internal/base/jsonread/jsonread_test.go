package jsonread

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestErrorsNameTheLineOfTheValue(t *testing.T) {
	s := NewStream(strings.NewReader("{}\n{\n\"a\": 1,\n\"b\": [2,\n\"x\"]}"), 100)
	var v Value
	for range 2 {
		var err error
		v, err = s.Next()
		if err != nil {
			t.Fatal(err)
		}
	}
	sum := v.Object().Need("a").Int()
	for _, item := range v.Object().Get("b").Items() {
		sum += item.Int()
	}
	if want := `line 5: b: expected a whole number, found "x"`; sum != 3 || v.Err() == nil || v.Err().Error() != want {
		t.Errorf("got %d and %v, want 3 and %s", sum, v.Err(), want)
	}
	if _, err := s.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("after the last object: %v", err)
	}
}

// Through float64, this number would round twice and land on 1.
func TestFloatsRoundOnce(t *testing.T) {
	v, err := NewStream(strings.NewReader(`{"f":1.00000005960464477539062500001}`), 100).Next()
	if got := v.Object().Get("f").Float32(); got != 1+0x1p-23 || err != nil {
		t.Errorf("got %g, %v", got, err)
	}
}

// FuzzStream holds the members that are found to those of encoding/json.
func FuzzStream(f *testing.F) {
	f.Add([]byte(`{"a":[1,{"b":"\"}"}], "c" : null,"\u0064":-1e3}`))
	f.Add([]byte(`[{"a":NaN},{"a":-Infinity}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := NewStream(bytes.NewReader(data), 1<<16)
		for {
			v, err := s.Next()
			if err != nil {
				return
			}
			var want map[string]json.RawMessage
			if err := json.Unmarshal(v.Raw(), &want); err != nil {
				t.Fatalf("%q was accepted: %v", v.Raw(), err)
			}
			o := v.Object()
			if o.Err() != nil || !utf8.Valid(v.Raw()) {
				continue
			}
			for key, raw := range want {
				if got := o.Get(key).Raw(); !bytes.Equal(got, raw) {
					t.Fatalf("%q is %q, want %q", key, got, raw)
				}
			}
		}
	})
}
