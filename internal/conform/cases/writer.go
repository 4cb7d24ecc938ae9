package cases

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Version is the newest version of the case file format.
const Version = 1

// SuiteKey is the key of a recording's header that says which part of which suite it holds.
const SuiteKey = "suite"

// Header is a case file's first object.
type Header struct {
	Device, Driver string
	// Extra holds the other keys, which are free. A value that is not a string keeps its JSON.
	Extra map[string]string
}

// Writer writes a counted case file. Its first error comes back from every later call.
type Writer struct {
	out   *bufio.Writer
	gzip  *gzip.Writer
	line  []byte
	count int
}

// NewWriter starts a case file on w, plain or compressed.
func NewWriter(w io.Writer, h Header, compress bool) *Writer {
	cw := &Writer{}
	if compress {
		cw.gzip = gzip.NewWriter(w)
		w = cw.gzip
	}
	cw.out = bufio.NewWriterSize(w, 64<<10)
	e := &encoder{fmt.Appendf(nil, `{"climage_cases":%d,"counted":true`, Version)}
	e.key("device").text(h.Device)
	if h.Driver != "" {
		e.key("driver").text(h.Driver)
	}
	for _, key := range slices.Sorted(maps.Keys(h.Extra)) {
		name, _ := json.Marshal(key) // A string always encodes.
		e.raw("," + string(name) + ":")
		e.text(h.Extra[key])
	}
	_, _ = cw.out.Write(append(e.b, "}\n"...))
	return cw
}

// Write adds a valid case.
func (w *Writer) Write(c *Case) error {
	w.line = append(c.appendJSON(w.line[:0]), '\n')
	w.count++
	_, err := w.out.Write(w.line)
	return err
}

// Close ends the file with its count. It does not close the writer below.
func (w *Writer) Close() error { return w.end("") }

// CloseInterrupted ends a file that lacks cases. A reader gives those that it has, and then an error.
func (w *Writer) CloseInterrupted() error { return w.end(`,"interrupted":true`) }

func (w *Writer) end(more string) error {
	_, _ = fmt.Fprintf(w.out, "{\"climage_end\":%d%s}\n", w.count, more)
	if err := w.out.Flush(); err != nil || w.gzip == nil {
		return err
	}
	return w.gzip.Close()
}
