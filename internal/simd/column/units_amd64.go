//go:build !purego

package column

import "golang.org/x/sys/cpu"

var units = func() []*Unit {
	const f16c = 1 << 29 // which package cpu does not report
	all := []*Unit{&portable}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || featureBits()&f16c == 0 {
		return all
	}
	return append(all, &Unit{
		"avx2", routinesAVX2(), runAVX2,
		movers{gather1, gather2, gather4, gather8, gather16}, movers{scatter1, scatter2, scatter4, scatter8, scatter16},
	})
}()

// featureBits returns ECX of CPUID's leaf 1.
func featureBits() uint32

func routinesAVX2() *[routineCount]uintptr

//go:noescape
func runAVX2(code *call, arena *uint64, start, end int)

func gather1(t *transfer)
func gather2(t *transfer)
func gather4(t *transfer)
func gather8(t *transfer)
func gather16(t *transfer)
func scatter1(t *transfer)
func scatter2(t *transfer)
func scatter4(t *transfer)
func scatter8(t *transfer)
func scatter16(t *transfer)
