// Blurs along x with seven taps.
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void blur(read_only image2d_t src, write_only image2d_t dst, float sigma)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    float total = 0;
    for (int i = -3; i <= 3; i++) {
        float x = 0.7f * sigma * i;
        float weight = exp(-x * x / (2 * sigma * sigma));
        sum += weight * read_imagef(src, smooth, convert_float2(p) + (float2)(0.5f + x, 0.5f));
        total += weight;
    }
    write_imagef(dst, p, sum / total);
}
