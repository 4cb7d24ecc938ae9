package device

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/sanitize"
)

// This file is the sanitizer's part in host commands.

// report returns a command's finding as an error, or nil if the sanitizer does not report its rule.
func (d *Device) report(f Finding) error {
	if !d.finds(f.Rule) {
		return nil
	}
	at := d.caller()
	f.File, f.Line, f.Count = at.file, at.line, max(f.Count, 1)
	return d.deliver([]Finding{f})
}

// deliver returns findings as an error, unless there are none or [WithFindings] takes them.
func (d *Device) deliver(findings []Finding) error {
	if d.found == nil && len(findings) > 0 {
		return &Report{findings}
	}
	for _, f := range findings {
		d.found(f)
	}
	return nil
}

// refuse is report for a command that cannot be carried out, with or without the sanitizer.
func (d *Device) refuse(code Code, f Finding) error {
	f.code = code
	if err := d.report(f); err != nil {
		return err
	}
	return clerr.Errorf(code, "%s: %s", f.Call, f.Detail)
}

// admit checks the state of an object that a command is about to use.
func (d *Device) admit(call string, p operand) error {
	if !d.sanitize {
		return nil
	}
	if why := p.mappedAgainst(p.how); why != "" && d.finds(RuleMapped) {
		return d.report(Finding{Rule: RuleMapped, Call: call, Object: p.memory, Detail: why})
	}
	return p.checkCurrent(call)
}

func (p operand) checkCurrent(call string) error {
	if why := p.outdated(); why != "" {
		return p.device.report(Finding{Rule: RuleHostOverlap, Call: call, Object: p.memory, Detail: why})
	}
	return nil
}

// mappedAgainst describes a mapping that forbids a use of the object, or returns "".
func (o *object) mappedAgainst(how direction) string {
	m := o.store.mappings.forbidding(o, how)
	if m == nil {
		return ""
	}
	subject := "it"
	if m.object != o {
		subject = "it shares storage with " + m.label() + ", which"
	}
	return fmt.Sprintf("%s is still mapped for %v from %v", subject, m.flags, m.created)
}

// outdated says why a GPU's copy of an object on host memory would be stale, or returns "".
func (o *object) outdated() string {
	if other := o.store.outdatedBy.Load(); other != nil {
		return "its host memory overlaps that of " + *other + ", which a command has written since"
	}
	return ""
}

// sharesStorage reports whether two objects have a byte in common.
func (o *object) sharesStorage(other *object) bool {
	return o.store == other.store && o.origin < other.origin+other.size && other.origin < o.origin+o.size
}

// sharesHost reports whether two objects were created apart, on host memory that overlaps.
func (o *object) sharesHost(other *object) bool {
	a, b := o.store, other.store
	return a != b && a.onHost && b.onHost && a.hostExtent(a.data).overlaps(b.hostExtent(b.data))
}

// admitPair checks the two sides of a copy for being the same memory under two names.
func (d *Device) admitPair(call string, to, from operand) error {
	f := Finding{Call: call, Object: to.memory}
	switch {
	case !d.sanitize:
		return nil
	case to.sharesHost(from.object):
		f.Rule, f.Detail = RuleHostOverlap, "its host memory overlaps that of the source, "+from.label()
	case to.object != from.object && to.sharesStorage(from.object):
		f.Rule, f.Detail = RuleAlias, "it shares storage with the source, "+from.label()
	default:
		return nil
	}
	return d.report(f)
}

func (d *Device) checkAlignment(call string, m Memory, codec *formats.Codec, data []byte) error {
	alignment := hostAlignment(codec)
	if off := misalignment(data, alignment); off != 0 {
		return d.report(Finding{
			Rule: RuleHostPointer, Call: call, Object: m,
			Detail: fmt.Sprintf("the host memory starts %d bytes past a multiple of %d, which %v needs", off, alignment, codec.Format()),
		})
	}
	return nil
}

// checkWritten finds texels that the host is about to read, and that nothing wrote. A buffer is
// let be, since the padding of an image over it never is written.
func (p operand) checkWritten(call string) error {
	if p.how == writing || p.pixels == nil {
		return nil
	}
	runs := p.partsIn(&p.store.blanks)
	if runs == nil {
		return nil
	}
	group, groupBytes := p.pixels.Layout().Codec().Group()
	f := Finding{Rule: RuleNeverWritten, Call: call, Object: p.memory}
	counted := -1 // the last group counted, numbered through all rows
	for _, run := range runs {
		first, last := (run.row*p.rowBytes+run.lo)/groupBytes, (run.row*p.rowBytes+run.hi-1)/groupBytes
		f.Count += int64(last-max(first-1, counted)) * int64(group)
		counted = last
	}
	origin, first := p.region.Origin, runs[0]
	at := Pos{origin.X + first.lo/groupBytes*group, origin.Y + first.row%p.rows, origin.Z + first.row/p.rows}
	f.Coords = sanitize.IntCoords(at.array(), p.pixels.Descriptor().Type)
	f.Detail = fmt.Sprintf("nothing has written this texel of level %d", p.region.Level)
	return p.device.report(f)
}

// wrote notes that a command has written the operand.
func (p operand) wrote() {
	p.removeFrom(&p.store.blanks)
	p.outdateOthers()
}

func (o *object) outdateOthers() {
	if o.store.onHost && o.device.finds(RuleHostOverlap) {
		o.device.hosted.outdate(o)
	}
}
