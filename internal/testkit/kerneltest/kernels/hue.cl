// args: src=photo dst=64x48,RGBA/FLOAT turn=0.3
// bug: / 6.0f => / 6.001f
kernel void hue(read_only image2d_t src, write_only image2d_t dst, float turn) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    float most = max(c.x, max(c.y, c.z)), chroma = most - min(c.x, min(c.y, c.z)), h = 0;
    if (chroma > 1e-6f) {
        if (most == c.x) h = (c.y - c.z) / chroma;
        else if (most == c.y) h = 2 + (c.z - c.x) / chroma;
        else h = 4 + (c.x - c.y) / chroma;
    }
    h = fmod(h / 6.0f + 1 + turn, 1.0f);
    float3 ramp = clamp(fabs(fmod(h * 6 + (float3)(0, 4, 2), 6) - 3) - 1, 0.0f, 1.0f);
    write_imagef(dst, p, (float4)(most - chroma + chroma * ramp, c.w));
}
