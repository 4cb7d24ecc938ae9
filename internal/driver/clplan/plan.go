// Package clplan turns a case into a script of OpenCL calls, and the script's outputs into the case's outcome.
package clplan

import (
	"errors"
	"fmt"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
)

// A Plan is the calls that run one case.
type Plan struct {
	Steps []opencl.Step
	// Subject is the step whose error code is the case's answer, or -1 in a kernel case. The failure of any
	// other step is the driver refusing what it has to accept.
	Subject int
	// Answer lists the steps whose outputs make up the outcome.
	Answer []int

	c *cases.Case
	// device is nil when the plan is for any device, and nothing is to be skipped.
	device *cases.Device
	// addedFlags are those that a query adds to create its image.
	addedFlags device.Flags
	// decode turns the outputs of the Answer steps into the outcome.
	decode func(outputs []opencl.Output) (cases.Outcome, error)
}

// New plans a case for a device or, if that is nil, for one that has every feature of OpenCL.
// The error is cases.Unsupported, or says why the case is not valid.
func New(c *cases.Case, device *cases.Device) (*Plan, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if c.Image.Type.IsCube() || c.Target().Type.IsCube() {
		return nil, cases.Unsupported("OpenCL has no cube images")
	}
	p := &Plan{Subject: -1, c: c, device: device}
	var err error
	switch c.Op {
	case cases.OpRead:
		err = p.read()
	case cases.OpWrite:
		err = p.write()
	case cases.OpCreate:
		err = p.create()
	case cases.OpQuery:
		err = p.query()
	case cases.OpKernelQuery:
		err = p.kernelQuery()
	case cases.OpFormats:
		p.formats()
	default:
		err = p.command()
	}
	return p, err
}

func (p *Plan) add(steps ...opencl.Step) { p.Steps = append(p.Steps, steps...) }

func (p *Plan) addSubject(step opencl.Step) {
	p.Subject = len(p.Steps)
	p.add(step)
}

// answerWithLast makes the last step part of the answer.
func (p *Plan) answerWithLast() { p.Answer = append(p.Answer, len(p.Steps)-1) }

// Outcome reads the reply to the plan's steps. An error means that the reply does not fit them.
func (p *Plan) Outcome(reply *opencl.Reply) (cases.Outcome, error) {
	switch outcome, refused := p.refusal(reply); {
	case refused:
		return outcome, nil
	case reply.Problem != "":
		return cases.Outcome{}, errors.New(reply.Problem)
	case len(reply.Outputs) != len(p.Steps):
		return cases.Outcome{}, fmt.Errorf("%d calls gave %d answers", len(p.Steps), len(reply.Outputs))
	}
	outputs := make([]opencl.Output, len(p.Answer))
	for i, step := range p.Answer {
		outputs[i] = reply.Outputs[step]
	}
	outcome, err := p.decode(outputs)
	if p.Subject >= 0 {
		outcome.Error = new(clerr.Success)
	}
	return outcome, err
}

// refusal is the outcome of a script that a driver's error stopped. That error is an answer, not one of ours.
func (p *Plan) refusal(reply *opencl.Reply) (cases.Outcome, bool) {
	if reply.Failed == nil {
		return cases.Outcome{}, false
	}
	return p.failure(len(reply.Outputs), reply.Failed), true
}

func (p *Plan) failure(step int, failed *opencl.CallError) cases.Outcome {
	skip := cases.Outcome{Status: cases.Skipped, Reason: failed.Error()}
	switch {
	case step == p.Subject:
		return cases.Outcome{Error: &failed.Code}
	case failed.Code == clerr.MemObjectAllocationFailure || failed.Code == clerr.OutOfHostMemory:
		return skip
	case failed.Call == "clCreateSampler" && failed.Code == clerr.InvalidValue && repeatsUnnormalized(p.c.Sampler):
		return skip // A23
	}
	return cases.Outcome{Error: &failed.Code, Reason: failed.Error()}
}

// sized returns an output's data, which must have n bytes.
func sized(output opencl.Output, n int) ([]byte, error) {
	if len(output.Data) != n {
		return nil, fmt.Errorf("a call gave %d bytes in place of %d", len(output.Data), n)
	}
	return output.Data, nil
}
