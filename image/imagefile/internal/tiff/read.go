package tiff

import (
	"bufio"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

// maxPages is far above any device's limit on depth or layers.
const maxPages = 1 << 16

// A stack is the pages of a file.
type stack struct {
	*file
	raster.Plan
	pages []*page
	// depth is more than the pages if the other slices follow the first page's data.
	depth int
}

// Open reads a file's directories.
func Open(source raster.Source) (*raster.Plan, error) {
	f, offset, err := openFile(source)
	if err != nil {
		return nil, err
	}
	s := &stack{file: f}
	first, err := s.readPages(offset)
	if err != nil {
		return nil, err
	}
	s.depth = len(s.pages)
	if err := s.readHints(first); err != nil {
		return nil, err
	}
	s.Shape, s.IsPicture = s.pages[0].shape(), true
	if s.depth > 1 {
		s.Extents = append(s.Extents, s.depth)
	}
	s.Check, s.Read = s.check, s.read
	return &s.Plan, nil
}

// readPages follows the chain of directories, and returns that of the first page.
func (s *stack) readPages(offset int64) (first *directory, err error) {
	const reducedCopy = 1
	seen := map[int64]bool{}
	for offset != 0 {
		if seen[offset] {
			return nil, raster.Damagedf("its directories form a loop")
		}
		if len(seen) == maxPages {
			return nil, fmt.Errorf("it has more than the limit of %d pages", maxPages)
		}
		seen[offset] = true
		d, err := s.directoryAt(offset)
		if err != nil {
			return nil, onPage(len(seen)-1, err)
		}
		offset = d.next
		if first != nil && d.value(tagSubfileType, 0)&reducedCopy != 0 && d.value(tagWidth, 0) < s.pages[0].width {
			continue
		}
		if err := s.addPage(d); err != nil {
			return nil, onPage(len(seen)-1, err)
		}
		if first == nil {
			first = d
		}
	}
	if first == nil {
		return nil, raster.Damagedf("it has no page")
	}
	if copies := len(seen) - len(s.pages); copies > 0 {
		s.Notice("it also has %s at a reduced size, which is not read", text.Count(copies, "page"))
	}
	return first, nil
}

func onPage(page int, err error) error {
	if page == 0 || err == nil {
		return err
	}
	return fmt.Errorf("page %d: %w", page, err)
}

func (s *stack) addPage(d *directory) error {
	p, err := d.page()
	if err != nil {
		return err
	}
	if len(s.pages) > 0 && p.String() != s.pages[0].String() {
		return fmt.Errorf("it is %v, and page 0 is %v; the pages of a TIFF file must make one volume, and libtiff's tiffsplit gives each a file", p, s.pages[0])
	}
	s.pages = append(s.pages, p)
	return nil
}

var (
	imageJCount = regexp.MustCompile(`(?s)^ImageJ=.*\nimages=(\d+)`)
	imageJAxes  = regexp.MustCompile(`\n(channels|slices|frames)=([2-9]|\d\d)`)
	// truncated is how tifffile marks a stack that has one directory.
	truncated = regexp.MustCompile(`^\{.*"truncated": true`)
	shape     = regexp.MustCompile(`"shape": \[([\d, ]+)\]`)
	digits    = regexp.MustCompile(`\d+`)
)

// readHints looks at what the first directory says of the whole file.
func (s *stack) readHints(first *directory) error {
	const upright = 1
	if orientation := first.value(tagOrientation, upright); orientation != upright {
		s.Notice("its orientation, %d, is not applied: texels keep their stored coordinates", orientation)
	}
	if first.has(tagSubDirectories) {
		s.Notice("it has further images in sub-directories, which are not read")
	}
	description, _ := first.content(tagDescription, 4096)
	if match := imageJCount.FindSubmatch(description); match != nil {
		s.depth = max(s.depth, extent(match[1]))
		if len(imageJAxes.FindAll(description, -1)) > 1 {
			s.Notice("the channels, slices and frames of its ImageJ hyperstack are all read as slices, in their stored order")
		}
	}
	p := s.pages[0]
	if match := shape.FindSubmatch(description); match != nil && truncated.Match(description) {
		var axes []int
		for _, word := range digits.FindAll(match[1], -1) {
			axes = append(axes, extent(word))
		}
		s.depth = max(s.depth, raster.Extent(raster.Product(axes...)/raster.Product(p.width, p.height, p.samples)))
	}
	if s.depth > len(s.pages) && (len(s.pages) > 1 || !p.isContiguous()) {
		return raster.Damagedf("its description counts %d images, and it has %s", s.depth, text.Count(len(s.pages), "page"))
	}
	return first.err
}

func extent(digits []byte) int {
	n, _ := strconv.ParseUint(string(digits), 10, 64) // What is too large stays so.
	return raster.Extent(n)
}

// isContiguous reports whether a page's data is one plain block.
func (p *page) isContiguous() bool {
	for i := range p.offsets[1:] {
		if p.offsets[i]+p.chunkSize(i) != p.offsets[i+1] {
			return false
		}
	}
	return p.scheme == schemes[uncompressed] && !p.isTiled
}

func (p *page) storedSize() (size int64) {
	for i := range p.offsets {
		size += p.chunkSize(i)
	}
	return size
}

func (s *stack) check() error {
	// Chunks could share their bytes, so the file must hold the sum too.
	var least int64
	for i, p := range s.pages {
		for chunk, offset := range p.offsets {
			count, needed := p.counts[chunk], p.chunkSize(chunk)/p.scheme.ratio
			if count == 0 && offset == 0 {
				return onPage(i, errors.New("a sparse TIFF file cannot be read; "+byOIIO))
			}
			if err := s.Need(offset, count); err != nil {
				return onPage(i, err)
			}
			if needed > count {
				return onPage(i, raster.Damagedf("strip or tile %d has %d bytes, which cannot hold its %d", chunk, count, p.chunkSize(chunk)))
			}
			least += needed
		}
	}
	if least > s.Source.Size {
		return fmt.Errorf("its strips or tiles overlap: they need %d bytes, and the file has %d", least, s.Source.Size)
	}
	if s.depth == len(s.pages) {
		return nil
	}
	return s.Need(s.pages[0].offsets[0], raster.Product(s.depth, raster.Extent(s.pages[0].storedSize())))
}

// page returns a slice's page, which may have no directory of its own.
func (s *stack) page(z int) *page {
	if z < len(s.pages) {
		return s.pages[z]
	}
	p := *s.pages[0]
	distance := int64(z) * p.storedSize()
	p.offsets = slices.Clone(p.offsets)
	for i := range p.offsets {
		p.offsets[i] += distance
	}
	return &p
}

func (s *stack) read(dst []byte) error {
	size := len(dst) / s.depth
	newReader := func() *chunkReader { return &chunkReader{file: s.file, compressed: bufio.NewReaderSize(nil, 32<<10)} }
	if s.depth == 1 {
		p := s.pages[0]
		return raster.InParallel(len(p.offsets), p.chunkSize(0), func() func(int) error {
			r := newReader()
			return func(chunk int) error { return r.read(dst, p, chunk) }
		})
	}
	return raster.InParallel(s.depth, int64(size), func() func(int) error {
		r := newReader()
		return func(z int) (err error) {
			p := s.page(z)
			for chunk := 0; err == nil && chunk < len(p.offsets); chunk++ {
				err = r.read(dst[z*size:][:size], p, chunk)
			}
			return onPage(z, err)
		}
	})
}
