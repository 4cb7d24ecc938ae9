package device

import (
	"fmt"
	"sync/atomic"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/sampler"
)

// Inexact is a line of OpenCL C at which a launch left the class where its profile is known to
// give a real GPU's very bits. It is no mistake: the results are still ones that OpenCL allows.
type Inexact struct {
	Kernel, File string
	Line         int
	// Why is a clause, such as "pow is code of NVIDIA's library, which is not modelled".
	Why string
}

func (i Inexact) String() string {
	return fmt.Sprintf("%s:%d: kernel %s may not give the GPU's very bits: %s", i.File, i.Line, i.Kernel, i.Why)
}

// WithInexact tells note of each such line that a launch of OpenCL C reaches, when the launch ends.
// A launch with no such line and no finding has the GPU's bytes, with the rare exceptions that
// docs/reference/h100-kernels.md counts. Only [H100] and profiles with its Reads and Writes stand
// for a real GPU, and under any other note is never called.
func WithInexact(note func(Inexact)) Option { return Option{func(d *Device) { d.inexact = note }} }

func (p *Profile) isH100() bool { return p.Reads == sampler.H100() && p.Writes == formats.H100() }

// noteInexact reports the doubts that a launch raised. chosen says that the device chose the size of its work-groups.
func (d *Device) noteInexact(k *executable, raised []atomic.Bool, args []argument, chosen bool) {
	if d.inexact == nil || !d.profile.isH100() {
		return
	}
	note := func(at *ir.Site, why string) { d.inexact(Inexact{k.name, at.File, at.Line, why}) }
	for i, arg := range args {
		img, isImage := arg.memory.(*Image)
		if isImage && !d.profile.Writes.KnownExact(img.Descriptor().Format) {
			note(k.params[i].Site, fmt.Sprintf("the GPU does not have the format of %s", k.params[i].Name))
		}
	}
	for i, doubt := range k.doubts {
		if raised[i].Load() && (chosen || !doubt.OfGroups) {
			note(doubt.Site, doubt.Why)
		}
	}
}
