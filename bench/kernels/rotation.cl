// Turns an image about its center by an angle in radians. The corners take the border color.
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void rotation(read_only image2d_t src, write_only image2d_t dst, float angle)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float2 center = convert_float2(get_image_dim(src)) * 0.5f;
    const float2 d = convert_float2(p) + 0.5f - center;
    const float s = sin(angle), c = cos(angle);
    write_imagef(dst, p, read_imagef(src, bilinear, center + (float2)(d.x * c - d.y * s, d.x * s + d.y * c)));
}
