// Blurs within edges: a texel's weight falls with its distance, and with its difference in color.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void bilateral(read_only image2d_t src, write_only image2d_t dst, int radius, float sigma_space, float sigma_color)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float space = -0.5f / (sigma_space * sigma_space), color = -0.5f / (sigma_color * sigma_color);
    const float4 center = read_imagef(src, nearest, p);
    float4 sum = 0.0f;
    float total = 0.0f;
    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            const float4 c = read_imagef(src, nearest, p + (int2)(i, j));
            const float3 d = c.xyz - center.xyz;
            const float weight = exp((i * i + j * j) * space + dot(d, d) * color);
            sum += weight * c;
            total += weight;
        }
    }
    write_imagef(dst, p, sum / total);
}
