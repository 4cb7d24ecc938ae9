// Convolves with a mask of 5 by 5. Each group of 16 by 16 first copies what it needs to local memory.
#define TILE 16
#define RADIUS 2
#define SIDE (TILE + 2 * RADIUS)

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void tiled(read_only image2d_t src, write_only image2d_t dst, constant float *mask)
{
    local float4 tile[SIDE][SIDE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int2 origin = (int2)(get_group_id(0), get_group_id(1)) * TILE;
    for (int j = y; j < SIDE; j += TILE)
        for (int i = x; i < SIDE; i += TILE)
            tile[j][i] = read_imagef(src, nearest, origin + (int2)(i, j) - RADIUS);
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 sum = 0.0f;
    for (int j = 0; j <= 2 * RADIUS; j++)
        for (int i = 0; i <= 2 * RADIUS; i++)
            sum += mask[j * (2 * RADIUS + 1) + i] * tile[y + j][x + i];
    write_imagef(dst, origin + (int2)(x, y), sum);
}
