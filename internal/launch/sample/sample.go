package sample

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/launch/summary"
	"github.com/climage/climage/sampler"
)

// Job is the reads of a grid, each written to its texel of a destination.
type Job struct {
	Source    *image.Image
	Sampler   sampler.Sampler
	Grid      Grid
	Profile   device.Profile
	Tolerance judge.Tolerance
}

// DefaultFormat returns the destination's format if none is named: 32 bits for each channel of the source.
func DefaultFormat(src formats.Format) formats.Format {
	orders := map[formats.Order]formats.Order{
		formats.R: formats.R, formats.Rx: formats.R, formats.Depth: formats.R, formats.DepthStencil: formats.R,
		formats.RG: formats.RG, formats.RGx: formats.RG,
	}
	types := map[formats.Class]formats.ChannelType{formats.ClassInt: formats.SignedInt32, formats.ClassUint: formats.UnsignedInt32}
	return formats.Format{Order: cmp.Or(orders[src.Order], formats.RGBA), Type: cmp.Or(types[src.Class()], formats.Float)}
}

// Inexact reports whether the profile stands for a real GPU, but is not known to have its bits for these reads.
func (j *Job) Inexact(to formats.Format) bool {
	t, err := j.Profile.Reads.Bind(j.Source, j.Sampler)
	if err != nil || j.Profile.Reads != sampler.H100() {
		return false
	}
	var lod sampler.LOD
	if j.Grid.HasLevels {
		lod = sampler.AtLevel(1)
	}
	return !t.KnownExact(lod) || !j.Profile.Writes.KnownExact(to)
}

// texelGrain is enough reads to pay for a goroutine.
const texelGrain = 4096

// Run fills dst, which has the grid's shape, as the profile would, and judges got, which is like dst.
// With a nil got it judges dst, which leaves undecided just the reads that are undefined.
func (j *Job) Run(ctx context.Context, dst, got *image.Image) (*summary.Output, error) {
	if dst.Format().Class() != j.Source.Format().Class() {
		return nil, fmt.Errorf("reads of %v cannot be written to %v, whose numbers are of another kind", j.Source.Format(), dst.Format())
	}
	size := dst.Size()
	r := &run{Job: j, dst: dst, got: cmp.Or(got, dst), verdicts: make([]texeldiff.Verdict, size.X*size.Y*size.Z), open: map[string]int64{}}
	// Texels that share bytes must be written by one goroutine.
	grain := texelGrain
	if group, _ := dst.Layout().Codec().Group(); group > 1 {
		grain = len(r.verdicts)
	}
	parallel.For(len(r.verdicts), grain, func(lo, hi int) { r.work(ctx, lo, hi) })
	if err := cmp.Or(r.err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	return r.output(got != nil)
}

// run is what the goroutines of one [Job.Run] share.
type run struct {
	*Job
	dst, got *image.Image
	verdicts []texeldiff.Verdict

	mu   sync.Mutex
	open map[string]int64 // undecided texels, by the reason
	err  error
}

// worker reads and judges on one goroutine.
type worker struct {
	*run
	reference, profile *sampler.Texture
	judge              *judge.StoredReads
	channels           []formats.Channel
}

func (r *run) newWorker() (*worker, error) {
	codec := r.dst.Layout().Codec()
	reference, referenceErr := sampler.Bind(r.Source, r.Sampler)
	profile, profileErr := r.Profile.Reads.Bind(r.Source, r.Sampler)
	stored, err := judge.NewStoredReads(r.Source, r.Sampler, r.Grid.HasLevels, codec, r.Tolerance)
	if r.Profile.Reads == (sampler.Arithmetic{}) {
		profile = nil
	}
	return &worker{r, reference, profile, stored, codec.Channels()}, cmp.Or(referenceErr, profileErr, err)
}

func (r *run) point(index int) image.Point {
	size := r.dst.Size()
	return image.Point{X: index % size.X, Y: index / size.X % size.Y, Z: index / size.X / size.Y}
}

func (r *run) work(ctx context.Context, lo, hi int) {
	w, err := r.newWorker()
	open := map[string]int64{}
	for i := lo; i < hi && err == nil; i++ {
		verdict, reason := w.texel(r.point(i))
		r.verdicts[i] = verdict
		if verdict == texeldiff.Undecided {
			open[reason]++
		}
		if i%texelGrain == 0 {
			err = context.Cause(ctx)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = cmp.Or(r.err, err)
	for reason, n := range open {
		r.open[reason] += n
	}
}

func (w *worker) sample(t *sampler.Texture, r read) formats.Color {
	if w.Grid.HasLevels {
		return t.ReadLOD(r.at, sampler.AtLevel(r.lod))
	}
	return t.Read(r.at)
}

func (w *worker) codes(img *image.Image, p image.Point) formats.Codes {
	return img.Layout().Codec().Codes(img.Row(p.Y, p.Z), p.X)
}

const onBoundary = "the coordinate lies so near a texel's edge that its rounding decides which texel is read"

// texel writes one texel of the destination, and judges the device's.
func (w *worker) texel(p image.Point) (_ texeldiff.Verdict, reason string) {
	r := w.Grid.read(p)
	model := w.sample(w.reference, r)
	predicted := model
	if w.profile != nil {
		predicted = w.sample(w.profile, r)
	}
	var codes formats.Codes
	for _, ch := range w.channels {
		codes[ch.Component] = ch.Encode(predicted[ch.Component], w.Profile.Writes)
	}
	w.dst.Layout().Codec().SetCodes(w.dst.Row(p.Y, p.Z), p.X, codes)

	got := w.codes(w.got, p)
	verdict, rule := w.judge.Judge(r.at, r.lod, model, got)
	switch {
	case verdict == judge.Undefined:
		return texeldiff.Undecided, "the read is undefined: " + rule
	case got == codes:
		return texeldiff.Exact, ""
	case verdict == judge.Permitted:
		return texeldiff.Permitted, ""
	case !w.admitsNearby(r, model, got):
		return texeldiff.Failed, ""
	case w.Sampler.Filter == sampler.Linear:
		return texeldiff.Permitted, ""
	}
	return texeldiff.Undecided, onBoundary
}

// admitsNearby tries the corners of the box that the coordinates may have been rounded within.
func (w *worker) admitsNearby(r read, model formats.Color, got formats.Codes) bool {
	tried := make([][3]float32, 1, 1+1<<len(r.slack))
	for corner := range 1 << len(r.slack) {
		moved := r
		var shift [3]float32
		for i, slack := range r.slack {
			shift[i] = slack * [...]float32{-1, 1}[corner>>i&1]
			moved.at[i] += shift[i]
		}
		if slices.Contains(tried, shift) {
			continue
		}
		tried = append(tried, shift)
		there := w.sample(w.reference, moved)
		if there == model {
			continue
		}
		if verdict, _ := w.judge.Judge(moved.at, r.lod, there, got); !verdict.Fails() {
			return true
		}
	}
	return false
}

func (r *run) output(compare bool) (o *summary.Output, err error) {
	o = &summary.Output{Name: "the result", Unit: "texel"}
	counts := [...]*int64{texeldiff.Exact: &o.Exact, texeldiff.Permitted: &o.Permitted, texeldiff.Undecided: &o.Undecided, texeldiff.Failed: &o.Failed}
	for _, verdict := range r.verdicts {
		*counts[verdict]++
	}
	for reason, n := range r.open {
		o.Open = append(o.Open, summary.Remark{Text: reason, Count: n})
	}
	slices.SortFunc(o.Open, func(a, b summary.Remark) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Text, b.Text))
	})
	if !compare {
		return o, nil
	}
	if err := o.Compare(r.dst, r.got, r.verdicts); err != nil {
		return nil, err
	}
	if o.Failed == 0 && o.Permitted > 0 {
		r.explainPass(o)
	}
	w, err := r.newWorker()
	for _, worst := range o.Comparison.Worst[:min(len(o.Comparison.Worst), summary.ShownFailures)] {
		read, got := r.Grid.read(worst.Point), w.codes(r.got, worst.Point)
		w.judge.Judge(read.at, read.lod, w.sample(w.reference, read), got)
		why := w.judge.Explain(got)
		o.Failures = append(o.Failures, summary.Failure{At: "texel " + o.Comparison.Place(0, worst.Point), Got: why.Got, Allowed: why.Allowed, Origin: "the " + why.What})
	}
	return o, err
}

func (r *run) explainPass(o *summary.Output) {
	cause := "a device may round as it converts to and from the formats"
	filters := r.Sampler.Filter == sampler.Linear || r.Sampler.MipFilter == sampler.Linear && r.Grid.HasLevels
	switch {
	case filters && r.Tolerance != judge.Default():
		cause = "the tolerance " + r.Tolerance.Name + " leaves a filter that much room"
	case filters:
		cause = "a filter's weights may have as few as 8 bits"
	case r.Sampler.Normalized || r.Source.Descriptor().Type.IsCube():
		cause += ", and may take either texel where the coordinate lies on an edge"
	}
	var observed texeldiff.Tolerance
	for _, ch := range o.Comparison.Channels {
		if ch.HasCodes {
			observed.Codes = max(observed.Codes, int64(ch.MaxCodes))
		} else {
			observed.Abs = max(observed.Abs, summary.RoundUp(ch.MaxAbs))
		}
	}
	o.Causes = []summary.Remark{{Text: cause}}
	if o.Undecided == 0 {
		o.Tolerance = observed.Flags()
	}
}
