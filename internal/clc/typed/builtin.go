package typed

// Builtin calls a built-in function. Args have the types of the overload that
// was chosen, with one addition: where an overload of a Math, Integer or Common
// function takes a scalar beside vectors, as in clamp(v, 0.0f, 1.0f) or
// ldexp(v, 2), the scalar has been splatted.
//
// convert_T is a Convert node, as_T a Reinterpret, and printf a Printf.
type Builtin struct {
	ExprOf
	Class Class
	// Name is the function's name, less a width and a rounding mode: vload,
	// vstore, vload_half, vloada_half, vstore_half, vstorea_half. Synonyms have
	// one name; see the classes.
	Name     string
	Args     []Expr
	Width    int      // of a VectorData function; 1 for vload_half and vstore_half
	Rounding Rounding // of vstore_half and vstorea_half
	Contract bool     // FP_CONTRACT is on here
}

// Class is the section of the specification that a built-in comes from.
type Class uint8

// The classes.
const (
	// WorkItem is get_work_dim, get_global_id and so on, with get_global_linear_id,
	// get_local_linear_id and get_enqueued_local_size.
	WorkItem Class = iota
	// Math includes half_* and native_*. fract, frexp, lgamma_r, modf, remquo
	// and sincos store through their last argument.
	Math
	// Integer includes min, max and clamp of integers, and ctz.
	Integer
	// Common includes min, max and clamp of floats.
	Common
	Geometric
	// Relational includes any, all, bitselect and select. Its tests give an int
	// of 1 or 0 for scalars, and -1 or 0 in each component for vectors.
	Relational
	// VectorData is vload(offset, p) and vstore(data, offset, p) in all forms.
	VectorData
	// Sync is barrier(flags), which work_group_barrier becomes, and
	// mem_fence(flags), which all other fences become. The flags are 1 for
	// local memory, 2 for global memory and 4 for images.
	Sync
	// Async is async_work_group_copy, async_work_group_strided_copy,
	// wait_group_events and prefetch.
	Async
	// Atomic is atomic_add, _sub, _xchg, _inc, _dec, _cmpxchg, _min, _max, _and,
	// _or and _xor as in OpenCL C 1.2, on 32 and 64 bits, and atomic_xchg on
	// floats too. atom_* and the atomics of OpenCL C 2.0 are written with them
	// and with atomic_load(p). Both atomic_xchg and atomic_load take any scalar.
	Atomic
	// Shuffle is shuffle and shuffle2.
	Shuffle
	// Image is read_image*, write_image* and get_image_*. The arguments are
	//	read:  image, [sampler,] coordinate, [lod | gradient x, gradient y]
	//	write: image, coordinate, [lod,] color
	Image
	// AddressSpace is to_global, to_local, to_private and get_fence, on a
	// generic pointer.
	AddressSpace
)

// Printf is a call of printf, whose format has been parsed. It yields an int.
type Printf struct {
	ExprOf
	Pieces []Piece
	Unused []Expr // arguments past the format's last, computed for their effects
}

// Piece is literal text followed by at most one conversion.
type Piece struct {
	Text string // with %% as %
	// Verb is one of "diouxXfFeEgGaAcsp", or 0 if there is only Text.
	Verb      byte
	Flags     string // of "-+ #0"
	Width     int    // -1 if absent
	Precision int    // -1 if absent
	// Arg is a scalar or vector that has the type to print: signed for d and i,
	// unsigned for o, u, x, X and c, floating for the others, and a pointer for
	// p and s. The components of a vector are printed with commas between them.
	Arg Expr
}
