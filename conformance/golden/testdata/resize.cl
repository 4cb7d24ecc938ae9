kernel void resize(read_only image2d_t src, write_only image2d_t dst, sampler_t bilinear) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 at = (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(dst));
    write_imagef(dst, p, read_imagef(src, bilinear, at));
}
