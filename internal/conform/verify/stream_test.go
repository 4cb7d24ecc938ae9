package verify

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
)

var byDefault = Criteria{Tolerance: judge.Default()}

// zeros is a right read of an image of so many bytes.
func zeros(id, size int) *cases.Case {
	d := image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}, Width: size / 4}
	return &cases.Case{
		ID: fmt.Sprint(id), Op: cases.OpRead, Image: cases.Image{Descriptor: d, Data: make([]byte, size)},
		IntCoords: make([][3]int, 1+id%7*100), Outcome: cases.Outcome{Results: make([]formats.Color, 1+id%7*100)},
	}
}

func sourceOf(n int, next func(i int) (*cases.Case, error)) Source {
	return Source{
		Locate: func(c *cases.Case, err error) error { return fmt.Errorf("at %s: %w", c.ID, err) },
		All: func(yield func(*cases.Case, error) bool) {
			for i := range n {
				if !yield(next(i)) {
					return
				}
			}
		},
	}
}

func TestCasesComeInOrderUpToTheFirstError(t *testing.T) {
	source := sourceOf(300, func(i int) (*cases.Case, error) {
		c := zeros(i, 4)
		if i >= 200 {
			c.Results = nil
		}
		return c, nil
	})
	n := 0
	err := byDefault.Stream(t.Context(), source, func(j Judged) error {
		if j.Entry.ID != fmt.Sprint(n) || j.Entry.Verdict != judge.Exact {
			t.Errorf("case %d is %+v", n, j.Entry)
		}
		n++
		return nil
	})
	if n != 200 || !errors.Is(err, judge.ErrNoOutcome) || err.Error()[:7] != "at 200:" {
		t.Errorf("%d cases, and then %v", n, err)
	}
}

func TestALargeCaseIsHeldAlone(t *testing.T) {
	var held atomic.Int32
	source := sourceOf(5, func(i int) (*cases.Case, error) {
		if held.Add(1) > 1 {
			t.Errorf("case %d is read while another is held", i)
		}
		return zeros(i, heavy), nil
	})
	if err := byDefault.Stream(t.Context(), source, func(Judged) error { held.Add(-1); return nil }); err != nil {
		t.Fatal(err)
	}
}

func TestAnInterruptKeepsWhatWasReadAndDoesNotWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := sourceOf(10, func(i int) (*cases.Case, error) {
		if i == 3 {
			cancel()
			<-t.Context().Done() // A pipe that stays open.
		}
		return zeros(i, 4), nil
	})
	n := 0
	if err := byDefault.Stream(ctx, source, func(Judged) error { n++; return nil }); n != 3 || !errors.Is(err, ErrInterrupted) {
		t.Errorf("%d cases, and then %v", n, err)
	}
}
