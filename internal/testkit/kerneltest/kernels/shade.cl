// args: src=gray dst=64x48,RGBA/FLOAT light=0.3,0.5,0.8
// bug: 0.2000f => 0.2002f
const sampler_t sharp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define AT(i, j) read_imagef(src, sharp, p + (int2)(i, j)).x

kernel void shade(read_only image2d_t src, write_only image2d_t dst, float3 light) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float3 normal = normalize(cross((float3)(0.2000f, 0, AT(1, 0) - AT(-1, 0)), (float3)(0, 0.25f, AT(0, 1) - AT(0, -1))));
    float lit = smoothstep(0.0f, 1.0f, dot(normal, normalize(light)));
    write_imagef(dst, p, (float4)(normal * lit, distance(normal, light)));
}
