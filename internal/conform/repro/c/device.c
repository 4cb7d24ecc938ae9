/* Ends the program unless the last call succeeded. */
static void need(const char *call)
{
    if (err == CL_SUCCESS)
        return;
    printf("%s: got error %d, wanted CL_SUCCESS\n", call, (int)err);
    exit(err == REFUSAL ? 1 : 2);
}

static int holds(const char *text, const char *part)
{
    for (;; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i] || !*text)
            return !part[i];
    }
}

/* Opens the first device with images whose platform holds the text or, failing that, whose own name does. */
static void open_device(const char *text)
{
    cl_platform_id platforms[32];
    cl_uint platform_count = 0;
    clGetPlatformIDs(32, platforms, &platform_count);
    for (int by_device = 0; by_device < 2; by_device++) {
        for (cl_uint p = 0; p < platform_count && p < 32; p++) {
            char platform[1024] = "", version[1024] = "", name[1024] = "", driver[1024] = "";
            cl_device_id devices[64];
            cl_uint count = 0;
            clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
            clGetPlatformInfo(platforms[p], CL_PLATFORM_VERSION, sizeof version, version, NULL);
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count);
            for (cl_uint d = 0; d < count && d < 64; d++) {
                cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[p], 0};
                cl_bool images = CL_FALSE;
                device = devices[d];
                clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL);
                clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
                clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
                if (!images || !(by_device ? holds(name, text) : holds(platform, text) || holds(version, text)))
                    continue;
                printf("Running on: %s, %s, driver %s\n\n", platform, name, driver);
                context = clCreateContext(properties, 1, &device, NULL, NULL, &err);
                need("clCreateContext");
                queue = clCreateCommandQueue(context, device, 0, &err);
                need("clCreateCommandQueue");
                return;
            }
        }
    }
    printf("No OpenCL device with images matches \"%s\".\n", text);
    exit(2);
}
