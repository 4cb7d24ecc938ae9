package imagefile

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/parallel"
)

// plainOrders gives the order that a file means by so many channels.
var plainOrders = [...]formats.Order{1: formats.R, 2: formats.RG, 3: formats.RGB, 4: formats.RGBA}

// A swizzle gives, for each component of a new texel, the old component that it takes, or a constant.
type swizzle [4]int

const (
	pickZero = 4
	pickOne  = 5
)

var identity = swizzle{0, 1, 2, 3}

func codecOf(f formats.Format) *formats.Codec {
	codec, _ := f.Codec() // Callers pass legal formats.
	return codec
}

// components lists the components that a format stores, in the order r, g, b, a.
func components(f formats.Format) []int {
	var stored []int
	for _, ch := range codecOf(f).Channels() {
		stored = append(stored, ch.Component)
	}
	slices.Sort(stored)
	return stored
}

// firstChannel has the encoding of a format's colors. Only alpha can have another.
func firstChannel(f formats.Format) formats.Channel {
	return slices.MinFunc(codecOf(f).Channels(), func(a, b formats.Channel) int { return a.Component - b.Component })
}

// reading returns the swizzle that gives what a read of the format returns.
func reading(f formats.Format) swizzle {
	s := swizzle(codecOf(f).Swizzle())
	for i, from := range s {
		if from < 0 {
			s[i] = pickZero + i/3
		}
	}
	return s
}

// gather packs a format's components into the first ones, and scatter undoes that.
func gather(f formats.Format) swizzle {
	s := swizzle{pickZero, pickZero, pickZero, pickOne}
	copy(s[:], components(f))
	return s
}

func scatter(f formats.Format) swizzle {
	s := swizzle{pickZero, pickZero, pickZero, pickOne}
	for i, component := range components(f) {
		s[component] = i
	}
	return s
}

// A recoder moves stored codes from one format to another.
type recoder struct {
	to, from *formats.Codec
	pick     swizzle
	one      formats.Codes
	// moves is false if the bytes would stay as they are.
	moves bool
}

func newRecoder(to, from formats.Format, pick swizzle) *recoder {
	r := &recoder{to: codecOf(to), from: codecOf(from), pick: pick}
	r.moves = !sameSize(r.to, r.from)
	one := formats.FloatColor([4]float32{1})[0]
	if to.Class() != formats.ClassFloat {
		one = 1
	}
	for _, ch := range r.to.Channels() {
		r.one[ch.Component] = ch.Encode(one, formats.Arithmetic{})
		r.moves = r.moves || !slices.ContainsFunc(r.from.Channels(), func(old formats.Channel) bool {
			return old.Component == pick[ch.Component] && old.Offset == ch.Offset && old.Bits == ch.Bits
		})
	}
	return r
}

func sameSize(a, b *formats.Codec) bool {
	pixelsA, bytesA := a.Group()
	pixelsB, bytesB := b.Group()
	return pixelsA == pixelsB && bytesA == bytesB
}

// row recodes width texels. dst may be src if the formats have one size.
func (r *recoder) row(dst, src []byte, width int) {
	for x := range width {
		old, codes := r.from.Codes(src, x), formats.Codes{}
		for i, from := range r.pick {
			if from < pickZero {
				codes[i] = old[from]
			} else if from == pickOne {
				codes[i] = r.one[i]
			}
		}
		r.to.SetCodes(dst, x, codes)
	}
}

// recode returns a tight image's codes in another format. It shares the bytes if they need no change.
// If the caller owns them, it changes them in place where it can.
func recode(img *image.Image, to formats.Format, pick swizzle, owned bool) (*image.Image, error) {
	r := newRecoder(to, img.Format(), pick)
	d := img.Descriptor().Tight()
	d.Format = to
	layout, err := image.NewLayout(d)
	if err != nil {
		return nil, err
	}
	data := img.Bytes()
	if r.moves && (!owned || !sameSize(r.to, r.from)) {
		data = make([]byte, layout.ByteSize())
	}
	for i := 0; r.moves && i < layout.Levels(); i++ {
		dst, src := layout.Level(i), img.Layout().Level(i)
		parallel.For(dst.Size.Y*dst.Size.Z, chunkSize/dst.RowBytes, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				y, z := row%dst.Size.Y, row/dst.Size.Y
				r.row(data[dst.Row(y, z):], img.Bytes()[src.Row(y, z):], dst.Size.X)
			}
		})
	}
	return image.Wrap(d, data)
}

// rowWriter writes images row by row, without padding, in the format of a file.
type rowWriter struct {
	format              formats.Format
	pick                swizzle
	bigEndian, bottomUp bool
}

// write writes level 0.
func (rw rowWriter) write(w io.Writer, img *image.Image) error {
	r, size := newRecoder(rw.format, img.Format(), rw.pick), img.Size()
	var buffer []byte
	if r.moves || rw.bigEndian {
		buffer = make([]byte, size.X*rw.format.ElementSize())
	}
	for i := range size.Y * size.Z {
		if rw.bottomUp {
			i = size.Y*size.Z - 1 - i
		}
		row := img.Row(i%size.Y, i/size.Y)
		if r.moves {
			r.row(buffer, row, size.X)
			row = buffer
		}
		if rw.bigEndian {
			copy(buffer, row)
			row = buffer
			raster.SwapBytes(row, firstChannel(rw.format).Bits/8)
		}
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}

var le = binary.LittleEndian
