// Package textheader reads and writes MetaImage and NRRD files. Both have a header of text lines, and samples that
// follow it or lie in files that it names.
package textheader

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

const (
	maxHeader    = 4 << 20
	maxDataFiles = 1 << 16
	mostChannels = 4
)

// A Syntax is one of the two kinds of header.
type Syntax struct {
	// Start matches the first bytes of a file.
	Start *regexp.Regexp
	// DetachedExtension is that of a header whose samples lie in another file.
	DetachedExtension string

	parse  func(*Header, *lines) error
	format func(h *Header, compressedSize int) string
	// compressed is how samples are compressed, and compressedExtension that of a data file with such samples.
	compressed          encoding
	compressedExtension string
}

// A Header describes an array, and says where and how its samples are stored.
type Header struct {
	raster.Shape
	// Files names those that hold the samples, in equal shares. It is empty if they follow the header.
	Files []string

	syntax    *Syntax
	encoding  encoding
	bigEndian bool
	// channelRun is how many samples of one channel come in a row: 1, unless the channels are not the first axis.
	channelRun int
	// skipLines and skipBytes come before the samples. With fromEnd in skipBytes, the samples end the file.
	skipLines, skipBytes int64
	// end is the offset of what follows the header.
	end int64
	// kept has the lines that a rewritten header keeps, such as those on spacing and origin.
	kept []string
}

const fromEnd = -1

// Parse reads the header at the start of a file.
func (s *Syntax) Parse(source raster.Source) (*Header, error) {
	h := &Header{syntax: s, channelRun: 1}
	l := &lines{reader: bufio.NewReader(io.LimitReader(source.From(0), maxHeader)), fields: map[string]field{}}
	err := s.parse(h, l)
	if l.offset == maxHeader {
		return nil, fmt.Errorf("its header is longer than the limit of %d MiB", maxHeader>>20)
	}
	h.end = l.offset
	return h, cmp.Or(l.err, err)
}

// lines reads a header, and keeps its fields. Its methods note the first fault, and return zero values after it.
type lines struct {
	reader *bufio.Reader
	offset int64
	number int
	fields map[string]field
	err    error
}

type field struct {
	key, value string
	line       int
}

// next returns a line without the blanks around it, and reports whether there was one.
func (l *lines) next() (string, bool) {
	line, _ := l.reader.ReadString('\n') // What cannot be read is missed later.
	l.offset += int64(len(line))
	l.number++
	return strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")), line != ""
}

// atEnd reports whether the file ends with the last line, which may then be cut short.
func (l *lines) atEnd() bool {
	_, err := l.reader.Peek(1)
	return err != nil
}

// fold makes keys equal that differ in letter case or blanks.
func fold(key string) string { return strings.ToLower(strings.Join(strings.Fields(key), "")) }

func (l *lines) add(key, value string) {
	f := field{strings.TrimSpace(key), strings.TrimSpace(value), l.number}
	if old, twice := l.fields[fold(key)]; twice && old.value != f.value {
		l.failf(f, "line %d has another value for it", old.line)
	}
	l.fields[fold(key)] = f
}

// failf notes a fault in a field. A header that people edit is not called damaged for it.
func (l *lines) failf(f field, format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf("line %d: %s is %s: %s", f.line, text.Printable(f.key), text.Quote(f.value), fmt.Sprintf(format, args...))
	}
}

// get returns a field, whose line is 0 if the header lacks it.
func (l *lines) get(key string) field { return l.fields[fold(key)] }

func (l *lines) need(key string) field {
	f := l.get(key)
	if f.line == 0 && l.err == nil {
		l.err = fmt.Errorf("its header lacks %s", key)
	}
	return f
}

// integer returns a field's one number, or the fallback if there is no such field.
func (l *lines) integer(f field, lowest, fallback int64) int64 {
	if f.line == 0 {
		return fallback
	}
	n, err := strconv.ParseInt(f.value, 10, 64)
	if err != nil || n < lowest {
		l.failf(f, "it should be a whole number from %d on", lowest)
		return fallback
	}
	return n
}

// sizes returns the extents in a field, which must be as many as another says.
func (l *lines) sizes(f, count field) (sizes []int) {
	for word := range strings.FieldsSeq(f.value) {
		sizes = append(sizes, raster.Extent(l.integer(field{f.key, word, f.line}, 1, 1)))
	}
	if n := l.integer(count, 1, 0); n != int64(len(sizes)) {
		l.failf(f, "%s asks for %s", count.key, text.Count(n, "number"))
	}
	return sizes
}

// choice returns what a table has for a field's value, in any letter case, or the zero value if there is no such field.
func choice[T any](l *lines, f field, table map[string]T, expected string) T {
	value, known := table[fold(f.value)]
	if !known && f.line != 0 {
		l.failf(f, "it should be %s", expected)
	}
	return value
}

// setExtents drops the axes past the third, which must have one element.
func (h *Header) setExtents(sizes []int) error {
	const most = 3
	if len(sizes) > most && slices.Max(sizes[most:]) > 1 {
		return fmt.Errorf("an image of %d dimensions, %s, has no OpenCL form", len(sizes), text.Join(sizes, strconv.Itoa))
	}
	if h.Channels > mostChannels {
		return fmt.Errorf("an image with %d channels has no OpenCL form", h.Channels)
	}
	h.Extents = sizes[:min(len(sizes), most)]
	return nil
}

// numberedNames matches a pattern for printf, its first and last numbers and their step. NRRD may add a dimension.
var numberedNames = regexp.MustCompile(`^([^%]*%0?\d?d[^%]*?)\s+(-?\d{1,9})\s+(-?\d{1,9})\s+(-?[1-9]\d{0,8})(\s+\d+)?$`)

var listedNames = regexp.MustCompile(`^LIST(\s+\d+D?)?$`)

// readFiles takes the names of the data files from a field: one name, a pattern, or a list in the lines that follow.
func (h *Header) readFiles(l *lines, f field) error {
	match := numberedNames.FindStringSubmatch(f.value)
	switch {
	case f.value == "":
		return raster.Damagedf("its header is cut short before the name of its data file")
	case listedNames.MatchString(f.value):
		for name, more := l.next(); more && len(h.Files) <= maxDataFiles; name, more = l.next() {
			if name != "" {
				h.Files = append(h.Files, name)
			}
		}
	case match != nil:
		var n [3]int64
		for i := range n {
			n[i], _ = strconv.ParseInt(match[2+i], 10, 64) // The pattern admits nothing else.
		}
		first, last, step := n[0], n[1], n[2]
		for i := first; (last-i)*step >= 0 && len(h.Files) <= maxDataFiles; i += step {
			h.Files = append(h.Files, fmt.Sprintf(match[1], i))
		}
	default:
		h.Files = []string{f.value}
	}
	switch rows := raster.Product(h.Extents...) / int64(h.Extent(0)); {
	case len(h.Files) > maxDataFiles:
		return fmt.Errorf("it names more than the limit of %d data files", maxDataFiles)
	case len(h.Files) == 0:
		return errors.New("its list of data files is empty")
	case h.Size() != math.MaxInt64 && rows%int64(len(h.Files)) != 0:
		return fmt.Errorf("its %s cannot be shared among %d data files", text.Count(rows, "row"), len(h.Files))
	}
	return nil
}

func words(numbers []int) string {
	return strings.ReplaceAll(text.Join(numbers, strconv.Itoa), ",", "")
}
