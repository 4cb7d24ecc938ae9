// args: src=photo8 dst=64x48,R/FLOAT
// bug: 0.299f => 0.2991f
// bug: 0.114f => 0.1141f
kernel void luma(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, 0.299f * c.x + 0.587f * c.y + 0.114f * c.z);
}
