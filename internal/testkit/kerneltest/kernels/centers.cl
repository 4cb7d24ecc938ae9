// args: src=sparse dst=61x47,R/FLOAT
// bug: + 0.5f) => + 0.625f)
const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

kernel void centers(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, smooth, (convert_float2(p - 9) + 0.5f) / convert_float2(get_image_dim(src))));
}
