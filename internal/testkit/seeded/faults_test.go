package seeded

import (
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/sampler"
)

// A fault is a device that is wrong in one way, on the cases that its filter picks.
type fault struct {
	name  string
	cause diagnose.Cause
	on    filter
	cases.Runner
}

type faults []fault

func (l *faults) add(cause, name string, on filter, t toy) {
	*l = append(*l, fault{name, diagnose.Cause(cause), on, &t})
}

func allFaults() faults {
	var l faults
	for _, family := range []func(){
		l.channels, l.borders, l.positions, l.addressing, l.filters, l.layers, l.cubes, l.conversions, l.writes, l.pitches, l.commands,
	} {
		family()
	}
	slices.SortFunc(l, func(a, b fault) int { return strings.Compare(string(a.cause)+a.name, string(b.cause)+b.name) })
	return l
}

type filter func(*cases.Case) bool

func (f filter) and(g filter) filter { return func(c *cases.Case) bool { return f(c) && g(c) } }

func not(f filter) filter { return func(c *cases.Case) bool { return !f(c) } }

func ops(list ...cases.Op) filter {
	return func(c *cases.Case) bool { return slices.Contains(list, c.Op) }
}

func (f filter) of(orders ...formats.Order) filter {
	return f.and(func(c *cases.Case) bool { return slices.Contains(orders, c.Image.Format.Order) })
}

func (f filter) mode(m sampler.Addressing) filter {
	return f.and(func(c *cases.Case) bool { return c.Sampler != nil && c.Sampler.WithDefaults().Addressing == m })
}

func integer(c *cases.Case) bool { return c.Image.Format.Class() != formats.ClassFloat }

var (
	reads, writes = ops(cases.OpRead), ops(cases.OpWrite)
	moves         = not(ops(cases.OpRead, cases.OpWrite, cases.OpCreate, cases.OpQuery, cases.OpFormats))
	sampled       = reads.and(func(c *cases.Case) bool { return c.Coords != nil })
	linear        = sampled.and(func(c *cases.Case) bool { return c.Sampler.Filter == sampler.Linear })
	normalized    = sampled.and(func(c *cases.Case) bool { return c.Sampler.Normalized })
	cube          = sampled.and(func(c *cases.Case) bool { return c.Image.Type.IsCube() })
	mipmapped     = sampled.and(func(c *cases.Case) bool { return c.LODs != nil })
)
