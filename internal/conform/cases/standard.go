package cases

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/climage/climage/device"
)

// Standard is what a device claims to implement, and so what it can be held to. What is not known is zero.
type Standard struct {
	// CUDA marks a device that was not driven through OpenCL at all.
	CUDA bool
	// Version is 12 for OpenCL 1.2, and so on.
	Version int
	Profile string
	// Extensions is nil only if they are not known.
	Extensions []string
}

// The profiles.
const (
	FullProfile     = "FULL_PROFILE"
	EmbeddedProfile = "EMBEDDED_PROFILE"
)

// ExtRequirements is the extension under which each format has alignments of its own.
const ExtRequirements = "cl_ext_image_requirements_info"

// The keys of a header that hold a Standard.
const (
	apiKey        = "api"
	versionKey    = "version"
	profileKey    = "profile"
	extensionsKey = "extensions"
)

// Has reports whether the device is known to have the extension.
func (s Standard) Has(extension string) bool { return slices.Contains(s.Extensions, extension) }

// HasViews reports whether the device is known to owe images over images. They came with OpenCL 2.0. From 3.0 on,
// "Creating 2D Images From Buffers" lets a device without that feature refuse a 2D image over any object.
func (s Standard) HasViews() bool {
	return s.Version/10 == 2 || s.Version >= 30 && s.Has(device.Ext2DFromBuffer)
}

// String returns such words as "OpenCL 3.0, full profile", or "" if the version is not known.
func (s Standard) String() string {
	if s.Version == 0 {
		return ""
	}
	words := fmt.Sprintf("OpenCL %d.%d", s.Version/10, s.Version%10)
	if s.Profile != "" {
		words += ", " + strings.ToLower(strings.ReplaceAll(s.Profile, "_", " "))
	}
	return words
}

// Standard returns what the device claims.
func (d Device) Standard() Standard {
	if d.API == "cuda" {
		return Standard{CUDA: true}
	}
	s := Standard{Version: versionNumber(d.Version), Profile: profileNamed(d.Profile), Extensions: d.Extensions}
	if s.Extensions == nil {
		s.Extensions = []string{}
	}
	return s
}

// SetStandard writes the device's own words for its standard into the header.
func (h Header) SetStandard(d Device) {
	if d.API == "cuda" {
		h.Extra[apiKey] = "CUDA"
		return
	}
	h.Extra[versionKey] = d.Version
	h.Extra[profileKey] = d.Profile
	h.Extra[extensionsKey] = strings.Join(d.Extensions, " ")
}

// Standard returns what the header says of its device. Its keys are free, so a value that OpenCL would
// not give, such as the version of the program that wrote the file, counts as unknown.
func (h Header) Standard() Standard {
	if strings.HasPrefix(strings.ToUpper(h.Extra[apiKey]), "CUDA") {
		return Standard{CUDA: true}
	}
	s := Standard{Version: versionNumber(h.Extra[versionKey]), Profile: profileNamed(h.Extra[profileKey])}
	if names, given := h.Extra[extensionsKey]; given && names != "null" {
		// This splits a list in JSON as well as OpenCL's string.
		separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		s.Extensions = append([]string{}, strings.FieldsFunc(names, separates)...)
	}
	return s
}

// versionNumber reads "OpenCL 1.2 Mesa" as 12, and anything else as 0.
func versionNumber(version string) int {
	var major, minor int
	_, err := fmt.Sscanf(strings.ToUpper(version), "OPENCL %d.%d", &major, &minor)
	if err != nil || major < 1 || major > 99 || minor < 0 || minor > 9 {
		return 0
	}
	return 10*major + minor
}

func profileNamed(name string) string {
	switch strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(name)), "_PROFILE") {
	case "FULL":
		return FullProfile
	case "EMBEDDED":
		return EmbeddedProfile
	}
	return ""
}

// ParseStandard reads the version and profile of an OpFormats, such as "3.0 FULL_PROFILE". The profile may be left out.
func ParseStandard(s string) (Standard, bool) {
	number, profile, _ := strings.Cut(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(s)), "OPENCL "), " ")
	parsed := Standard{Version: versionNumber("OpenCL " + number), Profile: profileNamed(profile)}
	return parsed, parsed.Version != 0 && (parsed.Profile != "" || profile == "")
}
