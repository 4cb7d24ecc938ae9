// args: src=gray dst=90x70,R/FLOAT scale=0.7111
// bug: 1.5f * t - 2.5f => 1.501f * t - 2.5f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float weight(float t) {
    t = fabs(t);
    if (t < 1) return (1.5f * t - 2.5f) * t * t + 1;
    return t < 2 ? ((-0.5f * t + 2.5f) * t - 4) * t + 2 : 0;
}

kernel void cubic(read_only image2d_t src, write_only image2d_t dst, float scale) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 whole, t = fract((convert_float2(p) + 0.5f) * scale - 0.5f, &whole);
    float sum = 0;
    for (int j = -1; j <= 2; j++)
        for (int i = -1; i <= 2; i++)
            sum += weight(i - t.x) * weight(j - t.y) * read_imagef(src, sharp, convert_int2(whole) + (int2)(i, j)).x;
    write_imagef(dst, p, sum);
}
