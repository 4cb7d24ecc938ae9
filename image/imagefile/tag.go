package imagefile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
)

// A tag keeps an image's OpenCL type and format in a PNG or KTX2 file, as "1 2d BGRA/UNORM_INT8".
// Other tools need not read it, and may edit the file and leave it stale, so it counts only where it fits.
type tag struct {
	imageType image.Type
	format    formats.Format
}

const (
	tagKey     = "climage"
	tagVersion = 1
)

func tagOf(img *image.Image) string {
	return fmt.Sprintf("%d %s %v", tagVersion, img.Descriptor().Type.Short(), img.Format())
}

// parseTag returns the zero tag for text that is not one.
func parseTag(s string) (tag, error) {
	words := strings.Fields(s)
	if len(words) == 0 {
		return tag{}, nil
	}
	version, _ := strconv.Atoi(words[0])
	if version > tagVersion {
		return tag{}, text.NewerVersion(version, tagVersion)
	}
	if version == tagVersion && len(words) == 3 {
		imageType, typeErr := image.ParseType(words[1])
		if format, err := formats.Parse(words[2]); err == nil && typeErr == nil {
			return tag{imageType, format}, nil
		}
	}
	return tag{}, nil
}
