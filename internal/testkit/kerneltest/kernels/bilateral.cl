// args: src=gray dst=64x48,R/FLOAT
// bug: 50.0f => 50.05f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void bilateral(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float middle = read_imagef(src, sharp, p).x, sum = 0, total = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++) {
            float v = read_imagef(src, sharp, p + (int2)(i, j)).x;
            float w = exp(-50.0f * (v - middle) * (v - middle));
            sum += w * v;
            total += w;
        }
    write_imagef(dst, p, total > 0 ? sum / total : middle);
}
