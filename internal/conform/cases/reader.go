package cases

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/jsonread"
	"github.com/climage/climage/internal/base/text"
)

// DefaultMaxCaseBytes limits one case's text, and each of its images.
const DefaultMaxCaseBytes = 256 << 20

// ErrTooLarge is wrapped by the error for a case past the reader's limit.
var ErrTooLarge = jsonread.ErrTooLarge

// Reader streams the cases of one file.
type Reader struct {
	Header Header
	// Standard is that of the file's device, as far as the file has told it so far.
	Standard Standard

	name    string
	limit   int
	stream  *jsonread.Stream
	counted bool
	// first is a case that was read in search of a header.
	first *jsonread.Object
	// lines finds a repeated id. It keeps digests, so that long ids cost no memory.
	lines map[[16]byte]int
}

// NewReader reads the header of a case file, plain or gzip. Errors start with name.
// A maxCaseBytes of 0 means [DefaultMaxCaseBytes].
func NewReader(r io.Reader, name string, maxCaseBytes int) (*Reader, error) {
	cr := &Reader{name: text.Printable(name), limit: cmp.Or(maxCaseBytes, DefaultMaxCaseBytes), lines: map[[16]byte]int{}}
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1F, 0x8B}) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("%s: line 1: the gzip header is damaged or cut short: %w", cr.name, err)
		}
		r = unzipped
	}
	cr.stream = jsonread.NewStream(r, cr.limit)
	o, err := cr.object()
	switch {
	case errors.Is(err, io.EOF):
	case err != nil:
		return nil, err
	case o.Get("climage_cases").Present():
		cr.readHeader(o)
		if o.Err() != nil {
			return nil, cr.fail("", o.Err())
		}
	default:
		cr.first = &o
	}
	return cr, nil
}

func (r *Reader) readHeader(o jsonread.Object) {
	version := o.Get("climage_cases")
	if n := version.IntIn(1, math.MaxInt32); n > Version {
		version.Check(text.NewerVersion(int(n), Version))
	}
	r.counted = o.Get("counted").Bool()
	r.Header.Extra = map[string]string{}
	for _, key := range o.Keys() {
		value := string(o.Get(key).Raw())
		if value[0] == '"' {
			value = o.Get(key).String()
		}
		switch key {
		case "climage_cases", "counted":
		case "device":
			r.Header.Device = value
		case "driver":
			r.Header.Driver = value
		case "op":
			o.Failf("the header and a case are one object; the header must stand alone")
		default:
			r.Header.Extra[key] = value
		}
	}
	r.Standard = r.Header.Standard()
}

// learnStandard serves the recordings of the suite whose header names no version. They open with the lists of
// formats, which carry the device's version and profile.
func (r *Reader) learnStandard(c *Case) {
	if c.Op != OpFormats || r.Standard.Version != 0 || r.Header.Extra[SuiteKey] == "" {
		return
	}
	if stated, ok := ParseStandard(c.Version); ok {
		r.Standard.Version, r.Standard.Profile = stated.Version, stated.Profile
	}
}

// All yields each valid case in turn. After an error it stops. A counted file that is cut short
// gives its cases and then an error.
func (r *Reader) All() iter.Seq2[*Case, error] {
	return func(yield func(*Case, error) bool) {
		for {
			c, err := r.next()
			if errors.Is(err, io.EOF) || !yield(c, err) || err != nil {
				return
			}
		}
	}
}

func (r *Reader) next() (*Case, error) {
	o, err := r.object()
	switch {
	case errors.Is(err, io.EOF) && r.counted:
		return nil, r.fail("", &jsonread.Error{Line: r.stream.Line(), Err: fmt.Errorf(
			`the file is cut short: it ends after %s, with no "climage_end"`, text.Count(len(r.lines), "case"))})
	case err != nil:
		return nil, err
	case o.Get("climage_end").Present():
		return nil, r.readEnd(o)
	case o.Get("climage_cases").Present():
		o.Failf("a header must be the first object of its file")
	}
	c := decodeCase(o)
	if o.Err() == nil {
		o.Check(cmp.Or(r.checkSize(&c.Image), r.checkSize(c.Target()), c.Validate(), r.checkUnique(c)))
	}
	if err := o.Err(); err != nil {
		return nil, r.fail(cmp.Or(c.ID, o.Peek("id")), err)
	}
	r.learnStandard(c)
	c.Standard = r.Standard
	return c, nil
}

func (r *Reader) object() (jsonread.Object, error) {
	if first := r.first; first != nil {
		r.first = nil
		return *first, nil
	}
	v, err := r.stream.Next()
	if errors.Is(err, io.EOF) {
		return jsonread.Object{}, io.EOF
	}
	if err != nil {
		return jsonread.Object{}, r.fail(v.Peek("id"), err)
	}
	return v.Object(), nil
}

// readEnd returns io.EOF if the file is whole.
func (r *Reader) readEnd(o jsonread.Object) error {
	o.Only("climage_end", "interrupted")
	if n := o.Get("climage_end").Int(); n != len(r.lines) {
		o.Failf("the file should hold %s, but it holds %d", text.Count(n, "case"), len(r.lines))
	}
	if o.Get("interrupted").Bool() {
		o.Failf("the recording was interrupted after %s, so it is not whole", text.Count(len(r.lines), "case"))
	}
	if err := o.Err(); err != nil {
		return r.fail("", err)
	}
	after, err := r.object()
	if err != nil {
		return err
	}
	after.Failf(`an object follows "climage_end"; name several files apart instead of joining them`)
	return r.fail("", after.Err())
}

func (r *Reader) checkSize(m *Image) error {
	if layout, err := image.NewLayout(m.Descriptor); err == nil && layout.ByteSize() > r.limit {
		return fmt.Errorf("%v takes %d bytes, which %w of %d bytes", m.Descriptor, layout.ByteSize(), ErrTooLarge, r.limit)
	}
	return nil
}

func (r *Reader) checkUnique(c *Case) error {
	digest := sha256.Sum256([]byte(c.ID))
	key := [16]byte(digest[:])
	if line, seen := r.lines[key]; seen {
		return fmt.Errorf("the id is used on line %d too, and must be unique", line)
	}
	r.lines[key] = c.Line
	return nil
}

// fail puts the file and the case into an error that has the line.
func (r *Reader) fail(id string, err error) error {
	if at, ok := errors.AsType[*jsonread.Error](err); ok && id != "" {
		return r.Locate(&Case{ID: id, Line: at.Line}, at.Err)
	}
	return fmt.Errorf("%s: %w", r.name, err)
}

// Locate puts the file, the line and the id of a case that was read before an error about it.
func (r *Reader) Locate(c *Case, err error) error {
	return fmt.Errorf("%s: line %d: case %s: %w", r.name, c.Line, text.Quote(c.ID), err)
}
