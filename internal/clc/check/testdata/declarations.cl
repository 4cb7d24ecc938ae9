typedef struct point { int x, y; } point;
typedef struct point point;
typedef unsigned int uint;
typedef float quad __attribute__((ext_vector_type(4)));
struct later;
constant int one = 1;
extern constant int one;
static inline int twice(int);
static inline int twice(int x) { return 2 * x; }
int __attribute__((overloadable)) either(int x) { return x; }
int __attribute__((overloadable)) either(float4 x) { return x.x; }
float mix(float a, float b) { return (a + b) / 2; }
int declared_only(void);
kernel void called(global int *p) { local int l; l = *p; }
kernel __attribute__((reqd_work_group_size(8, 1, 1), vec_type_hint(float4))) void k(global int *restrict p, point q, constant half *h) {
	constant int c = 2;
	local float tile[2][2];
	point a = {.y = 1}, b = {1}, list[] = {1, 2, {3}, [3].y = 4}, none = {};
	quad v = {1, 2, (float2)3};
	__typeof__(v.xy) w = (int)1;
	const __auto_type inferred = w + 1;
	char name[4] = "abcd";
	called(p);
	*p = either(v) + either(twice(c));
	int n[*p]; /* ERROR "variable length arrays" */
	int n[-1]; /* ERROR "array size is negative" */
	int n[1.5f]; /* ERROR "non-integer type" */
	int n[]; /* ERROR "needs an explicit size" */
	int n[2][]; /* ERROR "incomplete element type" */
	void n; /* ERROR "incomplete type 'void'" */
	struct later n; /* ERROR "incomplete type 'struct later'" */
	int a; /* ERROR "redefinition of 'a'" */
	int p; /* ERROR "redefinition of 'p'" */
	half n; /* ERROR "declaring variable of type 'half'" */
	static int n; /* ERROR "cannot be declared static" */
	register int n; /* ERROR "'register' storage class" */
	global int n; /* ERROR "cannot be declared in global address space" */
	local int n = 0; /* ERROR "cannot have an initializer" */
	constant int n; /* ERROR "must be initialized" */
	constant int n = *p; /* ERROR "not a compile-time constant" */
	{ local int n; } /* ERROR "outermost scope of a kernel" */
	local global int *n; /* ERROR "multiple address spaces" */
	generic int *n; /* ERROR "'__generic'" */
	restrict int n; /* ERROR "restrict requires a pointer" */
	local event_t n; /* ERROR "event_t type can only be used with __private" */
	int (*n)(void); /* ERROR "pointers to functions" */
	int n[2] = {1, 2, 3}; /* WARNING "excess elements in array initializer" */
	point n = {1, 2, 3}; /* WARNING "excess elements in struct initializer" */
	int n[2] = {[2] = 1}; /* ERROR "exceeds array bounds" */
	int n[2] = {.x = 1}; /* ERROR "field designator" */
	point n = {[0] = 1}; /* ERROR "array designator" */
	point n = {.z = 1}; /* ERROR "no member named 'z'" */
	int n[2] = 1; /* ERROR "must be an initializer list" */
	point n = 1; /* ERROR "incompatible type 'int'" */
	float4 n = {1, 2}; /* ERROR "too few elements" */
	char n[2] = "abc"; /* WARNING "too long" */
	int n __attribute__((aligned(3))); /* ERROR "not a power of 2" */
	int n __attribute__((shiny)); /* WARNING "unknown attribute 'shiny'" */
	declared_only(); /* ERROR "undefined reference to function 'declared_only'" */
}

int counter; /* ERROR "must reside in constant address space" */
const float scale = 2; /* ERROR "must reside in constant address space" */
constant int one = 2; /* ERROR "redefinition of 'one'" */
constant float one = 2; /* ERROR "with a different type" */
typedef int point; /* ERROR "typedef redefinition with different types" */
struct point { int z; }; /* ERROR "redefinition of 'point'" */
union point *u(void); /* ERROR "tag type that does not match" */
struct s { int a, a; }; /* ERROR "duplicate member 'a'" */
struct s { int a : 3; }; /* ERROR "bit-fields" */
struct s { struct s inner; }; /* ERROR "field has incomplete type" */
struct s { global int a; }; /* ERROR "field may not be qualified" */
struct s { int a, b[], c; }; /* ERROR "not at the end" */
enum e { one }; /* ERROR "redefinition of 'one'" */
int twice(float x); /* ERROR "conflicting types for 'twice'" */
int twice(int x) { return x; } /* ERROR "redefinition of 'twice'" */
static int declared_only(void); /* ERROR "follows non-static" */
void f(int x, ...); /* ERROR "variadic" */
void f(int x, int x); /* ERROR "redefinition of 'x'" */
void f(global int x); /* ERROR "may not be qualified with an address space" */
void f(half x); /* ERROR "parameter of type 'half'" */
global int f(void); /* ERROR "return value cannot be qualified" */
void f(void) { local int l; } /* ERROR "non-kernel function variable" */
int main(void); /* ERROR "'main'" */
long double f(void); /* WARNING "reserved" */
float rsqrt(float x) { return x; } /* ERROR "must have the 'overloadable' attribute" */
constant int length = 1; /* ERROR "redefinition of 'length' as different kind of symbol" */
int f(int x) { return x ? f(x - 1) : 0; } /* ERROR "does not support recursion" */
void g(void); void f(void) { g(); } void g(void) { f(); } /* ERROR "does not support recursion" */
kernel int f(void) { return 0; } /* ERROR "must have void return type" */
static kernel void f(void) {} /* ERROR "cannot be declared static" */
kernel void f(int *p) {} /* ERROR "must reside in '__global'" */
kernel void f(global int *global *p) {} /* ERROR "pointer to a pointer" */
kernel void f(bool b) {} /* ERROR "cannot be used as the type of a kernel parameter" */
kernel void f(size_t n) {} /* ERROR "cannot be used as the type of a kernel parameter" */
struct s { bool b; }; kernel void f(struct s a) {} /* ERROR "field of type 'bool'" */
struct s { global int *p; }; kernel void f(struct s a) {} /* ERROR "shared virtual memory" */
__attribute__((reqd_work_group_size(1, 1, 1))) void f(void); /* ERROR "only be applied to an OpenCL kernel" */
kernel __attribute__((reqd_work_group_size(1, 0, 1))) void f(void); /* ERROR "greater than 0" */
kernel __attribute__((reqd_work_group_size(1, 1))) void f(void); /* ERROR "exactly 3 arguments" */
