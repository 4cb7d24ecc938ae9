// args: volume=volume colors=palette dst=40x30,RGBA/FLOAT
// bug: p, sum => p, 1.02f * sum
const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void rays(read_only image3d_t volume, read_only image1d_t colors, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float3 at = (float3)((convert_float2(p) + 0.5f) / convert_float2(get_image_dim(dst)), 0);
    float3 step = normalize((float3)(0.5f - at.xy, 4)) / 40;
    float4 sum = 0;
    for (int i = 0; i < 40 && sum.w < 0.98f; i++, at += step) {
        float4 c = read_imagef(colors, smooth, read_imagef(volume, smooth, (float4)(at, 0)).x);
        sum += (1 - sum.w) * c.w * 0.2f * (float4)(c.xyz, 1);
    }
    write_imagef(dst, p, sum);
}
