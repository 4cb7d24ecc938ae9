// args: src=gray dst=64x48,R/FLOAT tile=100
// local: 8,8
// bug: 0.1111f => 0.1112f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void tiled(read_only image2d_t src, write_only image2d_t dst, local float *tile) {
    int2 p = (int2)(get_global_id(0), get_global_id(1)), l = (int2)(get_local_id(0), get_local_id(1));
    for (int i = l.y * 8 + l.x; i < 100; i += 64)
        tile[i] = sqrt(read_imagef(src, sharp, p - l + (int2)(i % 10 - 1, i / 10 - 1)).x);
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int i = 0; i < 9; i++) sum += 0.1111f * tile[(l.y + i / 3) * 10 + l.x + i % 3];
    write_imagef(dst, p, sum * sum);
}
