package launch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/base/npy"
	"github.com/climage/climage/internal/base/text"
)

// Write saves what a parameter's memory holds, in the kind of file that the path's extension names.
func (l *Launch) Write(param int, m *Memory, path string) error {
	if m.Image != nil {
		return WriteImage(path, m.Image)
	}
	return writeBuffer(path, l.Kernel.Params[param].Type.Elem, m.Buffer)
}

// WriteImage is [imagefile.Write], but gives the array of a 1D image no axis for rows.
func WriteImage(path string, img *image.Image) error {
	if t := img.Descriptor().Type; !isNPY(path) || t.Axes() > 1 || t.IsArray() {
		return imagefile.Write(path, img)
	}
	var encoded bytes.Buffer
	if err := (imagefile.Encoder{Kind: imagefile.NPY}).Encode(&encoded, img); err != nil {
		return err
	}
	a, err := npy.Read(&encoded, int64(encoded.Len()))
	if err != nil {
		return err
	}
	a.Shape = a.Shape[max(len(a.Shape)-2, 0):]
	return atomicfile.Write(path, a.Write)
}

var errAccepted = errors.New("the encoder began to write")

type refusingWriter struct{}

func (refusingWriter) Write([]byte) (int, error) { return 0, errAccepted }

// CheckWritable refuses, before any work is done, a kind of file that cannot hold an image. img may be nil for a buffer.
func CheckWritable(img *image.Image, path string) error {
	kind, err := imagefile.KindOf(path)
	switch {
	case img == nil && err == nil && kind != imagefile.NPY && kind != imagefile.Raw:
		return fmt.Errorf("a buffer is saved as .npy or as raw bytes, and not as %v", kind)
	case img == nil:
		return nil
	case err != nil:
		return fmt.Errorf("cannot tell what to write: the extension %w", err)
	}
	err = imagefile.Encoder{Kind: kind}.Encode(refusingWriter{}, img)
	if errors.Is(err, errAccepted) {
		return nil
	}
	return err
}

// Save writes the source and the arguments into a folder, with what some device left in the memory
// of the parameters in got. It returns the words of the `climage kernel` line that runs the launch
// again, and judges those; more ends that line. The folder gets it too, as a script that works
// wherever the folder is sent. The files' names are made of numbers and of the parameters' ASCII letters.
func (l *Launch) Save(dir string, got map[int]*Memory, more ...string) ([]string, error) {
	source, err := l.Program.Standalone()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := writeText(filepath.Join(dir, savedSource), source); err != nil {
		return nil, err
	}
	values := make([]string, len(l.Args))
	for i := range l.Args {
		values[i], err = l.saveArgument(i, dir)
		if err == nil && got[i] != nil {
			err = l.Write(i, got[i], l.pathFor(i, dir, gotSuffix))
		}
		if err != nil {
			return nil, err
		}
	}
	script := scriptStart + text.ShellLine(append(l.replay("", values, got), more...)) + ` "$@"` + "\n"
	return append(l.replay(dir, values, got), more...), writeText(filepath.Join(dir, savedScript), script)
}

// The parts of a saved launch.
const (
	savedSource = "kernel.cl"
	savedScript = "replay.sh"
	gotSuffix   = ".got"
	scriptStart = "#!/bin/sh\n# climage_launch 1\ncd -- \"$(dirname -- \"$0\")\" || exit 2\nexec "
)

func writeText(path, content string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// replay returns the command for a launch whose files are in dir. A value of "" stands for the argument's file.
func (l *Launch) replay(dir string, values []string, got map[int]*Memory) []string {
	words := append([]string{"climage", "kernel", filepath.Join(dir, savedSource)}, l.flags()...)
	for i, p := range l.Kernel.Params {
		words = append(words, p.Name+"="+cmp.Or(values[i], l.pathFor(i, dir, "")))
		if got[i] != nil {
			words = append(words, "--got", p.Name+"="+l.pathFor(i, dir, gotSuffix))
		}
	}
	return words
}

func (l *Launch) flags() []string {
	words := []string{"--name", l.Kernel.Name}
	if options := strings.TrimSpace(l.Program.Sources()[0].Options); options != "" {
		words = append(words, "--options", options)
	}
	for _, flag := range []struct {
		name  string
		sizes []int
	}{{"--global", l.Global}, {"--local", l.Local}, {"--offset", l.Offset}} {
		if len(flag.sizes) > 0 {
			words = append(words, flag.name, FormatSizes(flag.sizes, ","))
		}
	}
	return words
}

// FormatSizes is the inverse of [ParseSizes].
func FormatSizes(sizes []int, between string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", between)
}

func (l *Launch) pathFor(param int, dir, suffix string) string {
	const longest = 64
	name := strings.Map(func(r rune) rune {
		if r > 'z' || r < '0' {
			return '_'
		}
		return r
	}, l.Kernel.Params[param].Name)
	return filepath.Join(dir, fmt.Sprintf("%d-%.*s%s.raw", param, longest, name, suffix))
}

// saveArgument returns what follows NAME=, or else writes the argument's file and returns "".
func (l *Launch) saveArgument(param int, dir string) (string, error) {
	p, arg := l.Kernel.Params[param], l.Args[param]
	path := l.pathFor(param, dir, "")
	switch {
	case arg.Sampler != nil:
		return FormatSampler(*arg.Sampler), nil
	case arg.LocalBytes != 0:
		size := elementSize(p.Type.Elem)
		return strconv.FormatInt((int64(arg.LocalBytes)+size-1)/size, 10), nil
	case arg.Value != nil:
		numbers := FormatElement(p.Type, arg.Value)
		parsed, err := parseElements(p.Type, numbers)
		if err == nil && !p.Type.IsRecord() && bytes.Equal(parsed, arg.Value) {
			return numbers, nil
		}
		return "", writeBuffer(path, p.Type, arg.Value)
	case arg.Memory == nil:
		return nullWord, nil
	case l.first(param) < param:
		return samePrefix + l.Kernel.Params[l.first(param)].Name, nil
	case arg.Memory.Blank && arg.Memory.Image != nil:
		return blankWords(arg.Memory.Image.Descriptor()), nil
	}
	return "", l.Write(param, arg.Memory, path)
}

func blankWords(d image.Descriptor) string {
	words := FormatSizes(extentsOf(d), "x") + "," + d.Format.String()
	if d.MipLevels > 1 {
		words += ",levels=" + strconv.Itoa(d.MipLevels)
	}
	return words
}
