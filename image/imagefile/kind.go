package imagefile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Kind is a kind of file.
type Kind uint8

// The kinds of file. Those from NPZ on are read, and not written.
const (
	Raw Kind = iota + 1 // bytes with a description, which includes the intercept layer's dumps
	PNG
	NPY
	PFM
	PGM
	PPM
	KTX2
	TIFF
	EXR
	MetaImage
	NRRD
	NPZ
	BMP
	JPEG
	WebP
)

// extensions has each kind's, the usual one first.
var extensions = [...][]string{
	Raw: {"raw", "bin"}, PNG: {"png"}, NPY: {"npy"}, PFM: {"pfm"}, PGM: {"pgm"}, PPM: {"ppm"}, KTX2: {"ktx2"},
	TIFF: {"tif", "tiff", "btf"}, EXR: {"exr"}, MetaImage: {"mha", "mhd"}, NRRD: {"nrrd", "nhdr"},
	NPZ: {"npz"}, BMP: {"bmp"}, JPEG: {"jpg", "jpeg"}, WebP: {"webp"},
}

// String returns the kind's usual extension, without a dot.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(extensions) {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return extensions[k][0]
}

func (k Kind) isWritten() bool { return k >= Raw && k < NPZ }

// KindOf returns the kind that a path's extension names, in any letter case. Both .raw and .bin are [Raw].
func KindOf(path string) (Kind, error) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	i := slices.IndexFunc(extensions[:], func(own []string) bool { return slices.Contains(own, extension) })
	if i < 0 {
		return 0, unwritten(extension)
	}
	return Kind(i), nil
}

func unwritten(extension string) error {
	var written []string
	for k := Raw; k.isWritten(); k++ {
		written = append(written, k.String())
	}
	return fmt.Errorf("%s names no kind of image file that is written: there are %s", text.Quote(extension), text.List(written))
}
