package builtin

import (
	"fmt"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/sanitize"
)

// Kernel is what all the launches of a kernel need to know of it.
type Kernel struct {
	source     *ir.Kernel
	imageCalls []*ir.ImageCall
	// written holds the parameters that the kernel may write through.
	written paramSet
	// read holds the images that it reads.
	read paramSet
	// handoff is that of [sanitize.Config].
	handoff bool

	sites   []*ir.Site
	numbers map[*ir.Site]sanitize.Site
	// undefined holds the names of the variables that start with no value.
	undefined map[string]bool
}

// Prepare studies a kernel.
func Prepare(source *ir.Kernel) *Kernel {
	k := &Kernel{source: source, written: storedThrough(source), numbers: map[*ir.Site]sanitize.Site{}, undefined: map[string]bool{}}
	k.sites = append(k.sites, source.Site)
	var fences, atomics bool
	// Accesses come first, since the shadow memory has room only for low numbers.
	ir.Walk(source.Body, func(in *ir.Instr) {
		if in.Access != nil || in.Image != nil {
			k.number(in.Site)
		}
	})
	ir.Walk(source.Body, func(in *ir.Instr) {
		k.number(in.Site)
		switch in.Op {
		case ir.Fence:
			fences = true
		case ir.Atomic:
			atomics = true
		case ir.Undef:
			k.undefined[in.Name] = in.Name != ""
		case ir.ReadImage:
			k.imageCalls = append(k.imageCalls, in.Image)
			k.read |= paramBit(in.Image.Image)
			if in.Image.Sampler != nil {
				k.number(in.Image.Sampler.Site)
			}
		case ir.WriteImage:
			k.imageCalls = append(k.imageCalls, in.Image)
			k.written |= paramBit(in.Image.Image)
		}
	})
	k.handoff = fences && atomics
	return k
}

func (k *Kernel) number(site *ir.Site) {
	if site != nil && k.numbers[site] == 0 {
		k.numbers[site] = sanitize.Site(len(k.sites))
		k.sites = append(k.sites, site)
	}
}

func (k *Kernel) locate(number sanitize.Site) sanitize.Place {
	site := k.sites[number]
	if site == nil {
		return sanitize.Place{}
	}
	place := sanitize.Place{File: site.File, Line: site.Line, Column: site.Column}
	for ; site.Caller != nil; site = site.Caller {
		place.Callers = append(place.Callers, fmt.Sprintf("in %s, called at %v", site.Function, site.Caller))
	}
	return place
}

// paramSet has a bit for each parameter. The last bit stands for all that follow.
type paramSet uint64

func paramBit(param int) paramSet { return 1 << min(param, 63) }

// storedThrough returns the pointer parameters from which the address of a store or an atomic may derive.
func storedThrough(k *ir.Kernel) (stored paramSet) {
	values, vars := make([]paramSet, k.Values), make([]paramSet, k.Vars)
	var inMemory paramSet
	changed := true
	add := func(to *paramSet, from paramSet) {
		changed = changed || from&^*to != 0
		*to |= from
	}
	union := func(args []*ir.Value) (all paramSet) {
		for _, arg := range args {
			all |= values[arg.ID]
		}
		return all
	}
	for changed {
		changed = false
		ir.Walk(k.Body, func(in *ir.Instr) {
			var from paramSet
			switch in.Op {
			case ir.Param:
				from = paramBit(int(in.Imm))
			case ir.Advance:
				from = union(in.Args[:1])
			case ir.Get:
				from = vars[in.Var.ID]
			case ir.Set:
				add(&vars[in.Var.ID], union(in.Args))
			case ir.Load:
				from = inMemory
			case ir.Store, ir.Atomic:
				stored |= union(in.Args[:1])
				add(&inMemory, union(in.Args[1:]))
				from = inMemory
			default:
				from = union(in.Args)
			}
			for _, result := range in.Results {
				values[result.ID] |= from
			}
		})
	}
	return stored
}
