//go:build !purego

package column

import "golang.org/x/sys/cpu"

var units = func() []*Unit {
	const f16c = 1 << 29 // which package cpu does not report
	all := []*Unit{&portable}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || featureBits()&f16c == 0 {
		return all
	}
	return append(all, &Unit{"avx2", routinesAVX2(), runAVX2, func(t transfer) { gatherAVX2(&t) }, func(t transfer) { scatterAVX2(&t) }})
}()

// featureBits returns ECX of CPUID's leaf 1.
func featureBits() uint32

func routinesAVX2() *[routineCount]uintptr

//go:noescape
func runAVX2(code *call, arena *uint64, active []uint64)

//go:noescape
func gatherAVX2(t *transfer)

//go:noescape
func scatterAVX2(t *transfer)
