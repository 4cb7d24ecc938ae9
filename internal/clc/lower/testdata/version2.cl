// Options: -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
const int lasting[] = {5, 6};
int first(const int *p) { return *p; }

kernel void test(MARKS) {
	local int shared[4];
	local atomic_int counter;
	local atomic_float real;
	int lid = get_local_id(0), own = 7;
	shared[lid] = 8;
	const int *any = lid == 0 ? &own : lid == 1 ? (int *)&shared[1] : lid == 2 ? (int *)marks : lasting;
	CHECK(first(any) == (int[]){7, 8, 0, 5}[lid]);
	CHECK(!!to_private(any) == (lid == 0) && !!to_local(any) == (lid == 1) && !!to_global(any) == (lid >= 2));
	CHECK(get_local_linear_id() == lid && get_global_linear_id() == get_global_id(0) && get_global_size(3) == 1);
	CHECK(ctz((char)0) == 8 && ctz(1L << 40) == 40);
	CHECK(abs_diff(INT_MIN, INT_MAX) == UINT_MAX); // PoCL 3.1 gives 0.

	if (lid == 0) {
		atomic_init(&counter, 1);
		atomic_store(&real, 1.5f);
	}
	work_group_barrier(CLK_LOCAL_MEM_FENCE);
	atomic_fetch_add_explicit(&counter, 2, memory_order_relaxed);
	work_group_barrier(CLK_LOCAL_MEM_FENCE);
	float expected = 0;
	if (lid == 1) {
		CHECK(!atomic_compare_exchange_strong(&real, &expected, 2.f) && expected == 1.5f);
		CHECK(atomic_compare_exchange_strong(&real, &expected, 2.f) && atomic_load(&real) == 2 && atomic_load(&counter) == 9);
	}

	// Each operation on halves rounds to a half.
	half one = 1, tiny = 0x1p-11h, most = HALF_MAX;
	CHECK(one + tiny + tiny == 1 && one + (tiny + tiny) == 0x1.004p0h && isinf(most + most) && sizeof(one + 1) == 2);
	CHECK(as_ushort(one / 3) == 0x3555 && (half)2049 == 2048 && convert_half_rtp(2049) == 2050 && convert_half_rtz(1e9) == most);
	CHECK(fma(most, (half)2, -most) == most && sqrt((half)2) == 0x1.6ap0h && as_ushort(nextafter(one, most)) == 0x3c01);
	local half copied[4];
	copied[lid] = as_half((ushort)(0x7d00 + lid)); // A copy leaves a signalling NaN as it is.
	work_group_barrier(CLK_LOCAL_MEM_FENCE);
	CHECK(as_ushort(copied[3 - lid]) == 0x7d03 - lid);
	SAME((half2)(1, 2) < 1.5h, (short2)(-1, 0));
}
