// args: src=photo dst=64x48,RGBA/FLOAT
// bug: 0.4124f => 0.4125f
// bug: 0.9505f => 0.9506f
kernel void matrix(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float3 c = read_imagef(src, p).xyz;
    float x = dot(c, (float3)(0.4124f, 0.3576f, 0.1805f));
    float y = dot(c, (float3)(0.2126f, 0.7152f, 0.0722f));
    float z = dot(c, (float3)(0.0193f, 0.1192f, 0.9505f));
    write_imagef(dst, p, (float4)(x, y, z, 1));
}
