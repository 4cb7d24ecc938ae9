package device

import (
	"fmt"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/sanitize"
)

// This file describes the device's objects to the sanitizer of kernels, and takes its findings.

// watched holds the objects of one run.
type watched map[*object]*sanitize.Object

// of returns the object in the state that it has at the first call.
func (w watched) of(o *object) *sanitize.Object {
	if w[o] == nil {
		w[o] = o.watch()
	}
	return w[o]
}

func (o *object) watch() *sanitize.Object {
	d := o.device
	w := &sanitize.Object{Space: ir.Global, Size: o.size, Data: o.data(), Pixels: o.pixels, Blanks: &o.store.blanks, Origin: o.origin}
	if !d.sanitize {
		return w
	}
	access, enforced := o.flags.access(), d.finds(RuleAccess)
	w.Readable = access != WriteOnly || !enforced
	w.Writable = access != ReadOnly || !enforced
	w.ReadFaults, w.WriteFaults = o.faults(reading), o.faults(writing)
	w.Label, w.Wrote = o.label, o.outdateOthers
	if o.store.onHost {
		w.HostAddress = o.store.hostExtent(w.Data).lo
	}
	if o.pixels != nil && d.lists(o.pixels.Descriptor(), forWriting) && !d.lists(o.pixels.Descriptor(), KernelReadAndWrite) {
		w.Unlisted = o.unlisted("both read and write")
	}
	return w
}

// faults returns the rules that a kernel breaks by any read, or by any write.
func (o *object) faults(how direction) []sanitize.Fault {
	faults := []sanitize.Fault{
		{Rule: sanitize.Mapped, Detail: o.mappedAgainst(how)},
		{Rule: sanitize.HostOverlap, Detail: o.outdated()},
		o.accessFault(how),
	}
	return slices.DeleteFunc(faults, func(f sanitize.Fault) bool { return f.Detail == "" })
}

// accessFault has no detail if the flags and the profile allow the access.
func (o *object) accessFault(how direction) sanitize.Fault {
	verb, forbidding, lists := "read", WriteOnly, forReading
	if how == writing {
		verb, forbidding, lists = "write", ReadOnly, forWriting
	}
	f := sanitize.Fault{Rule: sanitize.Unsupported}
	switch {
	case o.flags.access() == forbidding:
		f.Rule = sanitize.Forbidden
		f.Detail = fmt.Sprintf("no kernel may %s an object that is %v", verb, o.flags&(kernelAccess|Immutable))
	case o.pixels == nil:
	case !o.device.lists(o.pixels.Descriptor(), lists):
		f.Detail = o.unlisted(verb)
	case isDepth(o.pixels.Format()) && o.pixels.Descriptor().Type.Axes() != 2:
		f.Detail = fmt.Sprintf("OpenCL C has no %s depth images", o.pixels.Descriptor().Type.Short())
	}
	return f
}

func (o *object) unlisted(verb string) string {
	desc := o.pixels.Descriptor()
	return fmt.Sprintf("profile %q does not list %v for a kernel to %s in a %s image", o.device.profile.Name, desc.Format, verb, desc.Type.Short())
}

// findsInKernel is [Device.finds] for package sanitize.
func (d *Device) findsInKernel(rule sanitize.Rule) bool { return d.finds(Rule(rule)) }

// reportRun is [Device.report] for what a run has found. A Go kernel has no name.
func (d *Device) reportRun(kernel string, found []sanitize.Finding) error {
	findings := make([]Finding, len(found))
	for i, f := range found {
		to := &findings[i]
		*to = Finding{
			Rule: Rule(f.Rule), Call: f.Call, File: f.Place.File, Line: f.Place.Line, Column: f.Place.Column, Callers: f.Place.Callers,
			Kernel: kernel, Item: &Pos{f.Item[0], f.Item[1], f.Item[2]}, Coords: f.Coords, Detail: f.Detail, Count: f.Count,
		}
		if f.On != nil {
			to.Name = f.On.Name
			to.Object, _ = f.On.Handle.(Memory)
		}
		if to.Rule == RuleReleased {
			to.code = ErrInvalidMemObject
		}
	}
	return d.deliver(findings)
}
