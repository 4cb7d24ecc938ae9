package main

import (
	"fmt"
	"slices"
)

// A pair is two operations of two words each, which the assembly does in one pass: the result of the
// first is an argument of the second, and is not stored. Its arguments are those of the first, and
// then the other of the second.
type pair struct {
	first, second op
	// place is the argument of the second that the first gives.
	place int
}

// fusions lists the operations that often feed others.
var fusions = []struct{ firsts, seconds []string }{
	{[]string{"FAdd", "FSub", "FMul"}, []string{"FAdd", "FSub", "FMul"}},
	{[]string{"FMin", "FMax"}, []string{"FMin", "FMax"}},
	{[]string{"Add", "Mul", "Shl", "And"}, []string{"Add"}},
	{[]string{"MinS"}, []string{"MaxS"}},
	{[]string{"Add", "MaxS"}, []string{"MinS"}},
	{[]string{"Shl", "ShrU"}, []string{"And", "Or", "Xor"}},
}

func opNamed(name string) op {
	return ops[slices.IndexFunc(ops, func(o op) bool { return o.name == name })]
}

func pairs() (all []pair) {
	for _, f := range fusions {
		for _, first := range f.firsts {
			for _, second := range f.seconds {
				all = append(all, pair{opNamed(first), opNamed(second), 0})
				if opNamed(second).flags&commutes == 0 {
					all = append(all, pair{opNamed(first), opNamed(second), 1})
				}
			}
		}
	}
	return all
}

func fusedOps() (all []op) {
	for _, p := range pairs() {
		names := [...]map[string]string{{"x": "r", "y": "z"}, {"x": "z", "y": "r"}}[p.place]
		all = append(all, op{
			name: fmt.Sprint(p.first.name, p.second.name, p.place), shape: "w www",
			avx2: rename(p.first.avx2, map[string]string{"d": "r"}) + "; " + rename(p.second.avx2, names),
		})
	}
	return all
}
