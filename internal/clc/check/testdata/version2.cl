// Options: -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
const float weights[] = {1, 2};
int unchanged = 3;
float sum(const float *p) { static constant int n = 1; return p[0] + p[n]; }

kernel void k(read_write image2d_t both, image2d_depth_t depth, sampler_t s, global atomic_int *a, global float *g, constant float *c, half h) {
	local float l[2];
	float own[2] = {h * 2.0h, unchanged};
	write_imagef(both, (int2)0, read_imagef(both, (int2)0) + read_imagef(depth, s, (float2)0, 1.0f));
	atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
	work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
	int expected = atomic_fetch_add_explicit(a, 1, memory_order_relaxed);
	atomic_compare_exchange_strong(a, &expected, ctz(expected));
	float *any = g;
	g = to_global(any);
	*(global float *)any = sum(g) + sum(l) + sum(own) + sum(weights) + get_global_linear_id();

	sum(c); /* ERROR "changes address space" */
	g = any; /* ERROR "changes address space" */
	*a = 1; /* ERROR "through the atomic functions" */
	read_imagef(both, s, (int2)0); /* ERROR "no matching function" */
	unchanged++; /* ERROR "needs variables in global memory that outlive a kernel" */
	expected = *&unchanged; /* ERROR "needs variables in global memory that outlive a kernel" */
	queue_t q; /* ERROR "needs device-side enqueue" */
	enqueue_kernel(get_default_queue()); /* ERROR "needs device-side enqueue" */
	reserve_id_t id; /* ERROR "needs pipes" */
	work_group_reduce_add(1); /* ERROR "needs work-group collective functions" */
	sub_group_barrier(0); /* ERROR "needs sub-groups" */
	atomic_load_explicit(a, memory_order_relaxed, memory_scope_all_svm_devices); /* ERROR "needs shared virtual memory" */
}

kernel void piped(read_only pipe int p) {} /* ERROR "pipes" */
local int shared; /* ERROR "must reside in global or constant" */
