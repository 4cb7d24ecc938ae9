// Blurs with a square mask. weights has 2 * radius + 1 entries, which serve both axes.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void gaussian(read_only image2d_t src, write_only image2d_t dst, constant float *weights, int radius)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++)
            sum += weights[radius + j] * weights[radius + i] * read_imagef(src, nearest, p + (int2)(i, j));
    write_imagef(dst, p, sum);
}
