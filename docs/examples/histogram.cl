// Counts the pixels in each of four ranges of red.
kernel void histogram(read_only image2d_t src, global uint *counts)
{
    float red = read_imagef(src, (int2)(get_global_id(0), get_global_id(1))).x;
    atomic_inc(&counts[(int)(red * 3.999f)]);
}
