// Gives each channel's median over 3 by 3 texels.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 middle(float4 a, float4 b, float4 c)
{
    return max(min(a, b), min(max(a, b), c));
}

kernel void median(read_only image2d_t src, write_only image2d_t dst)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    // The median of nine is that of the rows' largest low, middle middle and least high.
    float4 low[3], mid[3], high[3];
    for (int j = 0; j < 3; j++) {
        const float4 a = read_imagef(src, nearest, p + (int2)(-1, j - 1));
        const float4 b = read_imagef(src, nearest, p + (int2)(0, j - 1));
        const float4 c = read_imagef(src, nearest, p + (int2)(1, j - 1));
        low[j] = min(min(a, b), c);
        mid[j] = middle(a, b, c);
        high[j] = max(max(a, b), c);
    }
    write_imagef(dst, p, middle(max(max(low[0], low[1]), low[2]), middle(mid[0], mid[1], mid[2]), min(min(high[0], high[1]), high[2])));
}
