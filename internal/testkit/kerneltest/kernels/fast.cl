// args: src=photo dst=64x48,RGBA/FLOAT
// bug: 0.45f => 0.46f
kernel void fast(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p) + 0.01f;
    write_imagef(dst, p, (float4)(native_powr(c.x, 0.45f), native_sin(9 * c.y), native_log(c.z + 0.5f), native_divide(native_exp(c.w), fast_length(c))));
}
