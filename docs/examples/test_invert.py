import numpy as np
import pyopencl as cl

SOURCE = """kernel void invert(read_only image2d_t src, write_only image2d_t dst)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, 1 - read_imagef(src, p));
}"""


def test_invert():
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    pixels = np.random.default_rng(1).integers(0, 256, (20, 30, 4), dtype=np.uint8)
    src = cl.image_from_array(context, pixels, 4, norm_int=True)
    dst = cl.image_from_array(context, np.zeros_like(pixels), 4, mode="w", norm_int=True)

    # The range is rounded up to whole work-groups.
    cl.Program(context, SOURCE).build().invert(queue, (32, 24), (8, 8), src, dst)

    result = np.empty_like(pixels)
    cl.enqueue_copy(queue, result, dst, origin=(0, 0), region=(30, 20))
    assert (result == 255 - pixels).all()
