package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/hostmem"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/kerneljudge"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/summary"
)

// A Judgement is the verdict on one image or buffer. It counts texels, or elements of the parameter's type.
type Judgement struct {
	// Name is the parameter's.
	Name string
	// Exact values have the reference's bits, Permitted ones others that a correct device may give, and
	// Failed ones neither. Nothing can be said of those that are Undecided.
	Exact, Permitted, Undecided, Failed int64

	words string
}

// String gives the counts, the worst failures, and where differences and undecided values come from.
func (j Judgement) String() string { return j.words }

// Judge is [Kernel.Run], and then holds each value that the device left to a bound that is derived from the
// kernel itself. If any argument comes from [Arg.Got], no device runs and nothing is updated: those results
// are judged instead.
//
// The error is nil only if the sanitizer has no findings, no value failed, and at most half of what the kernel
// writes in each output is undecided. The judgements come with it, whenever there are any.
func (k Kernel) Judge(ctx context.Context, args ...Arg) ([]Judgement, error) {
	outputs, err := k.judge(ctx, args)
	judgements := make([]Judgement, len(outputs))
	for i, o := range outputs {
		words := strings.Join(append([]string{text.Printable(o.Headline())}, o.Lines()...), "\n\t")
		judgements[i] = Judgement{o.Name, o.Exact, o.Permitted, o.Undecided, o.Failed, words}
		if o.Status() != summary.Pass {
			err = errors.Join(err, errors.New(words))
		}
	}
	return judgements, k.explain(err)
}

func (k Kernel) judge(ctx context.Context, args []Arg) ([]*summary.Output, error) {
	if err := checkArgs(args); err != nil {
		return nil, err
	}
	options := kerneljudge.Options{Profile: device.Reference(), Allowed: k.Allow}
	name, onReference := launch.ReferenceProfile(k.Device)
	var err error
	if onReference {
		options.Profile, err = device.LookupProfile(name)
	}
	if err != nil {
		return nil, err
	}
	l, err := k.launch(launch.TargetOf(options.Profile), args)
	if err != nil {
		return nil, err
	}
	options.Got, err = givenResults(l, args)
	if err != nil {
		return nil, err
	}
	// What the kernel prints should come once.
	quiet := k
	quiet.Output = io.Discard
	predicted, found := quiet.runOnReference(ctx, l, options.Profile)
	if predicted.Outputs == nil {
		return nil, found
	}
	options.Predicted = predicted.Outputs
	given := len(options.Got) > 0
	if !given {
		options.Got, err = k.runOnCopies(ctx, l, args)
	}
	if err != nil {
		return nil, errors.Join(found, err)
	}
	outputs, err := summary.Judge(ctx, l, options)
	if !given && err == nil {
		outputs = summary.Touched(outputs)
		err = update(l, options.Got)
	}
	if len(outputs) == 0 && err == nil {
		err = errors.New("nothing was checked, since the kernel writes no image and no buffer")
	}
	return outputs, errors.Join(found, err)
}

// runOnCopies runs the kernel on its device, and leaves the arguments as the judge must find them.
func (k Kernel) runOnCopies(ctx context.Context, l *launch.Launch, args []Arg) (map[int]*launch.Memory, error) {
	copies, left := append([]Arg{}, args...), map[int]*launch.Memory{}
	for _, param := range l.Writable() {
		left[param] = l.Args[param].Memory.Clone()
		copies[param] = args[param].over(left[param])
	}
	err := k.run(ctx, copies)
	if _, known := errors.AsType[*device.Report](err); known {
		err = nil
	}
	return left, err
}

// givenResults returns the memory that [Arg.Got] gave.
func givenResults(l *launch.Launch, args []Arg) (map[int]*launch.Memory, error) {
	got := map[int]*launch.Memory{}
	for i, arg := range args {
		if arg.got == nil {
			continue
		}
		var err error
		got[i], err = arg.result()
		if err != nil {
			return nil, parameterError(i, l.Kernel.Params[i], err)
		}
	}
	return got, nil
}

func (a Arg) result() (*launch.Memory, error) {
	given := a.plain.Memory
	img, isImage := a.got.(*image.Image)
	switch {
	case given == nil:
		return nil, errors.New("has no memory that a device could leave a result in")
	case given.Image != nil && (img == nil || img.Layout().Codec() == nil || img.Descriptor().Tight() != given.Image.Descriptor().Tight()):
		return nil, fmt.Errorf("needs a result that is an image like %v", given.Image)
	case given.Image != nil:
		return &launch.Memory{Image: img}, nil
	}
	data, err := hostmem.Bytes(a.got)
	if isImage || err != nil || len(data) != len(given.Buffer) {
		return nil, fmt.Errorf("needs a result that is a slice of %d bytes", len(given.Buffer))
	}
	return &launch.Memory{Buffer: data}, nil
}
