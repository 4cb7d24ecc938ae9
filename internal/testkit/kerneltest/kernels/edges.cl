// args: src=gray8 dst=64x48,RGBA/FLOAT
// bug: 0.2500f => 0.2501f
// bug: 1.000f => 1.001f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define AT(i, j) read_imagef(src, sharp, p + (int2)(i, j)).x

kernel void edges(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float gx = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
    float gy = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
    write_imagef(dst, p, (float4)(0.2500f * sqrt(gx * gx + gy * gy), 1.000f * atan2(gy, gx), 0, 1));
}
