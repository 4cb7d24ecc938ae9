package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	stdimage "image"
	"image/png"
	"io"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func planPNG(img *image.Image, tagged bool) (func(io.Writer) error, error) {
	stored, pick, err := pngFormat(img.Format())
	if err != nil {
		return nil, err
	}
	return func(w io.Writer) error {
		if tagged {
			w = &chunkInserter{w: w, before: pngHeaderEnd, chunk: pngChunk("tEXt", tagKey+"\x00"+tagOf(img))}
		}
		return png.Encode(w, toPNG(img, stored, pick))
	}, nil
}

// translucent makes package png keep an alpha channel that is 1 everywhere.
type translucent struct{ stdimage.Image }

func (translucent) Opaque() bool { return false }

func toPNG(img *image.Image, stored formats.Format, pick swizzle) stdimage.Image {
	rows := rowWriter{format: stored, pick: pick, bigEndian: true}
	if stored.Order == formats.RGB {
		rows.format.Order = formats.RGBA
	}
	bounds, stride := stdimage.Rect(0, 0, img.Size().X, pictureRows(img)), img.Size().X*rows.format.ElementSize()
	buffer := bytes.NewBuffer(make([]byte, 0, stride*bounds.Dy()))
	_ = rows.write(buffer, img) // A buffer takes everything.
	pix := buffer.Bytes()

	var m interface {
		stdimage.Image
		Opaque() bool
	}
	switch gray, wide := stored.Order == formats.Luminance, stored.Type == formats.UnormInt16; {
	case gray && wide:
		m = &stdimage.Gray16{Pix: pix, Stride: stride, Rect: bounds}
	case gray:
		m = &stdimage.Gray{Pix: pix, Stride: stride, Rect: bounds}
	case wide:
		m = &stdimage.NRGBA64{Pix: pix, Stride: stride, Rect: bounds}
	default:
		m = &stdimage.NRGBA{Pix: pix, Stride: stride, Rect: bounds}
	}
	if stored.Order == formats.RGBA && m.Opaque() {
		return translucent{m}
	}
	return m
}

func pngChunk(name, content string) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), name+content...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// chunkInserter adds a chunk to a PNG as it is written, once so many bytes have passed.
type chunkInserter struct {
	w      io.Writer
	before int
	chunk  []byte
}

func (c *chunkInserter) Write(b []byte) (int, error) {
	if c.chunk == nil || len(b) < c.before {
		c.before -= min(len(b), c.before)
		return c.w.Write(b)
	}
	_, err := c.w.Write(slices.Concat(b[:c.before], c.chunk, b[c.before:]))
	c.chunk = nil
	return len(b), err
}
