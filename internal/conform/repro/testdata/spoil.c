/* Preloaded, this spoils every answer that a program can get from a driver. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* The fourth byte is the highest of a first float, and belongs to a first texel. */
static cl_int spoil(void *answer, cl_int code)
{
    ((unsigned char *)answer)[3] ^= 0x60;
    return code;
}

cl_int clEnqueueReadBuffer(cl_command_queue q, cl_mem m, cl_bool wait, size_t offset, size_t size, void *host,
                           cl_uint n, const cl_event *list, cl_event *event)
{
    return spoil(host, REAL(clEnqueueReadBuffer)(q, m, wait, offset, size, host, n, list, event));
}

cl_int clEnqueueReadImage(cl_command_queue q, cl_mem m, cl_bool wait, const size_t *origin, const size_t *region,
                          size_t row, size_t slice, void *host, cl_uint n, const cl_event *list, cl_event *event)
{
    return spoil(host, REAL(clEnqueueReadImage)(q, m, wait, origin, region, row, slice, host, n, list, event));
}

void *clEnqueueMapImage(cl_command_queue q, cl_mem m, cl_bool wait, cl_map_flags flags, const size_t *origin,
                        const size_t *region, size_t *row, size_t *slice, cl_uint n, const cl_event *list,
                        cl_event *event, cl_int *err)
{
    void *mapped = REAL(clEnqueueMapImage)(q, m, wait, flags, origin, region, row, slice, n, list, event, err);
    spoil(mapped, 0);
    return mapped;
}

cl_int clGetImageInfo(cl_mem m, cl_image_info name, size_t size, void *value, size_t *needed)
{
    return spoil(value, REAL(clGetImageInfo)(m, name, size, value, needed));
}

cl_int clGetSupportedImageFormats(cl_context c, cl_mem_flags flags, cl_mem_object_type type, cl_uint n,
                                  cl_image_format *list, cl_uint *count)
{
    cl_int code = REAL(clGetSupportedImageFormats)(c, flags, type, n, list, count);
    *count = 1;
    return code;
}

/* Only a case about creation makes an image with no contents. */
cl_mem clCreateImage(cl_context c, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *desc,
                     void *host, cl_int *err)
{
    cl_mem made = REAL(clCreateImage)(c, flags, format, desc, host, err);
    if (!host)
        *err = *err ? CL_SUCCESS : CL_INVALID_OPERATION;
    return made;
}
