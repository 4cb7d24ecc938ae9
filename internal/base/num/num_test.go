package num

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestLog2(t *testing.T) {
	for exponent := -1074; exponent < 1024; exponent++ {
		if got := Log2(math.Ldexp(1, exponent)); got != float64(exponent) {
			t.Fatalf("Log2(2^%d) = %g", exponent, got)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		x := math.Ldexp(rng.Float64(), rng.IntN(200)-100)
		if got, want := Log2(x), math.Log2(x); math.Abs(got-want) > 0x1p-29 {
			t.Fatalf("Log2(%g) = %g, want %g", x, got, want)
		}
	}
}

func TestCheckedSizes(t *testing.T) {
	const half = math.MaxInt / 2
	for _, c := range []struct {
		a, b         int
		product, sum bool
	}{{half, 2, true, true}, {half + 1, 2, false, true}, {math.MaxInt, 1, true, false}, {math.MaxInt, math.MaxInt, false, false}, {-1, 0, false, false}} {
		if got, ok := Mul(c.a, c.b); ok != c.product || ok && got != c.a*c.b {
			t.Errorf("Mul(%d, %d) = %d, %t", c.a, c.b, got, ok)
		}
		if got, ok := Add(c.a, c.b); ok != c.sum || ok && got != c.a+c.b {
			t.Errorf("Add(%d, %d) = %d, %t", c.a, c.b, got, ok)
		}
	}
}

func TestFinite(t *testing.T) {
	for x, want := range map[float64]bool{0: true, -math.MaxFloat32: true, math.Inf(1): false, math.Inf(-1): false, math.NaN(): false} {
		if Finite(x) != want || Finite(float32(x)) != want {
			t.Errorf("Finite(%g) is not %t", x, want)
		}
	}
}
