// Scales an image to the size of the target, with a Catmull-Rom filter of 16 taps.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

void catmull_rom(float t, float *w)
{
    w[0] = ((-0.5f * t + 1.0f) * t - 0.5f) * t;
    w[1] = (1.5f * t - 2.5f) * t * t + 1.0f;
    w[2] = ((-1.5f * t + 2.0f) * t + 0.5f) * t;
    w[3] = (0.5f * t - 0.5f) * t * t;
}

kernel void bicubic(read_only image2d_t src, write_only image2d_t dst)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float2 scale = convert_float2(get_image_dim(src)) / convert_float2(get_image_dim(dst));
    const float2 at = (convert_float2(p) + 0.5f) * scale - 0.5f;
    const float2 whole = floor(at);
    const int2 corner = convert_int2(whole) - 1;
    float wx[4], wy[4];
    catmull_rom(at.x - whole.x, wx);
    catmull_rom(at.y - whole.y, wy);

    float4 sum = 0.0f;
    for (int j = 0; j < 4; j++) {
        float4 row = 0.0f;
        for (int i = 0; i < 4; i++)
            row += wx[i] * read_imagef(src, nearest, corner + (int2)(i, j));
        sum += wy[j] * row;
    }
    write_imagef(dst, p, sum);
}
