package texeldiff

import (
	"cmp"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/grid"
)

// isArray reports whether a file holds bare numbers, and says nothing of what they stand for.
func isArray(f *imagefile.File) bool {
	holdsNumbers := hasShape(f) || f.Kind == imagefile.MetaImage || f.Kind == imagefile.NRRD
	return f.GuessedFormat && holdsNumbers || isCodes(f)
}

// isCodes reports whether a file holds bare integers, which compare by stored code.
func isCodes(f *imagefile.File) bool {
	return f.GuessedFormat && f.Image.Format().Class() != formats.ClassFloat
}

// agree lets each file take from the other what it does not state. An array states least, so it goes first.
func agree(want, got *imagefile.File) (_, _ *imagefile.File, mismatch string) {
	files, order := [2]*imagefile.File{want, got}, []int{1, 0}
	if isArray(want) {
		order = []int{0, 1}
	}
	for _, i := range order {
		other := files[1-i]
		d := other.Image.Descriptor().Tight()
		if isArray(other) && isArray(files[i]) {
			d.Format = files[i].Image.Format()
		}
		like, err := files[i].Like(d)
		if err != nil {
			return files[0], files[1], fmt.Sprintf("in %s, %v", sideNames[i], err)
		}
		files[i] = like
	}
	return files[0], files[1], ""
}

// mismatch says why two images cannot be compared texel by texel, or is "".
func mismatch(want, got *imagefile.File) string {
	a, b := want.Image, got.Image
	switch {
	case a.Size() != b.Size():
		return "the sizes differ" + sizeHint(want, got)
	case plainType(a) != plainType(b):
		return "the image types differ"
	case a.Layout().Levels() != b.Layout().Levels():
		return fmt.Sprintf("want has %s, and got has %d", text.Count(a.Layout().Levels(), "mip level"), b.Layout().Levels())
	case (a.Format().Class() == formats.ClassFloat) == (b.Format().Class() == formats.ClassFloat):
		return ""
	}
	why := fmt.Sprintf("%v and %v cannot be compared: one is read as integers, the other as floats", a.Format().Type, b.Format().Type)
	if hasShape(want) || hasShape(got) {
		why += "; if the .npy file's integers are normalized, give its format"
	}
	return why
}

// hasShape reports whether a file's axes are a NumPy array's.
func hasShape(f *imagefile.File) bool { return f.Kind == imagefile.NPY || f.Kind == imagefile.NPZ }

// An axisOrder gives, for each of got's axes, the axis of want that it is.
type axisOrder struct {
	from [3]int
	text string
}

var axisOrders = []axisOrder{
	{[3]int{1, 0, 2}, "width and height are swapped"},
	{[3]int{2, 1, 0}, "x and z are swapped"},
	{[3]int{0, 2, 1}, "y and z are swapped"},
	{[3]int{1, 2, 0}, "got's x, y and z are want's y, z and x"},
	{[3]int{2, 0, 1}, "got's x, y and z are want's z, x and y"},
}

func (o axisOrder) apply(p image.Point) image.Point {
	axes := [3]int{p.X, p.Y, p.Z}
	return image.Point{X: axes[o.from[0]], Y: axes[o.from[1]], Z: axes[o.from[2]]}
}

// sizeHint says how two sizes are related, and returns "" if they are not.
func sizeHint(want, got *imagefile.File) string {
	for i, pair := range [][2]*imagefile.File{{want, got}, {got, want}} {
		if hasShape(pair[0]) && hasChannelsFirst(pair[0].Image, pair[1].Image) {
			return fmt.Sprintf(": %s has its channels first; --npy-channels-first (in Go, NPYChannelsFirst) reads it so", sideNames[i])
		}
	}
	hint := ""
	for _, order := range axisOrders {
		if order.apply(want.Image.Size()) != got.Image.Size() {
			continue
		}
		// Where two extents are equal, several orders fit the sizes.
		if sameTexels(want.Image, got.Image, order.apply) {
			return ": " + order.text + ", and the texels with them"
		}
		hint = cmp.Or(hint, ": "+order.text)
	}
	inOrder := func(p image.Point) image.Point { return grid.At(indexOf(want.Image.Size(), p), got.Image.Size()) }
	if volume(want.Image.Size()) == volume(got.Image.Size()) && sameTexels(want.Image, got.Image, inOrder) {
		return hint + "; the texels come in the same order, so one shape is described wrongly"
	}
	if hint == "" && (hasShape(want) || hasShape(got)) && numbersIn(want.Image) == numbersIn(got.Image) {
		return "; the .npy file's axes may stand for another image type"
	}
	return hint
}

func channelCount(img *image.Image) int { return len(img.Layout().Codec().Channels()) }

func numbersIn(img *image.Image) int { return volume(img.Size()) * channelCount(img) }

// hasChannelsFirst reports whether an array that was read as a volume has a slice for each channel of the other.
func hasChannelsFirst(array, other *image.Image) bool {
	planes := other.Size()
	planes.Z = channelCount(other)
	return other.Size().Z == 1 && channelCount(array) == 1 && array.Size() == planes
}

// sameTexels reports whether got has, at a sample of places, about the texels that want has before they are moved.
func sameTexels(want, got *image.Image, move func(image.Point) image.Point) bool {
	var differences, variety float64
	var previous color
	for i, index := range spread(newRandom(), volume(want.Size())) {
		p := grid.At(index, want.Size())
		a, b := Values(want.Format(), want.At(p)), Values(got.Format(), got.At(move(p)))
		differences += distance(a, b, 1)
		if i > 0 {
			variety += distance(a, previous, 1)
		}
		previous = a
	}
	return differences < exactLeft*exactLeft*variety
}

func sameCodes(want, got *side) bool {
	for i, a := range want.components {
		if b := got.components[i]; a.Encoding != b.Encoding || a.Bits != b.Bits || isFloating(a.Channel) {
			return false
		}
	}
	return true
}

// plainType leaves out where a 1D image is stored.
func plainType(img *image.Image) image.Type {
	if t := img.Descriptor().Type; t != image.Type1DBuffer {
		return t
	}
	return image.Type1D
}
