package device_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// program is a few lines of a user's code, with or without one mistake.
type program struct {
	*device.Device
	t   *testing.T
	bad bool
}

// pick returns wrong in a program that has the mistake.
func pick[T any](p program, right, wrong T) T {
	if p.bad {
		return wrong
	}
	return right
}

func (p program) zeros(flags device.Flags, desc image.Descriptor) *device.Image {
	return must(p.CreateImage(flags|device.CopyHostPtr, desc, make([]byte, 1024)))
}

func (p program) row(texels ...float32) *device.Image {
	return must(p.CreateImage(device.CopyHostPtr, describe(image.Type1D, r32f, len(texels), 0, 0), texels))
}

func (p program) chain() *device.Image {
	img := must(p.CreateImage(0, mipmapped(flat(r32f, 4, 4), 2), nil))
	check(p.t, errors.Join(p.FillImage(img, img.Region(0), formats.Color{}), p.FillImage(img, img.Region(1), formats.Color{})))
	return img
}

// aliased returns a buffer and an image over it.
func (p program) aliased() (*device.Buffer, *device.Image) {
	buf := roomyBuffer(p.Device)
	return buf, must(p.CreateImageFrom(0, flat(rgba8, 4, 4), buf))
}

func (p program) run(items int, kernel func(*device.Item)) error {
	return p.Run(p.t.Context(), device.Range(items), kernel)
}

func (p program) sample(img *device.Image, s sampler.Sampler, c ...float32) error {
	return p.run(1, func(it *device.Item) { it.ReadF(img, s, sampler.Coord(append(c, 0, 0, 0, 0))) })
}

func (p program) fetch(img *device.Image, at device.Pos) error {
	return p.run(1, func(it *device.Item) { it.FetchF(img, at) })
}

func (p program) write(img *device.Image, at device.Pos) error {
	return p.run(1, func(it *device.Item) { it.WriteF(img, at, white) })
}

type mistake struct {
	rule    device.Rule
	name    string
	program func(program) error
}

var (
	white    = [4]float32{1, 1, 1, 1}
	origin   device.Pos
	square   = flat(rgba8, 4, 4)
	nan, inf = float32(math.NaN()), float32(math.Inf(1))
	unbound  = sampler.Sampler{Addressing: sampler.None}
	r16f     = formats.Format{Order: formats.R, Type: formats.HalfFloat}
)

func (p program) on(profile device.Profile) program {
	p.Device = device.New(device.WithProfile(profile))
	return p
}

var kernelMistakes = []mistake{
	{device.RuleClass, "read", func(p program) error { return p.fetch(p.zeros(0, pick(p, square, flat(r8ui, 4, 4))), origin) }},
	{device.RuleClass, "write", func(p program) error { return p.write(p.zeros(0, pick(p, square, flat(r8ui, 4, 4))), origin) }},
	{device.RuleClass, "half of float", func(p program) error {
		src, dst := p.zeros(0, flat(pick(p, r16f, r32f), 1, 1)), p.row(0)
		return p.run(1, func(it *device.Item) { it.WriteH(dst, origin, it.FetchH(src, origin)) })
	}},
	{device.RuleLinearInteger, "filter", func(p program) error {
		img := p.zeros(0, flat(r8ui, 4, 4))
		return p.run(1, func(it *device.Item) { it.ReadUI(img, pick(p, nearest, linear), sampler.Coord{}) })
	}},
	{device.RuleIntegerCoords, "normalized", integerCoords(normalized)},
	{device.RuleIntegerCoords, "linear", integerCoords(linear)},
	{device.RuleIntegerCoords, "repeat", integerCoords(sampler.Sampler{Addressing: sampler.Repeat})},
	{device.RuleRepeat, "mirrored", func(p program) error {
		return p.sample(p.row(0), sampler.Sampler{Normalized: !p.bad, Addressing: sampler.MirroredRepeat}, 3)
	}},
	{device.RuleAddressNone, "nearest", func(p program) error { return p.sample(p.row(0, 0), unbound, pick[float32](p, 1.99, 2)) }},
	{device.RuleAddressNone, "first half texel", linearEdge(device.Reference(), 0.5, 0.499)},
	{device.RuleAddressNone, "past the last centre", linearEdge(device.Reference(), 1.5, 1.501)},
	{device.RuleWeightlessTap, "when asked for", func(p program) error {
		p.Device = device.New(device.WithRules(device.RuleWeightlessTap))
		return p.sample(p.row(0, 0), sampler.Sampler{Addressing: sampler.None, Filter: sampler.Linear}, pick[float32](p, 1.499, 1.5))
	}},
	// The GPU's 8-bit weights round the first of these up to the edge, and the second into the image.
	{device.RuleAddressNone, "on a GPU", linearEdge(device.H100(), 1.4999, 0.4999)},
	{device.RuleAddressNone, "integers, with the layer clamped", func(p program) error {
		img := p.zeros(0, describe(image.Type1DArray, rgba8, 2, 0, 2))
		return p.run(1, func(it *device.Item) { it.ReadPosF(img, unbound, xyz(pick(p, 1, 2), 9, 0)) })
	}},
	{device.RuleNonFiniteCoord, "NaN, or one that is unused", func(p program) error { return p.sample(p.row(0), nearest, pick(p, 0, nan), nan) }},
	{device.RuleNonFiniteCoord, "layer", func(p program) error {
		return p.sample(p.zeros(0, describe(image.Type1DArray, rgba8, 2, 0, 2)), nearest, 0, pick(p, 9, inf))
	}},
	{device.RuleNonFiniteCoord, "scaled", func(p program) error { return p.sample(p.row(0, 0), normalized, pick[float32](p, 3, 3e38)) }},
	{device.RuleNonFiniteCoord, "direction", func(p program) error {
		return p.sample(p.zeros(0, describe(image.TypeCube, rgba8, 2, 2, 0)), sampler.Sampler{Addressing: sampler.Repeat}, 0, 0, pick[float32](p, -1, 0))
	}},
	{device.RuleNonFiniteCoord, "gradient", func(p program) error {
		img := p.chain()
		return p.run(1, func(it *device.Item) {
			it.ReadGradF(img, normalized, sampler.Coord{}, sampler.Coord{}, sampler.Coord{0, pick(p, 1, nan)})
		})
	}},
	{device.RuleNonFiniteTexel, "filter", func(p program) error { return p.sample(p.row(nan, 0), pick(p, nearest, linear), 1) }},
	{device.RuleNonFiniteTexel, "tap of no weight", func(p program) error { return p.sample(p.row(0, 0, inf), linear, pick[float32](p, 1.4, 1.5)) }},
	{device.RuleNonFiniteTexel, "on a GPU", func(p program) error {
		p = p.on(device.H100())
		return p.sample(p.row(0, 0, inf), linear, pick[float32](p, 1.4999, 1.5))
	}},
	{device.RuleReadOutside, "row", func(p program) error { return p.fetch(p.zeros(0, square), xyz(3, pick(p, 0, -1), 7)) }},
	{device.RuleReadOutside, "layer", func(p program) error {
		return p.fetch(p.zeros(0, describe(image.Type1DArray, rgba8, 2, 0, 2)), xyz(0, pick(p, 1, 2), 0))
	}},
	{device.RuleReadOutside, "buffer", func(p program) error {
		buf := roomyBuffer(p.Device)
		return p.run(1, func(it *device.Item) { device.Load[float32](it, buf, pick(p, 1023, 1024)) })
	}},
	{device.RuleWriteOutside, "column", func(p program) error { return p.write(p.zeros(0, square), xyz(pick(p, 3, 4), 0, 0)) }},
	{device.RuleWriteOutside, "level", writeLevel(0, 2)},
	{device.RuleWriteOutside, "within a level", writeLevel(2, 1)},
	{device.RuleUnnormalizedMip, "level", func(p program) error {
		img := p.chain()
		return p.run(1, func(it *device.Item) { it.ReadLevelF(img, pick(p, normalized, nearest), sampler.Coord{}, 1) })
	}},
	{device.RuleUnnormalizedMip, "no level", func(p program) error { return p.sample(p.chain(), pick(p, normalized, nearest)) }},
	{device.RuleUnnormalizedMip, "integers", func(p program) error {
		img := pick(p, p.zeros(0, square), p.chain())
		return p.run(1, func(it *device.Item) { it.ReadPosF(img, nearest, origin) })
	}},
	{device.RuleMixedSamplers, "two work-items", func(p program) error {
		a, b := p.row(0), p.row(0)
		return p.run(2, func(it *device.Item) {
			it.FetchF(a, origin)
			if it.Pos().X == 0 {
				it.ReadF(a, normalized, sampler.Coord{})
			} else {
				it.ReadF(pick(p, b, a), nearest, sampler.Coord{})
			}
		})
	}},
	{device.RuleAccess, "read", func(p program) error {
		return p.sample(p.zeros(pick(p, device.ReadOnly, device.WriteOnly), square), nearest)
	}},
	{device.RuleAccess, "write", func(p program) error {
		return p.write(p.zeros(pick(p, device.WriteOnly, device.ReadOnly), square), origin)
	}},
	{device.RuleAccess, "immutable", func(p program) error { return p.write(p.zeros(pick(p, 0, device.Immutable), square), origin) }},
	{device.RuleSampledWrite, "in place", func(p program) error {
		a, b := p.row(0, 0), p.row(0, 0)
		return p.run(2, func(it *device.Item) { it.WriteF(pick(p, b, a), it.Pos(), it.ReadPosF(a, nearest, it.Pos())) })
	}},
	{device.RuleUnsupported, "3d write", func(p program) error {
		p = p.on(device.Minimum())
		return p.write(p.zeros(0, describe(pick(p, image.Type2DArray, image.Type3D), rgba8, 2, 2, 2)), origin)
	}},
	{device.RuleUnsupported, "sRGB write", func(p program) error {
		p = p.on(device.H100())
		return pick(p, p.fetch, p.write)(p.zeros(0, flat(srgba8, 1, 1)), origin)
	}},
	{device.RuleUnsupported, "read and write", func(p program) error {
		p = p.on(pick(p, device.Reference(), device.Minimum()))
		img := p.zeros(0, square)
		return p.run(4, func(it *device.Item) { it.WriteF(img, it.Pos(), it.FetchF(img, it.Pos())) })
	}},
	{device.RuleUnsupported, "half", func(p program) error {
		p = p.on(pick(p, device.Reference(), device.Minimum()))
		img := p.zeros(0, square)
		return p.run(1, func(it *device.Item) { it.WriteH(img, origin, [4]float16.Float16{}) })
	}},
	{device.RuleUnsupported, "sampled buffer image", func(p program) error {
		return p.sample(must(p.CreateImageFrom(0, describe(pick(p, image.Type1D, image.Type1DBuffer), rgba8, 2, 0, 0), roomyBuffer(p.Device))), nearest)
	}},
	{device.RuleUnsupported, "3d depth", func(p program) error {
		return p.fetch(p.zeros(0, describe(pick(p, image.Type2DArray, image.Type3D), formats.Format{Order: formats.Depth, Type: formats.Float}, 2, 2, 2)), origin)
	}},
	{device.RuleStaleRead, "no fence", func(p program) error {
		img := p.row(0, 0)
		return p.run(2, func(it *device.Item) {
			it.Fence()
			it.WriteF(img, it.Pos(), white)
			pick(p, it.Fence, func() {})()
			it.FetchF(img, it.Pos())
		})
	}},
	{device.RuleStaleRead, "an earlier work-item writes", neighbour(-1)},
	{device.RuleStaleRead, "a later work-item writes", neighbour(1)},
	{device.RuleWriteRace, "texel", func(p program) error {
		img := p.row(0, 0)
		return p.run(2, func(it *device.Item) {
			it.WriteF(img, pick(p, it.Pos(), origin), white)
			it.WriteF(img, it.Pos(), white)
		})
	}},
	{device.RuleWriteRace, "elements of two sizes", func(p program) error {
		buf := roomyBuffer(p.Device)
		return p.run(2, func(it *device.Item) {
			if it.Pos().X == 0 {
				device.Store[uint32](it, buf, 0, 1)
			} else {
				device.Store[uint8](it, buf, pick(p, 4, 3), 1)
			}
		})
	}},
	{device.RuleAlias, "buffer and image", func(p program) error {
		buf, img := p.aliased()
		return p.run(1, func(it *device.Item) {
			it.FetchF(img, origin)
			device.Load[uint8](it, buf, 100)
			if p.bad {
				device.Store[uint8](it, buf, 100, 1)
			}
		})
	}},
	{device.RuleAlias, "view", func(p program) error {
		a, b := p.zeros(0, square), p.zeros(0, square)
		view := must(p.CreateImageFrom(0, flat(srgba8, 4, 4), pick(p, b, a)))
		return p.run(1, func(it *device.Item) { it.WriteF(a, origin, white); it.FetchF(view, xyz(1, 1, 0)) })
	}},
	{device.RuleNeverWritten, "fetch", halfWritten(rgba8, func(p program, img *device.Image) error { return p.fetch(img, xyz(pick(p, 3, 4), 0, 0)) })},
	{device.RuleNeverWritten, "tap", halfWritten(rgba8, func(p program, img *device.Image) error {
		return p.sample(img, linear, pick[float32](p, 3.5, 3.6))
	})},
	{device.RuleNeverWritten, "float tap of no weight", halfWritten(r32f, func(p program, img *device.Image) error {
		return p.sample(img, linear, pick[float32](p, 3.4, 3.5))
	})},
	{device.RuleNeverWritten, "packed pixel", func(p program) error {
		img := must(p.CreateImage(0, flat(raw10, 4, 1), nil))
		check(p.t, p.run(2, func(it *device.Item) { it.WriteUI(img, it.Pos(), [4]uint32{}) }))
		return p.run(1, func(it *device.Item) { it.ReadPosUI(img, nearest, xyz(pick(p, 1, 2), 0, 0)) })
	}},
	{device.RuleNeverWritten, "element", func(p program) error {
		buf := must(p.CreateBuffer(0, 8, nil))
		return p.run(1, func(it *device.Item) {
			device.Store[uint32](it, buf, 0, 1)
			device.Load[uint16](it, buf, pick(p, 1, 2))
		})
	}},
}

func integerCoords(wrong sampler.Sampler) func(program) error {
	return func(p program) error {
		img := p.row(0)
		return p.run(1, func(it *device.Item) { it.ReadPosF(img, pick(p, nearest, wrong), xyz(-1, 0, 0)) })
	}
}

func linearEdge(profile device.Profile, right, wrong float32) func(program) error {
	return func(p program) error {
		p = p.on(profile)
		return p.sample(p.row(0, 0), sampler.Sampler{Addressing: sampler.None, Filter: sampler.Linear}, pick(p, right, wrong))
	}
}

func writeLevel(x, level int) func(program) error {
	return func(p program) error {
		img := p.chain()
		return p.run(1, func(it *device.Item) { it.WriteLevelF(img, xyz(pick(p, 1, x), 0, 0), pick(p, 1, level), white) })
	}
}

func neighbour(by int) func(program) error {
	return func(p program) error {
		img := p.row(0, 0, 0, 0, 0)
		return p.Run(p.t.Context(), device.Range(3).Offset(1), func(it *device.Item) {
			it.FetchF(img, origin) // Any number of work-items may read what none writes.
			it.WriteF(img, it.Pos(), it.FetchF(img, xyz(it.Pos().X+pick(p, 0, by), 0, 0)))
		})
	}
}

// halfWritten hands on a row of 8 texels, of which a kernel has written the first 4.
func halfWritten(f formats.Format, use func(program, *device.Image) error) func(program) error {
	return func(p program) error {
		img := must(p.CreateImage(0, flat(f, 8, 1), nil))
		check(p.t, p.run(4, func(it *device.Item) { it.WriteF(img, it.Pos(), white) }))
		return use(p, img)
	}
}

func TestEachMistakeIsFoundAndItsCorrectionIsNot(t *testing.T) {
	for _, m := range slices.Concat(kernelMistakes, hostMistakes) {
		t.Run(string(m.rule)+"/"+m.name, func(t *testing.T) {
			if err := m.program(program{device.New(device.WithPaddedMaps()), t, false}); err != nil {
				t.Errorf("the correct program gives: %v", err)
			}
			err := m.program(program{device.New(device.WithPaddedMaps()), t, true})
			report, ok := errors.AsType[*device.Report](err)
			if !ok || !errors.Is(err, m.rule) {
				t.Fatalf("got %v, want %v", err, m.rule)
			}
			for _, f := range report.Findings {
				if f.Rule != m.rule || f.Count < 1 || f.Detail == "" || !strings.HasSuffix(f.File, "_test.go") {
					t.Errorf("a finding is of another rule, or lacks a part: %v", f)
				}
			}
		})
	}
}

func TestAFindingInFull(t *testing.T) {
	dev := device.New()
	img, created := must(dev.CreateImage(0, describe(image.Type1DArray, r32f, 4, 0, 3), nil)), thisLine()
	var line int
	err := dev.Run(t.Context(), device.Range(3, 2).Offset(2, 1), func(it *device.Item) {
		it.WriteF(img, it.Pos(), white)
		if it.Pos() == xyz(2, 1, 0) {
			line = thisLine() - 2
		}
	})
	equal(t, err.Error(), fmt.Sprintf(`the sanitizer has 1 finding:
sanitizer_test.go:%d: U9: write out of range, 2 times
	WriteF at (4, 1) by work-item (4, 1, 0): the image's size is (4, 3)
	image 1d_array R/FLOAT 4, 3 layers, READ_WRITE, created at sanitizer_test.go:%d`, line, created))
}

func thisLine() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

func TestEveryBuiltInReportsItsOwnLine(t *testing.T) {
	p := program{Device: device.New(), t: t}
	img, buf, c, s := p.row(0), roomyBuffer(p.Device), sampler.Coord{}, normalized
	check(t, errors.Join(img.Release(), buf.Release()))
	first := thisLine() + 2
	calls := []func(*device.Item){
		func(it *device.Item) { it.ReadF(img, s, c) },
		func(it *device.Item) { it.ReadPosI(img, s, origin) },
		func(it *device.Item) { it.FetchUI(img, origin) },
		func(it *device.Item) { it.ReadLevelF(img, s, c, 0) },
		func(it *device.Item) { it.ReadGradUI(img, s, c, c, c) },
		func(it *device.Item) { it.WriteH(img, origin, [4]float16.Float16{}) },
		func(it *device.Item) { it.WriteLevelI(img, origin, 0, [4]int32{}) },
		func(it *device.Item) { it.Dim(img) },
		func(it *device.Item) { device.Load[int8](it, buf, 0) },
		func(it *device.Item) { device.Store[int8](it, buf, it.Pos().X, 0) },
		func(it *device.Item) { throughValue = it.Width; throughValue(img) },
	}
	for i, call := range calls {
		report, ok := errors.AsType[*device.Report](p.run(1, func(it *device.Item) { call(it); call(it) }))
		if !ok {
			t.Fatalf("call %d has no findings", i)
		}
		f := report.Findings[slices.IndexFunc(report.Findings, func(f device.Finding) bool { return f.Rule == device.RuleReleased })]
		equal(t, [2]int{f.Line, int(f.Count)}, [2]int{first + i, 2})
	}
}

var throughValue func(*device.Image) int
