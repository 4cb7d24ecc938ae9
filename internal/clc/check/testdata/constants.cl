// The types and values of constant expressions.
#define IS(T, x) _Static_assert(_Generic((x), T: 1, default: 0), #x)
#define HOLDS(x) _Static_assert(x, #x)

IS(int, 2147483647); IS(long, 2147483648); IS(uint, 0x80000000); IS(long, 0x100000000);
IS(ulong, 0x8000000000000000); IS(uint, 1u); IS(ulong, 1ul); IS(int, 'a'); IS(float, 1.f); IS(double, 1.);
IS(int, (char)1 + (uchar)1); IS(uint, 1 + 1u); IS(long, 1L + 1u); IS(float, 1L + 1.f); IS(int, 1 << 1L);
IS(int, 1.f < 2.f); IS(long2, (double2)1 < 2); IS(char4, !(uchar4)1); IS(int4, (float4)1 && 1);
IS(uchar2, (uchar2)1 + (uchar)1); IS(float3, ((float8)1).s012); IS(float2, ((float3)1).hi); IS(ulong, sizeof(int));
IS(float, 1 ? 1 : 2.f); IS(float2, (int2)1 ? 1 : 2.f); IS(uint, abs(-1)); IS(float4, fmax((float4)1, 2));

HOLDS(-7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4 && -1 > 0u && -1L < 0u);
HOLDS((char)200 == -56 && (uchar)-1 == 255 && (bool)256 == 1 && (int)2.9f == 2 && '\xff' == -1);
HOLDS(1 << 33 == 2 && 1L << 33 == 8589934592);
HOLDS(0xffffffffu + 1 == 0 && (0 && 1 / 0) == 0);
HOLDS(sizeof(float3) == 16 && vec_step(float3) == 4 && vec_step(char) == 1 && sizeof("ab") == 3 && sizeof(global int *) == 8);

struct padded { char c; float4 v; short s; };
struct __attribute__((packed)) tight { char c; int i; };
struct wide { char c; int i __attribute__((aligned(32))); };
union either { char c[5]; int i; };
struct nested { int a; struct { char b; union { short c; long d; }; }; int tail[]; };
#pragma pack(push, 2)
struct by_pragma { char c; long l; };
#pragma pack(pop)
HOLDS(sizeof(struct padded) == 48 && _Alignof(struct padded) == 16 && __builtin_offsetof(struct padded, s) == 32);
HOLDS(sizeof(struct tight) == 5 && sizeof(struct wide) == 64 && sizeof(union either) == 8);
HOLDS(__builtin_offsetof(struct nested, d) == 16 && __builtin_offsetof(struct nested, tail[2]) == 32);
HOLDS(sizeof(struct by_pragma) == 10 && _Alignof(struct by_pragma) == 2);

enum color { RED, GREEN = 5, BLUE, BELOW = -1, ZERO };
enum __attribute__((packed)) small { ONE = 1 };
enum big { HUGE = 0x100000000 };
HOLDS(BLUE == 6 && ZERO == 0 && sizeof(enum color) == 4 && sizeof(enum small) == 1 && sizeof(enum big) == 8);

constant int count = 3;
constant int sparse[] = {[4] = 1, 2, [1] = 3};
constant int rows[][2] = {1, 2, 3};
constant char text[] = "abc", *constant inside = text + 1;
constant float4 halves = (float4)(1, (float2)(2, 3), 4) / 2;
constant struct padded *constant nowhere = 0;
HOLDS(sizeof sparse == 24 && sizeof rows == 16 && sizeof text == 4);
kernel void sized(void) { const int n = 2 * count; int a[n]; HOLDS(sizeof a == 24); }

HOLDS(1 == 2); /* ERROR "static_assert failed" */
HOLDS(1.5f); /* ERROR "not an integral constant" */
constant int id = get_work_dim(); /* ERROR "not a compile-time constant" */
constant float root = sqrt(2.f); /* ERROR "not a compile-time constant" */
constant ulong large = 18446744073709551615; /* WARNING "interpreting as unsigned" */
constant float vast = 1e39f; /* WARNING "too large for type 'float'" */
constant float h = 1.0h; /* ERROR "requires cl_khr_fp16" */
constant int undefined = 1 / 0; /* ERROR "not a compile-time constant" */
