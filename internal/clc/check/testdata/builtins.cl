constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
float4 fetch(image2d_t from, sampler_t s) { return read_imagef(from, s, (float2)0); }

kernel void k(read_only image2d_t in, write_only image2d_t out, image3d_t volume, sampler_t s, global uint *u, global half *h,
		constant float *c, int i, float f, float4 v) {
	local uint l[4];
	sampler_t copy = s;
	v = fetch(in, nearest) + fetch(in, copy) + fetch(in, CLK_FILTER_NEAREST) + read_imagef(volume, linear, v);
	write_imagef(out, (int2)(get_image_width(out), 0), f);
	v = clamp(v, 0, 1) + pow(v, 2) + mix(v, v, 0.5) + vload4(0, c) + vload_half4(0, h) + as_float4(convert_int4_sat_rte(v));
	f = fmax(f, 0) + pow(f, 2) + fract(f, &f) + min(i, 1) + dot(v, 1);
	i = atomic_add(u, 0) + atomic_cmpxchg(l, 0, 1) + atom_inc(u);
	event_t e = async_work_group_copy(l, u, 4, 0);
	wait_group_events(1, &e);
	printf("%d %5.2v4hlf %s%%\n", i, v, "text");

	min(i, f); /* ERROR "call to 'min' is ambiguous" */
	min(i, 1u); /* ERROR "call to 'min' is ambiguous" */
	sqrt(i); /* ERROR "call to 'sqrt' is ambiguous" */
	max(f, 0.5); /* ERROR "call to 'max' is ambiguous" */
	abs(v); /* ERROR "no matching function for call to 'abs'" */
	sqrt(f, f); /* ERROR "no matching function" */
	convert_int2(v); /* ERROR "no matching function" */
	convert_float_sat(i); /* ERROR "undeclared identifier" */
	as_long(f); /* ERROR "sizes of 'long' and 'float' must match" */
	vstore4(v, 0, c); /* ERROR "no matching function" */
	atomic_inc(&i); /* ERROR "no matching function" */
	ctz(i); /* ERROR "requires OpenCL C 2.0" */
	printf("%d\n"); /* WARNING "more '%' conversions" */
	printf("%d\n", i, i); /* WARNING "data argument not used" */
	printf("%d\n", f); /* WARNING "format specifies '%d'" */
	printf("%y\n"); /* WARNING "invalid conversion specifier" */
	printf((constant char *)c); /* ERROR "known at compile time" */

	read_imagef(out, s, (int2)0); /* ERROR "no matching function for call to 'read_imagef'" */
	write_imagef(in, (int2)0, v); /* ERROR "no matching function for call to 'write_imagef'" */
	write_imagei(out, (int2)0, v); /* ERROR "no matching function" */
	read_imagef(in, s, v); /* ERROR "no matching function" */
	read_imagef(in, (float2)0); /* ERROR "no matching function" */
	get_image_depth(in); /* ERROR "no matching function" */
	fetch(out, s); /* ERROR "incompatible type" */
	fetch(i ? in : in, s); /* ERROR "incompatible operand types" */
	fetch(in, i); /* ERROR "must be a parameter or a compile-time constant" */
	in = in; /* ERROR "cannot be assigned" */
	copy = s; /* ERROR "cannot be assigned" */
	&s; /* ERROR "invalid argument type" */
	in, 1; /* ERROR "invalid operands" */
	image2d_t other; /* ERROR "only be used as a function parameter" */
	sampler_t list[2]; /* ERROR "array of 'sampler_t'" */
	local sampler_t other; /* ERROR "__local and __global" */

	get_sub_group_id(); /* ERROR "needs sub-groups" */
	intel_sub_group_shuffle(i, 0); /* ERROR "needs sub-groups" */
}

sampler_t loose = CLK_FILTER_NEAREST; /* ERROR "requires a const or constant" */
void f(void) { constant sampler_t s = 0; } /* ERROR "non-kernel function variable" */
void f(image2d_t *p); /* ERROR "pointer to type" */
struct s { image2d_t i; }; /* ERROR "structure or union field" */
image2d_t f(void); /* ERROR "return value of type" */
void f(read_write image2d_t i); /* ERROR "prior to OpenCL C version 2.0" */
void f(read_only write_only image2d_t i); /* ERROR "multiple access qualifiers" */
void f(read_only int i); /* ERROR "only be used for pipe and image" */
void f(image2d_msaa_t i); /* ERROR "needs multi-sample images" */
