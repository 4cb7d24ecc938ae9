// Package device is an OpenCL device in Go, for testing image code with no hardware: memory
// objects, host commands and kernels.
//
// Every command blocks until it is done, so there are no queues or events. A command that is
// refused changes nothing, and its error matches one of OpenCL's codes, such as
// [ErrInvalidValue], under [errors.Is].
//
// The sanitizer is on by default. It turns what OpenCL leaves undefined, and hardware often
// hides, into an error of type [*Report].
//
// # Host memory
//
// An argument named host is nil or a slice of fixed-size numbers, or of arrays or structs of them:
// []byte, []uint16, []float16.Float16, [][4]float32. Its bytes are taken as they are, with no
// conversion, and all pitches and offsets count bytes.
//
// # Concurrency
//
// A [Device] is safe for concurrent use, so parallel tests can share one. A memory object's
// contents are as safe as a slice's: any number of goroutines may read them while none writes.
package device

import (
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/climage/climage/internal/sanitize"
)

// Device is a device with its context and one in-order queue. Use [New] to make one.
type Device struct {
	profile Profile
	// invalid is what is wrong with the profile.
	invalid error

	sanitize bool
	// extra holds the rules that are asked for, and ignored those that are not wanted.
	extra, ignored []Rule
	found          func(Finding)
	inexact        func(Inexact)
	printed        io.Writer
	padMaps        bool
	workers        int
	queue          Queue

	hosted hostedList
}

// Option configures a [Device] in [New]. The zero Option changes nothing.
type Option struct{ apply func(*Device) }

// New returns a device with the [Reference] profile and the sanitizer on, unless options say otherwise.
func New(options ...Option) *Device {
	d := &Device{profile: Reference(), sanitize: true, printed: os.Stdout}
	for _, option := range options {
		if option.apply != nil {
			option.apply(d)
		}
	}
	d.invalid = d.profile.Validate()
	return d
}

// WithProfile gives the device a copy of p. If p is not valid, creating any memory object fails
// with the error of [Profile.Validate].
func WithProfile(p Profile) Option { return Option{func(d *Device) { d.profile = p.clone() }} }

// WithoutSanitizer switches the sanitizer off, which then costs no memory. Undefined use still
// touches nothing outside its memory object.
func WithoutSanitizer() Option { return Option{func(d *Device) { d.sanitize = false }} }

// WithoutRules keeps the sanitizer quiet about some rules.
func WithoutRules(rules ...Rule) Option {
	return Option{func(d *Device) { d.ignored = append(d.ignored, rules...) }}
}

// WithRules switches on rules that are off by default, such as [RuleSameValueRace].
func WithRules(rules ...Rule) Option {
	return Option{func(d *Device) { d.extra = append(d.extra, rules...) }}
}

// WithFindings hands each finding to found, in place of a [*Report]. A command with a finding then
// goes on as a driver's would, and fails only if OpenCL has an error code for the mistake.
func WithFindings(found func(Finding)) Option { return Option{func(d *Device) { d.found = found }} }

// WithPrintf sends what kernels print to w, in place of standard output.
func WithPrintf(w io.Writer) Option { return Option{func(d *Device) { d.printed = w }} }

// WithPaddedMaps gives mapped images pitches that are never tight, with poison in the padding,
// so that code which ignores a mapping's pitches fails here as it would on a GPU. An image on
// host memory is mapped in place, and keeps its own pitches.
func WithPaddedMaps() Option { return Option{func(d *Device) { d.padMaps = true }} }

// WithWorkers runs each kernel on n goroutines. Below 1, and by default, n is GOMAXPROCS.
func WithWorkers(n int) Option { return Option{func(d *Device) { d.workers = n }} }

// Profile returns a copy of the device's profile, which has its limits and format lists.
func (d *Device) Profile() Profile { return d.profile.clone() }

func (d *Device) workerCount() int {
	if d.workers < 1 {
		return runtime.GOMAXPROCS(0)
	}
	return d.workers
}

// finds reports whether the sanitizer is to report a rule.
func (d *Device) finds(rule Rule) bool {
	wanted := !sanitize.Rule(rule).Optional() || slices.Contains(d.extra, rule)
	return d.sanitize && wanted && !slices.Contains(d.ignored, rule)
}
