// args: src=gray8 dst=64x48,R/FLOAT
// bug: v[4] => v[4] * 1.001f
// bug: v[4] => v[5]
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void median(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float v[9];
    for (int n = 0; n < 9; n++) {
        float next = read_imagef(src, sharp, p + (int2)(n % 3 - 1, n / 3 - 1)).x;
        int i = n;
        for (; i > 0 && v[i - 1] > next; i--) v[i] = v[i - 1];
        v[i] = next;
    }
    write_imagef(dst, p, v[4]);
}
