package jsonread

import (
	"errors"
	"runtime"
	"strings"
	"testing"
)

func TestALargeObjectIsGatheredWhole(t *testing.T) {
	// Each shift puts the ends of the pieces at another place in the word.
	const word = "-Infinity,"
	for shift := range len(word) {
		text := `{"a":[` + strings.Repeat(" ", shift) + strings.Repeat(word, pieceBytes/len(word)) + `0]}`
		s := NewStream(strings.NewReader(text+"{}"), 4*pieceBytes)
		for _, want := range []string{strings.ReplaceAll(text, "-Infinity", `"-Infinity"`), "{}"} {
			if v, err := s.Next(); err != nil || string(v.Raw()) != want {
				t.Fatalf("shift %d: %d bytes for %d, %v", shift, len(v.Raw()), len(want), err)
			}
		}
	}
}

func TestARefusalTakesLittleMoreMemoryThanTheLimit(t *testing.T) {
	const limit = 32 << 20
	s := NewStream(strings.NewReader(`{"id":"big","a":"`+strings.Repeat("a", limit)), limit)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	v, err := s.Next()
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrTooLarge) || v.Peek("id") != "big" || took > limit*3/2 {
		t.Errorf("took %d bytes: %v", took, err)
	}
}
