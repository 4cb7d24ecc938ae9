// args: src=photo dst=3072
// global: 64,48
// bug: 0.9000f => 0.9009f
kernel void bytes(read_only image2d_t src, global uchar4 *dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    dst[p.y * 64 + p.x] = convert_uchar4_sat_rte(255 * (c / (c + 0.5f) * 1.6f * 0.9000f));
}
