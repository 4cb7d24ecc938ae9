package sampler

import (
	"errors"
	"fmt"
	"math"

	"github.com/climage/climage/internal/base/num"
)

// maxWeightBits is all that a float32 fraction holds.
const maxWeightBits = 23

// Arithmetic holds the choices that OpenCL leaves to a texture unit.
// The zero value is the reference: float32 weights, denormals kept, and cube ties to z.
type Arithmetic struct {
	// WeightBits is the number of fraction bits in a linear filter's weights, or 0 for float32.
	WeightBits int
	// TruncateWeights cuts weights to WeightBits. Otherwise they round to nearest, ties up.
	TruncateWeights bool
	// FlushDenormals reads denormal FLOAT texels, and returns denormal results, as zero.
	FlushDenormals bool
	CubeTies       Ties

	h100 bool
}

func (a Arithmetic) validate() error {
	if a.h100 && a != H100() {
		return errors.New("the H100's arithmetic is fixed: to vary a choice, start from Arithmetic{WeightBits: 8}")
	}
	if a.WeightBits < 0 || a.WeightBits > maxWeightBits {
		return fmt.Errorf("%d weight bits are outside 0 to %d", a.WeightBits, maxWeightBits)
	}
	if !tieNames.Valid(a.CubeTies) {
		return fmt.Errorf("%v", a.CubeTies)
	}
	return nil
}

// split parts a position into an index and the weight of the next index.
func (a *Arithmetic) split(position float32) (index int, weight float32) {
	if a.WeightBits == 0 {
		k := num.Floor(position)
		return int(k), position - k
	}
	steps := math.Ldexp(float64(position), a.WeightBits)
	if !a.TruncateWeights {
		steps += 0.5
	}
	fixed := math.Ldexp(math.Floor(steps), -a.WeightBits)
	k := math.Floor(fixed)
	return int(k), float32(fixed - k)
}
