int neighbor(local int *tile, int value) {
	tile[get_local_id(0)] = value;
	barrier(CLK_LOCAL_MEM_FENCE);
	value = tile[(get_local_id(0) + 1) % 4];
	barrier(CLK_LOCAL_MEM_FENCE);
	return value;
}

kernel void test(MARKS) {
	local int tile[4], cells[8];
	local float real;
	local long wide;
	local int4 shared;
	int id = get_global_id(0), lid = get_local_id(0), group = get_group_id(0);
	CHECK(get_work_dim() == 1 && id == 4 * group + lid && get_global_offset(0) == 0);
	CHECK(get_global_size(id % 3) == (id % 3 ? 1 : 8) && get_num_groups(0) == 2 && get_local_size(2) == 1 && get_global_id(1) == 0);
	int value = id;
	for (int i = 0; i <= group; i++) value = neighbor(tile, value);
	CHECK(value == 4 * group + (lid + 1 + group) % 4);

	// Each work-item owns one component.
	if (lid == 0) shared.x = 1;
	if (lid == 1) shared.wy = (int2)(4, 2);
	if (lid == 2) shared.z = 3;
	cells[lid] = cells[lid + 4] = 6;
	if (lid == 0) real = wide = 1;
	barrier(CLK_LOCAL_MEM_FENCE);
	SAME(shared, (int4)(1, 2, 3, 4));
	atomic_add(&cells[0], lid);
	atomic_dec(&cells[1]);
	atomic_min(&cells[2], lid - 2);
	atomic_max((local uint *)&cells[3], lid - 2);
	atomic_xor(&cells[4], 1 << lid);
	atomic_and(&cells[5], ~(lid & 2));
	if (atomic_cmpxchg(&cells[6], 6, 0) == 6) atomic_sub(&cells[7], 10);
	atom_add(&wide, 1L << 32);
	if (lid == 3) CHECK(atomic_xchg(&real, 2.5f) == 1);
	barrier(CLK_LOCAL_MEM_FENCE);
	SAME(vload8(0, cells), (int8)(12, 2, -2, -1, 9, 4, 0, -4));
	CHECK(real == 2.5f && wide == 0x400000001);

	// The marks of the first lines serve as global memory.
	global int *spare = marks + 7 * group;
	event_t event = async_work_group_strided_copy(spare, cells, 4, 2, 0);
	wait_group_events(1, &event);
	barrier(CLK_GLOBAL_MEM_FENCE);
	CHECK(spare[2 * lid] == cells[lid] && spare[5] == 0);
	event = async_work_group_copy(tile, spare + 2, 3, 0);
	wait_group_events(1, &event);
	CHECK(tile[0] == 2 && tile[1] == 0 && tile[2] == -2);
}
