package textheader

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/atomicfile"
)

// Check refuses an array that neither kind of file can hold.
func Check(s raster.Shape) error {
	if _, known := nrrdTypes[s.Sample]; !known {
		return errors.New("it has no half floats")
	}
	return nil
}

// A Writer writes an array.
type Writer struct {
	*Syntax
	raster.Array
	Compress bool
	// Model, if it has as many axes, gives the array its spacing, origin and the like. It may be nil.
	Model *Header
}

func (w Writer) fits(model *Header) bool {
	return model != nil && model.syntax == w.Syntax && len(model.Extents) == len(w.Extents) && (model.Channels > 1) == (w.Channels > 1)
}

// Encode writes a header with the samples after it.
func (w Writer) Encode(out io.Writer) error { return w.write(out, out, nil) }

func (w Writer) write(header, data io.Writer, files []string) error {
	h := &Header{Shape: w.Shape, Files: files}
	if w.fits(w.Model) {
		h.kept = w.Model.kept
	}
	// MetaImage's header has the compressed size.
	var compressed bytes.Buffer
	if w.Compress {
		h.encoding = w.compressed
		var z io.WriteCloser = zlib.NewWriter(&compressed)
		if h.encoding == gzipEncoding {
			z = gzip.NewWriter(&compressed)
		}
		if err := errors.Join(w.Write(z), z.Close()); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(header, w.format(h, compressed.Len())); err != nil {
		return err
	}
	if !w.Compress {
		return w.Write(data)
	}
	_, err := compressed.WriteTo(data)
	return err
}

// Save replaces the file at path. If its extension asks for that, the samples go into a file beside it.
// old is the header that is at path now, or nil.
func (w Writer) Save(path string, old *Header) error {
	if !w.fits(w.Model) {
		w.Model = old
	}
	if !strings.EqualFold(filepath.Ext(path), w.DetachedExtension) {
		return atomicfile.Write(path, w.Encode)
	}
	name, err := w.chooseDataFile(path, old)
	if err != nil {
		return err
	}
	header, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer header.Abort()
	data, err := atomicfile.Create(filepath.Join(filepath.Dir(path), name))
	if err != nil {
		return err
	}
	defer data.Abort()
	// A failed write sticks to its file, whose own error names the path.
	if err := w.write(header, data, []string{name}); err != nil && data.Flush() == nil && header.Flush() == nil {
		return err
	}
	return atomicfile.CommitPair(header, data)
}

// chooseDataFile returns a name that is the header's own already, or that no file has. A header keeps the
// compression of its own data file, so that no file is left behind.
func (w *Writer) chooseDataFile(path string, old *Header) (string, error) {
	base := filepath.Base(path)
	stem := strings.TrimSuffix(base, filepath.Ext(base))
	if strings.ContainsAny(base, "%\\\r\n") || strings.TrimSpace(base) != base {
		return "", errors.New("cannot write " + path + ": a header cannot name a data file with %, \\ or such blanks in its name")
	}
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(filepath.Dir(path), name))
		return err == nil
	}
	extension := ".raw"
	if w.Compress {
		extension = w.compressedExtension
	}
	// A data file of another name may serve another header too, and one with a description is an image of its own.
	if old != nil && len(old.Files) == 1 {
		name := old.Files[0]
		isOwn := strings.HasPrefix(name, stem+".") && filepath.Base(name) == name && name != base && !exists(name+".json")
		if isOwn && (old.encoding.isCompressed() || !w.Compress) {
			w.Compress = old.encoding.isCompressed()
			return name, nil
		}
	}
	if !exists(stem + extension) {
		return stem + extension, nil
	}
	return base + extension, nil
}
