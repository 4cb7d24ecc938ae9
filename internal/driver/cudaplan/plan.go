// Package cudaplan turns a case into a CUDA job, and the job's data into the case's outcome.
package cudaplan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/words"
	"github.com/climage/climage/sampler"
)

// Flags of CUDA_ARRAY3D_DESCRIPTOR and of CUDA_TEXTURE_DESC.
const (
	arrayLayered, arraySurface, arrayCube = 0x1, 0x2, 0x4

	readAsInteger, normalizedCoords, decodeSRGB = 0x1, 0x2, 0x10
	// Without exactTrilinear the hardware reads one level alone when the level of detail is near it.
	exactTrilinear, seamless = 0x20, 0x40
)

// Values of CUaddress_mode. Any would serve for NONE, which gets the one that NVIDIA's OpenCL gives it.
const addressWrap, addressClamp, addressMirror, addressBorder = 0, 1, 2, 3

var addressModes = map[sampler.Addressing]uint32{
	sampler.None: addressWrap, sampler.ClampToEdge: addressClamp, sampler.Clamp: addressBorder,
	sampler.Repeat: addressWrap, sampler.MirroredRepeat: addressMirror,
}

var filterModes = map[sampler.Filter]uint32{sampler.Nearest: 0, sampler.Linear: 1}

// A Plan is the job that runs one case.
type Plan struct {
	Job cuda.Job
	c   *cases.Case
}

// New plans a case. The error is cases.Unsupported, or says why the case is not valid.
func New(c *cases.Case, device *cases.Device) (*Plan, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if reason := lacks(c, device); reason != "" {
		return nil, cases.Unsupported(reason)
	}
	view, err := c.Image.View()
	if err != nil {
		return nil, err
	}
	p := &Plan{c: c}
	p.setArray(view.Clone())
	if c.Op == cases.OpWrite {
		return p, p.setWrite(view.Layout())
	}
	p.setRead()
	return p, nil
}

func (p *Plan) setArray(packed *image.Image) {
	d, j := packed.Descriptor(), &p.Job
	j.Channels = channelCounts[d.Format.Order]
	j.Width, j.Height, j.Linear = uint64(d.Width), uint64(d.Height), d.Type == image.Type1DBuffer
	if d.Type == image.Type3D || d.Type.IsArray() || d.Type.IsCube() {
		j.Depth = uint64(packed.Size().Z)
	}
	if d.Type.IsArray() {
		j.ArrayFlags, j.LastLayer = arrayLayered, uint32(d.ArraySize-1)
	}
	if d.Type.IsCube() {
		j.ArrayFlags |= arrayCube
	}
	for i := range packed.Layout().Levels() {
		l := packed.Layout().Level(i)
		j.Levels = append(j.Levels, cuda.Level{
			RowBytes: uint64(l.RowBytes), Rows: uint64(l.Size.Y), Slices: uint64(l.Size.Z),
			Data: packed.Bytes()[l.Offset:][:l.SlicePitch*l.Size.Z],
		})
	}
}

func (p *Plan) setRead() {
	c, j := p.c, &p.Job
	j.Format, j.Sampler, j.PTX = readFormats[c.Image.Format.Type], textureSampler(c), readPTX(c)
	// CUDA makes a plain 1D array a 2D texture, whose coordinates are coarser past a width of 16384. A mipmapped
	// one stays 1D, as an OpenCL image does.
	j.Mipmapped = c.Image.Type == image.Type1D && c.Sampler != nil && c.Sampler.Normalized && c.Image.Width > 16384
	input := make([]byte, 0, c.Accesses()*readStride)
	for i := range c.Accesses() {
		var coord, dx, dy sampler.Coord
		switch {
		case c.LODs != nil:
			dx[0] = c.LODs[i]
		case c.Gradients != nil:
			dx, dy = c.Gradients[i][0], c.Gradients[i][1]
		}
		switch {
		case c.Sampler == nil:
			input = words.AppendInts(input, c.IntCoords[i])
		case c.Coords != nil:
			input = words.AppendFloats(input, c.Coords[i][:]...)
		default:
			// CUDA's integer fetch ignores the addressing mode, so a texel is sampled at its corner.
			for axis, v := range c.IntCoords[i] {
				coord[axis] = float32(v)
			}
			input = words.AppendFloats(input, coord[:]...)
		}
		input = words.AppendFloats(words.AppendFloats(input, dx[:]...), dy[:]...)
	}
	j.Passes = []cuda.Pass{{Count: uint32(c.Accesses()), Input: input, Output: words.Unwritten(c.Accesses())}}
}

func textureSampler(c *cases.Case) cuda.Sampler {
	s := sampler.Sampler{Addressing: sampler.None}
	if c.Sampler != nil {
		s = *c.Sampler
	}
	s = s.WithDefaults()
	t := cuda.Sampler{Filter: filterModes[s.Filter], Flags: exactTrilinear | formatFlags(c.Image.Format)}
	// A 1D texture is a 2D one read at y = 0, where a border along y would halve each linear read.
	for axis := range t.Addressing {
		t.Addressing[axis] = addressClamp
		if axis < c.Image.Type.Axes() {
			t.Addressing[axis] = addressModes[s.Addressing]
		}
	}
	if s.Normalized || c.Image.Type.IsCube() {
		t.Flags |= normalizedCoords
	}
	if s.Seamless && c.Image.Type.IsCube() {
		t.Flags |= seamless
	}
	// A read that names no level obeys the clamps in CUDA and not in OpenCL, so for it they stay at 0.
	if c.LODs != nil || c.Gradients != nil {
		last := float32(max(c.Image.MipLevels, 1) - 1)
		least, most := float32(0), last
		if s.ClampLOD {
			least, most = min(max(s.MinLOD, 0), last), min(max(s.MaxLOD, 0), last)
		}
		t.MipFilter, t.MinLevel, t.MaxLevel = filterModes[s.MipFilter], math.Float32bits(least), math.Float32bits(most)
	}
	return t
}

// setWrite makes one pass for each level, since a surface is one level.
func (p *Plan) setWrite(layout *image.Layout) error {
	c, j := p.c, &p.Job
	j.Write, j.Format, j.PTX = true, writeFormat(c.Image.Format), writePTX(c.Image.Type)
	j.ArrayFlags |= arraySurface
	passes := make([]cuda.Pass, layout.Levels())
	for i, coord := range c.IntCoords {
		level := 0
		if c.LODs != nil {
			level = int(c.LODs[i])
		}
		if level < 0 || level >= len(passes) {
			return cases.Unsupported(fmt.Sprintf("CUDA has no surface for level %d of %d", level, len(passes)))
		}
		pass := &passes[level]
		pass.Level, pass.Count = level, pass.Count+1
		pass.Input = append(words.AppendInts(pass.Input, coord), words.OfColors(c.Values[i:i+1])...)
	}
	j.Passes = slices.DeleteFunc(passes, func(pass cuda.Pass) bool { return pass.Count == 0 })
	return nil
}

// withAlpha gives the colors of a format without alpha the 1 that OpenCL defines. CUDA defines only the channels
// that a texture has.
func withAlpha(colors []formats.Color, f formats.Format) []formats.Color {
	if channelCounts[f.Order] == 4 {
		return colors
	}
	one := uint32(1)
	if f.Class() == formats.ClassFloat {
		one = math.Float32bits(1)
	}
	for i := range colors {
		colors[i][3] = one
	}
	return colors
}

// Outcome reads the reply to the job. An error means that the driver failed it, or that the reply does not fit.
func (p *Plan) Outcome(reply *cuda.Reply) (cases.Outcome, error) {
	if reply.Problem != "" {
		return cases.Outcome{}, errors.New(reply.Problem)
	}
	data := slices.Concat(reply.Data...)
	if !p.Job.Write {
		if want := len(p.Job.Passes[0].Output); len(data) != want {
			return cases.Outcome{}, fmt.Errorf("a read gave %d bytes in place of %d", len(data), want)
		}
		return cases.Outcome{Results: withAlpha(words.Colors(data), p.c.Image.Format)}, nil
	}
	packed, err := image.Wrap(p.c.Image.Tight(), data)
	if err != nil {
		return cases.Outcome{}, err
	}
	after, err := p.c.Image.Copy()
	if err != nil {
		return cases.Outcome{}, err
	}
	return cases.Outcome{Bytes: after.Bytes()}, image.Copy(after, packed)
}
