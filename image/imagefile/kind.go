package imagefile

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Kind is a kind of file.
type Kind uint8

// The kinds of file.
const (
	Raw Kind = iota + 1 // bytes with a description, which includes the intercept layer's dumps
	PNG
	NPY
	PFM
	PGM
	PPM
	KTX2
)

var kindNames = [...]string{Raw: "raw", PNG: "png", NPY: "npy", PFM: "pfm", PGM: "pgm", PPM: "ppm", KTX2: "ktx2"}

// String returns the kind's usual extension, without a dot.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return kindNames[k]
}

// KindOf returns the kind that a path's extension names, in any letter case. Both .raw and .bin are [Raw].
func KindOf(path string) (Kind, error) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if extension == "bin" {
		return Raw, nil
	}
	for k := Raw; k <= KTX2; k++ {
		if extension == k.String() {
			return k, nil
		}
	}
	return 0, fmt.Errorf("%s names no kind of image file: there are %s", text.Quote(extension), text.List(kindNames[Raw:]))
}
