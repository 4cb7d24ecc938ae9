// Averages each pixel with its right-hand neighbour, a row of 16 at a time.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void smooth(read_only image2d_t src, write_only image2d_t dst)
{
    local float4 row[17];
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    int i = get_local_id(0);
    row[i] = read_imagef(src, nearest, p);
    if (i == 0)
        row[16] = read_imagef(src, nearest, p + (int2)(16, 0));
    write_imagef(dst, p, (row[i] + row[i + 1]) / 2);
}
