// Package gallery shows one comparison of images as a part of an HTML page that needs no other file and no script.
package gallery

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	stdimage "image"
	"image/png"
	"strings"
	"sync"

	"github.com/climage/climage/internal/imagediff/texeldiff"
)

//go:embed style.css
var style string

// Style returns the rules that a page with galleries needs in its style element.
func Style() template.CSS { return template.CSS(style) }

//go:embed gallery.html
var source string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("gallery").Parse(source))
})

// A Size bounds the pictures of a gallery.
type Size struct {
	// slices is the most that are shown. The worst has up to pixels each way, and the others share an area.
	slices, pixels, area int
}

// The sizes. Full takes some MB at the most, and Small some tens of kB.
var (
	Full  = Size{slices: 256, pixels: 512, area: 1 << 20}
	Small = Size{slices: 1, pixels: 64}
)

// Options say how a gallery is drawn.
type Options struct {
	Size Size
	// ID must differ between the galleries of one page.
	ID string
	// Spell writes a tolerance as the reader would give it. If it is nil, that is as flags.
	Spell func(texeldiff.Tolerance) string
}

// view is what the template shows.
type view struct {
	*texeldiff.Result
	Options
	Scales texeldiff.Scales
	Panels []panel
	// Omitted counts the slices that have no panel.
	Omitted int
}

type panel struct {
	texeldiff.Slice
	Title     string
	IsWorst   bool
	Reduction int
	// Shown is in CSS pixels.
	Shown   stdimage.Point
	Figures []figure
}

type figure struct {
	Caption string
	Source  template.URL
}

// Render returns a comparison's suspects, pictures and tables. An image of several slices opens at the worst.
// It returns "" if no texel could be compared.
func Render(c *texeldiff.Comparison, o Options) template.HTML {
	if c.Mismatch != "" {
		return ""
	}
	if o.Spell == nil {
		o.Spell = texeldiff.Tolerance.Flags
	}
	all := c.Slices()
	shown, worst := texeldiff.Worst(all, o.Size.slices), texeldiff.Worst(all, 1)[0]
	v := view{Result: &c.Result, Options: o, Scales: c.Scales(), Omitted: len(all) - len(shown)}
	pixels := o.Size.pixels
	for pixels > 1 && area(shown, pixels) > o.Size.area {
		pixels = pixels * 3 / 4
	}
	encoder := &pictureEncoder{}
	for _, s := range shown {
		p := panel{Slice: s, Title: c.Title(s), IsWorst: s == worst, Reduction: s.Reduction(pixels)}
		if p.IsWorst {
			p.Reduction = s.Reduction(o.Size.pixels)
		}
		p.Shown = shownSize(s, v.Scales.Opaque && o.Size == Full)
		p.Figures = encoder.figures(c, &p, v.Scales)
		v.Panels = append(v.Panels, p)
	}
	var b strings.Builder
	_ = templates().Execute(&b, v) // A builder takes everything, and the tests run the template.
	return template.HTML(b.String())
}

// area counts the pixels of one picture of each slice.
func area(list []texeldiff.Slice, pixels int) (sum int) {
	for _, s := range list {
		size := s.Bounds(s.Reduction(pixels))
		sum += size.Dx() * size.Dy()
	}
	return sum
}

// shownSize fits three large pictures, or five small ones, side by side.
func shownSize(s texeldiff.Slice, large bool) stdimage.Point {
	// A row of texels gets some height.
	const thinnest = 16
	room := 224
	if large {
		room = 380
	}
	longest := max(s.Width, s.Height)
	if longest <= room {
		room -= room % longest // A whole factor keeps all texels the same size.
	}
	scale := func(n int) int { return max(int(int64(n)*int64(room)/int64(longest)), thinnest) }
	return stdimage.Pt(scale(s.Width), scale(s.Height))
}

// pictureEncoder keeps the PNG encoder's buffers between pictures.
type pictureEncoder struct{ buffer *png.EncoderBuffer }

func (e *pictureEncoder) Get() *png.EncoderBuffer  { return e.buffer }
func (e *pictureEncoder) Put(b *png.EncoderBuffer) { e.buffer = b }

func (e *pictureEncoder) figures(c *texeldiff.Comparison, p *panel, scales texeldiff.Scales) []figure {
	v := c.View(p.Slice, p.Reduction, scales)
	// A browser that shrinks a picture drops pixels, and one of them may be all the difference.
	heat := c.Heat(p.Slice, max(p.Reduction, p.Slice.Reduction(max(p.Shown.X, p.Shown.Y))))
	figures := []figure{{"expected", e.url(v.Want)}, {"actual", e.url(v.Got)}, {"difference", e.url(heat)}}
	if v.WantAlpha != nil {
		figures = append(figures, figure{"expected alpha", e.url(v.WantAlpha)}, figure{"actual alpha", e.url(v.GotAlpha)})
	}
	return figures
}

func (e *pictureEncoder) url(m stdimage.Image) template.URL {
	var b bytes.Buffer
	_ = (&png.Encoder{BufferPool: e, CompressionLevel: png.BestSpeed}).Encode(&b, m) // A buffer takes everything, and no picture is empty.
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(b.Bytes()))
}
