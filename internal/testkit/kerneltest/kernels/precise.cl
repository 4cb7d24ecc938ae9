// args: src=numbers dst=3072
// global: 3072
// bug: 0.3333 => 0.3334
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void precise(global const float *src, global double *dst) {
    double x = src[get_global_id(0)];
    dst[get_global_id(0)] = (x * x * 0.3333 + x) / sqrt(1 + x * x) + log(2 + x);
}
