package builtin

import (
	"fmt"
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/imageio"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/sampler"
)

// imageCall is an image parameter, bound to a sampler or to none.
type imageCall struct {
	pixels *image.Image
	reader *imageio.Reader
	// writers has one for each level, if the kernel writes the image with no sampler.
	writers []*imageio.Writer
	// exclusive is set if pixels share bytes and may be written.
	exclusive bool
	rules     sanitize.Texture
}

func (l *Launch) bindImages(a Arithmetic) error {
	type key struct {
		param   int
		sampler sampler.Sampler
		sampled bool
	}
	bound := map[key]*imageCall{}
	l.images = make(map[*ir.ImageCall]*imageCall, len(l.kernel.imageCalls))
	for _, call := range l.kernel.imageCalls {
		k := key{call.Image, l.Sampler(call), call.Sampler != nil}
		if bound[k] == nil {
			c, err := l.bindImage(call, a)
			if err != nil {
				return fmt.Errorf("%s: %w", l.Kernel.Params[call.Image].Name, err)
			}
			bound[k] = c
		}
		l.images[call] = bound[k]
	}
	return nil
}

func (l *Launch) bindImage(call *ir.ImageCall, a Arithmetic) (*imageCall, error) {
	pixels, s := l.Image(call), l.Sampler(call)
	reader, err := imageio.NewReader(pixels, s, a.Reads)
	if err != nil {
		return nil, err
	}
	c := &imageCall{pixels: pixels, reader: reader}
	switch {
	case call.Sampler != nil && l.run != nil:
		c.rules = textureRules(pixels, s, a)
	case call.Sampler == nil && l.namedArg(call.Image).written:
		c.exclusive = isPacked(pixels)
		for level := range pixels.Layout().Levels() {
			c.writers = append(c.writers, imageio.NewWriter(pixels, level, a.Writes))
		}
	}
	return c, nil
}

// Image returns the image of a call.
func (l *Launch) Image(call *ir.ImageCall) *image.Image { return l.args[call.Image].Memory.Pixels }

// Sampler returns the sampler of a call, or the zero one if it has none.
func (l *Launch) Sampler(call *ir.ImageCall) sampler.Sampler {
	switch s := call.Sampler; {
	case s == nil:
		return sampler.Sampler{}
	case s.Param != 0:
		return l.args[s.Param-1].Sampler
	default:
		return samplerOf(s.Bits)
	}
}

var addressings = map[uint32]sampler.Addressing{
	ir.AddressNone: sampler.None, ir.AddressClampToEdge: sampler.ClampToEdge, ir.AddressClamp: sampler.Clamp,
	ir.AddressRepeat: sampler.Repeat, ir.AddressMirroredRepeat: sampler.MirroredRepeat,
}

// samplerOf reads a constant. A field that is not valid gets its default.
func samplerOf(bits uint32) sampler.Sampler {
	s := sampler.Sampler{Normalized: bits&ir.NormalizedCoords != 0, Addressing: addressings[bits&ir.AddressField]}
	if bits&ir.FilterField == ir.FilterLinear {
		s.Filter = sampler.Linear
	}
	return s.WithDefaults()
}

// samplerFault says what is wrong with a constant, or returns "". The other two fields cannot be
// seen to be missing, since CLK_NORMALIZED_COORDS_FALSE and CLK_ADDRESS_NONE are 0.
func samplerFault(bits uint32) string {
	switch {
	case bits&^(ir.NormalizedCoords|ir.AddressField|ir.FilterField) != 0:
		return fmt.Sprintf("the sampler's value %#x is not made of CLK_ constants", bits)
	case bits&ir.FilterField == 0:
		return "the sampler names no filter mode: add CLK_FILTER_NEAREST or CLK_FILTER_LINEAR"
	case bits&ir.FilterField == ir.FilterField:
		return "the sampler names both filter modes"
	case bits&ir.AddressField > ir.AddressMirroredRepeat:
		return "the sampler names more than one addressing mode"
	}
	return ""
}

// prepare lays out an image call's coordinates, and returns the columns of all its arguments.
func (w *Worker) prepare(in *ir.Instr, active Lanes, args []Column) [][]uint32 {
	w.columns = w.columns[:0]
	for i := range args {
		w.columns = append(w.columns, args[i].U32)
	}
	w.access.N, w.access.Active = len(args[0].U32), active
	copy(w.access.Coords[:], w.columns[:in.Image.Coords])
	return w.columns
}

// startImage tells the sanitizer of an image call, and returns its lanes. where holds the
// coordinates and the level of detail.
func (w *Worker) startImage(in *ir.Instr, active Lanes, where []Column) []int32 {
	lanes, param := w.list(active), in.Image.Image
	if len(lanes) == 0 {
		return nil
	}
	if s := in.Image.Sampler; s != nil && s.Param == 0 && samplerFault(s.Bits) != "" {
		op := w.operation(in)
		site, known := w.launch.kernel.numbers[s.Site]
		if !known {
			site = op.site
		}
		w.check.Start(&op.call, nil, site)
		w.check.BadSampler(lanes, samplerFault(s.Bits))
	}
	w.start(in, nil)
	w.checkSet(in.Args, lanes, where, sanitize.AsCoordinate)
	if w.pictures[param] == nil {
		w.pictures[param] = w.bind(new(w.launch.namedArg(param)))
		w.pictures[param].WriteOnly = w.launch.kernel.read&paramBit(param) == 0
	}
	w.start(in, w.pictures[param])
	return lanes
}

func (w *Worker) readImage(in *ir.Instr, active Lanes, args, results []Column) bool {
	call, columns := w.launch.images[in.Image], w.prepare(in, active, args)
	for i := range w.access.Color {
		w.access.Color[i] = results[i].U32
	}
	if w.check == nil {
		w.read(in, call, columns)
	} else if !w.readChecked(in, call, active, args) {
		return false
	}
	if in.Image.Class == ir.ClassH {
		for _, result := range results {
			roundToHalves(result.U32)
		}
	}
	return true
}

func roundToHalves(column []uint32) {
	for i, bits := range column {
		column[i] = num.WidenHalf(num.HalfNearest(math.Float32frombits(bits)))
	}
}

func (w *Worker) read(in *ir.Instr, call *imageCall, columns [][]uint32) {
	a, detail := &w.access, columns[in.Image.Coords:]
	switch {
	case call.exclusive:
		w.launch.exclusive.Lock()
		defer w.launch.exclusive.Unlock()
		call.reader.Fetch(a)
	case in.Image.Sampler == nil:
		call.reader.Fetch(a)
	case in.Args[0].Type == ir.I32:
		call.reader.ReadInt(a)
	case in.Image.Detail == ir.BaseLevel:
		call.reader.Read(a)
	case in.Image.Detail == ir.AtLevel:
		call.reader.ReadLevel(a, detail[0])
	default:
		call.reader.ReadGradients(a, detail[:len(detail)/2], detail[len(detail)/2:])
	}
}

func (w *Worker) readChecked(in *ir.Instr, call *imageCall, active Lanes, args []Column) bool {
	lanes := w.startImage(in, active, args)
	coords := sanitize.Coords(w.columns[:in.Image.Coords])
	switch {
	case len(lanes) == 0:
		return true
	case in.Image.Sampler == nil:
		if !w.check.Texels(sanitize.Read, lanes, coords, nil) {
			return false
		}
	case in.Args[0].Type == ir.I32:
		w.check.SampledAt(&call.rules, lanes, coords)
	default:
		if w.check.NeedsColor(&call.rules) {
			w.wantWholeColor()
		}
		w.read(in, call, w.columns)
		w.check.Sampled(&call.rules, lanes, coords, w.columns[len(coords):], &w.access.Color)
		return true
	}
	w.read(in, call, w.columns)
	return true
}

func (w *Worker) wantWholeColor() {
	for i, column := range w.access.Color {
		if column != nil {
			continue
		}
		if len(w.color[i]) < w.access.N {
			w.color[i] = make([]uint32, w.access.N)
		}
		w.access.Color[i] = w.color[i]
	}
}

func (w *Worker) writeImage(in *ir.Instr, active Lanes, args []Column) bool {
	call, columns := w.launch.images[in.Image], w.prepare(in, active, args)
	color := len(args) - len(w.access.Color)
	copy(w.access.Color[:], columns[color:])
	var levels []uint32
	if in.Image.Detail == ir.AtLevel {
		levels = columns[in.Image.Coords]
	}
	if w.check != nil {
		lanes := w.startImage(in, active, args[:color])
		if len(lanes) == 0 {
			return true
		}
		if !w.check.Texels(sanitize.Write, lanes, columns[:in.Image.Coords], levels) {
			return false
		}
		var stored [4]Column
		for _, channel := range call.pixels.Layout().Codec().Channels() {
			stored[channel.Component] = args[color+channel.Component]
		}
		w.checkSet(in.Args[color:], lanes, stored[:], sanitize.AsStored)
	}
	if call.exclusive {
		w.launch.exclusive.Lock()
		defer w.launch.exclusive.Unlock()
	}
	if levels == nil {
		call.writers[0].Write(&w.access)
		return true
	}
	for level, writer := range call.writers {
		w.access.Active = w.lanesHolding(uint32(level), levels, active)
		writer.Write(&w.access)
	}
	return true
}

// lanesHolding returns the active lanes in which a column has a value.
func (w *Worker) lanesHolding(value uint32, column []uint32, active Lanes) Lanes {
	w.chosen = append(w.chosen[:0], make(Lanes, (len(column)+63)/64)...)
	for lane := range int32(len(column)) {
		if column[lane] == value && (active == nil || active.Has(lane)) {
			w.chosen.add(lane)
		}
	}
	return w.chosen
}
