package judge

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// readGrain is enough reads to pay for a goroutine.
const readGrain = 2048

// readJudge holds what all reads of one case share.
type readJudge struct {
	c         *cases.Case
	tolerance Tolerance
	image     *image.Image
	texels    texels
	class     formats.Class
	// borders holds the border color, and then a second one if the sources dispute it.
	borders []ranges
	// texture gives the model's bits. It tells exact from permitted, and never admits a result.
	texture *sampler.Texture

	mode               sampler.Addressing
	normalized, linear bool
	// mipLinear is set if the reads blend levels.
	mipLinear bool
	// exact marks the samplers whose choice of texel the specification fixes.
	exact bool
	// cube is set if reads take a direction.
	cube, seamless bool
	// blended is the number of axes that the filter blends over.
	axes, blended, coords int
	layers, layerCoord    int

	undefinedAlways, outsideRule string

	// loosest, unless nil, grants all that the specification may grant this device. What it admits is no violation,
	// for the reason in whyLoose.
	loosest  *readJudge
	whyLoose string
}

func newReadJudge(c *cases.Case, tolerance Tolerance) (*readJudge, error) {
	img, err := c.Image.View()
	if err != nil {
		return nil, err
	}
	s, t := sampler.Sampler{Addressing: sampler.None}, c.Image.Type
	j := &readJudge{
		c: c, tolerance: tolerance, image: img, texels: newTexels(img), class: c.Image.Format.Class(),
		axes: t.Axes(), coords: t.Coords(), layers: img.Descriptor().ArraySize, layerCoord: t.Coords() - 1,
		cube: t.IsCube() && c.IntCoords == nil, undefinedAlways: undefinedSampler(c), outsideRule: ruleOutsideFetch,
	}
	if c.Sampler != nil {
		s, j.outsideRule = c.Sampler.WithDefaults(), ruleOutsideNone
	}
	j.texture, err = sampler.Bind(img, s)
	if err != nil {
		return nil, err
	}
	j.mode, j.normalized, j.linear = s.Addressing, s.Normalized || j.cube, s.Filter == sampler.Linear
	j.mipLinear = s.MipFilter == sampler.Linear && (c.LODs != nil || c.Gradients != nil)
	j.exact = !j.normalized && !j.linear
	if j.linear {
		j.blended = j.axes
	}
	if t.IsCube() && !j.cube {
		j.layers, j.layerCoord = img.Size().Z, 2
	}
	j.seamless = s.Seamless && t.IsCube()
	if j.seamless {
		j.mode = sampler.ClampToEdge
		if j.linear {
			j.mode = sampler.Clamp // It leaves the taps past an edge for locate to move.
		}
	}
	j.texels.ideal = tolerance.cts
	j.texels.deepSnorm = tolerance.Narrow && (j.linear || s.MipFilter == sampler.Linear)

	border := Numbers(img.Layout().Codec().Border(), j.class)
	j.borders = []ranges{exactly(border)}
	switch c.Image.Format.Order {
	case formats.Rx, formats.RGx, formats.RGBx, formats.SRGBx, formats.SRGB:
		border[3] = 1 - border[3]
		j.borders = append(j.borders, exactly(border))
	}
	j.setBounds()
	return j, nil
}

// setBounds applies what the specification says of converting the format, in the device's profile.
func (j *readJudge) setBounds() {
	channelType, profile := j.c.Image.Format.Type, j.c.Standard.Profile
	varies := slices.Contains(embeddedTypes, channelType) && !j.c.Half
	if varies && profile == cases.EmbeddedProfile {
		j.texels.ulps = embeddedULPs
	}
	loosest := *j
	switch {
	case !j.exact:
		return
	case slices.Contains(unboundedTypes, channelType):
		loosest.texels.unbounded = true
	case j.c.Half && j.texels.channels[0].Encoding == formats.EncodingSRGB:
		loosest.texels.unbounded = true
		j.whyLoose = "the specification gives the sRGB conversion for read_imagef alone"
	case varies && profile == "":
		loosest.texels.ulps = embeddedULPs
		j.whyLoose = "an embedded device may be 2 ulp off" + notStated + "profile"
	default:
		return
	}
	j.loosest = &loosest
}

// judge judges every read, on all cores.
func (j *readJudge) judge() Result {
	verdicts := make([]rank, len(j.c.Results))
	shortcut, exact, permitted := j.hasShortcut(), Exact.rank(), Permitted.rank()
	parallel.For(len(verdicts), readGrain, func(lo, hi int) {
		s := search{readJudge: j}
		for i := lo; i < hi; i++ {
			switch got := j.c.Results[i]; {
			case !shortcut || !s.plainlyAdmits(i, got):
				verdicts[i] = s.verdict(i, got).rank()
			case sameColor(got, j.texture.Read(j.c.Coords[i]), j.class):
				verdicts[i] = exact
			default:
				verdicts[i] = permitted
			}
		}
	})
	var r Result
	for i, v := range verdicts {
		r.add(i, v.verdict(), func() Sample { return j.explain(i, j.c.Results[i]) })
	}
	r.Relaxed = isNewRule(j.undefinedAlways) || r.Verdict == Permitted && j.texels.ulps == embeddedULPs
	return r
}

// loosestAdmits reports whether a result that missed may yet be within the specification.
func (j *readJudge) loosestAdmits(i int, got formats.Color) bool {
	if j.loosest == nil {
		return false
	}
	s := search{readJudge: j.loosest}
	s.run(i, got)
	return s.best.miss == 0
}

func (s *search) verdict(i int, got formats.Color) Verdict {
	s.run(i, got)
	switch {
	case s.undefined != "":
		return Undefined
	case s.best.miss == 0 && sameColor(got, s.model(i), s.class):
		return Exact
	case s.best.miss == 0:
		return Permitted
	case s.unbounded != "":
		s.undefined = s.unbounded
		return Undefined
	case s.exact && !s.loosestAdmits(i, got):
		return Violation
	}
	return OutsideTolerance
}

func (j *readJudge) model(i int) (color formats.Color) {
	if j.c.IntCoords != nil {
		color = j.texture.ReadInt(j.c.IntCoords[i])
	} else {
		color = j.texture.ReadLOD(j.c.Coords[i], j.c.LOD(i))
	}
	if j.c.Half {
		return cases.ToHalves(color)
	}
	return color
}

// sameColor compares bits. All NaNs are alike, since a case file does not keep their payloads.
func sameColor(a, b formats.Color, class formats.Class) bool {
	if a == b || class != formats.ClassFloat {
		return a == b
	}
	x, y := a.Floats(), b.Floats()
	for k := range a {
		if a[k] != b[k] && (x[k] == x[k] || y[k] == y[k]) {
			return false
		}
	}
	return true
}
