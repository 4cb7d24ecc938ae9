// args: src=photo dst=64x48,RGBA/FLOAT angle=0.4
// bug: turned + middle => turned + middle + (float2)(0.125f, 0)
// bug: p, read => p, 0.98f * read
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void rotate_by(read_only image2d_t src, write_only image2d_t dst, float angle) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 middle = convert_float2(get_image_dim(src)) / 2;
    float2 d = convert_float2(p) + 0.5f - middle;
    float c, s = sincos(angle, &c);
    float2 turned = (float2)(c * d.x - s * d.y, s * d.x + c * d.y);
    write_imagef(dst, p, read_imagef(src, smooth, turned + middle));
}
