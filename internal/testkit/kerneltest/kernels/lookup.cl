// args: src=photo table=numbers dst=64x48,RGBA/FLOAT
// bug: 3071 * => 3072 *
kernel void lookup(read_only image2d_t src, constant float *table, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    int4 i = clamp(convert_int4(3071 * (c / (1 + c))), 0, 3000);
    write_imagef(dst, p, (float4)(table[i.x], table[i.y], table[i.z], table[i.w]));
}
