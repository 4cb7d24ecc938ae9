// args: src=photo8 dst=64x48,RGBA/FLOAT
// bug: 2.4f => 2.401f
// bug: 12.92f => 12.93f
float linear(float v) { return v <= 0.04045f ? v / 12.92f : pow((v + 0.055f) / 1.055f, 2.4f); }

kernel void gamma(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, (float4)(linear(c.x), linear(c.y), linear(c.z), c.w));
}
