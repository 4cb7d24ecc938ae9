const sampler_t near = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
const sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t unbound = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;

#define P ((int2)(get_global_id(0), get_global_id(1)))
#define CENTRE (convert_float2(P) + 0.5f)

// range 8,6
kernel void wrong_class(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, P, convert_float4(PICK(read_imagef, read_imageui)(src, near, P))); // U1 48 "end in f"
}

// range 8,6
kernel void linear_integers(read_only image2d_t codes, write_only image2d_t dst) {
    write_imagef(dst, P, convert_float4(read_imageui(codes, PICK(near, smooth), CENTRE))); // U2 48
}

// range 8,6
kernel void integer_coordinates(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, P, read_imagef(src, PICK(near, smooth), P)); // U3 48
}

// range 8,6
kernel void repeat(read_only image2d_t src, write_only image2d_t dst) {
    const sampler_t s = PICK(CLK_NORMALIZED_COORDS_TRUE, CLK_NORMALIZED_COORDS_FALSE) | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    write_imagef(dst, P, read_imagef(src, s, CENTRE)); // U4 48
}

// The last texel's centre has a tap outside, of weight 0.
// range 8,6
kernel void past_the_last_centre(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, P, read_imagef(src, unbound, CENTRE + (float2)(PICK(0, 0.25f), 0))); // U5 6 "tap at (8, 0)"
}

// range 8,6
kernel void coordinate_not_finite(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, P, read_imagef(src, near, CENTRE / (float)(P.x + PICK(1, 0)))); // U6 6
}

// range 8,6
kernel void texel_not_finite(read_only image2d_t spoiled, write_only image2d_t dst) {
    write_imagef(dst, P, read_imagef(spoiled, PICK(near, smooth), CENTRE)); // U7 4 "tap at (3, 2)"
}

// range 8,6
kernel void fetch_outside(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, P, read_imagef(src, P + PICK(0, 1))); // U8 13 "at (8, 1)"
}

// A transposition, which suits only a square.
// range 6,7
kernel void write_outside(read_only image2d_t src, write_only image2d_t dst) {
    int2 q = P.yx;
    if (PICK(P.y < 6, true)) write_imagef(dst, q + (int2)(2, 0), read_imagef(src, near, P)); // U9 6 "at (8, 0) by work-item (0, 6, 0)"
}

// range 8,6
kernel void mipmap_unnormalized(read_only image2d_t chain, write_only image2d_t dst) {
    write_imagef(dst, P, read_imagef(chain, PICK(scaled, near), CENTRE)); // U10 48
}

// range 8,6
kernel void mixed_samplers(read_only image2d_t src, write_only image2d_t dst) {
    float4 a = read_imagef(src, near, CENTRE);
    write_imagef(dst, P, a + read_imagef(src, PICK(smooth, scaled), CENTRE)); // U12 48
}

// range 8,6
kernel void source_and_target(read_only image2d_t src, write_only image2d_t PICK(dst, src_again)) {
    write_imagef(PICK(dst, src_again), P, 0.5f * read_imagef(src, near, P)); // U14 48 "both src_again, which is written, and src"
}

// range 8,6
kernel void read_back(read_write image2d_t both) {
    write_imagef(both, P, (float4)(1));
    PICK(atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item), );
    write_imagef(both, P, 2 * read_imagef(both, P)); // U16 48 "no image fence"
}

// range 8,6 group 8,1
kernel void neighbour_texel(read_write image2d_t both, global float *floats) {
    write_imagef(both, P, (float4)(P.x));
    barrier(PICK(CLK_IMAGE_MEM_FENCE, CLK_GLOBAL_MEM_FENCE));
    floats[8 * P.y + P.x] = read_imagef(both, P ^ (int2)(1, 0)).x; // U16 48 "lacks CLK_IMAGE_MEM_FENCE"
}

// range 8,6 group 8,1
kernel void overwrite_texel(write_only image2d_t dst) {
    write_imagef(dst, P, (float4)(0));
    barrier(PICK(CLK_GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE));
    write_imagef(dst, P ^ (int2)(1, 0), (float4)(1)); // write-race 48
}

// range 8,6
kernel void flag_texel(write_only image2d_t dst) {
    if (PICK(P.x + P.y == 0, P.y == 0)) write_imagef(dst, (int2)(0), (float4)(1)); // write-race 7
}

// Only the left half of the image has been written.
// range 4,6
kernel void texel_never_written(read_only image2d_t halved, write_only image2d_t dst) {
    float4 a = read_imagef(halved, near, P + PICK(0, 1)); // never-written 6 "tap at (4, 1)"
    float4 b = read_imagef(halved, smooth, CENTRE - (float2)(PICK(0.01f, 0), 0)); // never-written 6
    write_imagef(dst, P, a + b + read_imagef(halved, P + (int2)(PICK(0, 2), 0))); // never-written 12
}

// range 8,6
kernel void sampler_with_no_filter(read_only image2d_t src, write_only image2d_t dst) {
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | PICK(CLK_FILTER_NEAREST, 0); // incomplete-sampler 48 "no filter mode"
    write_imagef(dst, P, read_imagef(src, border, CENTRE));
}
