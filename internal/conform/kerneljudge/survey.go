package kerneljudge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/opt"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/kernel/bound"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/lanes"
	"github.com/climage/climage/internal/kernel/scalar"
	"github.com/climage/climage/internal/launch"
)

// A trial is the judging of one launch.
type trial struct {
	*launch.Launch
	Options
	items  builtin.Range
	bounds bound.Launch
	// first is the survey, and took is how long that ran. probe is made when it is first needed.
	first, probe *run
	took         time.Duration
	outputs      []*output
	// unsure lists the work-items that have decisions.
	unsure []uint32
	// excuse is why the failures are only doubts, if they are.
	excuse Doubt
}

// A run is a rewritten kernel with memory of its own to write.
type run struct {
	*bound.Program
	prepared *builtin.Kernel
	code     *lanes.Kernel
	args     []builtin.Arg
	// written goes by the parameter, as the program's Outputs do.
	written         map[int]*written
	records, groups []uint32
}

// written is an image or a buffer after a run, with its planes.
type written struct {
	memory
	radii, centers []byte
	writers        []uint32
	stores         []uint16
}

// simplified is a kernel as package bound takes it.
type simplified struct{ *ir.Kernel }

func survey(ctx context.Context, l *launch.Launch, options Options) (*trial, error) {
	s := &trial{Launch: l, Options: options, items: rangeOf(l, options.Profile.Kernels)}
	if items := int64(s.items.GroupItems()) * s.items.Groups(); items > math.MaxInt32 {
		return nil, fmt.Errorf("%d work-items are too many to judge: the limit is %d", items, math.MaxInt32)
	}
	for i, p := range l.Kernel.Params {
		err := cmp.Or(s.before(i).fits(memoryOf(s.Got[i])), s.before(i).fits(memoryOf(s.Predicted[i])))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	err := s.describe()
	if err != nil {
		return nil, err
	}
	s.first = s.newRun(bound.Survey(s.bounds))
	start := time.Now()
	err = s.first.launch(ctx, s.items)
	if err != nil {
		return nil, err
	}
	s.took = time.Since(start)
	for item := range uint32(len(s.first.records)) {
		if s.record(item).Count() > 0 {
			s.unsure = append(s.unsure, item)
		}
	}
	for i := range l.Args {
		if s.Got[i] != nil {
			s.outputs = append(s.outputs, s.newOutput(i))
		}
	}
	return s, nil
}

func rangeOf(l *launch.Launch, limits device.KernelLimits) builtin.Range {
	r := builtin.Range{Dims: len(l.Global), Size: [3]int{1, 1, 1}, Group: [3]int{1, 1, 1}}
	copy(r.Size[:], l.Global)
	copy(r.Offset[:], l.Offset)
	switch {
	case len(l.Local) > 0:
		copy(r.Group[:], l.Local)
	case l.Kernel.RequiredSize != [3]int{}:
		r.Group = l.Kernel.RequiredSize
	default:
		r.Group = builtin.ChooseGroup(r.Size, max(limits.GroupSize, 1), limits.GroupSizes)
	}
	return r
}

func (s *trial) before(param int) memory { return memoryOf(s.Args[param].Memory) }

// describe tells package bound of the launch.
func (s *trial) describe() error {
	k, err := clc.Derive(s.Kernel, func(lowered *ir.Kernel) simplified { return simplified{opt.Faithful(lowered, scalar.Of)} })
	if err != nil {
		return err
	}
	tolerance := judge.Default()
	s.bounds = bound.Launch{
		Kernel: k.Kernel, Dims: s.items.Dims, Size: s.items.Size, Group: s.items.Group, Offset: s.items.Offset,
		Filter: bound.Filter{Position: tolerance.Position, Extent: tolerance.Extent, Weight: tolerance.Weight},
	}
	loaded := map[ir.Elem]bool{}
	ir.Walk(k.Body, func(in *ir.Instr) {
		if in.Op == ir.Load && in.Access.Space != ir.Private && in.Access.Space != ir.Local {
			loaded[in.Access.Elem] = true
		}
	})
	var odd oddities
	for i, arg := range s.Args {
		before := s.before(i)
		described := bound.Arg{Same: i, Bytes: len(before.Buffer) + arg.LocalBytes}
		if arg.Memory != nil {
			described.Same = slices.IndexFunc(s.Args, func(a launch.Arg) bool { return a.Memory == arg.Memory })
		}
		if img := before.Image; img != nil {
			described.Layout = img.Layout()
			odd.inImage(img)
		}
		for _, data := range [][]byte{before.Buffer, arg.Value} {
			if loaded[ir.Float32] && s.mayHold(i, ir.Float32) {
				odd.inFloats(data)
			}
			if loaded[ir.Float16] && s.mayHold(i, ir.Float16) {
				odd.inHalves(data)
			}
		}
		s.bounds.Args = append(s.bounds.Args, described)
	}
	s.bounds.Tiny, s.bounds.NonFinite = odd.tiny, odd.nonFinite || loaded[ir.Float64]
	plain, err := builtin.Prepare(k.Kernel).Launch(s.items, s.arguments(s.before), builtin.Device{})
	s.bounds.Sampler = plain.Sampler
	return err
}

// mayHold reports whether a parameter may give the kernel elements of a kind. A small int looks like a tiny float.
func (s *trial) mayHold(param int, elem ir.Elem) bool {
	p := s.Kernel.Params[param]
	return p.Kind() == ir.PointerParam || p.Kind() == ir.ValueParam && slices.ContainsFunc(clc.Scalars(p.Type), func(x clc.Scalar) bool {
		return x.Kind.IsFloat() && int(x.Kind.Size()) == elem.Size()
	})
}

// arguments binds the kernel's own parameters. contents is asked once for each object.
func (s *trial) arguments(contents func(param int) memory) []builtin.Arg {
	args := make([]builtin.Arg, len(s.Args))
	for i, arg := range s.Args {
		switch same := s.bounds.Args[i].Same; {
		case arg.Sampler != nil:
			args[i].Sampler = *arg.Sampler
		case arg.Memory == nil:
			args[i] = builtin.Arg{Value: arg.Value, LocalBytes: arg.LocalBytes}
		case same < i:
			args[i] = args[same]
		default:
			args[i] = contents(i).argument()
		}
	}
	return args
}

func (s *trial) newRun(p *bound.Program) *run {
	r := &run{Program: p, prepared: builtin.Prepare(p.Kernel), code: lanes.New(p.Kernel, nil), written: map[int]*written{}}
	for param := range p.Outputs {
		r.written[param] = &written{memory: s.before(param).clone()}
	}
	r.args = s.arguments(func(param int) memory {
		if w := r.written[param]; w != nil {
			return w.memory
		}
		return s.before(param)
	})
	for _, plane := range p.Planes {
		if plane.Local {
			r.args = append(r.args, builtin.Arg{LocalBytes: plane.Bytes})
			continue
		}
		data := make([]byte, plane.Bytes)
		r.args = append(r.args, builtin.Buffer(data))
		r.keep(plane, data)
	}
	return r
}

func (r *run) keep(plane bound.Plane, data []byte) {
	switch w := r.written[plane.Of]; plane.Role {
	case bound.Radii:
		w.radii = data
	case bound.Centers:
		w.centers = data
	case bound.Writers:
		w.writers = view[uint32](data)
	case bound.Stores:
		w.stores = view[uint16](data)
	case bound.Records:
		r.records = view[uint32](data)
	case bound.Groups:
		r.groups = view[uint32](data)
	}
}

func (r *run) launch(ctx context.Context, over builtin.Range) error {
	ready, err := r.prepared.Launch(over, r.args, builtin.Device{})
	if err != nil {
		return err
	}
	defer ready.Finish()
	return r.code.Run(ctx, ready, lanes.Options{})
}

// position returns a work-item's id, less the range's offset.
func (s *trial) position(item uint32) [3]int {
	n, size := int(item), s.items.Size
	return [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

func (s *trial) groupOf(item uint32) (group int) {
	p := s.position(item)
	for d := 2; d >= 0; d-- {
		group = group*(s.items.Size[d]/s.items.Group[d]) + p[d]/s.items.Group[d]
	}
	return group
}

// record returns what the survey found of a work-item's decisions, and of those that its group shares.
func (s *trial) record(item uint32) bound.Record {
	if s.first.Cooperative {
		if note := s.first.groups[s.groupOf(item)]; note != 0 {
			return bound.Hopeless(int(note))
		}
	}
	return bound.Record(s.first.records[item])
}
