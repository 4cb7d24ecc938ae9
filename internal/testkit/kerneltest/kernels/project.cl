// args: views=gray dst=40x40,R/FLOAT
// bug: + 32 => + 32.125f
// bug: / 48 => / 47
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void project(read_only image2d_t views, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 d = convert_float2(p) - 19.5f;
    float sum = 0;
    for (int view = 0; view < get_image_height(views); view++) {
        float angle = view * 0.0654498f;
        sum += read_imagef(views, smooth, (float2)(d.x * cos(angle) + d.y * sin(angle) + 32, view + 0.5f)).x;
    }
    write_imagef(dst, p, sum / 48);
}
