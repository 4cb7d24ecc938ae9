// Scales an image to the size of the target, with the sampler's bilinear filter.
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void resize(read_only image2d_t src, write_only image2d_t dst)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float2 at = (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(dst));
    write_imagef(dst, p, read_imagef(src, bilinear, at));
}
