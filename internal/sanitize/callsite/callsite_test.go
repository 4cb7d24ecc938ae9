package callsite

import (
	"runtime"
	"slices"
	"testing"
)

type probe struct{ Cache }

//go:noinline
func (p *probe) called() uintptr { return p.PC(1) }

func (p *probe) inlined() uintptr { return p.PC(1) }

func thisLine() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

var throughWrapper func() uintptr

func TestTheLineIsRightHoweverTheCallIsMade(t *testing.T) {
	p := new(probe)
	throughWrapper = p.called
	check := func(pc uintptr, want int) {
		t.Helper()
		if file, line := Line(pc); line != want {
			t.Errorf("got %s:%d, want line %d", file, line, want)
		}
	}
	// Only the first round fills the cache.
	for range 3 {
		check(p.called(), thisLine())
		check(p.inlined(), thisLine())
		check(throughWrapper(), thisLine())
		check(throughWrapper(), thisLine())
	}
}

func TestAPlainCallTakesTheFastPath(t *testing.T) {
	if returnAddress(0) == 0 {
		t.Skip("this build has no frame pointers")
	}
	p := new(probe)
	if pc := p.called(); !slices.Contains(p.trusted[:], pc) {
		t.Errorf("%#x is not among the trusted addresses", pc)
	}
	if pc := returnAddress(1000); pc != 0 {
		t.Errorf("past the top of the stack: got %#x, want 0", pc)
	}
}
