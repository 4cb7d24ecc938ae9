package kerneljudge

import (
	"cmp"
	"strings"

	"github.com/climage/climage/internal/kernel/bound"
)

// The doubts that are no note's. They follow the last index that a note can have.
const (
	neverWritten = 1<<24 + iota
	excused
	notFinite
)

// A phrase has NAME where a note's name goes, or the default that follows if it has none.
type phrase struct{ text, unnamed string }

func (p phrase) of(n bound.Note) string {
	return strings.ReplaceAll(p.text, "NAME", cmp.Or(n.Name, p.unnamed))
}

var freedoms = map[bound.Reason]phrase{
	bound.Contraction:    {text: "a fused multiply-add"},
	bound.Conversion:     {text: "the conversion of texels by NAME"},
	bound.Division:       {"the last bits of NAME", "a division"},
	bound.Function:       {text: "the last bits of NAME"},
	bound.FilterRounding: {text: "rounding within the sampler"},
	bound.Denormal:       {text: "a flushed denormal"},
	bound.HalfRounding:   {text: "the rounding of arithmetic on halves"},
	bound.Reassociation:  {text: "arithmetic that -cl-unsafe-math-optimizations lets a compiler rearrange"},
	bound.Native:         {text: "a fast approximation of NAME"},
	bound.FilterWeights:  {text: "8-bit filter weights"},
	bound.Store:          {text: "the rounding of the store"},
}

var doubts = map[bound.Reason]phrase{
	bound.Comparison:       {text: "a comparison could go either way"},
	bound.Rounding:         {"NAME could round either way", "a value"},
	bound.NearestTexel:     {text: "a read lies between two texels, and could take either"},
	bound.Domain:           {text: "the argument of NAME could lie where that function jumps or is undefined"},
	bound.OutOfRange:       {text: "a float may not fit the integer that it is converted to"},
	bound.Reinterpretation: {text: "the bits of an inexact float are used as an integer"},
	bound.AtomicOrder:      {text: "the result depends on the order of atomics"},
	bound.UndefinedRead:    {text: "a read may reach outside the image under CLK_ADDRESS_NONE"},
	bound.LevelOfDetail:    {text: "a read at a level of detail has no bound here"},
	bound.Unbounded:        {text: "the result of NAME has no useful bound"},
	bound.Store:            {text: "the range allowed for the stored value is too wide to show anything"},
}

func freedomOf(n bound.Note) string { return freedoms[n.Reason].of(n) }

func doubtOf(n bound.Note) string { return doubts[n.Reason].of(n) }

func placeOf(n bound.Note) Place { return Place{n.File, n.Line} }

func (s *trial) doubt(index uint32) Doubt {
	switch index {
	case neverWritten:
		return Doubt{Why: "the kernel does not write them, and the image was blank"}
	case notFinite:
		return Doubt{Why: "the reference gives a NaN or an infinity, and those have no bound"}
	case excused:
		return s.excuse
	}
	n := s.first.Notes[index]
	return Doubt{Why: doubtOf(n), Place: placeOf(n)}
}
