#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))

// range 16 group 8
kernel void barrier_missing(global int *out, local int *scratch) {
    scratch[L] = I;
    PICK(barrier(CLK_LOCAL_MEM_FENCE), );
    out[I] = scratch[7 - L]; // U16 16 "no barrier lies between"
}

// range 16 group 8
kernel void fence_of_the_wrong_memory(global int *out, local int *scratch) {
    scratch[L] = I;
    barrier(PICK(CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE));
    out[I] = scratch[7 - L]; // U16 16 "lacks CLK_LOCAL_MEM_FENCE"
}

// range 8 group 8
kernel void overwritten_while_read(global int *out, local int *scratch) {
    scratch[L] = I;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = scratch[0];
    PICK(barrier(CLK_LOCAL_MEM_FENCE), );
    if (L == 7) scratch[0] = 9; // U16 1 "reads"
}

// range 16 group 8
kernel void across_groups(global int *out) {
    out[I] = I;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[32 + I] = out[I ^ PICK(1, 8)]; // U16 16 "nothing orders two work-groups"
}

// range 8
kernel void sum_with_no_atomic(global int *out) {
    PICK(atomic_add(out, 1), *out += 1); // U16 8
}

// range 8
kernel void scatter(global int *out) {
    out[I / PICK(1, 2)] = I + 1; // write-race 4
}

// Work-items may own single bytes of a word, and single components of a vector.
// range 4
kernel void parts_of_a_word(global int *out) {
    ((global uchar *)out)[I] = I + 1;
    global int4 *vector = (global int4 *)out + 1;
    if (I == 0) vector->x = 1;
    if (I == 1) vector->y = 2;
    if (I == 2) out[PICK(6, 0)] = -1; // write-race 1
}

// Many may store one value as a flag.
// range 64 group 8
kernel void flag(global int *out) {
    out[0] = PICK(1, 1 + I / 63); // write-race 1
}

// range 8 group 8
kernel void atomic_and_plain(global int *out) {
    local int count;
    if (L == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    PICK(barrier(CLK_LOCAL_MEM_FENCE), );
    if (L == 0) *out = count; // U16 1
}

// The usual loop takes its first guess from a plain read.
// range 8
kernel void compare_and_exchange(global int *out) {
    int seen = *out, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(out, expected, expected + 2);
    } while (seen != expected);
    if (I == 0) out[PICK(1, 0)] = -1; // write-race 1
}

// range 16 group 8
kernel void early_return(global int *out) {
    if (I >= PICK(8, 12)) return;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence 1 "4 of the group's 8 work-items reach it, and work-item (12, 0, 0) does not"
}

// range 8 group 8
kernel void leaves_the_loop(global int *out) {
    for (int i = 0; i < 3; i++) {
        if (i > PICK(1, L)) break;
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence 2
    }
}

// range 8 group 8
kernel void two_barriers(global int *out) {
    if (PICK(get_group_id(0), L) == 0)
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence 1
    else
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence 1
}

// range 8 group 8
kernel void copy_of_what_is_in_use(global int *out, local int *scratch) {
    scratch[L] = I;
    PICK(barrier(CLK_LOCAL_MEM_FENCE), );
    event_t done = async_work_group_copy(out, scratch, 8, 0); // U16 8
    wait_group_events(1, &done);
}

// range 8 group 8
kernel void copy_not_waited_for(global const int *in, global int *out, local int *scratch) {
    event_t done = async_work_group_copy(scratch, in, 8, 0);
    PICK(wait_group_events(1, &done), );
    out[I] = scratch[L]; // U16 8 "asynchronous copy"
}

// range 2 group 2
kernel void waits_that_differ(global const int *in, local int *scratch) {
    event_t done[2] = {async_work_group_copy(scratch, in, 2, 0), async_work_group_copy(scratch + 2, in, 2, 0)};
    wait_group_events(PICK(2, 1), done + PICK(0, L)); // barrier-divergence 1 "other arguments"
}
