// args: src=gray bins=32
// global: 64,48
// bug: * 32 => * 32 * 1.02f
kernel void histogram(read_only image2d_t src, global uint *bins) {
    float v = read_imagef(src, (int2)(get_global_id(0), get_global_id(1))).x;
    atomic_inc(&bins[min((int)(sqrt(v) * 32), 31)]);
}
