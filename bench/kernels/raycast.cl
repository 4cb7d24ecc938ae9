// Renders a volume of densities that fills the cube from -1 to 1, front to back. A ray ends where it
// leaves the cube or has become opaque, so neighbors take different numbers of steps.
constant sampler_t trilinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void raycast(read_only image3d_t src, write_only image2d_t dst, float step_size)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float2 screen = (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(dst)) - 0.5f;
    const float3 eye = (float3)(1.5f, 0.75f, -3.0f);
    const float3 ray = normalize((float3)(screen * 3.0f, 0.0f) - eye);

    const float3 a = (-1.0f - eye) / ray, b = (1.0f - eye) / ray;
    const float3 enter = fmin(a, b), leave = fmax(a, b);
    const float near = fmax(fmax(enter.x, enter.y), enter.z), far = fmin(fmin(leave.x, leave.y), leave.z);

    float4 sum = 0.0f;
    for (float t = near; t < far; t += step_size) {
        const float density = read_imagef(src, trilinear, (float4)((eye + t * ray) * 0.5f + 0.5f, 0.0f)).x;
        const float opacity = smoothstep(0.4f, 1.0f, density) * 12.0f * fmin(step_size, far - t);
        sum += (1.0f - sum.w) * opacity * (float4)(density, 0.5f, 1.0f - density, 1.0f);
        if (sum.w > 0.998f)
            break;
    }
    write_imagef(dst, p, sum);
}
