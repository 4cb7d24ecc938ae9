// Reconstructs a CT slice from a filtered sinogram of parallel rays, which has a row for each angle.
// directions has each angle's cosine and sine.
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void backproject(read_only image2d_t src, write_only image2d_t dst, constant float2 *directions)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float2 d = convert_float2(p) + 0.5f - convert_float2(get_image_dim(dst)) * 0.5f;
    const float axis = get_image_width(src) * 0.5f;
    const int angles = get_image_height(src);
    float sum = 0.0f;
    for (int i = 0; i < angles; i++)
        sum += read_imagef(src, bilinear, (float2)(axis + dot(d, directions[i]), i + 0.5f)).x;
    write_imagef(dst, p, (float4)(sum * M_PI_F / angles, 0.0f, 0.0f, 1.0f));
}
