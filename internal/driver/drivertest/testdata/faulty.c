/* The OpenCL loader with faults planted in clCreateImage. drivertest.go names the widths. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host, cl_int *err)
{
    static const char junk[] = "a log line on the wrong descriptor\n";
    static int poisoned;
    if (poisoned)
        abort();
    switch (desc->image_width) {
    case 901:
        fputs("planted fault\n", stderr);
        return *(cl_mem volatile *)desc->image_depth;
    case 902:
        for (;;)
            sleep(1);
    case 903:
        if (write(4, junk, sizeof junk) < 0)
            abort();
        break;
    case 904:
        poisoned = 1;
        break;
    case 905:
        *err = CL_INVALID_IMAGE_SIZE;
        return NULL;
    }
    __typeof__(clCreateImage) *real = (__typeof__(clCreateImage) *)dlsym(RTLD_NEXT, "clCreateImage");
    return real(context, flags, format, desc, host, err);
}
