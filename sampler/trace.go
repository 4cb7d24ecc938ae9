package sampler

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
)

// TapKind says where a tap's color comes from.
type TapKind uint8

// The kinds of tap.
const (
	TapTexel  TapKind = iota // the image
	TapBorder                // the border color, since the tap lies outside the image
	TapCorner                // the mean of the other three taps, at a seamless cube's corner
)

var tapKindNames = text.Enum[TapKind]{Kind: "tap kind", Names: map[TapKind]string{
	TapTexel: "texel", TapBorder: "border", TapCorner: "corner",
}}

// String returns "texel", "border" or "corner".
func (k TapKind) String() string { return tapKindNames.String(k) }

// Tap is one of the values that a read blends.
type Tap struct {
	Kind  TapKind
	Level int
	Point image.Point
	// Offset is the texel's place in the image's bytes, or −1 if the tap is not a texel.
	Offset int
	// Weight is the tap's share of the result. It may be 0.
	Weight float32
	Color  formats.Color
}

// Trace does what [Texture.ReadLOD] does, and appends the read's taps, at most 16, to taps.
func (t *Texture) Trace(taps []Tap, c Coord, lod LOD) (formats.Color, []Tap) {
	return t.path.trace(taps, c, lod)
}

// TraceInt does what [Texture.ReadInt] does, and returns the read's one tap.
func (t *Texture) TraceInt(c [3]int) Tap {
	p := t.point(c)
	var tap Tap
	t.describe(&tap, 0, p)
	tap.Weight, tap.Color = 1, t.unfiltered(p)
	return tap
}

// describe says where a tap lies.
func (t *Texture) describe(tap *Tap, level int, p image.Point) {
	tap.Kind, tap.Level, tap.Point, tap.Offset = TapBorder, level, p, -1
	if offset, inside := t.image.Layout().Offset(level, p); inside {
		tap.Kind, tap.Offset = TapTexel, offset
	}
}

// note appends a tap that has no weight yet. It fills it in place, since a literal would be copied.
func (t *Texture) note(trace *[]Tap, level int, p image.Point, color float4) *Tap {
	n := len(*trace)
	*trace = slices.Grow(*trace, 1)[:n+1]
	tap := &(*trace)[n]
	t.describe(tap, level, p)
	tap.Color = color.color()
	return tap
}

// weigh deals a share out to the last taps of a trace, by the weight of the second tap on each
// blended axis. Bit k of a tap's number picks its index on axis k.
func weigh(trace *[]Tap, share float32, seconds ...float32) {
	if trace == nil {
		return
	}
	taps := (*trace)[len(*trace)-1<<len(seconds):]
	for i := range taps {
		weight := float32(1)
		for axis, a := range seconds {
			weight *= [2]float32{1 - a, a}[i>>axis&1]
		}
		taps[i].Weight = share * weight
	}
}
