// Gives the length of the luma's gradient, as a gray.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float luma(read_only image2d_t src, int x, int y)
{
    return dot(read_imagef(src, nearest, (int2)(x, y)).xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
}

kernel void sobel(read_only image2d_t src, write_only image2d_t dst)
{
    const int x = get_global_id(0), y = get_global_id(1);
    const float nw = luma(src, x - 1, y - 1), n = luma(src, x, y - 1), ne = luma(src, x + 1, y - 1);
    const float w = luma(src, x - 1, y), e = luma(src, x + 1, y);
    const float sw = luma(src, x - 1, y + 1), s = luma(src, x, y + 1), se = luma(src, x + 1, y + 1);
    const float gx = ne + 2.0f * e + se - (nw + 2.0f * w + sw);
    const float gy = sw + 2.0f * s + se - (nw + 2.0f * n + ne);
    const float gray = 0.25f * sqrt(gx * gx + gy * gy);
    write_imagef(dst, (int2)(x, y), (float4)(gray, gray, gray, 1.0f));
}
