// args: src=numbers dst=48
// global: 3072
// local: 64
// bug: 0.7071f => 0.7072f
kernel void reduce(global const float *src, global float *dst) {
    local float sums[64];
    size_t i = get_local_id(0);
    float v = src[get_global_id(0)];
    sums[i] = v * v * 0.7071f;
    for (size_t n = 32; n > 0; n /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < n) sums[i] += sums[i + n];
    }
    if (i == 0) dst[get_group_id(0)] = sqrt(sums[0]);
}
