// Package kerneljudge judges what some device left in a kernel's outputs, value by value.
//
// A survey runs the kernel with a bound beside each value: see package bound. What lies within its
// bound is permitted. What does not has failed, unless the work-item met decisions that a device may
// take the other way. Probes then run it again along each other path, and it fails only if none fits.
// docs/judging.md has the rules.
package kerneljudge

import (
	"context"
	"fmt"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/launch"
)

// Options say what is judged. Its maps go by the parameter's index.
type Options struct {
	// Got is what the device left in some images and buffers.
	Got map[int]*launch.Memory
	// Profile is the one that the kernel was compiled for, and that accepts the launch.
	Profile device.Profile
	// Predicted is what that profile leaves, if it is to count as exact too.
	Predicted map[int]*launch.Memory
	// Allowed lists the sanitizer's rules whose breach does not excuse a failure.
	Allowed []device.Rule
}

// Output is the judgement of one image or buffer. It counts texels, or elements of the parameter's type.
type Output struct {
	Param int
	Name  string
	// Reference is what the reference device leaves there.
	Reference *launch.Memory
	// Verdicts runs along x first, and through the levels in turn.
	Verdicts                            []texeldiff.Verdict
	Exact, Permitted, Undecided, Failed int
	// Written is false if the kernel writes nothing there, so that nothing of it was checked.
	Written bool
	// Untouched counts those of the exact values that the kernel does not write.
	Untouched int

	// Failures has the worst, and Doubts the reasons for what is undecided, the most frequent first.
	Failures []Failure
	Doubts   []Doubt
	// Cause explains the largest difference that is permitted. It is nil if there is none.
	Cause *Cause
	// Tolerance would serve a golden.
	Tolerance Tolerance
}

// Place is a line of the source. Its File is "" if there is none to name.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Failure is a value that no correct device gives.
type Failure struct {
	// Index is that in Verdicts, and Where says it in words: "texel (3, 4), g".
	Index int
	Where string
	// Item is the global id of the work-item that stored it, at Stored. It is nil if none did.
	Item   []int
	Stored Place
	// Got, Want, Low and High are numbers, as the memory holds them: codes or floats. Low and High
	// are the ends of the allowed range.
	Got, Want, Low, High string
}

// Doubt is a reason why some values are undecided.
type Doubt struct {
	// Why is a clause, such as "a comparison could go either way".
	Why string
	Place
	Count int
}

// Cause is a freedom that explains a difference.
type Cause struct {
	// What is a noun, such as "8-bit filter weights".
	What string
	Place
	// Difference is in the unit of the output's [Tolerance].
	Difference float64
}

// Tolerance admits every device which takes the reference's decisions.
type Tolerance struct {
	// A value may be off by Limit, or by Share of itself.
	Limit, Share float64
	// Codes is set if Limit counts an integer format's codes.
	Codes bool
	// Outliers is the number of values to allow past it, for devices that take others.
	Outliers int
}

// Judge returns an Output for each entry of the options' Got, in the order of the parameters.
func Judge(ctx context.Context, l *launch.Launch, options Options) ([]*Output, error) {
	s, err := survey(ctx, l, options)
	if err != nil {
		return nil, err
	}
	for _, o := range s.outputs {
		o.scan()
	}
	err = s.tryOtherPaths(ctx)
	if err == nil {
		err = s.excuseUndefined(ctx)
	}
	if err != nil {
		return nil, err
	}
	judged := make([]*Output, len(s.outputs))
	for i, o := range s.outputs {
		judged[i] = o.summary()
		judged[i].Cause, err = s.cause(ctx, o)
		if err != nil {
			return nil, err
		}
	}
	return judged, nil
}
