package launch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/sampler"
)

const samplerExample = "normalized,clamp_to_edge,linear"

// ParseSampler reads a sampler's three words, in any order: its coordinates, its addressing mode and
// its filter. mip_linear, seamless and lod=MIN:MAX may join them.
func ParseSampler(words string) (sampler.Sampler, error) {
	var s sampler.Sampler
	seen := map[string]bool{}
	for word := range strings.SplitSeq(words, ",") {
		field, err := setField(&s, strings.ToLower(strings.TrimSpace(word)))
		if err != nil {
			return s, err
		}
		if seen[field] {
			return s, fmt.Errorf("sampler %s gives its %s twice", text.Quote(words), field)
		}
		seen[field] = true
	}
	for _, field := range []string{coordinatesField, addressingField, filterField} {
		if !seen[field] {
			return s, fmt.Errorf("sampler %s lacks its %s; one looks like %s", text.Quote(words), field, samplerExample)
		}
	}
	return s, s.Validate()
}

const (
	coordinatesField = "kind of coordinates"
	addressingField  = "addressing mode"
	filterField      = "filter"
)

// setField obeys one word, and says what that is about.
func setField(s *sampler.Sampler, word string) (field string, err error) {
	addressing, addressingErr := sampler.ParseAddressing(word)
	name, forLevels := strings.CutPrefix(word, "mip_")
	filter, filterErr := sampler.ParseFilter(name)
	lods, clampsLevels := strings.CutPrefix(word, "lod=")
	switch {
	case word == "normalized" || word == "unnormalized":
		s.Normalized = word == "normalized"
		return coordinatesField, nil
	case addressingErr == nil:
		s.Addressing = addressing
		return addressingField, nil
	case filterErr == nil && forLevels:
		s.MipFilter = filter
		return "filter for levels", nil
	case filterErr == nil:
		s.Filter = filter
		return filterField, nil
	case word == "seamless":
		s.Seamless = true
		return word, nil
	case clampsLevels:
		return "range of levels", setLevels(s, lods)
	}
	return "", fmt.Errorf("%s is no word of a sampler, which takes normalized or unnormalized; "+
		"none, clamp, clamp_to_edge, repeat or mirrored_repeat; and nearest or linear", text.Quote(word))
}

func setLevels(s *sampler.Sampler, lods string) error {
	low, high, _ := strings.Cut(lods, ":")
	least, lowErr := strconv.ParseFloat(low, 32)
	most, highErr := strconv.ParseFloat(high, 32)
	if lowErr != nil || highErr != nil {
		return fmt.Errorf("%s is no range of levels, such as 0:2.5", text.Quote(lods))
	}
	s.ClampLOD = true
	s.MinLOD, s.MaxLOD = float32(least), float32(most)
	return nil
}

// FormatSampler is the inverse of [ParseSampler].
func FormatSampler(s sampler.Sampler) string {
	s = s.WithDefaults()
	words := []string{"unnormalized", s.Addressing.String(), s.Filter.String()}
	if s.Normalized {
		words[0] = "normalized"
	}
	if s.MipFilter == sampler.Linear {
		words = append(words, "mip_linear")
	}
	if s.Seamless {
		words = append(words, "seamless")
	}
	if s.ClampLOD {
		words = append(words, fmt.Sprintf("lod=%v:%v", s.MinLOD, s.MaxLOD))
	}
	return strings.ToLower(strings.Join(words, ","))
}
