/* The OpenCL loader with faults planted in clCreateImage. drivertest.go says which images meet them. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static size_t fault_of(const cl_image_format *format, const cl_image_desc *desc)
{
    switch (format->image_channel_order == CL_ARGB ? format->image_channel_data_type : 0) {
    case CL_SNORM_INT8:
        raise(SIGKILL);
        break;
    case CL_SIGNED_INT8:
        return 902;
    case CL_UNORM_INT8:
        return 903;
    }
    return desc->image_width;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host, cl_int *err)
{
    static const char junk[] = "a log line on the wrong descriptor\n";
    static int poisoned;
    if (poisoned)
        abort();
    switch (fault_of(format, desc)) {
    case 901:
        fputs("planted fault\n", stderr);
        return *(cl_mem volatile *)desc->image_depth;
    case 902:
        if (getenv("HUNG_PID_FILE")) {
            FILE *file = fopen(getenv("HUNG_PID_FILE"), "w");
            fprintf(file, "%d\n", (int)getpid());
            fclose(file);
        }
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
