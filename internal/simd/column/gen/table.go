package main

import "slices"

// An op is one operation, in Go and in assembly.
//
// Its shape gives the kinds of the result and of the arguments: w for words, l for longs and b for bits.
// Both languages call the arguments x, y and z. In the assembly, d is the result, and s and t are free.
// H(t) is a register's low half, #1f is that number in every word, and ##1f in every long.
type op struct {
	name, shape string
	// expr gives the result's bits. If it has a float's type, a NaN is replaced by the rule of NaN32.
	expr  string
	flags flags
	avx2  string
}

type flags uint8

const (
	commutes flags = 1 << iota
	// float marks an expression that has a float's type.
	float
	// wide marks an operation on words that works in longs.
	wide
)

var ops = slices.Concat(integerOps, floatOps(single), floatOps(double), conversions, longOps)

const (
	allOnes = "#ffffffff"
	// longTruth turns truths of 64 bits in t into words.
	longTruth = "; VPSHUFD $8, t, t; VPERMQ $8, t, t; VMOVUPS H(t), d"
)

var integerOps = []op{
	{"Copy", "w w", "x", 0, "VMOVUPS x, d"},
	{"Pack", "b w", "", 0, ""},
	{"Unpack", "w b", "", 0, ""},
	{"Select", "w www", "x&y | ^x&z", 0, "VBLENDVPS x, y, z, d"},
	{"Add", "w ww", "x + y", commutes, "VPADDD y, x, d"},
	{"Sub", "w ww", "x - y", 0, "VPSUBD y, x, d"},
	{"Mul", "w ww", "x * y", commutes, "VPMULLD y, x, d"},
	{"MulHighS", "w ww", "uint32(int64(int32(x)) * int64(int32(y)) >> 32)", commutes, mulHigh("VPMULDQ")},
	{"MulHighU", "w ww", "uint32(uint64(x) * uint64(y) >> 32)", commutes, mulHigh("VPMULUDQ")},
	// A quotient of doubles is near enough for its whole part to be right.
	{
		"DivS", "w ww", "divide(int32(x), int32(y))", wide,
		"VCVTDQ2PD x, s; VCVTDQ2PD y, t; VDIVPD t, s, s; VCVTTPD2DQY s, H(s)" + unlessByZero,
	},
	{
		"DivU", "w ww", "divide(x, y)", wide,
		"VPXOR H(#80000000), x, H(s); VCVTDQ2PD H(s), s; VADDPD ##41e0000000000000, s, s; " +
			"VPXOR H(#80000000), y, H(t); VCVTDQ2PD H(t), t; VADDPD ##41e0000000000000, t, t; VDIVPD t, s, s; " +
			"VROUNDPD $9, s, s; VSUBPD ##41e0000000000000, s, s; VCVTTPD2DQY s, H(s); VPXOR H(#80000000), H(s), H(s)" + unlessByZero,
	},
	{"And", "w ww", "x & y", commutes, "VPAND y, x, d"},
	{"Or", "w ww", "x | y", commutes, "VPOR y, x, d"},
	{"Xor", "w ww", "x ^ y", commutes, "VPXOR y, x, d"},
	{"Shl", "w ww", "x << y", 0, "VPSLLVD y, x, d"},
	{"ShrS", "w ww", "uint32(int32(x) >> y)", 0, "VPSRAVD y, x, d"},
	{"ShrU", "w ww", "x >> y", 0, "VPSRLVD y, x, d"},
	{"MinS", "w ww", "uint32(min(int32(x), int32(y)))", commutes, "VPMINSD y, x, d"},
	{"MinU", "w ww", "min(x, y)", commutes, "VPMINUD y, x, d"},
	{"MaxS", "w ww", "uint32(max(int32(x), int32(y)))", commutes, "VPMAXSD y, x, d"},
	{"MaxU", "w ww", "max(x, y)", commutes, "VPMAXUD y, x, d"},
	{"Eq", "w ww", "truth(x == y)", commutes, "VPCMPEQD y, x, d"},
	{"Ne", "w ww", "truth(x != y)", commutes, "VPCMPEQD y, x, t; VPXOR " + allOnes + ", t, d"},
	{"LtS", "w ww", "truth(int32(x) < int32(y))", 0, "VPCMPGTD x, y, d"},
	{"LeS", "w ww", "truth(int32(x) <= int32(y))", 0, "VPMINSD y, x, t; VPCMPEQD x, t, d"},
	{"LtU", "w ww", "truth(x < y)", 0, "VPMAXUD y, x, t; VPCMPEQD x, t, t; VPXOR " + allOnes + ", t, d"},
	{"LeU", "w ww", "truth(x <= y)", 0, "VPMINUD y, x, t; VPCMPEQD x, t, d"},
	// These two give y if either is a NaN, or if they are equal.
	{"Lesser", "w ww", "choose(f32(x) < f32(y), x, y)", 0, "VMINPS y, x, d"},
	{"Greater", "w ww", "choose(f32(x) > f32(y), x, y)", 0, "VMAXPS y, x, d"},
}

const unlessByZero = "; VPXOR t, t, t; VPCMPEQD y, H(t), H(t); VPANDN H(s), H(t), d"

func mulHigh(multiply string) string {
	return "VPSRLQ $32, x, s; VPSRLQ $32, y, t; " + multiply + " s, t, t; " + multiply + " y, x, s; " +
		"VPSRLQ $32, s, s; VPAND ##ffffffff00000000, t, t; VPOR s, t, d"
}

// A precision has what differs between the operations on floats and on doubles.
type precision struct {
	suffix, kind, value, packed, fma string
	// compared follows a comparison into t.
	compared string
}

var (
	single = precision{"", "w", "f32", "PS", "FMA32(x, y, z)", "; VMOVUPS t, d"}
	double = precision{"64", "l", "f64", "PD", "math.FMA(f64(x), f64(y), f64(z))", longTruth}
)

func floatOps(p precision) []op {
	x, y := p.value+"(x)", p.value+"(y)"
	shape := func(args int) string { return p.kind + " " + (p.kind + p.kind + p.kind)[:args] }
	binary := func(name, operator, mnemonic string) op {
		return op{name + p.suffix, shape(2), x + operator + y, float, mnemonic + p.packed + " y, x, d"}
	}
	unary := func(name, function, mnemonic, mode string) op {
		expr := "math." + function + "(" + x + ")"
		if p == single {
			expr = "float32(math." + function + "(float64(" + x + ")))"
		}
		return op{name + p.suffix, shape(1), expr, float, mnemonic + p.packed + mode + " x, d"}
	}
	compare := func(name, operator, predicate string) op {
		test := "VCMP" + p.packed + " " + predicate + ", y, x, "
		return op{name + p.suffix, "w " + p.kind + p.kind, "truth(" + x + operator + y + ")", 0, test + "t" + p.compared}
	}
	extreme := func(name, operator, mnemonic string) op {
		return op{
			name + p.suffix, shape(2), "choose(" + y + operator + x + " || math.IsNaN(float64(" + x + ")), y, x)", 0,
			mnemonic + p.packed + " x, y, t; VCMP" + p.packed + " $3, x, x, s; VBLENDV" + p.packed + " s, y, t, d",
		}
	}
	fma := op{"FMA" + p.suffix, shape(3), p.fma, 0, "VMOVUPS z, d; VFMADD231" + p.packed + " y, x, d"}
	if p == double {
		fma.flags = float
	}
	return []op{
		binary("FAdd", " + ", "VADD"), binary("FSub", " - ", "VSUB"), binary("FMul", " * ", "VMUL"), binary("FDiv", " / ", "VDIV"),
		fma, extreme("FMin", " < ", "VMIN"), extreme("FMax", " > ", "VMAX"),
		unary("Sqrt", "Sqrt", "VSQRT", ""), unary("Rint", "RoundToEven", "VROUND", " $8,"), unary("Floor", "Floor", "VROUND", " $9,"),
		unary("Ceil", "Ceil", "VROUND", " $10,"), unary("Trunc", "Trunc", "VROUND", " $11,"),
		compare("FEq", " == ", "$0"), compare("FNe", " != ", "$4"), compare("FLt", " < ", "$0x11"), compare("FLe", " <= ", "$0x12"),
	}
}

// A conversion to an integer goes toward zero, saturates, and gives 0 for a NaN. The rest round to nearest.
var conversions = []op{
	{"FromInt", "w w", "math.Float32bits(float32(int32(x)))", 0, "VCVTDQ2PS x, d"},
	{
		"FromUint", "w w", "math.Float32bits(float32(float64(x)))", 0,
		"VPSRLD $16, x, s; VPAND #ffff, x, t; VCVTDQ2PS s, s; VCVTDQ2PS t, d; VFMADD231PS #47800000, s, d",
	},
	{
		"ToInt", "w w", "uint32(int32(num.Saturate(float64(f32(x)), math.MinInt32, math.MaxInt32)))", 0,
		"VCMPPS $7, x, x, s; VPAND x, s, s; VCMPPS $0x1D, #4f000000, s, t; VCVTTPS2DQ s, s; VPXOR s, t, d",
	},
	{
		"ToUint", "w w", "uint32(int64(num.Saturate(float64(f32(x)), 0, math.MaxUint32)))", 0,
		// The first conversion gives only the top bit from 2³¹ on, and the second then gives the rest.
		"VMAXPS #0, x, t; VCVTTPS2DQ t, s; VCMPPS $0x1D, #4f800000, t, d; VPOR s, d, d; VSUBPS #4f000000, t, t; " +
			"VCVTTPS2DQ t, t; VPSRAD $31, s, s; VPAND s, t, t; VPOR t, d, d",
	},
	{"RoundHalf", "w w", "num.WidenHalf(num.HalfNearest(f32(x)))", 0, "VCVTPS2PH $0, x, H(t); VCVTPH2PS H(t), d"},
	{"Widen", "l w", "widen(x)", 0, "VCVTPS2PD x, d"},
	{"Shorten", "w l", "shorten(x)", 0, "VCVTPD2PSY x, d"},
	{"FromInt64", "l w", "math.Float64bits(float64(int32(x)))", 0, "VCVTDQ2PD x, d"},
	{"ExtendS", "l w", "uint64(int32(x))", 0, "VPMOVSXDQ x, d"},
	{"ExtendU", "l w", "uint64(x)", 0, "VPMOVZXDQ x, d"},
	{"Narrow", "w l", "uint32(x)", 0, "VMOVUPS x, t" + longTruth},
}

const (
	withoutSigns = "VPXOR ##8000000000000000, x, s; VPXOR ##8000000000000000, y, t; "
	negated      = "; VPXOR " + allOnes + ", t, t" + longTruth
)

var longOps = []op{
	{"Copy64", "l l", "x", 0, "VMOVUPS x, d"},
	{
		"Select64", "l wll", "choose(x != 0, y, z)", 0,
		"VPMOVSXDQ x, t; VBLENDVPD t, y, z, d",
	},
	{"Add64", "l ll", "x + y", 0, "VPADDQ y, x, d"},
	{"Sub64", "l ll", "x - y", 0, "VPSUBQ y, x, d"},
	{
		"Mul64", "l ll", "x * y", 0,
		"VPSRLQ $32, x, s; VPMULUDQ y, s, s; VPSRLQ $32, y, t; VPMULUDQ x, t, t; VPADDQ s, t, t; VPSLLQ $32, t, t; " +
			"VPMULUDQ y, x, s; VPADDQ s, t, d",
	},
	{"And64", "l ll", "x & y", 0, "VPAND y, x, d"},
	{"Or64", "l ll", "x | y", 0, "VPOR y, x, d"},
	{"Xor64", "l ll", "x ^ y", 0, "VPXOR y, x, d"},
	{"Shl64", "l ll", "x << y", 0, "VPSLLVQ y, x, d"},
	{
		"ShrS64", "l ll", "uint64(int64(x) >> y)", 0,
		"VPXOR s, s, s; VPCMPGTQ x, s, s; VPXOR x, s, t; VPSRLVQ y, t, t; VPXOR s, t, d",
	},
	{"ShrU64", "l ll", "x >> y", 0, "VPSRLVQ y, x, d"},
	{"Eq64", "w ll", "truth(x == y)", 0, "VPCMPEQQ y, x, t" + longTruth},
	{"Ne64", "w ll", "truth(x != y)", 0, "VPCMPEQQ y, x, t" + negated},
	{"LtS64", "w ll", "truth(int64(x) < int64(y))", 0, "VPCMPGTQ x, y, t" + longTruth},
	{"LeS64", "w ll", "truth(int64(x) <= int64(y))", 0, "VPCMPGTQ y, x, t" + negated},
	{"LtU64", "w ll", "truth(x < y)", 0, withoutSigns + "VPCMPGTQ s, t, t" + longTruth},
	{"LeU64", "w ll", "truth(x <= y)", 0, withoutSigns + "VPCMPGTQ t, s, t" + negated},
}
