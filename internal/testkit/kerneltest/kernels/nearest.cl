// args: src=photo8 dst=50x37,RGBA/UNORM_INT8
// bug: + 0.5f) => + 0.6f)
const sampler_t sharp = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

kernel void nearest(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, sharp, (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(dst)) * 1.37f));
}
