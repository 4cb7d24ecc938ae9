package filediff

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	stdimage "image"
	"image/png"
	"io"
	"slices"
	"sync"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

const (
	// mostPanels and pixelBudget keep one image's part of a page to some MB.
	mostPanels  = 256
	pixelBudget = 1 << 20
	// largestPicture is the most pixels that a picture has each way, and shownSize about how many it takes.
	largestPicture = 512
	shownSize      = 340
)

// A gallery is the pictures of one comparison, ready for a page.
type gallery struct {
	// Clean has the slices within the tolerance, if others are not. They are folded away.
	Panels, Clean []panel
	// Omitted counts the slices that have no panel.
	Omitted int
}

type panel struct {
	texeldiff.Slice
	Title        string
	Reduction    int
	Black, White float64
	// ShownWidth and ShownHeight are in CSS pixels.
	ShownWidth, ShownHeight int
	Figures                 []figure
}

type figure struct {
	Caption string
	Source  template.URL
}

func newGallery(c *texeldiff.Comparison) *gallery {
	list, all := c.Slices(mostPanels)
	g := &gallery{Omitted: all - len(list)}
	pixels := largestPicture
	for len(list)*pixels*pixels > 4*pixelBudget {
		pixels /= 2
	}
	encoder := &pictureEncoder{}
	for _, s := range list {
		p := panel{Slice: s, Title: c.Title(s), Reduction: s.Reduction(pixels)}
		view, heat := c.View(s, p.Reduction), c.Heat(s, p.Reduction)
		p.Black, p.White = view.Black, view.White
		p.Figures = []figure{{"expected", encoder.url(view.Want)}, {"actual", encoder.url(view.Got)}, {"difference", encoder.url(heat)}}
		if view.WantAlpha != nil {
			p.Figures = append(p.Figures, figure{"expected alpha", encoder.url(view.WantAlpha)}, figure{"actual alpha", encoder.url(view.GotAlpha)})
		}
		size, shown := heat.Rect.Size(), shownSize
		if len(list) > 1 || view.WantAlpha != nil {
			shown = shownSize * 3 / 5
		}
		// Small pictures grow by a whole factor, and a row of texels gets some height.
		const thinnest = 16
		zoom := max(shown/max(size.X, size.Y), 1)
		p.ShownWidth, p.ShownHeight = max(size.X*zoom, thinnest), max(size.Y*zoom, thinnest)
		if s.Beyond == 0 && c.Beyond > 0 {
			g.Clean = append(g.Clean, p)
		} else {
			g.Panels = append(g.Panels, p)
		}
	}
	return g
}

// pictureEncoder keeps the PNG encoder's buffers between pictures.
type pictureEncoder struct{ buffer *png.EncoderBuffer }

func (e *pictureEncoder) Get() *png.EncoderBuffer  { return e.buffer }
func (e *pictureEncoder) Put(b *png.EncoderBuffer) { e.buffer = b }

func (e *pictureEncoder) url(m stdimage.Image) template.URL {
	var b bytes.Buffer
	_ = (&png.Encoder{BufferPool: e}).Encode(&b, m) // A buffer takes everything, and no picture is empty.
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(b.Bytes()))
}

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{"show": text.Printable}).Parse(pageSource))
})

// WriteHTML writes one page that needs no other file. What failed comes first.
func (r *Report) WriteHTML(w io.Writer) error {
	type section struct {
		*Entry
		Gallery *gallery
	}
	var failed, passed []section
	for i := range r.Entries {
		if e := &r.Entries[i]; e.Status == Match {
			passed = append(passed, section{e, e.gallery})
		} else {
			failed = append(failed, section{e, e.gallery})
		}
	}
	return page().Execute(w, struct {
		*Report
		Sections []section
	}{r, slices.Concat(failed, passed)})
}
