typedef struct { int a; const int fixed; int list[2]; } record;
record make(void) { return (record){1, 2}; }
void take(global int *p) {}
void nothing(void) {}

kernel void k(global int *g, local int *l, constant int *c, global half *h, const int n, int i, float f, float4 v, int4 m, uchar2 b) {
	record r = make(), *p = &r;
	int a[2] = {0, 1};
	i = make().list[1] + p->a + 1[a] + (g - g) + (g < g) + (g != 0) + !g + sizeof(*h) + (i ?: 2);
	v.wx = v.lo * 2 + (float2){1, f} + v[i];
	v.hi.y += i;
	v = m ? v : 0;
	v = i ? v : f;
	m = (v < 1) && !m;
	m <<= i;
	b++;
	g = i ? g + 1 : NULL;
	g = (global int *)((global void *)g + (size_t)i);
	f = ({ float t = f; t * t; });
	(void)nothing(), i ? nothing() : nothing();

	missing; /* ERROR "undeclared identifier 'missing'" */
	missing(1); /* ERROR "undeclared identifier 'missing'" */
	i(1); /* ERROR "not a function" */
	i = nothing; /* ERROR "address of function" */
	i = nothing(); /* ERROR "incompatible type 'void'" */
	take(); /* ERROR "too few arguments" */
	take(g, g); /* ERROR "too many arguments" */
	take(l); /* ERROR "changes address space" */
	take(v); /* ERROR "incompatible type" */
	take((global float *)g); /* WARNING "incompatible pointer types" */
	take((global uint *)g); /* WARNING "different sign" */
	take((const global int *)g); /* WARNING "discards qualifiers" */
	take(i); /* WARNING "integer to pointer" */
	g = (global int *)c; /* ERROR "changes address space" */
	g == l; /* ERROR "non-overlapping address spaces" */
	i ? g : l; /* ERROR "non-overlapping address spaces" */
	g + g; /* ERROR "invalid operands" */
	g - (global float *)g; /* ERROR "not pointers to compatible types" */
	(float)g; /* ERROR "pointer cannot be cast" */
	*i; /* ERROR "indirection requires pointer" */
	&1; /* ERROR "address of an rvalue" */
	&make().a; /* ERROR "address of an rvalue" */
	&v.x; /* ERROR "address of vector element" */
	n = 1; /* ERROR "const-qualified type" */
	*c = 1; /* ERROR "read-only" */
	r = *p; /* ERROR "const-qualified data member" */
	a = a; /* ERROR "array type" */
	i + 1 = 2; /* ERROR "not assignable" */
	+i = 2; /* ERROR "not assignable" */
	(int)i = 2; /* ERROR "not assignable" */
	(1 ? i : i) = 2; /* ERROR "not assignable" */
	make().a = 2; /* ERROR "not assignable" */
	f = *h; /* ERROR "loading directly" */
	*h = f; /* ERROR "assigning directly" */
	f % 2; /* ERROR "invalid operands" */
	~f; /* ERROR "invalid argument type" */
	r + 1; /* ERROR "invalid operands" */
	f ? 1 : 2; /* ERROR "floating point type is not allowed" */
	i ? r : 1; /* ERROR "incompatible operand types" */
	i ? v : nothing(); /* ERROR "incompatible operand types" */
	r.b; /* ERROR "no member named 'b'" */
	p.a; /* ERROR "did you mean to use '->'" */
	r->a; /* ERROR "is not a pointer" */
	f.x; /* ERROR "not a structure or union" */
	a[f]; /* ERROR "subscript is not an integer" */
	i[i]; /* ERROR "subscripted value" */
	i[v]; /* ERROR "subscripted value" */
	vec_step(g); /* ERROR "requires built-in scalar or vector type" */

	v + m; /* ERROR "implicit conversions between vector types" */
	v = m; /* ERROR "incompatible type 'int4'" */
	v = (float4)m; /* ERROR "invalid conversion" */
	f = (float)v; /* ERROR "invalid conversion" */
	m * 0.5f; /* ERROR "greater rank" */
	v * 0.5; /* ERROR "greater rank" */
	b + 1; /* ERROR "greater rank" */
	i << m; /* ERROR "first operand is not a vector" */
	i += m; /* ERROR "invalid operands" */
	v++; /* ERROR "cannot increment" */
	m ? b : b; /* ERROR "same number of elements" */
	m.xy ? b : b; /* ERROR "elements of the same size" */
	v.xx = v.xy; /* ERROR "duplicate components" */
	b.z; /* ERROR "exceeds type 'uchar2'" */
	v.xs; /* ERROR "illegal vector component name" */
	v.xyzwx; /* ERROR "invalid length 5" */
	v.rgb; /* WARNING "from OpenCL version 3.0" */
	(float4)(1, 2, 3); /* ERROR "too few elements" */
	(float4)(v, 1); /* ERROR "excess elements" */
	(float4)(m.xy, 1, 2); /* ERROR "incompatible type 'int2'" */
}
