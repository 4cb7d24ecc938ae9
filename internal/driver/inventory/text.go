package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Text describes the devices for a terminal. In full it names every extension and format; otherwise it counts them.
func (inv *Inventory) Text(full bool) string {
	var parts []string
	for _, d := range inv.Devices {
		parts = append(parts, d.text(full))
	}
	return strings.Join(parts, "\n")
}

func (d *Device) text(full bool) string {
	var b strings.Builder
	row := func(label string, values ...string) {
		values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
		if len(values) > 0 {
			fmt.Fprintf(&b, "  %-11s %s\n", label, text.Printable(strings.Join(values, "; ")))
		}
	}
	b.WriteString(text.Printable(d.Selector) + "\n")
	row("platform", d.Platform, d.PlatformVersion)
	row("device", d.Name, d.Kind, d.Vendor)
	row("library", d.Library)
	row("driver", d.Driver)
	row("version", d.Version, d.CVersion, d.Profile)
	row("problem", d.Problem)
	if len(d.Formats) == 0 {
		row("formats", "none")
		return b.String()
	}
	l := d.Limits
	row("limits", fmt.Sprintf("2d %d×%d; 3d %d×%d×%d; 1d_buffer %d; %d layers",
		l.Width2D, l.Height2D, l.Width3D, l.Height3D, l.Depth3D, l.BufferWidth, l.ArraySize))
	row("features", d.features()...)
	if full {
		row("extensions", strings.Join(d.Extensions, " "))
	}
	label := "formats"
	for _, g := range d.groups() {
		row(label, fmt.Sprintf("%d for %s", len(g.formats), g.uses()))
		label = ""
		if full {
			for _, line := range byOrder(g.formats) {
				row("", "  "+line)
			}
		}
	}
	return b.String()
}

func (d *Device) features() []string {
	var have []string
	if d.Mipmaps {
		have = append(have, "mipmaps")
	}
	if d.MipWrites {
		have = append(have, "mipmap writes")
	}
	if d.FromBuffer {
		have = append(have, fmt.Sprintf("2d images from buffers (pitch alignment %d and base alignment %d pixels)",
			d.Limits.PitchAlignment, d.Limits.BaseAlignment))
	}
	return have
}

// A group is one list of formats, which each of its types has for each of its accesses.
type group struct{ types, accesses, formats []string }

func (g group) uses() string {
	return strings.Join(g.types, ", ") + ": " + strings.Join(g.accesses, ", ")
}

// groups merges equal lists, since most drivers have only two or three different ones.
func (d *Device) groups() []group {
	var byType, merged []group
	for _, l := range d.Formats {
		i := slices.IndexFunc(byType, func(g group) bool { return g.types[0] == l.Type && slices.Equal(g.formats, l.Formats) })
		if i < 0 {
			i = len(byType)
			byType = append(byType, group{types: []string{l.Type}, formats: l.Formats})
		}
		byType[i].accesses = append(byType[i].accesses, l.Access)
	}
	for _, g := range byType {
		i := slices.IndexFunc(merged, func(m group) bool { return slices.Equal(m.accesses, g.accesses) && slices.Equal(m.formats, g.formats) })
		if i < 0 {
			merged = append(merged, g)
		} else {
			merged[i].types = append(merged[i].types, g.types[0])
		}
	}
	return merged
}

// byOrder turns sorted ORDER/TYPE names into one line for each order.
func byOrder(formats []string) []string {
	var lines []string
	previous := ""
	for _, f := range formats {
		order, channelType, _ := strings.Cut(f, "/")
		if order != previous {
			lines = append(lines, fmt.Sprintf("%-10s", order))
			previous = order
		}
		lines[len(lines)-1] += " " + channelType
	}
	return lines
}
