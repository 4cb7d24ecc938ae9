# Scales an image of half floats, which has as many channels and columns as the arguments say.
import sys

import numpy as np
import pyopencl as cl

SOURCE = """kernel void scale(read_only image2d_t src, write_only image2d_t dst)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, 2 * read_imagef(src, p));
}"""

channels, width = int(sys.argv[1]), int(sys.argv[2])
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
order = {1: cl.channel_order.R, 4: cl.channel_order.RGBA}[channels]
halves = cl.ImageFormat(order, cl.channel_type.HALF_FLOAT)
pixels = np.random.default_rng(1).uniform(1, 2, (4, width, channels)).astype(np.float16)
src = cl.Image(context, cl.mem_flags.COPY_HOST_PTR, halves, (width, 4), hostbuf=pixels)
dst = cl.Image(context, cl.mem_flags.WRITE_ONLY, halves, (width, 4))
cl.Program(context, SOURCE).build().scale(queue, (width, 4), None, src, dst)
result = np.empty_like(pixels)
cl.enqueue_copy(queue, result, dst, origin=(0, 0), region=(width, 4))
assert (result == 2 * pixels).all()
