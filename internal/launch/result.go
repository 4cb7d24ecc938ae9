package launch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/types"
)

// ErrOtherFormat is wrapped by the error for a result that was not saved as the device left it. To judge
// such a file would blame the device for what saving did.
var ErrOtherFormat = errors.New("is not in the format that the device wrote")

// alpha is that component's index.
const alpha = 3

// Left reads from a file what some device left in a parameter's memory.
func (r *Loader) Left(l *Launch, param int, file string) (*Memory, error) {
	given := l.Args[param].Memory
	if given.Image != nil {
		return r.Result(file, given.Image.Descriptor())
	}
	exact := *r
	exact.isResult = true
	data, err := exact.Buffer(l.Kernel.Params[param].Type.Elem, file)
	r.Notices = exact.Notices
	if err == nil && len(data) != len(given.Buffer) {
		err = fmt.Errorf("%s has %d bytes, and the buffer %d", file, len(data), len(given.Buffer))
	}
	return &Memory{Buffer: data}, err
}

// keepsValues reports whether an array of one kind of number can hold whatever a buffer of another does.
func keepsValues(array, buffer types.Kind) bool {
	return array.Size() >= buffer.Size() && (array.IsFloat() || !buffer.IsFloat())
}

// Result reads what a device left in an image that d describes. No value may change on the way.
func (r *Loader) Result(value string, d image.Descriptor) (*Memory, error) {
	d = d.Tight()
	w, err := splitImage(value)
	switch {
	case err != nil:
		return nil, err
	case w.path == "":
		return nil, fmt.Errorf("%s names no file", text.Quote(value))
	case w.format != formats.Format{} && w.format != d.Format:
		return nil, fmt.Errorf("the image is %v, and not %v", d.Format, w.format)
	case w.size != nil && !slices.Equal(w.size, extentsOf(d)):
		return nil, fmt.Errorf("the image's size is %s, and not %s", FormatSizes(extentsOf(d), "x"), FormatSizes(w.size, "x"))
	}
	file, err := r.open(w, d)
	if err != nil {
		return nil, err
	}
	left, err := r.result(file, d)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.path, err)
	}
	if left.LacksAlpha {
		r.notef("%s has no alpha, so that channel is not judged", w.path)
	}
	return left, nil
}

func (r *Loader) result(file *imagefile.File, d image.Descriptor) (*Memory, error) {
	switch {
	case file.Float64 != nil:
		return nil, errors.New("it holds float64 values that no float32 has, so it is not what the device left")
	case file.Kind == imagefile.JPEG || file.Kind == imagefile.WebP:
		return nil, fmt.Errorf("a .%v file may not keep every value; save the result as PNG, .npy or raw bytes", file.Kind)
	}
	layout, err := image.NewLayout(d)
	if err == nil {
		file, err = file.Like(d)
	}
	if err != nil {
		return nil, err
	}
	have := file.Image.Format()
	channels, wanted := len(file.Image.Layout().Codec().Channels()), len(layout.Codec().Channels())
	lacksAlpha := channels == alpha && wanted == alpha+1 && layout.Levels() == 1
	isPoorer := have.Type != d.Format.Type && have.Type != formats.Float || channels < wanted && !lacksAlpha
	// Another size says more than another format, and adapt tells of it.
	if isPoorer && file.Image.Size() == layout.Level(0).Size {
		return nil, fmt.Errorf("it %w: it holds %v, and not %v", ErrOtherFormat, have, d.Format)
	}
	img, lost, err := r.adapt(file, d)
	if err == nil && lost != "" {
		err = fmt.Errorf("it %w: %v cannot hold its values", ErrOtherFormat, d.Format)
	}
	return &Memory{Image: img, LacksAlpha: lacksAlpha}, err
}

// TakeAlpha gives a result that lacks alpha that of an image like it.
func (m *Memory) TakeAlpha(from *image.Image) {
	if !m.LacksAlpha {
		return
	}
	codec, size := m.Image.Layout().Codec(), m.Image.Size()
	for i := range size.Y * size.Z {
		row, fromRow := m.Image.Row(i%size.Y, i/size.Y), from.Row(i%size.Y, i/size.Y)
		for x := range size.X {
			codes := codec.Codes(row, x)
			codes[alpha] = codec.Codes(fromRow, x)[alpha]
			codec.SetCodes(row, x, codes)
		}
	}
}
