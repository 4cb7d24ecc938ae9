// args: src=photo8 dst=80x60,RGBA/UNSIGNED_INT8
// bug: * 0.8f => * 0.8f + 0.125f
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void posterize(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, smooth, (convert_float2(p) + 0.5f) * 0.8f);
    write_imageui(dst, p, convert_uint4_sat(c * 255));
}
