package texeldiff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// roundUp returns the least number of one significant digit that is not below x.
func roundUp(x float64) float64 {
	nearest, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 0, 64), 64) // Too large a number becomes infinite.
	if nearest >= x {
		return nearest
	}
	digit, exponent, _ := strings.Cut(strconv.FormatFloat(nearest, 'e', 0, 64), "e")
	above, _ := strconv.ParseFloat(fmt.Sprintf("%de%s", digit[0]-'0'+1, exponent), 64)
	return above
}

func (d *diagnosis) largestError() float64 {
	return slices.MaxFunc(d.Channels, func(a, b Channel) int { return cmp.Compare(a.MaxAbs, b.MaxAbs) }).MaxAbs
}

// direction says which image is the higher, if that is nearly always the same one.
func (d *diagnosis) direction() string {
	var bias, size float64
	for _, ch := range d.Channels {
		bias += ch.Bias
		size += ch.MeanAbs
	}
	switch {
	case bias <= -0.99*size:
		return ", and got is always the lower, as truncation makes it"
	case bias >= 0.99*size:
		return ", and got is always the higher"
	}
	return ""
}

// rounding holds if no value is off by more than a conversion or a few float operations would make it.
func (d *diagnosis) rounding() []Suspect {
	const fewULPs, cancellation, fewestCodes = 16, 0x1p-20, 16
	if d.NonFinite > 0 || d.largestError() == 0 {
		return nil
	}
	direction := d.direction()
	s := Suspect{Name: "rounding", Benign: direction == "" || d.Differing < fewestToFit}
	bound := ""
	for _, ch := range d.Channels {
		i := strings.Index(componentNames, ch.Name)
		hasFewULPs := ch.MaxULPs <= 2 || ch.MaxULPs <= fewULPs && ch.MaxAbs <= d.span*0x1p-18
		switch {
		case ch.MaxAbs == 0:
		case ch.HasCodes && ch.MaxCodes <= 1:
			bound = "1 code"
			s.AdmittedBy.Codes = 1
			// In a mask or a map of labels, one code is all the difference.
			s.Benign = s.Benign && d.rules[i].code(d.spans[i]) >= fewestCodes
		case ch.HasULPs && hasFewULPs:
			bound = cmp.Or(bound, "a few ulps")
			s.AdmittedBy.ULPs = max(s.AdmittedBy.ULPs, int64(math.Ceil(ch.MaxULPs)), 1)
		case ch.HasULPs && ch.MaxAbs <= d.span*cancellation:
			bound = "a few ulps of the image's largest value"
			s.AdmittedBy.Abs = max(s.AdmittedBy.Abs, roundUp(ch.MaxAbs))
			// A constant alpha says nothing of the size of the colors.
			s.Benign = s.Benign && ch.MaxAbs <= d.spans[i]*0x1p-12
		default:
			return nil
		}
	}
	s.Text = "no value is off by more than " + bound + direction
	return []Suspect{s}
}

// A narrowType is one that float values may have passed through on their way.
type narrowType struct {
	suspect, noun string
	// code returns the code nearest to a value, and reports whether it stands for that very value.
	code func(v float64) (code uint32, exact bool)
	// tolerances are tried in order.
	tolerances []Tolerance
	benign     bool
}

var narrowTypes = []narrowType{
	{
		suspect: "half-precision", noun: "half floats", benign: true,
		code: func(v float64) (uint32, bool) {
			code := num.HalfNearest(float32(v))
			return uint32(code), float64(num.FromHalf(code)) == v
		},
		// One rounding, a truncation, and a few steps of arithmetic in half; each also with half's denormals.
		tolerances: []Tolerance{
			{Rel: 0.0005}, {Rel: 0.0005, Abs: 3e-8}, {Rel: 0.001}, {Rel: 0.001, Abs: 6e-8},
			{Rel: 0.001, Abs: 7e-5}, {Rel: 0.002, Abs: 7e-5}, {Rel: 0.004, Abs: 7e-5},
		},
	},
	{
		suspect: "8-bit-codes", noun: "8-bit codes",
		code: func(v float64) (uint32, bool) {
			code := math.RoundToEven(num.Saturate(v, 0, 1) * math.MaxUint8)
			return uint32(code), math.Abs(code/math.MaxUint8-v) <= v*0x1p-22
		},
		tolerances: []Tolerance{{Abs: 0.002}, {Abs: 0.004}},
	},
}

// lostPrecision holds if one image's values are the other's, rounded to a narrower type.
func (d *diagnosis) lostPrecision() []Suspect {
	if d.NonFinite > 0 || d.Want.Format.Class() != formats.ClassFloat {
		return nil
	}
	for _, narrow := range narrowTypes {
		for i, stored := range []*side{d.want, d.got} {
			if !isFloating(stored.codec.Channels()[0]) || !d.isNarrowed(narrow, i) {
				continue
			}
			tolerances := narrow.tolerances
			if stored.img.Format().Type == formats.HalfFloat {
				tolerances = slices.Concat([]Tolerance{{ULPs: 1}}, tolerances)
			}
			if k := slices.IndexFunc(tolerances, d.admitsSamplesAndAll); k >= 0 {
				text := fmt.Sprintf("%s's values are %s's as %s hold them%s", sideNames[i], sideNames[1-i], narrow.noun, d.direction())
				return []Suspect{{Name: narrow.suspect, Text: text, Benign: narrow.benign, AdmittedBy: tolerances[k]}}
			}
		}
	}
	return nil
}

// isNarrowed reports whether, where the failures differ, one side has only values of a narrow type and the other few.
// The values must be many, and need the type's last bit: round numbers fit every type.
func (d *diagnosis) isNarrowed(narrow narrowType, side int) bool {
	oddCodes := map[uint32]bool{}
	var values, otherExact int
	for i := range d.failures {
		colors := [2]color{d.failures[i].want, d.failures[i].got}
		for k, v := range colors[side] {
			other := colors[1-side][k]
			if same(v, other) {
				continue
			}
			code, exact := narrow.code(v)
			if !exact {
				return false
			}
			values++
			if code%2 == 1 {
				oddCodes[code] = true
			}
			if _, exact := narrow.code(other); exact {
				otherExact++
			}
		}
	}
	return len(oddCodes) >= 4 && 2*otherExact < values
}

// admitsSamplesAndAll is admits, which spares the scan if a sample fails.
func (d *diagnosis) admitsSamplesAndAll(t Tolerance) bool {
	rules := newRules(d.want, d.got, t)
	for i := range d.failures {
		if !isAdmitted(&rules, d.failures[i].want, d.failures[i].got) {
			return false
		}
	}
	return d.admits(t)
}

// bitCast holds if one image has the bits of 32-bit integers where floats belong, or the reverse.
func (d *diagnosis) bitCast() []Suspect {
	for i, stored := range []*side{d.want, d.got} {
		var found castCounts
		for k := range d.failures {
			colors := [2]color{d.failures[k].want, d.failures[k].got}
			for c, v := range colors[i] {
				if other := colors[1-i][c]; !same(v, other) && stored.components[c].Bits == 32 {
					found.add(v, other, stored.components[c].Encoding == formats.EncodingFloat)
				}
			}
		}
		own, other := sideNames[i], sideNames[1-i]
		isFloat := stored.img.Format().Type == formats.Float
		switch most := max(found.values*9/10, 3); {
		case found.exact >= most && isFloat:
			return suspect("bit-cast", 0, "%s holds %s's values as integers, whose bits are read as floats", own, other)
		case found.exact >= most:
			return suspect("bit-cast", 0, "%s holds %s's values as floats, whose bits are read as integers", own, other)
		case found.likeIntegers >= most && len(found.distinct) >= 4:
			return suspect("bit-cast", 0, "%s's values are denormals and NaNs whose bits are those of small integers: perhaps integers are read as floats", own)
		}
	}
	return nil
}

type castCounts struct {
	// Of all values, some are exact casts of the other image's, and some only likeIntegers.
	values, exact, likeIntegers int
	distinct                    map[int32]bool
}

func (c *castCounts) add(v, other float64, isFloat bool) {
	const smallestNormal, fractionBits = 0x1p-126, 23
	c.values++
	if !isFloat {
		if cast := widen(uint32(int64(v))); math.Abs(cast-other) < 1 && math.Abs(cast) >= 1 {
			c.exact++
		}
		return
	}
	bits := int32(math.Float32bits(float32(v)))
	if math.IsNaN(v) {
		bits = int32(codeOfNaN(v))
	}
	isSmall := bits != 0 && bits > -1<<(fractionBits-1) && bits < 1<<fractionBits
	if !isSmall || !(math.Abs(other) >= smallestNormal*0x1p24) {
		return
	}
	c.likeIntegers++
	if c.distinct == nil {
		c.distinct = map[int32]bool{}
	}
	c.distinct[bits] = true
	if math.Abs(float64(bits)-other) < 1 && math.Abs(other) >= 1 {
		c.exact++
	}
}
