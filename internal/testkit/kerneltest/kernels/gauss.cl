// args: src=photo dst=64x48,RGBA/FLOAT radius=3 sigma=1.5
// bug: -0.5f => -0.5005f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void gauss(read_only image2d_t src, write_only image2d_t dst, int radius, float sigma) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    float total = 0;
    for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++) {
            float w = exp(-0.5f * (i * i + j * j) / (sigma * sigma));
            sum += w * read_imagef(src, sharp, p + (int2)(i, j));
            total += w;
        }
    write_imagef(dst, p, sum / total);
}
