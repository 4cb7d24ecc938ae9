// args: src=photo dst=64x48,RGBA/FLOAT
// options: -cl-fast-relaxed-math
// bug: 0.1500f => 0.1501f
kernel void relaxed(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 v = 4 * read_imagef(src, p);
    float4 mapped = (v * (0.1500f * v + 0.05f) + 0.004f) / (v * (0.15f * v + 0.5f) + 0.06f) - 0.0667f;
    write_imagef(dst, p, (float4)(mapped.xy, log(1 + v.z), exp(-v.w)));
}
