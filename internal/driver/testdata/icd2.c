/* A driver of cl_khr_icd 2.0 alone: its dispatch table holds the tag and no function. It has one device, which does nothing. */
#include <stdint.h>
#include <string.h>

enum { CL_INVALID_VALUE = -30, CL_INVALID_OPERATION = -59, CL_PLATFORM_NAME = 0x0902, CL_DEVICE_NAME = 0x102B };

static uintptr_t table[256] = {(uintptr_t)0x4F50454E434C3331};
static struct { uintptr_t *table; void *data; } object = {table, 0};

static int list(unsigned room, void **objects, unsigned *count)
{
    if (room > 0)
        objects[0] = &object;
    if (count)
        *count = 1;
    return 0;
}

static int list_devices(void *platform, uint64_t type, unsigned room, void **devices, unsigned *count)
{
    (void)platform, (void)type;
    return object.data ? list(room, devices, count) : CL_INVALID_OPERATION;
}

static int describe(void *what, unsigned name, size_t room, void *value, size_t *size)
{
    static const char answer[] = "Tagged";
    (void)what;
    if (name != CL_PLATFORM_NAME && name != CL_DEVICE_NAME)
        return CL_INVALID_VALUE;
    if (room >= sizeof answer)
        memcpy(value, answer, sizeof answer);
    if (size)
        *size = sizeof answer;
    return 0;
}

static int refuse(void) { return CL_INVALID_OPERATION; }

static int set_data(void *platform, void *data)
{
    (void)platform;
    object.data = data;
    return 0;
}

static void *function_for(void *platform, const char *name)
{
    (void)platform;
    if (!strcmp(name, "clGetDeviceIDs"))
        return (void *)list_devices;
    if (!strcmp(name, "clGetPlatformInfo") || !strcmp(name, "clGetDeviceInfo"))
        return (void *)describe;
    return (void *)refuse;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (!strcmp(name, "clIcdGetPlatformIDsKHR"))
        return (void *)list;
    if (!strcmp(name, "clIcdGetFunctionAddressForPlatformKHR"))
        return (void *)function_for;
    if (!strcmp(name, "clIcdSetPlatformDispatchDataKHR"))
        return (void *)set_data;
    return 0;
}
