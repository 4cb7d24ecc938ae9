package driver

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/climage/climage/internal/base/text"
)

// ErrNoDevice is wrapped by the error for a selector that matches no device.
var ErrNoDevice = errors.New("no device matches")

// A selector is "API:TEXT", with "#N" after it to take the Nth of several matches.
type selector struct {
	api, text string
	nth       int
}

var nthSuffix = regexp.MustCompile(`#[1-9][0-9]{0,3}$`)

func parseSelector(s string) (selector, error) {
	api, rest, _ := strings.Cut(s, ":")
	sel := selector{api: strings.ToLower(strings.TrimSpace(api)), text: strings.TrimSpace(rest)}
	if sel.api != OpenCL && sel.api != CUDA {
		return sel, fmt.Errorf("device %s is neither opencl:NAME nor cuda:NAME", text.Quote(s))
	}
	if suffix := nthSuffix.FindString(sel.text); suffix != "" {
		sel.text = strings.TrimSuffix(sel.text, suffix)
		sel.nth, _ = strconv.Atoi(suffix[1:])
	}
	return sel, nil
}

func (s selector) String() string {
	if s.nth == 0 {
		return s.api + ":" + s.text
	}
	return fmt.Sprintf("%s:%s#%d", s.api, s.text, s.nth)
}

func holds(s, part string) bool { return strings.Contains(strings.ToLower(s), strings.ToLower(part)) }

// searchName is what selectors are looked for in. PoCL's platform spells out a name that everyone abbreviates.
func (i Info) searchName() string {
	if i.Platform == "Portable Computing Language" {
		return "PoCL " + i.FullName()
	}
	return i.FullName()
}

// matches returns the indices of the devices that the selector picks.
func (s selector) matches(devices []Info) []int {
	var found []int
	for i, d := range devices {
		if d.API == s.api && holds(d.searchName(), s.text) {
			found = append(found, i)
		}
	}
	if s.nth > 0 {
		return found[min(s.nth-1, len(found)):min(s.nth, len(found))]
	}
	return found
}

// pick returns the one device that the selector matches, or an error that lists the devices.
func (s selector) pick(found Listing) (Info, error) {
	matches := s.matches(found.Devices)
	if len(matches) == 1 {
		return found.Devices[matches[0]], nil
	}
	var list strings.Builder
	if len(found.Devices) > 0 {
		list.WriteString("; the devices are:")
	}
	for _, d := range found.Devices {
		fmt.Fprintf(&list, "\n  %-20s %s", d.Selector, text.Printable(strings.TrimPrefix(d.Platform+": "+d.Name, ": ")))
	}
	if len(matches) > 1 {
		return Info{}, fmt.Errorf("%d devices match %s%s", len(matches), text.Quote(s.String()), &list)
	}
	for _, d := range found.Devices {
		if s.nth == 0 && d.OpenCL != nil && holds(d.OpenCL.PlatformVersion+" "+d.OpenCL.Vendor, s.text) {
			fmt.Fprintf(&list, "\nonly names are matched; you may mean %s", d.Selector)
		}
	}
	for _, problem := range found.Problems {
		list.WriteString("\n" + PrintableLines(problem))
	}
	if s.api == OpenCL && holds(s.text, "nvidia") {
		list.WriteString("\nNVIDIA's driver is often not registered in containers; name it as the ICD libnvidia-opencl.so.1")
	}
	return Info{}, fmt.Errorf("%w %s%s", ErrNoDevice, text.Quote(s.String()), &list)
}

// surprise warns of a vendor's name that picked another's driver, as "intel" picks PoCL on an Intel CPU.
func (s selector) surprise(picked Info) string {
	vendor := slices.Contains([]string{"intel", "amd", "nvidia", "apple", "arm"}, strings.ToLower(s.text))
	if !vendor || picked.API != OpenCL || holds(picked.Platform, s.text) {
		return ""
	}
	return fmt.Sprintf("%v matches only a device's name; the driver is %s", s, text.Quote(picked.Platform))
}

// PrintableLines is text.Printable for a driver's log, whose line breaks stay.
func PrintableLines(s string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", " ").Replace(s), "\n")
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// nameSelectors gives each device the first word of its names that picks it alone, or else a number too.
// The words need no quoting in a shell.
func nameSelectors(devices []Info) {
	for i, d := range devices {
		words := strings.FieldsFunc(strings.ToLower(d.searchName()), func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		words = slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 || word == OpenCL })
		s := selector{api: d.API}
		alone := slices.IndexFunc(words, func(word string) bool {
			return len(selector{api: d.API, text: word}.matches(devices)) == 1
		})
		if len(words) > 0 {
			s.text = words[max(alone, 0)]
		}
		if matches := s.matches(devices); len(matches) > 1 {
			s.nth = slices.Index(matches, i) + 1
		}
		devices[i].Selector = s.String()
	}
}
