package textheader

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

// DataPaths returns the paths of the data files of the header at path, less those that it may not name.
func (h *Header) DataPaths(path string) (paths []string) {
	for _, name := range h.Files {
		if local, ok := localName(name); ok {
			paths = append(paths, filepath.Join(filepath.Dir(path), local))
		}
	}
	return paths
}

// localName takes the separators of Windows too, and reports whether a name stays in or below its folder.
func localName(name string) (string, bool) {
	local := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	hasDrive := len(name) > 1 && name[1] == ':'
	return local, filepath.IsLocal(local) && !hasDrive
}

// resolve returns the real path of a data file. That must lie in or below the folder of the header, or of the
// header's own target if that is a link too, as in a build system's sandbox.
func resolve(header, name string) (string, error) {
	const rule = "a header may only name data in or below its own folder"
	local, ok := localName(name)
	switch {
	case !ok:
		return "", errors.New(rule)
	case header == "":
		return "", errors.New("it cannot be found from a stream")
	}
	data, err := realPath(filepath.Join(filepath.Dir(header), local))
	if err != nil {
		return "", err
	}
	folder, _ := realPath(filepath.Dir(header)) // The header has been opened.
	target, _ := realPath(header)
	for _, root := range []string{folder, filepath.Dir(target)} {
		if relative, err := filepath.Rel(root, data); err == nil && filepath.IsLocal(relative) {
			return data, nil
		}
	}
	return "", errors.New("it is a link that leads elsewhere, and " + rule)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// withData hands one of a header's data files to use.
func withData(header, name string, use func(raster.Source) error) error {
	path, err := resolve(header, name)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	// Opening anything else could block.
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		// The header itself exists, so its caller must not see fs.ErrNotExist.
		err = errors.New(inner.Err.Error())
	}
	if err == nil {
		defer func() { _ = file.Close() }()
		err = use(raster.Source{Data: file, Size: info.Size()})
	}
	if err != nil {
		return fmt.Errorf("its data file %s: %w", text.Quote(name), err)
	}
	return nil
}

// A loader reads the samples of a header.
type loader struct {
	raster.Plan
	header *Header
	own    raster.Source
	path   string
}

// Plan returns the means to read the samples. own is the file that has the header, and path is "" for a stream.
func (h *Header) Plan(own raster.Source, path string) *raster.Plan {
	l := &loader{Plan: raster.Plan{Shape: h.Shape}, header: h, own: own, path: path}
	l.Check = func() error { return l.each(l.check) }
	l.Read = l.read
	return &l.Plan
}

// share is how many bytes of samples each data file has.
func (l *loader) share() int64 { return l.Size() / int64(max(len(l.header.Files), 1)) }

// each visits the files that hold the samples, with their number and the offset of the samples.
func (l *loader) each(visit func(i int, s raster.Source, start int64) error) error {
	at := func(i int, s raster.Source, offset int64) error {
		start, err := l.skip(s, offset)
		if err != nil {
			return err
		}
		return visit(i, s, start)
	}
	if l.header.Files == nil {
		return at(0, l.own, l.header.end)
	}
	for i, name := range l.header.Files {
		if err := withData(l.path, name, func(s raster.Source) error { return at(i, s, 0) }); err != nil {
			return err
		}
	}
	return nil
}

// skip passes the lines and bytes that come before the samples.
func (l *loader) skip(s raster.Source, offset int64) (int64, error) {
	h := l.header
	r := bufio.NewReader(s.From(offset))
	for lines := h.skipLines; lines > 0; {
		part, err := r.ReadSlice('\n')
		offset += int64(len(part))
		if err == nil {
			lines--
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return 0, raster.Damagedf("the file is cut short within the %d lines to skip", h.skipLines)
		}
	}
	switch {
	case h.skipBytes == fromEnd && h.encoding != rawEncoding:
		return 0, errors.New("only raw samples can be found from the end of a file, with a skip of -1")
	case h.skipBytes == fromEnd:
		return max(s.Size-l.share(), offset), nil
	case h.skipsDecoded() && h.skipBytes > maxHeader:
		return 0, fmt.Errorf("it skips more than the limit of %d MiB of compressed data", maxHeader>>20)
	case h.skipsDecoded():
		return offset, nil
	}
	return offset + h.skipBytes, s.Need(offset, h.skipBytes)
}

func (l *loader) check(i int, s raster.Source, start int64) error {
	least := l.header.leastBytes(l.share())
	if err := s.Need(start, least); err != nil || l.header.encoding != rawEncoding {
		return err
	}
	extra := s.Size - start - least
	tail, err := s.Bytes(start+least, min(extra, int64(len("\r\n")+1)))
	if i == 0 && (extra > int64(len("\r\n")) || len(bytes.Trim(tail, "\r\n")) > 0) {
		l.Notice("its last sample is followed by %s, which the header does not count", text.Count(extra, "byte"))
	}
	return err
}

func (l *loader) read(dst []byte) error {
	h, share := l.header, int(l.share())
	err := l.each(func(i int, s raster.Source, start int64) error {
		part := dst[i*share:][:share]
		if h.encoding == rawEncoding {
			return s.Fill(part, start)
		}
		return h.decode(part, bufio.NewReaderSize(s.From(start), 64<<10))
	})
	if err != nil {
		return err
	}
	if h.bigEndian && h.encoding != textEncoding {
		raster.SwapBytes(dst, h.Bytes)
	}
	if h.channelRun > 1 {
		h.interleave(dst)
	}
	return nil
}

// interleave makes the channels the first axis.
func (h *Header) interleave(samples []byte) {
	run, pixel := h.channelRun*h.Bytes, h.Channels*h.Bytes
	var planes []byte
	for block := range slices.Chunk(samples, run*h.Channels) {
		planes = append(planes[:0], block...)
		for channel := range h.Channels {
			raster.Spread(block[channel*h.Bytes:], planes[channel*run:][:run], h.Bytes, pixel)
		}
	}
}
