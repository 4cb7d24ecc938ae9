package sampler

import (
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
	return t.tap(0, p, 1, t.texel(0, p, 1, nil))
}

func (t *Texture) tap(level int, p image.Point, weight float32, color formats.Color) Tap {
	offset, inside := t.image.Layout().Offset(level, p)
	if !inside {
		return Tap{TapBorder, level, p, -1, weight, color}
	}
	return Tap{TapTexel, level, p, offset, weight, color}
}

// tapWeight returns the product of tap i's weights on the given axes.
func tapWeight(spans []span, i int) float32 {
	weight := float32(1)
	for axis, s := range spans {
		if i>>axis&1 == 0 {
			s.weight = 1 - s.weight
		}
		weight *= s.weight
	}
	return weight
}
