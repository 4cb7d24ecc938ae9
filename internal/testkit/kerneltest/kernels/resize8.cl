// args: src=photo8 dst=90x70,RGBA/UNORM_INT8
// bug: + 0.5f) => + 0.68f)
// bug: p, c => p, c * 1.02f
const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void resize8(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, smooth, (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(dst)));
    write_imagef(dst, p, c);
}
