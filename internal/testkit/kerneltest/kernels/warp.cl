// args: src=photo16 flow=photo dst=64x48,RGBA/HALF_FLOAT
// bug: - 2.0f => - 1.875f
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void warp(read_only image2d_t src, read_only image2d_t flow, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 at = convert_float2(p) + 0.5f;
    float2 shift = 4 * read_imagef(flow, smooth, at * 0.37f).xy - 2.0f;
    write_imagef(dst, p, read_imagef(src, smooth, at + shift));
}
