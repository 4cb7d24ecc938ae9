// args: src=photo dst=96x72,RGBA/FLOAT
// bug: / 1.5f => / 1.501f
// bug: bottom, t.y => bottom, t.y * 1.001f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void bilinear(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 at = convert_float2(p) / 1.5f;
    float2 whole = floor(at), t = at - whole;
    int2 i = convert_int2(whole);
    float4 top = mix(read_imagef(src, sharp, i), read_imagef(src, sharp, i + (int2)(1, 0)), t.x);
    float4 bottom = mix(read_imagef(src, sharp, i + (int2)(0, 1)), read_imagef(src, sharp, i + 1), t.x);
    write_imagef(dst, p, mix(top, bottom, t.y));
}
