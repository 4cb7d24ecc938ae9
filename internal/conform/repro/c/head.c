/*
 * One OpenCL image operation, and a check of its result. It needs only an OpenCL loader.
 *
 *     cc -o repro repro.c -lOpenCL        (macOS: -framework OpenCL)
 *     ./repro [part of a platform's or a device's name]
 *
 * Exit status: 0 if the result is right, 1 if the fault shows, 2 if the operation could not be tried.
 */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int err;
static unsigned long wrong;
