package device

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/sampler"
)

// choices holds what may follow a profile's name, and how each sets its field.
var choices = map[string]func(p *Profile, value string) error{
	"weight-bits": func(p *Profile, v string) (err error) {
		if v == "float" {
			v = "0"
		}
		p.Reads.WeightBits, err = strconv.Atoi(v)
		if err != nil {
			return fmt.Errorf("%s is neither a number nor float", text.Quote(v))
		}
		return nil
	},
	"weight-rounding": func(p *Profile, v string) error { return either(&p.Reads.TruncateWeights, v, "nearest", "truncate") },
	"half-rounding":   func(p *Profile, v string) error { return either(&p.Writes.HalfTowardZero, v, "nearest", "toward-zero") },
	"half-denormals":  func(p *Profile, v string) error { return either(&p.Writes.FlushHalfDenormals, v, "keep", "flush") },
	"write-denormals": func(p *Profile, v string) error { return either(&p.Writes.FlushFloatDenormals, v, "keep", "flush") },
	"read-denormals":  func(p *Profile, v string) error { return either(&p.Reads.FlushDenormals, v, "keep", "flush") },
	"cube-ties": func(p *Profile, v string) error {
		var preferX bool
		err := either(&preferX, v, sampler.PreferZ.String(), sampler.PreferX.String())
		if preferX {
			p.Reads.CubeTies = sampler.PreferX
		}
		return err
	},
}

func either(field *bool, value, off, on string) error {
	*field = value == on
	if value != on && value != off {
		return fmt.Errorf("%s is neither %s nor %s", text.Quote(value), off, on)
	}
	return nil
}

// choose returns the profile with choices made, each of them KEY=VALUE. They join its name, in
// one spelling and order, so that equal profiles have equal names.
func (p Profile) choose(words []string) (Profile, error) {
	if len(words) > 0 && (p.Reads != sampler.Arithmetic{} || p.Writes != formats.Arithmetic{}) {
		return Profile{}, fmt.Errorf("the arithmetic of %s is fixed, so it takes no choices; start from reference or minimum", p.Name)
	}
	made := map[string]string{}
	for _, word := range words {
		key, value, _ := strings.Cut(strings.ToLower(word), "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if choices[key] == nil {
			return Profile{}, fmt.Errorf("unknown choice %s in a profile; the choices are %s", text.Quote(key), text.List(slices.Sorted(maps.Keys(choices))))
		}
		if _, twice := made[key]; twice {
			return Profile{}, fmt.Errorf("the choice %s is made twice", key)
		}
		if err := choices[key](&p, value); err != nil {
			return Profile{}, fmt.Errorf("the choice %s: %w", key, err)
		}
		made[key] = value
	}
	if p.Reads.TruncateWeights && p.Reads.WeightBits == 0 {
		return Profile{}, errors.New("weight-rounding=truncate has no effect without a number of weight-bits")
	}
	for _, key := range slices.Sorted(maps.Keys(made)) {
		p.Name += "," + key + "=" + made[key]
	}
	return p, p.Validate()
}
