#define I ((int)get_global_id(0))

constant int table[4] = {1, 2, 3, 5};

// range 64
kernel void global_outside(global const int *in, global int *out) {
    int x = in[I + PICK(0, 1)]; // U8 1 "offset 256 (index 64), but in has 256 bytes"
    out[I - PICK(0, 2)] = x; // U9 2 "offset -8"
}

// range 16
kernel void vector_partly_outside(global const int *in, global int *out) {
    out[I] = vload4(I, in + PICK(0, 1)).x; // U8 1 "16 bytes"
}

// range 8
kernel void constant_outside(constant int *in, global int *out) {
    out[I] = table[I % PICK(4, 5)]; // U8 1 "table has 16 bytes"
    out[I] += in[I * PICK(9, 10)]; // U8 1
}

// range 16 group 8
kernel void local_outside(global int *out, local int *scratch) {
    local int row[8];
    row[get_local_id(0) + PICK(0, 1)] = 1; // U9 2 "row has 32 bytes"
    scratch[get_local_id(0) * PICK(9, 10)] = 1; // U9 2
}

int pick_one(int *values, int i) {
    return values[i]; // U8 4 "in pick_one, called at"
}

// range 8
kernel void private_outside(global int *out) {
    int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
    out[I] = pick_one(a, I & PICK(3, 7)) + b[I & 3];
}

// range 4
kernel void index_within_an_object(global int *out) {
    int grid[3][3] = {{0}};
    out[I] = grid[0][I % PICK(3, 4)]; // array-index 1 "the index is 3"
}

// range 4
kernel void null_pointer(global int *nothing, global int *out) {
    if (PICK(nothing, true)) out[I] = *nothing; // U8 4 "null"
}

// range 4
kernel void atomic_outside(global int *out) {
    atomic_inc(out + PICK(60, 61) + I); // U9 1
}

// range 8 group 8
kernel void misaligned(global int *out, constant int *in, local int *scratch) {
    int4 own[2] = {1, 2};
    scratch[I] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int x = (*(local int2 *)(scratch + PICK(2, 1))).x; // misaligned 8 "multiple of 8"
    x += *(int *)((char *)own + PICK(4, 2) * (I & 1)); // misaligned 4
    x += (*(constant int4 *)(in + PICK(4, 2))).x; // misaligned 8
    x += vload4(0, in + 1).x;
    *(global int *)((global char *)out + 4 * I + PICK(0, 1)) = x; // misaligned 8
}

// range 4
kernel void forbidden_by_flags(global int *in, global int *out) {
    PICK(out, in)[I] = 1; // U13 4 "READ_ONLY"
}
