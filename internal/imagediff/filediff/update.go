package filediff

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
)

// Replaceable says whether an update may write a golden that gave an error when it was read. It may if there is no
// such file, or if the file is cut short or corrupt, which is then the damage. Otherwise there is a refusal.
func Replaceable(path string, unread error) (damage, refusal error) {
	_, statErr := os.Lstat(path)
	switch target, linkErr := os.Readlink(path); {
	case errors.Is(statErr, fs.ErrNotExist):
		return nil, nil
	case linkErr == nil && errors.Is(unread, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is a link to %s, which does not exist, so it is not updated", path, target)
	case errors.Is(unread, imagefile.ErrDamaged) && imagefile.IsImage(path):
		return unread, nil
	}
	return nil, fmt.Errorf("%w; an update replaces only a golden that it can read, or that is cut short or corrupt", unread)
}

// WriteGolden writes an image as a golden of a kind, which may be 0 for the one that the path names.
func WriteGolden(path string, f *imagefile.File, kind imagefile.Kind) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if kind == 0 {
		kind, _ = imagefile.KindOf(path) // The encoder explains a name that says nothing.
	}
	e := imagefile.Encoder{Kind: kind, Untagged: f.GuessedFormat, Source: f}
	// Goldens are kept for long, and every reader of these two knows deflate.
	if kind == imagefile.TIFF || kind == imagefile.EXR {
		e.Compression = imagefile.Zlib
	}
	return e.Write(path, f.Image)
}

// HoldsFloat64 reports whether a kind of file is written with the float64 values of its source.
func HoldsFloat64(kind imagefile.Kind) bool {
	return slices.Contains([]imagefile.Kind{imagefile.NPY, imagefile.NPZ, imagefile.TIFF, imagefile.MetaImage, imagefile.NRRD}, kind)
}

// accept writes got as the golden. That keeps its kind, or gets the one that its name or got has.
func (e *Entry) accept(got *imagefile.File, kind imagefile.Kind) error {
	e.Status = Updated
	if kind == 0 {
		kind, _ = imagefile.KindOf(e.Want) // A name may say nothing.
	}
	if kind == 0 {
		kind = got.Kind
	}
	if got.Float64 != nil && !HoldsFloat64(kind) {
		e.Notices = append(e.Notices, fmt.Sprintf("%v has no float64, so the golden gets values rounded to float32, and matches only under a tolerance", kind))
	}
	if kind != got.Kind || !e.canCopy() {
		return WriteGolden(e.Want, got, kind)
	}
	// A copy keeps what we do not read, such as a color profile.
	actual, err := os.Open(e.Got)
	if err != nil {
		return err
	}
	defer func() { _ = actual.Close() }()
	if err := os.MkdirAll(filepath.Dir(e.Want), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(e.Want, func(w io.Writer) error {
		_, err := io.Copy(w, actual)
		return err
	})
}

// canCopy reports whether the actual file can be read again, and is all there is to both images.
func (p Pair) canCopy() bool {
	info, err := os.Stat(p.Got)
	isFile := p.Got != "-" && err == nil && info.Mode().IsRegular()
	wantsDataFile := slices.Contains([]string{".mhd", ".nhdr"}, strings.ToLower(filepath.Ext(p.Want)))
	return isFile && !wantsDataFile && imagefile.Companions(p.Got) == nil && !isDescribed(p.Got)
}
