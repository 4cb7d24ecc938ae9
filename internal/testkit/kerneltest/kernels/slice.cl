// args: src=ct dst=64x48,R/FLOAT
// bug: 0.31f * => 0.125f + 0.31f *
// bug: p, v => p, v > -200 && v < 200 ? 1.02f * v : v
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void slice(read_only image3d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float v = read_imagef(src, smooth, (float4)(0.31f * p.x + 1, 0.43f * p.y + 1, 6 + 0.11f * p.x + 0.07f * p.y, 0)).x;
    write_imagef(dst, p, v);
}
