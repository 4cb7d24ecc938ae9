// args: src=photo dst=12288
// global: 64,48
// bug: 1.700f => 1.702f
kernel void halves(read_only image2d_t src, global half *dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    vstore_half4(1.700f * c / (c + 0.3f), p.y * 64 + p.x, dst);
}
