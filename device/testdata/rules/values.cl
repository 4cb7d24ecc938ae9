#define I ((int)get_global_id(0))

// range 8
kernel void unset_branch(global int *out) {
    int limit;
    if (I < PICK(8, 6)) limit = 3;
    if (I < limit) out[I] = 1; // unset-value 2 "decides the branch; it comes from limit"
}

// range 8
kernel void unset_address(global int *out) {
    int order[8];
    for (int i = 0; i < PICK(8, 7); i++) order[i] = i + 1;
    out[order[I]] = 1; // unset-value 1 "decides the address"
}

// range 8
kernel void unset_sum(global int *out) {
    int sum PICK(= 0, );
    for (int i = 0; i <= I; i++) sum += i;
    out[I] = sum; // unset-value 8 "is stored"
}

// range 8 group 8
kernel void unset_local(global int *out, local int *scratch) {
    if (I < PICK(8, 5)) scratch[I] = I;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = scratch[7 - I]; // unset-value 3 "scratch"
}

// range 8
kernel void unset_buffer(global int *blank, global int *out) {
    if (I < PICK(8, 7)) blank[I] = I;
    out[I] = blank[I] + 1; // unset-value 1 "blank"
}

// range 8
kernel void unset_counter(global int *blank, global int *out) {
    atomic_inc(PICK(out, blank)); // unset-value 8
}

// The image has one channel, so the others are not stored.
// range 8
kernel void unset_channel(write_only image2d_t gray) {
    float4 color;
    color.PICK(x, y) = 1;
    int x = I;
    write_imagef(gray, (int2)(x, 0), color); // unset-value 8 "come from color"
}

// range 8
kernel void unset_coordinate(read_only image2d_t src, global float *floats) {
    int2 p;
    p.x = I;
    PICK(p.y, p.x) = 0;
    floats[I] = read_imagef(src, p).x; // unset-value 8 "decides the coordinates"
}

struct padded { char tag; int value; float3 normal; };

// Padding never counts, nor does a value that is copied and then dropped.
// range 4
kernel void unset_field(global struct padded *out) {
    struct padded p, copy;
    int unused, both[2] = {I, unused};
    p.tag = both[0];
    p.normal = 1;
    PICK(p.value = I < 4 ? 1 : unused, );
    copy = p;
    out[I] = copy; // unset-value 4
}

// 16-bit codes times 22-bit weights.
// range 8
kernel void overflow_in_fixed_point(global int *out) {
    PICK(long, int) code = 1000 * I;
    out[I] = (code * (1 << 20)) >> 22; // signed-overflow 5 "3000 * 1048576 does not fit in 32 bits"
}

// range 4
kernel void overflow_at_the_limits(global int *out) {
    out[I] = INT_MAX - PICK(3, 2) + I; // signed-overflow 1
    out[I] = INT_MIN + PICK(3, 2) - I; // signed-overflow 1
    out[I] = -(INT_MIN + PICK(1, 0) + I); // signed-overflow 1
    out[I] = (INT_MIN + PICK(1, 0) + I) / -1; // signed-overflow 1
    out[I] = (LONG_MAX - PICK(3, 2) + I) >> 32; // signed-overflow 1 "64 bits"
    out[I] = (UINT_MAX + I) * 77u + add_sat(INT_MAX, I) + (short)(I + 32767);
}

// range 4
kernel void division_by_zero(global int *out) {
    out[I] = 12 / (I + PICK(1, 0)); // division-by-zero 1 "12 / 0"
    out[I] = 12u % (uint)(I + PICK(1, 0)); // division-by-zero 1
    out[I] = I == 0 ? 0 : 12 / I;
}
