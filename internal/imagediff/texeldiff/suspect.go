package texeldiff

import (
	"cmp"
	"fmt"
	"slices"
)

// A Suspect is a common cause that would explain the difference. It never changes the verdict.
type Suspect struct {
	// Name is one of those that the docs list.
	Name string
	Text string
	// Benign is set if the cause is probably no bug.
	Benign bool
	// AdmittedBy, unless it is the zero value, is a small tolerance under which the images match.
	AdmittedBy Tolerance

	// left is the share of the difference that remains once the fault is undone, as a ratio of root mean squares.
	left float64
}

// Say returns the suspect's text, and the tolerance that admits it as spell writes that.
func (s Suspect) Say(spell func(Tolerance) string) string {
	switch {
	case s.AdmittedBy == Tolerance{}:
		return s.Text
	case s.Benign:
		return fmt.Sprintf("%s. Probably no bug: %s admits it", s.Text, spell(s.AdmittedBy))
	}
	return fmt.Sprintf("%s. If that does not matter, %s admits it", s.Text, spell(s.AdmittedBy))
}

const (
	// A suspect may leave mostLeft of the difference. With exactLeft, it leaves nothing but rounding.
	mostLeft  = 0.15
	exactLeft = 0.02
	// fewestToFit differing texels are needed before a model with free parameters means anything.
	fewestToFit = 12
)

func (s Suspect) isExact() bool { return s.left <= exactLeft }

func (c *Comparison) findSuspects() {
	d := newDiagnosis(c)
	// Nothing else means anything in such garbage.
	if cast := d.bitCast(); cast != nil {
		c.Suspects = cast
		return
	}
	imprecise := firstOf(d.lostPrecision, d.rounding)
	faults := d.faults(imprecise != nil)
	if imprecise == nil && faults == nil {
		imprecise = d.filterWeights()
	}
	edges := firstOf(d.unwritten, d.border)
	for i := range imprecise {
		imprecise[i].Benign = imprecise[i].Benign && faults == nil && edges == nil
		// A judge has admitted all that it can.
		if c.Judged {
			imprecise[i].Benign = false
			imprecise[i].AdmittedBy = Tolerance{}
		}
	}
	c.Suspects = slices.Concat(imprecise, faults, edges)
}

// faults returns the suspects that can be undone: all that do so exactly, or else those that come closest.
func (d *diagnosis) faults(onlyExact bool) []Suspect {
	var found []Suspect
	for _, try := range []func() []Suspect{d.channelOrder, d.flips, d.shift, d.pitch, d.srgb, d.premultiplied, d.byteOrder, d.scale} {
		found = append(found, try()...)
	}
	if slices.ContainsFunc(found, func(s Suspect) bool { return s.Name == "srgb" }) {
		// Over a narrow range the curve is nearly a line.
		found = slices.DeleteFunc(found, func(s Suspect) bool { return s.Name == "scale" && s.left > exactLeft/10 })
	}
	slices.SortStableFunc(found, func(a, b Suspect) int { return cmp.Compare(max(a.left, exactLeft), max(b.left, exactLeft)) })
	var kept []Suspect
	for _, s := range found {
		isClosest := !onlyExact && !found[0].isExact() && s.left <= 2*found[0].left
		if s.isExact() || isClosest {
			kept = append(kept, s)
		}
	}
	return kept
}

func firstOf(tries ...func() []Suspect) []Suspect {
	for _, try := range tries {
		if found := try(); found != nil {
			return found
		}
	}
	return nil
}

// suspect returns a list of one suspect, or of none if it leaves too much.
func suspect(name string, left float64, format string, args ...any) []Suspect {
	if left <= mostLeft {
		return []Suspect{{Name: name, Text: fmt.Sprintf(format, args...), left: left}}
	}
	return nil
}

// best keeps the first of the suspects that leave least.
func best(suspects []Suspect) []Suspect {
	if len(suspects) == 0 {
		return nil
	}
	return []Suspect{slices.MinFunc(suspects, func(a, b Suspect) int { return cmp.Compare(a.left, b.left) })}
}
