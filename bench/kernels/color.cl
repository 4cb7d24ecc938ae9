// Converts sRGB to CIE L*a*b* under D65, in hundredths.

float to_linear(float c)
{
    return c <= 0.04045f ? c / 12.92f : pow((c + 0.055f) / 1.055f, 2.4f);
}

float lightness(float t)
{
    return t > 216.0f / 24389.0f ? cbrt(t) : t * (841.0f / 108.0f) + 4.0f / 29.0f;
}

kernel void color(read_only image2d_t src, write_only image2d_t dst)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float4 c = read_imagef(src, p);
    const float3 rgb = (float3)(to_linear(c.x), to_linear(c.y), to_linear(c.z));
    const float x = lightness(dot(rgb, (float3)(0.4124f, 0.3576f, 0.1805f)) / 0.9505f);
    const float y = lightness(dot(rgb, (float3)(0.2126f, 0.7152f, 0.0722f)));
    const float z = lightness(dot(rgb, (float3)(0.0193f, 0.1192f, 0.9505f)) / 1.089f);
    write_imagef(dst, p, (float4)(1.16f * y - 0.16f, 5.0f * (x - y), 2.0f * (y - z), c.w));
}
